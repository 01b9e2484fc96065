//! `jobcond lint`, and the warnings of `check`.

use std::fs;
use std::path::PathBuf;

use crate::common::jobcond;

const EXPERIMENT: &str = "tests/data/lint/experiment.yaml";
const RULES: &str = "version: 1\r\nrules:\r\n- {group: '', kind: Pod, failure: 'status.phase == \"FAILED\"', success: spec.done} # é\r\n";

fn lint(arguments: &[&str], stdin: &str) -> crate::common::Run {
    jobcond(&[&["lint"], arguments].concat(), stdin)
}

fn rule_names() -> Vec<String> {
    lint(&["--list"], "")
        .stdout
        .lines()
        .map(|line| line.split(' ').next().unwrap().to_owned())
        .collect()
}

#[cfg(unix)]
#[test]
fn the_examples_of_every_page_are_flagged_and_fixed() {
    let mut drawn = String::new();
    for name in rule_names() {
        let page = lint(&["--explain", &name], "").stdout;
        let run = |title: &str| {
            let example = page
                .split_once(title)
                .unwrap()
                .1
                .split("\n\n")
                .next()
                .unwrap()
                .replace("\n    ", "\n");
            let script = format!("jobcond() {{ \"$BINARY\" \"$@\"; }}{example}");
            let mut shell = std::process::Command::new("sh");
            let output = shell
                .args(["-c", &script])
                .env("BINARY", env!("CARGO_BIN_EXE_jobcond"))
                .env("NO_COLOR", "1")
                .output()
                .unwrap();
            (
                output.status.code().unwrap(),
                String::from_utf8(output.stdout).unwrap(),
            )
        };
        let (status, flagged) = run("Flagged:");
        assert!(
            status == 1 && flagged.contains(&format!("[{name}]")),
            "{name}: {flagged}"
        );
        assert_eq!(run("Fixed:"), (0, String::new()), "{name}");
        drawn += &flagged;
    }
    insta::assert_snapshot!("flagged_examples", drawn);
}

#[test]
fn the_manual_lists_every_rule() {
    let manual = include_str!("../../docs/lint.md");
    let listed = lint(&["--explain"], "").stdout;
    for line in listed.lines() {
        let columns: Vec<_> = line
            .split("  ")
            .map(str::trim)
            .filter(|column| !column.is_empty())
            .collect();
        let row = format!("| `{}` | {} | {} |", columns[0], columns[1], columns[2]);
        assert!(manual.contains(&row), "docs/lint.md lacks {row}");
    }
    assert_eq!(
        manual.matches(" | error | ").count() + manual.matches(" | warning | ").count(),
        listed.lines().count()
    );
}

#[test]
fn every_format_gives_the_place_in_the_file() {
    for format in ["text", "json", "github"] {
        let run = lint(&["-o", format, EXPERIMENT], "");
        assert_eq!(run.status, 1);
        insta::assert_snapshot!(format, run.stdout);
    }
    let log = &lint(&["-o", "sarif", EXPERIMENT], "").json_lines()[0];
    let result = &log["runs"][0]["results"][0];
    let rule =
        &log["runs"][0]["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!(
        (&log["version"], &rule["id"], &result["level"]),
        (&"2.1.0".into(), &"not-gjson".into(), &"error".into())
    );
    let region =
        serde_json::json!({"startLine": 7, "startColumn": 36, "endLine": 7, "endColumn": 38});
    assert_eq!(result["locations"][0]["physicalLocation"]["region"], region);

    let far = lint(
        &[],
        &RULES.replace("'status", &format!("'spec.{} || status", "a".repeat(295))),
    );
    assert!(far.stdout.contains("<stdin>:3:356\n"), "{}", far.stdout);
}

