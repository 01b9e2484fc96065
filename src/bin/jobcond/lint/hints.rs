//! The findings that the REPL shows.

use annotate_snippets::Renderer;
use jobcond::Options;
use jobcond::lint::Linter;
use jobcond::unstable::lint::render_with;

/// The findings of one expression, each drawn for a terminal. `kind` is a group and a kind.
pub(in crate::cli) fn hints(
    text: &str,
    is_condition: bool,
    kind: Option<(&str, &str)>,
    options: &Options,
    renderer: &Renderer,
) -> Vec<String> {
    let mut linter = Linter::new().options(options.clone());
    if let Some((group, kind)) = kind {
        linter = linter.kind(group, kind);
    }
    let findings = if is_condition {
        linter.condition(text)
    } else {
        linter.expression(text)
    };
    findings
        .iter()
        .map(|finding| render_with(finding, renderer))
        .collect()
}
