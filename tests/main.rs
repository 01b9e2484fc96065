//! The integration tests, as one program, since each further one costs a compilation and a link.
//!
//! `cargo test --test all lint::` runs one module's.

// What the tests share.
#[cfg(feature = "cli")]
mod common;
mod model;
mod oracle;
#[cfg(feature = "cli")]
mod process;
#[cfg(all(feature = "cli", feature = "kube"))]
mod scrape;
#[path = "../src/testing.rs"]
mod testing;

mod argo;
mod cases;
mod catalogue;
mod causes;
mod cli;
mod complete;
mod conditions;
mod conventions;
mod deploy;
mod diagnosis;
mod docs;
mod editor;
mod explain;
mod gjson_oracle;
#[cfg(feature = "cli")]
mod guards;
mod habits;
mod indexes;
mod input;
mod kinds;
mod limits;
mod lint;
mod lsp;
mod pipes;
mod quantities;
mod record;
mod regressions;
mod repl;
mod rollouts;
mod rule_files;
mod rule_parts;
mod rules;
mod snapshots;
mod text;
mod text_functions;
mod translate;
mod wait;
mod watch;

/// Cargo doesn't look for tests here, so a file that nothing declares would never run.
#[test]
fn every_module_is_declared() {
    let tests = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let programs = ["allocations", "cluster", "main"];
    for entry in tests.read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let is_rust = path.extension().is_some_and(|it| it == "rs")
            || path.join("mod.rs").exists()
            || path.join("main.rs").exists();
        if is_rust && !programs.contains(&name) {
            let line = format!("mod {name};");
            assert!(
                include_str!("main.rs").contains(&line),
                "tests/main.rs lacks `{line}`"
            );
        }
    }
}