#[cfg(unix)]
#[test]
fn names_and_messages_are_escaped_for_each_format() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a, b:100%\n.yaml");
    fs::write(&path, RULES.replace("FAILED", r"5%\n::error::{0}\u001b")).unwrap();
    let output = |format| lint(&["-o", format, path.to_str().unwrap()], "").stdout;
    let annotation = output("github");
    assert_eq!(annotation.lines().count(), 1);
    assert!(
        annotation.contains(r"a%2C b%3A100%25\n.yaml,line=3") && annotation.contains("5%25"),
        "{annotation}"
    );
    assert!(
        output("sarif").contains("/a%2C%20b%3A100%25%0A.yaml") && output("sarif").contains("{{0}}")
    );
    assert!(!output("text").contains('\u{1b}'));
}

#[test]
fn bad_usage_and_bad_input_are_status_2() {
    let schema = "tests/data/lint/openapi.json";
    let cases: [(&[&str], &str, &str); 13] = [
        (&["--allow", "pod-countr", "-e", "a"], "", "`pod-counter`"),
        (&["--explain", "nothing"], "", "--list"),
        (
            &["--kind", "Job", "-e", "a"],
            "",
            "`--kind batch.volcano.sh/Job`",
        ),
        (&["--kind", "TFJb", "-e", "a"], "", "`TFJob`"),
        (
            &["--schema", schema, "-e", "a"],
            "",
            "`--kind example.com/Plan`",
        ),
        (
            &["--schema", schema, "--kind", "Pod", "-e", "a"],
            "",
            "doesn't describe `Pod`",
        ),
        (&["--schema", EXPERIMENT, "-e", "a"], "", "no schema"),
        (&["--fix", "-e", "a"], "", "cannot be used with"),
        (&[], "", "empty"),
        (&[], "NAME   STATUS\ntune   Running\n", "table output"),
        (&[], "Error from server (NotFound): nothing\n", "NotFound"),
        (
            &[],
            r#"{"kind": "Status", "message": "forbidden"}"#,
            "forbidden",
        ),
        (&[], r#"{"kind": "Experiment", "spec": {"#, "<stdin>:1"),
    ];
    for (arguments, stdin, words) in cases {
        let run = lint(arguments, stdin);
        assert!(
            run.status == 2 && run.stderr.contains(words),
            "{arguments:?}: {run:?}"
        );
    }
    let run = lint(&["no-such-file.yaml", EXPERIMENT], "");
    assert!(
        run.status == 2
            && run.stderr.contains("no-such-file.yaml")
            && run.stdout.contains("not-gjson")
    );
}

#[test]
fn kinds_and_allowed_rules_are_taken_as_people_write_them() {
    for kind in ["Pod", "pod", "v1/Pod", "core/Pod"] {
        assert_eq!(
            lint(&["--kind", kind, "-e", r#"status.phase == "X""#], "").status,
            1,
            "{kind}"
        );
    }
    assert_eq!(
        lint(
            &["--kind", "batch/v1/Job", "--failure", "status.failed > 0"],
            ""
        )
        .status,
        1
    );
    assert_eq!(
        lint(
            &[
                "--kind",
                "Plan",
                "--schema",
                "tests/data/lint/openapi.json",
                "-e",
                "spec.sise"
            ],
            ""
        )
        .status,
        1
    );
    assert_eq!(
        lint(&["--allow", "not-gjson,uncovered-outcome", EXPERIMENT], "").status,
        0
    );
}

#[cfg(unix)]
#[test]
fn a_folder_is_searched_and_what_is_not_ours_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    fs::create_dir_all(root.join("deep/.git")).unwrap();
    std::os::unix::fs::symlink(root, root.join("deep/loop")).unwrap();
    let files: [(&str, &[u8]); 5] = [
        ("deep/rules.yml", RULES.as_bytes()),
        ("deep/.git/rules.yaml", RULES.as_bytes()),
        ("notes.txt", RULES.as_bytes()),
        ("chart.yaml", b"{{- if .Values.rules }}\n"),
        ("binary.json", b"\xc3\x28"),
    ];
    files
        .iter()
        .for_each(|(name, bytes)| fs::write(root.join(name), bytes).unwrap());
    let run = lint(&["-o", "json", root.to_str().unwrap()], "");
    assert_eq!((run.status, run.json_lines().len()), (1, 1));
    let warnings: Vec<_> = run.stderr.lines().collect();
    assert!(
        warnings.len() == 2
            && warnings
                .iter()
                .all(|line| line.starts_with("warning: skipped")),
        "{run:?}"
    );
    assert!(warnings[0].contains("binary.json") && warnings[1].contains("chart.yaml"));

    std::os::unix::fs::symlink("nowhere", root.join("gone.txt")).unwrap();
    assert_eq!(lint(&[root.to_str().unwrap()], "").status, 1);
    std::os::unix::fs::symlink("nowhere", root.join("a-gone.yaml")).unwrap();
    let run = lint(&["-o", "json", root.to_str().unwrap()], "");
    assert!(
        run.status == 2 && run.stderr.contains("a-gone.yaml") && run.json_lines().len() == 1,
        "{run:?}"
    );
}

#[test]
fn a_folder_is_read_in_order_of_names_whatever_git_ignores() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join(".hidden");
    for inner in [".git", "a"] {
        fs::create_dir_all(root.join(inner)).unwrap();
    }
    for ignore_file in [".gitignore", ".ignore"] {
        fs::write(root.join(ignore_file), "*\n").unwrap();
    }
    let names = ["Z.YAML", "a/b.yml", "a.yaml"];
    for name in names {
        fs::write(root.join(name), RULES).unwrap();
    }
    let lines = lint(&["-o", "json", root.to_str().unwrap()], "").json_lines();
    let found: Vec<_> = lines
        .iter()
        .map(|line| PathBuf::from(line["file"].as_str().unwrap()))
        .collect();
    assert_eq!(found, names.map(|name| root.join(name)));
}

#[test]
fn a_fix_leaves_malformed_utf16_as_it_is() {
    let text = format!("\u{feff}{RULES}# ");
    let units = text.encode_utf16().chain([0xd83d, 0x0a]);
    let bytes: Vec<_> = units.flat_map(u16::to_le_bytes).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, &bytes).unwrap();
    let run = lint(&["--fix", file.path().to_str().unwrap()], "");
    assert!(run.status == 2 && run.stderr.contains("UTF-16"), "{run:?}");
    assert_eq!(fs::read(&file).unwrap(), bytes);
}

