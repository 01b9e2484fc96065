//! Each subcommand, with hostile text in its documents, expressions, rules and file names.

use serde_json::json;

use super::{HOSTILE, assert_inert, quoted};
use crate::common::{command, jobcond, run};

/// The arguments of each run. `TEXT` is the text itself and `STRING` it in quotes. The other capitals
/// are files with it inside and in their names.
const RUNS: &str = "
check JOB
check -o wide JOB
check -o json JOB
check -o kueue JOB
check -o katib JOB
check --explain JOB
check --expect Running -o json --explain JOB
check BROKEN
check ALIEN
check --rules RULES ALIEN
check ./TEXT
check --kind TEXT
check --success TEXT( JOB
check -o TEXT
check --TEXT
check --now TEXT
check --limit TEXT=1
TEXT
why JOB
why -o json JOB
why JOB JOB2
why ALIEN
wait -
wait -o json -
wait --for TEXT -
indexes JOB
indexes -o json JOB
eval @this JOB
eval @pretty JOB
eval age(metadata.name) JOB
eval TEXT( JOB
explain metadata.name==STRING JOB JOB2
explain --ast --bytecode a.STRING==STRING
fmt a.STRING==STRING
fmt --dialect argo a=TEXT
translate a==STRING
translate --to jobcond a==STRING
translate --to cel a==STRING
translate --to lua a==STRING
translate --to argo a==STRING
translate --dialect gjson --to jobcond a.#(b==STRING)
lint RULES
lint -o json RULES
lint -o sarif RULES
lint -o github RULES
lint BROKEN
lint --explain TEXT
lint --fix RULES
rules --rules RULES
rules --rules RULES -o flux
rules --rules RULES -o argocd
rules --rules RULES --causes
rules TEXT
repl JOB
";

fn job(text: &str, uid: &str) -> String {
    let failed = json!({"type": "Failed", "status": "True", "reason": text, "message": text});
    json!({
        "apiVersion": "batch/v1", "kind": "Job",
        "metadata": {"name": format!("{text}{uid}"), "namespace": text, "uid": uid},
        "spec": {"completionMode": "Indexed", "completions": 2},
        "status": {"conditions": [failed]},
    })
    .to_string()
}

/// Writes the files, and gives each word of [`RUNS`] with what it stands for.
fn words(text: &str, folder: &std::path::Path) -> Vec<(&'static str, String)> {
    let success = format!("lower(a) == {}", quoted(&format!("A{text}")));
    let cause = json!({"cause": "Own", "outlook": "ended", "each": "pod", "when": success});
    let rule =
        json!({"group": "a.io", "kind": "A", "success": success, "failure": "a", "message": "m"});
    let rules = json!({"version": 1, "rules": [rule], "causes": [cause]}).to_string();
    let alien = json!({"apiVersion": "a.io/v1", "kind": "A", "metadata": {"name": text}, "a": {}, "m": text});
    let mut words = Vec::new();
    for (word, content) in [
        ("JOB2", job(text, "2")),
        ("JOB", job(text, "1")),
        ("BROKEN", format!("{{\"a\": {text}\"")),
        ("ALIEN", alien.to_string()),
        ("RULES", jobcond::text::printable_json(&rules).into_owned()),
    ] {
        let name = format!("{text}{}.json", word.to_lowercase());
        std::fs::write(folder.join(&name), content).unwrap();
        words.push((word, name));
    }
    words.extend([("STRING", quoted(text)), ("TEXT", text.to_owned())]);
    words
}

/// Leaves the codes that the program has no use for, such as the blinking of [`HOSTILE`].
fn without_own_colours(shown: &str) -> String {
    let codes = [0, 1, 4].into_iter().chain(30..38).chain(90..98);
    codes.fold(shown.to_owned(), |shown, code| {
        shown.replace(&format!("\u{1b}[{code}m"), "")
    })
}

#[cfg(unix)]
#[test]
fn no_command_shows_anything_but_text() {
    for text in HOSTILE {
        let folder = tempfile::tempdir().unwrap();
        for line in RUNS.trim().lines() {
            let words = words(text, folder.path());
            let fill = |argument: &str| {
                let fill_in =
                    |argument: String, (word, text): &(_, String)| argument.replace(word, text);
                words.iter().fold(argument.to_owned(), fill_in)
            };
            let stdin = match line.split(' ').next() {
                Some("repl") => {
                    fill("@this\n:verdict\n:why\n:explain\n:lint a[STRING]\n:load TEXT\n")
                }
                _ => job(text, "1"),
            };
            let mut command = command();
            command.current_dir(&folder).args(line.split(' ').map(fill));
            let plain = run(&mut command, &stdin);
            let mut shown = plain.stdout + &plain.stderr;
            let case = format!("{line}, with {text:?}");
            assert!(shown.contains("zq"), "{case}: {shown}");
            if line.contains("github") {
                shown = shown
                    .replace("::error file=", "")
                    .replace("::warning file=", "");
            }
            assert_inert(&shown, &case);
            if !line.contains("-o ") && !line.contains("--fix") {
                let coloured = run(command.env("CLICOLOR_FORCE", "1"), &stdin);
                let coloured = coloured.stdout + &coloured.stderr;
                assert_eq!(without_own_colours(&coloured), shown, "{case}");
            }
        }
    }
}

#[test]
fn output_for_a_program_keeps_its_value() {
    for text in HOSTILE {
        let json = json!({"a": text}).to_string();
        assert_eq!(jobcond(&["eval", "a"], &json).json_lines(), [text]);
        assert_eq!(
            jobcond(&["eval", "-r", "a"], &json).stdout,
            format!("{text}\n")
        );
    }
    let file = "# ##[a] \u{202e}\r\nversion: 1\r\nrules: []\r\n";
    assert_eq!(jobcond(&["lint", "--fix"], file).stdout, file);
}

#[test]
fn a_carriage_return_between_tokens_becomes_a_space() {
    let run = jobcond(&["eval", "[a.@pretty,b]"], "{\"b\":[1,\r2]}");
    assert_eq!(run.stdout, "[[1, 2]]\n");
}
