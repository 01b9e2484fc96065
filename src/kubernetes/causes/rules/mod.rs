//! The rules that say what counts as a cause.

pub(super) mod applicable;
mod demands;
mod listed;
pub(crate) mod rule;
pub(crate) mod rule_file;
#[cfg(feature = "yaml")]
mod yaml;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

use crate::kubernetes::pack::{self, PackedCause};
use crate::options::Options;
use listed::ListedCause;

/// The rules for causes, in the order that they are tried. It is cheap to clone and to share.
#[derive(Clone, Debug, Default)]
pub struct CauseRules {
    list: Arc<Vec<Arc<ListedCause>>>,
}

/// The names of the built-in causes that are for any kind.
pub(crate) fn builtin_names() -> impl Iterator<Item = &'static str> {
    let is_general = |cause: &&PackedCause| cause.group.is_none() || cause.is_by_convention();
    let general = pack::CAUSES.iter().filter(is_general);
    general.map(|cause| cause.name)
}

impl CauseRules {
    /// A set with no rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// The built-in rules. Each compiles on first use, and so one for a kind only when that kind is met.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<CauseRules> =
            LazyLock::new(|| CauseRules::builtin_with(&Options::new()));
        BUILTIN.clone()
    }

    /// The same, with another clock or other limits on evaluations. The dialect of `options` is not used.
    pub fn builtin_with(options: &Options) -> Self {
        let options = Arc::new(options.clone());
        let (by_convention, others): (Vec<_>, Vec<_>) =
            pack::CAUSES.iter().partition(|it| it.is_by_convention());
        let packed = others.into_iter().chain(by_convention);
        let list = packed.map(|it| Arc::new(ListedCause::builtin(it, options.clone())));
        Self {
            list: Arc::new(list.collect()),
        }
    }

    /// Adds the rules of `other`. Each takes the place of the one with its name and kinds, or else goes
    /// before these. One that names no kind replaces all its namesakes.
    pub fn merge(&mut self, other: Self) {
        if other.list.is_empty() {
            return;
        }
        let general = other.list.iter().filter(|it| it.kinds.is_none());
        let general: HashSet<_> = general.map(|it| &it.name).collect();
        let list = Arc::make_mut(&mut self.list);
        list.retain(|it| it.kinds.is_none() || !general.contains(&it.name));

        let identities = list.iter().map(|it| (it.name.clone(), it.kinds.clone()));
        let positions: HashMap<_, usize> = identities.zip(0..).collect();
        let mut added = Vec::new();
        for cause in other.list.iter().cloned() {
            match positions.get(&(cause.name.clone(), cause.kinds.clone())) {
                Some(&position) => list[position] = cause,
                None => added.push(cause),
            }
        }
        list.splice(..0, added);
    }

    /// Keeps only the rules whose names pass the test.
    pub fn retain(&mut self, mut is_kept: impl FnMut(&str) -> bool) {
        Arc::make_mut(&mut self.list).retain(|cause| is_kept(&cause.name));
    }

    /// The names of the causes, each once, in the order that their rules are tried.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let mut seen = HashSet::new();
        let names = self.list.iter().map(|cause| &*cause.name);
        names.filter(move |&name| seen.insert(name))
    }

    /// The positions of the causes that name this group and kind.
    fn ranks_for(&self, group: &str, kind: &str) -> impl Iterator<Item = usize> {
        let kinds = self.list.iter().map(|cause| &cause.kinds).enumerate();
        kinds
            .filter(move |(_, kinds)| kinds.as_ref().is_some_and(|it| it.include(group, kind)))
            .map(|(rank, _)| rank)
    }
}
