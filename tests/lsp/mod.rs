//! `jobcond lsp`, over real pipes. What it answers is tested in `tests/editor`.
#![cfg(feature = "cli")]

mod editor;
mod neovim;

use editor::{Editor, URI};
use serde_json::{Value, json};

const CRD: &str = include_str!("../data/lint/render-crd.yaml");
const RENDER_RULES: &str = "version: 1\nrules:\n- group: example.com\n  kind: Render\n  success: status.state == \"Finished\"\n";

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

/// Its line 5 is `line`.
fn experiment(line: &str) -> String {
    format!(
        "apiVersion: kubeflow.org/v1beta1\nkind: Experiment\nspec:\n  trialTemplate:
    trialSpec: {{apiVersion: batch/v1, kind: Job}}\n    {line}\n"
    )
}

/// Makes an action's edit, as an editor would, and gives what is then shown.
fn apply(editor: &mut Editor, action: &Value) -> Vec<Value> {
    let edit = &action["edit"]["changes"][URI][0];
    editor.change(json!({"range": edit["range"], "text": edit["newText"]}));
    editor.diagnostics()
}

#[test]
fn places_count_in_the_clients_encoding_with_any_line_end() {
    let text = "# é😀\nversion: 1\nrules:\n- {group: '', kind: Pod, message: '\"é😀\"', success: status.phase == \"Succeeded\", failure: status.phase == \"FAILED\"}\n";
    let ascii = text
        .lines()
        .last()
        .unwrap()
        .replace("é😀", "")
        .find("\"FAILED")
        .unwrap() as u32;
    for (offered, chosen, width) in [
        (json!(null), "utf-16", 3),
        (json!(["utf-8", "utf-16"]), "utf-8", 6),
        (json!(["ebcdic", "utf-32"]), "utf-32", 2),
    ] {
        let mut editor = Editor::start(
            &[],
            json!({"capabilities": {"general": {"positionEncodings": offered}}}),
        );
        assert_eq!(editor.capabilities["positionEncoding"], chosen);
        for line_end in ["\n", "\r\n", "\r"] {
            editor.open(&text.replace('\n', line_end));
            let start = ascii + width;
            let diagnostics = editor.diagnostics();
            assert_eq!(
                diagnostics[0]["range"],
                range(3, start, start + 8),
                "{chosen} {line_end:?}"
            );

            let completions = editor.at("textDocument/completion", 3, start + 2);
            let expected = json!({"range": range(3, start + 1, start + 2), "newText": "Failed"});
            assert_eq!(completions["items"][0]["textEdit"], expected);

            let actions = editor.actions(&diagnostics[0]["range"], None);
            assert_eq!(actions[0]["title"], "Fix unknown-state: write \"Failed\"");
            assert_eq!(apply(&mut editor, &actions[0]), [""; 0]);
        }
    }
}

#[test]
fn a_finding_is_at_its_place_in_each_style_of_string() {
    let mut editor = Editor::plain();
    for (value, place) in [
        (
            r#"status.conditions.#(type=="Done")#|#(status=="True")#"#,
            range(5, 48, 54),
        ),
        (
            r#"'status.conditions.#(type=="Done")#|#(status=="True")#'"#,
            range(5, 49, 55),
        ),
        (
            r#""status.conditions.#(type==\"Done\")#|#(status==\"True\")#""#,
            range(5, 49, 57),
        ),
        (
            ">-\r\n      status.conditions.#(type==\"Done\")#|#(status==\"True\")#",
            range(6, 32, 38),
        ),
    ] {
        editor.open(&experiment(&format!("successCondition: {value}")));
        let [found] = &editor.diagnostics()[..] else {
            panic!("{value}")
        };
        assert_eq!(found["range"], place, "{value}");
        assert_eq!(
            (&found["code"], &found["source"], &found["severity"]),
            (&json!("unknown-state"), &json!("jobcond"), &json!(1))
        );
        assert!(found["message"].as_str().unwrap().contains("`Complete`"));
    }
}

#[test]
fn a_readable_condition_is_translated_from_anywhere_on_its_line() {
    let mut editor = Editor::plain();
    editor.open(&experiment("successCondition: condition(\"Complete\")"));
    let [action] = &editor.actions(&range(5, 0, 0), None)[..] else {
        panic!()
    };
    assert!(
        action["title"]
            .as_str()
            .unwrap()
            .starts_with("Translate to plain gjson")
    );
    assert_eq!(apply(&mut editor, action), [""; 0]);
    assert_eq!(editor.actions(&range(5, 30, 30), None), [""; 0]);
}

#[test]
fn a_refused_translation_says_why_to_an_editor_that_can_show_it() {
    let text = experiment("failureCondition: age(status.startTime) > 60");
    let capabilities = json!({"textDocument": {"codeAction": {"disabledSupport": true}}});
    let (mut able, mut unable) = (
        Editor::start(&[], json!({"capabilities": capabilities})),
        Editor::plain(),
    );
    able.open(&text);
    unable.open(&text);
    assert!(
        able.actions(&range(5, 30, 30), None)[0]["disabled"]["reason"]
            .as_str()
            .unwrap()
            .contains("gjson")
    );
    assert_eq!(unable.actions(&range(5, 30, 30), None), [""; 0]);
}

