//! The findings that `check`, `wait` and `eval` print before they go on.

use std::collections::HashSet;
use std::ops::Range;

use jobcond::Overlay;
use jobcond::lint::{Finding, Linter, Misreadings};
use jobcond::{Document, Options, Rule, RuleSet};

use super::printer::drawn;
use crate::output::Console;

/// Warns about the conditions of the command line: once in general, and once for each kind with a rule.
pub(crate) struct Warnings {
    linter: Linter,
    /// A finding that holds for any kind is the last word on its place.
    shown_for_any_kind: HashSet<FindingPlace>,
    /// With their messages.
    shown_for_some_kind: HashSet<(FindingPlace, String)>,
}

#[derive(PartialEq, Eq, Hash)]
struct FindingPlace {
    field: Option<&'static str>,
    span: Range<usize>,
}

impl FindingPlace {
    fn of(finding: &Finding) -> Self {
        Self {
            field: finding.field(),
            span: finding.span(),
        }
    }
}

impl Warnings {
    /// Prints the findings that hold for any kind.
    pub(crate) fn new(
        overlay: &Overlay,
        rules: &RuleSet,
        options: &Options,
        console: &mut Console,
    ) -> Self {
        let linter = Linter::new().options(options.clone()).rules(rules.clone());
        let mut shown_for_any_kind = HashSet::new();
        for finding in overlay.lint(&linter, None) {
            shown_for_any_kind.insert(FindingPlace::of(&finding));
            warn(finding, console);
        }
        Self {
            linter,
            shown_for_any_kind,
            shown_for_some_kind: HashSet::new(),
        }
    }

    /// Prints the further findings for a kind, whose rule is `base`.
    pub(crate) fn meet(
        &mut self,
        overlay: &Overlay,
        group: &str,
        kind: &str,
        base: &Rule,
        console: &mut Console,
    ) {
        let linter = self.linter.clone().kind(group, kind);
        for finding in overlay.lint(&linter, Some(base)) {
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
}

/// Warns of the misreadings that the text alone shows, and gives those that need a document.
pub(crate) fn misreadings_of(
    expression: &str,
    options: &Options,
    console: &mut Console,
) -> Misreadings {
    let mut misreadings = Misreadings::of(expression, options);
    for finding in misreadings.take_certain() {
        warn(finding, console);
    }
    misreadings
}

/// Warns if `document` shows that the expression means something else than it seems to.
pub(crate) fn warn_of_misreadings(
    misreadings: &mut Misreadings,
    document: &Document<'_>,
    console: &mut Console,
) {
    for finding in misreadings.shown_by(document) {
        warn(finding, console);
    }
}

/// Prints a finding for a command that goes on in spite of it.
pub(crate) fn warn(finding: Finding, console: &mut Console) {
    console.asides(drawn(&finding.into_warning()));
}
