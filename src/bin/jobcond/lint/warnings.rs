//! The findings that `check` and `wait` print before they go on.

use std::collections::HashSet;
use std::ops::Range;

use jobcond::kinds::{self, Kind};
use jobcond::lint::{Finding, Linter};
use jobcond::unstable::lint::into_warning;
use jobcond::{Options, Part};

use super::printer::drawn;
use crate::output::Console;

/// Warns about the conditions of the command line: once in general, and once for each built-in kind met.
pub(crate) struct Warnings {
    linter: Linter,
    success: Option<String>,
    failure: Option<String>,
    unseen_kinds: Vec<&'static Kind>,
    /// Objects mostly come in runs of one kind, which then cost one comparison each.
    last_group: String,
    last_kind: String,
    /// A finding that holds for any kind is the last word on its place.
    shown_for_any_kind: HashSet<FindingPlace>,
    /// With their messages.
    shown_for_some_kind: HashSet<(FindingPlace, String)>,
}

#[derive(PartialEq, Eq, Hash)]
struct FindingPlace {
    part: Option<Part>,
    span: Range<usize>,
}

impl FindingPlace {
    fn of(finding: &Finding) -> Self {
        Self {
            part: finding.part(),
            span: finding.span(),
        }
    }
}

impl Warnings {
    /// Prints the findings that hold for any kind.
    pub(crate) fn new(
        success: Option<String>,
        failure: Option<String>,
        options: &Options,
        console: &mut Console,
    ) -> Self {
        let linter = Linter::new().options(options.clone());
        let mut shown_for_any_kind = HashSet::new();
        for finding in linter.conditions(success.as_deref(), failure.as_deref()) {
            shown_for_any_kind.insert(FindingPlace::of(&finding));
            warn(finding, console);
        }
        let unseen_kinds = if success.is_some() || failure.is_some() {
            kinds::all().collect()
        } else {
            Vec::new()
        };
        Self {
            linter,
            success,
            failure,
            unseen_kinds,
            last_group: String::new(),
            last_kind: String::new(),
            shown_for_any_kind,
            shown_for_some_kind: HashSet::new(),
        }
    }

    /// Prints the further findings for a kind, the first time that it is met.
    pub(crate) fn meet(&mut self, group: &str, kind: &str, console: &mut Console) {
        if self.unseen_kinds.is_empty() || (self.last_kind == kind && self.last_group == group) {
            return;
        }
        group.clone_into(&mut self.last_group);
        kind.clone_into(&mut self.last_kind);
        let is_met = |unseen: &&Kind| unseen.name() == kind && unseen.group() == group;
        let Some(index) = self.unseen_kinds.iter().position(is_met) else {
            return;
        };
        self.unseen_kinds.swap_remove(index);

        let linter = self.linter.clone().kind(group, kind);
        for finding in linter.conditions(self.success.as_deref(), self.failure.as_deref()) {
            let place = FindingPlace::of(&finding);
            if !self.shown_for_any_kind.contains(&place)
                && self
                    .shown_for_some_kind
                    .insert((place, finding.message().to_owned()))
            {
                warn(finding, console);
            }
        }
    }

    /// Prints the findings of a rule file that has been loaded.
    pub(crate) fn rule_file(name: &str, text: &str, options: &Options, console: &mut Console) {
        let linter = Linter::new().options(options.clone());
        for finding in linter.file(text).unwrap_or_default() {
            warn(finding.with_origin(name), console);
        }
    }
}

fn warn(finding: Finding, console: &mut Console) {
    console.aside(drawn(&into_warning(finding), console.colours_err()));
}
