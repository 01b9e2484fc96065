//! The findings that `check` and `wait` print before they go on.

use std::collections::HashSet;
use std::ops::Range;

use crate::cli::Console;
use crate::options::Options;
use crate::tools::lint::{Finding, Linter, knowledge};

/// Warns about the conditions of the command line: once in general, and once for each built-in kind met.
pub(in crate::cli) struct Warnings {
    linter: Linter,
    conditions: [Option<String>; 2],
    unseen_kinds: Vec<(&'static str, &'static str)>,
    /// Objects mostly come in runs of one kind, which then cost one comparison each.
    last_kind: (String, String),
    /// The field, the span and the message of each. One that holds for any kind is the last word on
    /// its span, and is kept without its message.
    shown: HashSet<(Option<&'static str>, Range<usize>, Option<String>)>,
}

impl Warnings {
    /// Prints the findings that hold for any kind.
    pub(in crate::cli) fn new(
        conditions: [Option<String>; 2],
        options: &Options,
        console: &mut Console,
    ) -> Self {
        let unseen_kinds = knowledge::kinds()
            .filter(|_| conditions.iter().any(Option::is_some))
            .collect();
        let linter = Linter::new().options(options.clone());
        let mut warnings = Self {
            linter,
            conditions,
            unseen_kinds,
            last_kind: Default::default(),
            shown: HashSet::new(),
        };
        warnings.print(None, console);
        warnings
    }

    /// Prints the further findings for a kind, the first time that it is met.
    pub(in crate::cli) fn meet(&mut self, group: &str, kind: &str, console: &mut Console) {
        if self.unseen_kinds.is_empty() || (self.last_kind.1 == kind && self.last_kind.0 == group) {
            return;
        }
        group.clone_into(&mut self.last_kind.0);
        kind.clone_into(&mut self.last_kind.1);
        if let Some(index) = self
            .unseen_kinds
            .iter()
            .position(|&unseen| unseen == (group, kind))
        {
            self.unseen_kinds.swap_remove(index);
            self.print(Some((group, kind)), console);
        }
    }

    fn print(&mut self, kind: Option<(&str, &str)>, console: &mut Console) {
        let linter = kind
            .into_iter()
            .fold(self.linter.clone(), |linter, (group, kind)| {
                linter.kind(group, kind)
            });
        let [success, failure] = self.conditions.each_ref().map(Option::as_deref);
        for finding in linter.conditions(success, failure) {
            let (field, span, message) = (
                finding.field(),
                finding.span(),
                kind.map(|_| finding.message().to_owned()),
            );
            if !self.shown.contains(&(field, span.clone(), None))
                && self.shown.insert((field, span, message))
            {
                warn(finding.field(), finding, console);
            }
        }
    }

    /// Prints the findings of a rule file that has been loaded.
    pub(in crate::cli) fn rule_file(
        name: &str,
        text: &str,
        options: &Options,
        console: &mut Console,
    ) {
        for finding in Linter::new()
            .options(options.clone())
            .file(text)
            .unwrap_or_default()
        {
            warn(Some(name), finding, console);
        }
    }
}

fn warn(origin: Option<&str>, finding: Finding, console: &mut Console) {
    console.aside(
        finding
            .into_warning()
            .render_with(&console.err_renderer(), origin),
    );
}
