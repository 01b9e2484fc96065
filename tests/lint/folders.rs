//! `lint --exclude`, and folders of schemas.

use std::path::Path;

use crate::common::{command, folder_with};

const EXPERIMENT: &str = include_str!("../data/lint/experiment.yaml");
const CRD: &str = include_str!("../data/lint/render-crd.yaml");

/// The status, and the value of `key` in each finding.
fn lint(folder: &Path, arguments: &[&str], key: &str) -> (i32, Vec<String>) {
    let output = command()
        .current_dir(folder)
        .args(["lint", "-o", "json"])
        .args(arguments)
        .output()
        .unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    let value = |line| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()[key]
            .as_str()
            .unwrap()
            .replace('\\', "/")
    };
    (
        output.status.code().unwrap(),
        lines.lines().map(value).collect(),
    )
}

#[test]
fn excluded_files_are_left_out_however_they_are_reached() {
    let folder = folder_with(&[
        ("deploy/a.yaml", EXPERIMENT),
        ("deploy/charts/b.tpl.yaml", "trialTemplate: {{ broken"),
    ]);
    let files = |arguments: &[&str]| lint(folder.path(), arguments, "file");
    assert_eq!(files(&["deploy"]).0, 2);
    for pattern in [
        "charts",
        "charts/",
        "deploy/charts",
        "./deploy/charts/",
        "charts/**",
        "*.tpl.yaml",
        "**/charts/*",
    ] {
        assert_eq!(
            files(&["deploy", "--exclude", pattern]),
            (1, vec!["deploy/a.yaml".to_owned()]),
            "{pattern}"
        );
    }
    assert_eq!(files(&[".", "--exclude", "deploy/charts"]).0, 1);
    assert_eq!(
        files(&["deploy/charts/b.tpl.yaml", "--exclude", "charts"]),
        (0, vec![])
    );
    assert_eq!(files(&["deploy/a.yaml", "--exclude", "a[z-a]"]).0, 2);
}

#[test]
fn a_folder_of_schemas_may_have_other_files() {
    let folder = folder_with(&[
        ("config/crd/render.yaml", CRD),
        ("config/kustomization.yaml", "resources: [crd/render.yaml]"),
        ("empty/notes.yaml", "a: 1"),
    ]);
    let rules = |schema| {
        lint(
            folder.path(),
            &["--schema", schema, "-e", "status.stat"],
            "rule",
        )
    };
    assert_eq!(rules("config"), (1, vec!["unknown-field".to_owned()]));
    assert_eq!(rules("empty"), (2, vec![]));
}
