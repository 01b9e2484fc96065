//! Which of the causes are tried on an object: the general ones, and those of its kind or its owners'.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::CauseRules;
use super::listed::ListedCause;
use super::rule::Each;
use crate::document::json::Outline;
use crate::error::Error;
use crate::kubernetes::causes::family::{Member, Tie};
use crate::kubernetes::causes::finding::Finding;
use crate::kubernetes::causes::memo::fingerprint;
use crate::kubernetes::kinds;
use crate::kubernetes::verdict::{Rule, RuleSet};
use crate::part::Part;

/// The causes for one member of a workload. It is cheap to clone.
#[derive(Clone)]
pub(in crate::kubernetes::causes) struct Applicable<'r>(Rc<Tried<'r>>);

struct Tried<'r> {
    choice: Choice<'r>,
    /// In order.
    ranks: Vec<usize>,
    fingerprint: OnceCell<u64>,
}

/// What decides which causes are tried.
struct Choice<'r> {
    all: &'r CauseRules,
    /// The ranks of those that are for some kinds only, by name. Each takes the place of a general namesake.
    of_kinds: BTreeMap<&'r str, usize>,
    has_general: bool,
    /// What is of the past matters only if it won't go.
    is_past: bool,
    /// The causes by convention pass over a built-in job and what belongs to one, as they would take a failed
    /// attempt or a place in a queue for a hold-up. They also pass over what is only waited on, such as a Node.
    skips_conventions: bool,
}

/// One for each member. `workload_rule` is the first one's, if that isn't the one in `rules`.
pub(in crate::kubernetes::causes) fn to_members<'r>(
    all: &'r CauseRules,
    members: &[Member<'_>],
    rules: &RuleSet,
    workload_rule: Option<&Rule>,
) -> Vec<Applicable<'r>> {
    let mut of_members: Vec<Applicable<'r>> = Vec::with_capacity(members.len());
    for (position, member) in members.iter().enumerate() {
        if position > 0 && has_same_causes(member, &members[position - 1]) {
            of_members.push(of_members[position - 1].clone());
            continue;
        }
        let of_owner = member.owner.map(|owner| &of_members[owner].0.choice);
        let mut choice = Choice::general(all);
        choice.has_general = member.tie != Tie::Awaited;
        choice.is_past = member.tie == Tie::Past;
        choice.skips_conventions =
            member.tie == Tie::Awaited || of_owner.is_some_and(|it| it.skips_conventions);
        let inherited = of_owner.into_iter().flat_map(|it| it.of_kinds.values());
        choice.add_for_pods(inherited.copied());
        // They may be absent, as when a Pod is asked about by itself.
        for owner in &member.record.owners {
            choice.add_for_pods(all.ranks_for(&owner.group, &owner.kind));
        }
        let own = &member.record.reference;
        let given = workload_rule.filter(|_| member.tie == Tie::Workload);
        let rule = given.or_else(|| rules.get(&own.group, &own.kind));
        choice.add_own(&own.group, &own.kind, rule);
        of_members.push(choice.finish());
    }
    of_members
}

/// Whether two members agree in all that [`to_members`] reads, as a Job's Pods do.
fn has_same_causes(one: &Member<'_>, other: &Member<'_>) -> bool {
    fn kinds<'m>(member: &'m Member<'_>) -> impl Iterator<Item = (&'m str, &'m str)> {
        let references = std::iter::once(&member.record.reference).chain(&member.record.owners);
        references.map(|it| (&*it.group, &*it.kind))
    }
    (one.tie, one.owner) == (other.tie, other.owner) && kinds(one).eq(kinds(other))
}

impl<'r> Applicable<'r> {
    /// Just the causes of a kind, if it has any. `rule` gives its verdicts.
    pub(in crate::kubernetes::causes) fn only_own(
        all: &'r CauseRules,
        group: &str,
        kind: &str,
        rule: Option<&Rule>,
    ) -> Option<Self> {
        let mut own = Choice::general(all);
        own.has_general = false;
        own.add_own(group, kind, rule);
        // With no evidence, nothing could take a fallback's place.
        own.of_kinds.retain(|_, &mut rank| {
            let rule = all.list[rank].outline();
            rule.each == Each::Object && !rule.is_fallback
        });
        (!own.of_kinds.is_empty()).then(|| own.finish())
    }

