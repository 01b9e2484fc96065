//! Text stays text: nothing that the program shows acts on a terminal or a CI runner.

#[cfg(feature = "cli")]
mod commands;
mod source;

/// Each has `zq`, by which a test knows that it was shown at all.
const HOSTILE: [&str; 6] = [
    "zq\u{1b}[35;5m\u{7}\u{7f}",
    "zq\u{9b}2J\u{202e}\u{2066}",
    "zq##[error]##vso[a]##teamcity[b]",
    "::error::zq",
    "zq\n::error::zq\r::error::b",
    "zq#\u{200d}#[error]##dckr_pat_a",
];

/// Looks for itself, rather than by the library's own search.
#[track_caller]
fn assert_inert(shown: &str, case: &str) {
    for line in shown.split('\n') {
        let acts = |c: char| {
            c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let has_command = ["##[", "##vso[", "##teamcity["]
            .iter()
            .any(|it| line.contains(it));
        assert!(
            !line.contains(acts) && !has_command && !line.trim_start().starts_with("::"),
            "{case}: {line:?}"
        );
    }
}

fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap()
}

#[test]
fn what_the_library_displays_is_inert() {
    use jobcond::lint::Linter;
    use jobcond::objects::Object;
    use jobcond::{Document, Error, ErrorKind, Program};

    for text in HOSTILE {
        let string = quoted(text);
        let json = format!(r#"{{"kind": {string}, "metadata": {{"name": {string}}}}}"#);
        let document = Document::parse(json.as_bytes()).unwrap();
        let whole = Program::compile("@this").unwrap();
        let path = Program::compile(&format!("@.{string}")).unwrap();
        let error = Error::new(ErrorKind::Io, text)
            .with_origin(text)
            .with_help(text);
        let finding =
            Linter::new().expression(&format!("lower(a) == {}", quoted(&format!("A{text}"))));
        let finding = finding[0].clone().with_origin(text);
        for shown in [
            Object::new(document).to_string(),
            whole.eval(&document).unwrap().to_string(),
            path.paths_read()[0].to_string(),
            error.to_string(),
            error.render(),
            finding.to_string(),
            finding.render(),
        ] {
            assert!(shown.contains("zq"), "{shown}");
            assert_inert(&shown, text);
        }
    }
}

#[test]
fn no_underline_or_cut_lets_a_command_through() {
    for command in ["##[error]", "#\u{200d}#[error]", "##vso[a]"] {
        for padding in [0, 1, 97, 98, 99, 100, 101] {
            let padding = " ".repeat(padding);
            for (cut, _) in command.char_indices() {
                let (head, tail) = command.split_at(cut);
                for text in [
                    format!("a.{head}{tail}{padding}"),
                    format!("[{padding}{command}"),
                    format!("[\"{command}\",{padding}{tail}"),
                    format!("[{tail}{padding}{command}"),
                ] {
                    let errors = [
                        jobcond::Document::parse(text.as_bytes()).err(),
                        jobcond::Program::compile(&text).err(),
                    ];
                    for error in errors.iter().flatten() {
                        assert_inert(&error.render(), &text);
                    }
                }
            }
        }
    }
}
