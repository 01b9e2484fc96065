//! Tab completion of the REPL's own commands. The library completes their expressions.

use jobcond::complete::Completer;

use super::commands::{command_names, dialect_names, split};
use super::session::Session;

/// Where the word at the end of `line` starts, and what it could become.
pub(super) fn complete(session: &Session, line: &str) -> (usize, Vec<String>) {
    let (command, text) = split(line);
    let text_start = line.len() - text.len();
    if !command.is_empty() && line.trim_start() == command {
        let command_start = line.len() - command.len();
        return (command_start, starting_with(command, command_names()));
    }
    if command == ":dialect" {
        return (text_start, starting_with(text, dialect_names()));
    }
    let completions = Completer::new()
        .options(session.options().clone())
        .document(session.document())
        .complete(text, text.len());
    let candidates = completions.candidates().iter();
    let words = candidates.map(|candidate| candidate.text().to_owned());
    (text_start + completions.range().start, words.collect())
}

fn starting_with(prefix: &str, words: impl Iterator<Item = &'static str>) -> Vec<String> {
    let matching = words.filter(|word| word.starts_with(prefix));
    let mut matching: Vec<_> = matching.map(str::to_owned).collect();
    matching.sort();
    matching
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_dialects_and_expressions_complete() {
        let session = Session::new(&jobcond::Options::new(), Default::default());
        for (line, start, word) in [
            (" :ver", 1, ":verdict"),
            (":dialect g", 9, "gjson"),
            (":explain count(status.conditions, rea", 34, "reason"),
            ("!exi", 1, "exists("),
        ] {
            assert_eq!(complete(&session, line), (start, vec![word.to_owned()]));
        }
    }
}