#[cfg(unix)]
#[test]
fn a_fix_keeps_the_encoding_the_permissions_and_the_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    for encode in encodings {
        let folder = tempfile::tempdir().unwrap();
        let (file, link) = (
            folder.path().join("rules.yaml"),
            folder.path().join("link.yaml"),
        );
        fs::write(&file, encode(RULES)).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&file, &link).unwrap();
        assert_eq!(lint(&["--fix", link.to_str().unwrap()], "").status, 0);
        assert_eq!(
            fs::read(&file).unwrap(),
            encode(&RULES.replace("FAILED", "Failed"))
        );
        assert_eq!(
            fs::metadata(&file).unwrap().permissions().mode() & 0o777,
            0o640
        );
        assert!(link.is_symlink() && fs::read_dir(folder.path()).unwrap().count() == 2);
    }
    let piped = lint(&["--fix"], RULES);
    assert_eq!(
        (piped.status, piped.stdout),
        (0, RULES.replace("FAILED", "Failed"))
    );
}

#[cfg(unix)]
#[test]
fn a_fix_that_is_killed_while_it_writes_loses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rules.yaml");
    let text = format!("{RULES}{}", "# more\r\n".repeat(500));
    fs::write(&path, &text).unwrap();
    // The kernel ends a process that writes past this size.
    let script = r#"ulimit -c 0; ulimit -f 1; exec "$0" lint --fix "$1""#;
    let output = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_jobcond")])
        .arg(&path)
        .output()
        .unwrap();
    assert!(!output.status.success());
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    assert_eq!(
        lint(&["--fix", folder.path().to_str().unwrap()], "").status,
        0
    );
    assert_eq!(
        fs::read_to_string(&path).unwrap(),
        text.replace("FAILED", "Failed")
    );
}