#[test]
fn all_fixes_are_made_when_that_kind_is_asked_for() {
    let mut editor = Editor::plain();
    editor.open(&experiment(
        "successCondition: condition(\"COMPLETE\")\n    failureCondition: condition(\"Failed\")",
    ));
    assert_eq!(editor.actions(&range(0, 0, 0), None), [""; 0]);
    assert_eq!(
        editor.actions(&range(5, 30, 30), Some("source.organizeImports")),
        [""; 0]
    );
    let [action] = &editor.actions(&range(0, 0, 0), Some("source.fixAll"))[..] else {
        panic!()
    };
    assert_eq!(apply(&mut editor, action), [""; 0]);
}

#[test]
fn a_guess_at_a_misspelling_is_offered_but_never_made_unasked() {
    let mut editor = Editor::plain();
    editor.open(&experiment(
        r#"successCondition: status.conditions.#(type=="Completed")#|#(status=="True")#"#,
    ));
    let line = range(5, 0, 0);
    assert_eq!(editor.actions(&line, Some("source.fixAll")), [""; 0]);
    let [action] = &editor.actions(&line, None)[..] else {
        panic!()
    };
    assert_eq!(action["title"], r#"Change to "Complete""#);
    assert_eq!(action["isPreferred"], Value::Null);
    assert_eq!(apply(&mut editor, action), [""; 0]);
}

#[test]
fn hover_is_markdown_only_for_an_editor_that_takes_it() {
    let capabilities = json!({"textDocument": {"hover": {"contentFormat": ["markdown"]}}});
    for (mut editor, kind) in [
        (
            Editor::start(&[], json!({"capabilities": capabilities})),
            "markdown",
        ),
        (Editor::plain(), "plaintext"),
    ] {
        editor.open(&experiment("failureCondition: status.[@this].#(failed>0)#"));
        let hover = editor.at("textDocument/hover", 5, 24);
        assert_eq!(
            (&hover["contents"]["kind"], &hover["range"]),
            (&json!(kind), &range(5, 22, 49))
        );
        assert!(
            hover["contents"]["value"]
                .as_str()
                .unwrap()
                .contains("retrying")
        );
    }
}

#[test]
fn it_leaves_other_yaml_and_other_places_to_a_yaml_server() {
    let mut editor = Editor::plain();
    let mut served: Vec<_> = editor
        .capabilities
        .as_object()
        .unwrap()
        .keys()
        .filter(|it| it.ends_with("Provider"))
        .collect();
    served.sort();
    assert_eq!(
        served,
        ["codeActionProvider", "completionProvider", "hoverProvider"]
    );
    for text in ["kind: Service\nspec: {".to_owned(), experiment("")] {
        editor.open(&text);
        assert_eq!(editor.diagnostics(), [""; 0]);
        for (line, character) in [(1, 3), (1, u32::MAX), (u32::MAX, 0)] {
            assert_eq!(
                editor.at("textDocument/completion", line, character),
                Value::Null
            );
            assert_eq!(
                editor.at("textDocument/hover", line, character),
                Value::Null
            );
        }
    }
}

#[test]
fn findings_follow_each_keystroke_and_go_with_the_file() {
    let mut editor = Editor::plain();
    editor.open(&experiment(""));
    let typed = r#"failureCondition: 'status.conditions.#(type=="Faild")#|#(status=="True")#'"#;
    for (column, c) in (4..).zip(typed.chars()) {
        editor.change(json!({"range": range(5, column, column), "text": c}));
        // An open quote is a YAML server's to report.
        if c == '#' {
            assert_eq!(editor.diagnostics()[0]["severity"], 3);
        }
    }
    assert_eq!(editor.diagnostics()[0]["code"], "unknown-state");
    editor.tell(
        "textDocument/didClose",
        json!({"textDocument": {"uri": URI}}),
    );
    assert_eq!(editor.diagnostics(), [""; 0]);
}

#[test]
#[cfg(unix)]
fn crds_in_the_workspace_are_read_and_followed() {
    let folder = tempfile::tempdir().unwrap();
    let crds = folder.path().join("my crds");
    std::fs::create_dir(&crds).unwrap();
    std::fs::write(crds.join("render.yaml"), CRD).unwrap();
    std::fs::write(
        crds.join("template.yaml"),
        format!("{{{{ if .a }}}}\n{CRD}"),
    )
    .unwrap();
    std::process::Command::new("mkfifo")
        .arg(crds.join("pipe.yaml"))
        .status()
        .unwrap();
    let root = format!("file://{}", folder.path().display());
    let capabilities =
        json!({"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": true}}});
    let mut editor = Editor::start(&[], json!({"rootUri": root, "capabilities": capabilities}));

    editor.open(RENDER_RULES);
    editor.await_codes(&["unknown-enum-value"]);
    assert_eq!(
        editor.at("textDocument/completion", 4, 28)["items"][1]["label"],
        "Done"
    );
    let sent = |editor: &Editor, method: &str| {
        editor
            .unasked
            .iter()
            .find(|it| it["method"] == method)
            .unwrap()
            .to_string()
    };
    assert!(sent(&editor, "client/registerCapability").contains("yaml"));
    assert!(sent(&editor, "window/logMessage").contains("template.yaml"));

    let changes = json!({"changes": [{"uri": format!("{root}/my%20crds/render.yaml"), "type": 2}]});
    for (crd, codes) in [
        (CRD.replace("Done", "Finished"), &[][..]),
        (CRD.into(), &["unknown-enum-value"]),
    ] {
        std::fs::write(crds.join("render.yaml"), crd).unwrap();
        editor.tell("workspace/didChangeWatchedFiles", changes.clone());
        editor.await_codes(codes);
    }
    let listed = json!([{"uri": root, "name": "project"}]);
    for (event, codes) in [
        (json!({"added": [], "removed": listed}), &[][..]),
        (
            json!({"added": listed, "removed": []}),
            &["unknown-enum-value"],
        ),
    ] {
        editor.tell(
            "workspace/didChangeWorkspaceFolders",
            json!({"event": event}),
        );
        editor.await_codes(codes);
    }
    std::fs::remove_file(crds.join("render.yaml")).unwrap();
    editor.tell("workspace/didChangeWatchedFiles", changes);
    editor.await_codes(&[]);
}