    /// What the first cause of each outlook to hold for a subject finds.
    pub(in crate::kubernetes::causes) fn first_findings(
        &self,
        each: Each,
        subject: &Outline<'_>,
        first_error: &mut Option<Error>,
    ) -> Vec<Finding<'r>> {
        let Tried { choice, ranks, .. } = &*self.0;
        let mut found: Vec<Finding<'r>> = Vec::new();
        for &rank in ranks {
            let cause = &choice.all.list[rank];
            let rule = cause.outline();
            let is_settled = found.iter().any(|it| {
                it.rule.outlook == rule.outlook
                    && it.rule.holds_while_deleted == rule.holds_while_deleted
                    && (rule.is_fallback || !it.rule.is_fallback)
            });
            if rule.each == each && !is_settled && (!choice.is_past || rule.holds_while_deleted) {
                found.extend(cause.find(subject, rank, first_error));
            }
        }
        found
    }
}

/// By the very rules that it tries, from whatever set.
impl Hash for Applicable<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Tried { choice, ranks, .. } = &*self.0;
        let known = self.0.fingerprint.get_or_init(|| {
            let serials = ranks.iter().map(|&rank| choice.all.list[rank].serial);
            fingerprint((serials.collect::<Vec<_>>(), choice.is_past))
        });
        known.hash(hasher);
    }
}

impl<'r> Choice<'r> {
    fn general(all: &'r CauseRules) -> Self {
        Self {
            all,
            of_kinds: BTreeMap::new(),
            has_general: true,
            is_past: false,
            skips_conventions: false,
        }
    }

    fn add_own(&mut self, group: &str, kind: &str, rule: Option<&Rule>) {
        let is_known_job = kinds::get(group, kind).is_some_and(|it| !it.is_ongoing());
        self.skips_conventions |= is_known_job;
        for rank in self.all.ranks_for(group, kind) {
            let cause = &self.all.list[rank];
            if self.skips_conventions && cause.is_by_convention() {
                continue;
            }
            // It stands in the way of the built-in success, and says nothing of a user's own.
            let is_hold_up = cause.is_builtin() && cause.outline().each == Each::Object;
            // A job's way of telling of a general cause holds whatever counts as its success.
            let is_general = || is_known_job && super::builtin_names().any(|it| *it == *cause.name);
            if !is_hold_up || has_builtin_success(group, kind, rule) || is_general() {
                self.add(rank);
            }
        }
    }

    /// What a kind says of Pods and containers holds for all that its objects own.
    fn add_for_pods(&mut self, ranks: impl Iterator<Item = usize>) {
        let all = self.all;
        let is_for_pods =
            |cause: &ListedCause| !cause.is_by_convention() && cause.outline().each != Each::Object;
        for rank in ranks.filter(|&rank| is_for_pods(&all.list[rank])) {
            self.add(rank);
        }
    }

    fn add(&mut self, rank: usize) {
        let first = self.of_kinds.entry(&self.all.list[rank].name);
        let first = first.or_insert(rank);
        *first = rank.min(*first);
    }

    fn finish(self) -> Applicable<'r> {
        let mut ranks: Vec<_> = self.of_kinds.values().copied().collect();
        if self.has_general {
            let is_tried = |cause: &ListedCause| {
                cause.kinds.is_none() && !self.of_kinds.contains_key(&*cause.name)
            };
            let list = &self.all.list;
            ranks.extend((0..list.len()).filter(|&rank| is_tried(&list[rank])));
        }
        ranks.sort_unstable();
        Applicable(Rc::new(Tried {
            choice: self,
            ranks,
            fingerprint: OnceCell::new(),
        }))
    }
}

fn has_builtin_success(group: &str, kind: &str, rule: Option<&Rule>) -> bool {
    let builtin = RuleSet::builtin();
    let Some((builtin, rule)) = builtin.get(group, kind).zip(rule) else {
        return true;
    };
    let [builtin, own] = [builtin, rule].map(|it| it.sources(Part::Success).next());
    builtin.map(|it| it.text()) == own.map(|it| it.text())
}
