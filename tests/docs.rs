//! Runs the examples in the README and in docs/. Their Rust blocks run as doctests.
#![cfg(all(feature = "cli", unix))]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use jobcond::{Document, Options, Program};

/// The content of each fenced block of one language.
fn blocks(page: &Path, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    text.split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect()
}

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir("docs")
        .unwrap()
        .map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain(["README.md".into()])
        .collect()
}

/// In a `console` block, each `$ command` is followed by all that it prints.
#[test]
fn commands_print_what_the_docs_show() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_jobcond")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut count = 0;
    for page in pages() {
        for block in blocks(&page, "console") {
            for example in format!("\n{block}").split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let script = format!(
                    "exec 2>&1; {}",
                    command.replace("cargo run -q --", "jobcond")
                );
                let output = Command::new("sh")
                    .args(["-c", &script])
                    .env("PATH", &path)
                    .env("NO_COLOR", "1")
                    .env_remove("JOBCOND_RULES")
                    .env("KUBECONFIG", "no-kubeconfig")
                    .output()
                    .unwrap();
                assert_eq!(
                    String::from_utf8(output.stdout).unwrap().trim_end(),
                    shown.trim_end(),
                    "{}: {command}",
                    page.display()
                );
                count += 1;
            }
        }
    }
    assert!(count >= 10, "only {count} commands were found");
}

/// In a `jobcond` block, each line is `expression → value`, on the page's first JSON block.
#[test]
fn expressions_give_what_the_reference_shows() {
    let page = Path::new("docs/language.md");
    let (json, examples) = (
        blocks(page, "json").remove(0),
        blocks(page, "jobcond").concat(),
    );
    let options =
        Options::new().clock(|| SystemTime::UNIX_EPOCH + Duration::from_secs(1_767_268_800));
    for example in examples.lines() {
        let (expression, shown) = example.split_once(" → ").expect(example);
        let result = Program::compile_with(expression, &options)
            .and_then(|program| program.eval(&Document::parse(json.as_bytes())?));
        let value = result.map_or_else(
            |error| format!("error: {}", error.message()),
            |value| value.to_string(),
        );
        assert_eq!(
            if value.is_empty() { "missing" } else { &value },
            shown,
            "{expression}"
        );
    }

    let help = Program::compile("no_such_function()")
        .unwrap_err()
        .help()
        .unwrap()
        .replace("the functions are ", "");
    for function in help.split(", ") {
        assert!(
            examples.contains(&format!("{function}(")),
            "`{function}` has no example"
        );
    }
}

#[test]
fn every_page_is_linked_from_the_readme_and_run_as_a_doctest() {
    for page in pages()
        .iter()
        .filter(|page| page.starts_with("docs"))
        .map(|page| page.to_str().unwrap())
    {
        assert!(
            include_str!("../README.md").contains(&format!("({page})")),
            "{page}"
        );
        assert!(include_str!("../src/lib.rs").contains(page), "{page}");
    }
}