#[test]
fn it_takes_the_linters_options() {
    let schema = ["--stdio", "--schema", "tests/data/lint/render-crd.yaml"];
    for (more, count) in [(&[][..], 1), (&["--allow", "unknown-enum-value"], 0)] {
        let mut editor = Editor::start(&[&schema, more].concat(), json!({}));
        editor.open(RENDER_RULES);
        assert_eq!(editor.diagnostics().len(), count);
    }
    let run = crate::common::jobcond(&["lsp", "--allow", "nothing"], "");
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
}

#[test]
fn it_outlives_bad_messages() {
    let mut editor = Editor::spawn(&[]);
    assert_eq!(
        editor.ask("textDocument/hover", json!({}))["error"]["code"],
        -32002
    );
    editor.ask("initialize", json!({}));
    editor.write(r#"{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": "\ud83d"}"#);
    editor.tell("textDocument/didChange", json!(7));
    assert_eq!(
        editor.ask("textDocument/hover", json!({}))["error"]["code"],
        -32602
    );
    assert_eq!(
        editor.ask("textDocument/rename", json!({}))["error"]["code"],
        -32601
    );
    assert_eq!(editor.at("textDocument/hover", 0, 0), Value::Null);
    assert_eq!(
        editor
            .unasked
            .iter()
            .filter(|it| it["method"] == "window/logMessage")
            .count(),
        2
    );
}

#[test]
fn a_message_with_no_length_or_too_great_a_one_is_skipped() {
    let mut editor = Editor::plain();
    editor.write_raw("Content-Type: application/json\r\n\r\n");
    editor.write(&" ".repeat((64 << 20) + 1));
    assert_eq!(editor.at("textDocument/hover", 0, 0), Value::Null);
    let logged = editor.unasked.iter().map(|it| &it["params"]["message"]);
    assert_eq!(
        logged.collect::<Vec<_>>(),
        [
            "skipped a message: its header has no `Content-Length`",
            "skipped a message: it has more than 64 MiB"
        ]
    );

    editor.write_raw(&format!("content-length: {}\r\n\r\n", i64::MAX));
    editor.close_pipe();
    assert_eq!(editor.status(), Some(1));
}

#[test]
fn its_status_is_0_only_after_shutdown() {
    let mut editor = Editor::plain();
    assert_eq!(
        editor.ask("shutdown", Value::Null).get("result"),
        Some(&Value::Null)
    );
    assert_eq!(
        editor.ask("textDocument/hover", json!({}))["error"]["code"],
        -32600
    );
    editor.tell("exit", Value::Null);
    assert_eq!(editor.status(), Some(0));

    let mut editor = Editor::plain();
    editor.close_pipe();
    assert_eq!(editor.status(), Some(1));
}

#[test]
fn the_kinds_of_a_rule_file_are_known_and_a_broken_one_stops_nothing() {
    let early =
        "version: 1\nrules:\n- {group: example.com, kind: Render, success: exists(status.phase)}\n";
    let mut editor = Editor::start(
        &["--rules", "examples/render.yaml"],
        json!({"capabilities": {}}),
    );
    editor.open(early);
    editor.await_codes(&["wrong-outcome"]);

    let mut editor = Editor::start(&["--rules", "Cargo.toml"], json!({"capabilities": {}}));
    editor.open(&early.replace("exists", "exist"));
    editor.await_codes(&["invalid-expression"]);
}