#[test]
fn check_warns_once_and_goes_on() {
    let pod = r#"{"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Succeeded"}}"#;
    let job = r#"{"apiVersion": "batch/v1", "kind": "Job", "status": {"conditions": [{"type": "Complete", "status": "True"}]}}"#;
    let failure = r#"status.phase == "FAILED" || status.conditions.0.type == "Failed" && false"#;
    let run = jobcond(
        &["check", "--failure", failure],
        [pod, job, pod, job].join("\n"),
    );
    assert_eq!(run.status, 0, "{run:?}");
    for once in [
        "warning[condition-index]",
        "never `FAILED`",
        "has no field `phase`",
    ] {
        assert_eq!(
            run.stderr.matches(once).count(),
            1,
            "{once}: {}",
            run.stderr
        );
    }
    let run = jobcond(&["check", "--failure", r#"condition("Faild")"#], job);
    assert_eq!(
        run.stderr.matches("did you mean `Failed`").count(),
        1,
        "{run:?}"
    );

    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("rules.yaml");
    fs::write(&rules, RULES).unwrap();
    let run = jobcond(
        &["check", "--rules", rules.to_str().unwrap()],
        [pod, pod].join("\n"),
    );
    assert_eq!(
        (run.status, run.stderr.matches("rules.yaml:3:52").count()),
        (3, 1),
        "{run:?}"
    );
}

#[test]
fn causes_are_found_in_a_folder_and_warned_of_when_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let causes = folder.path().join("ours.yaml");
    let cause = "{cause: A, outlook: ended, each: container, when: exit.exitcode == 1}";
    fs::write(&causes, format!("version: 1\ncauses:\n- {cause}\n")).unwrap();
    let run = lint(&[folder.path().to_str().unwrap()], "");
    assert!(run.stdout.contains("ours.yaml:3:58"), "{run:?}");

    let pod = r#"{"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Succeeded"}}"#;
    for command in ["check", "why", "wait"] {
        let run = jobcond(&[command, "--rules", causes.to_str().unwrap(), "-"], pod);
        let warnings = run.stderr.matches("did you mean `exitCode`").count();
        assert_eq!((run.status, warnings), (0, 1), "{run:?}");
    }
}

#[test]
fn a_users_kind_is_known_from_the_flag_or_the_variable() {
    const FILE: &str = "examples/render.yaml";
    let early = ["--kind", "render", "--success", "exists(status.phase)"];
    assert_eq!(lint(&early, "").status, 2);

    let mut command = crate::common::command();
    command.env("JOBCOND_RULES", FILE).arg("lint").args(early);
    for run in [
        lint(&[&["--rules", FILE], &early[..]].concat(), ""),
        crate::common::run(&mut command, ""),
    ] {
        assert!(
            run.status == 1 && run.stdout.contains("`queued`"),
            "{run:?}"
        );
    }

    let object = r#"{"status": {"phase": "Done"}}"#;
    let check = jobcond(&[&["check", "--rules", FILE], &early[..]].concat(), object);
    assert!(
        check.status == 0 && check.stderr.contains("`queued`"),
        "{check:?}"
    );
}

#[test]
fn the_repl_knows_a_users_kind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("render.json");
    let object =
        r#"{"apiVersion": "example.com/v1", "kind": "Render", "status": {"phase": "Done"}}"#;
    fs::write(&path, object).unwrap();
    let arguments = [
        "repl",
        "--rules",
        "examples/render.yaml",
        path.to_str().unwrap(),
    ];
    let run = jobcond(&arguments, ":verdict\n:lint exists(status.phase)\n");
    assert!(
        run.stdout.contains("Succeeded") && run.stdout.contains("`queued`"),
        "{run:?}"
    );
}
