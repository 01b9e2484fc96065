//! Times `jobcond lsp` from a change to its findings, over pipes, in files of 5,000 lines.
//! It runs the release build in `../target`, so build that first.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

const LINES: usize = 5000;
const CHANGES: usize = 101;
const URI: &str = "file:///benchmark.yaml";

/// A file's start, and the part that is repeated, with `<N>` for its number.
const FILES: [(&str, &str, &str); 3] = [
    (
        "Workflow",
        "apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nspec:\n  templates:\n",
        "    - name: step-<N>
      resource:
        action: create
        successCondition: status.succeeded > 0
        failureCondition: status.failed > <N>
        manifest: |
          apiVersion: batch/v1
          kind: Job
          metadata:
            name: {{workflow.name}}-<N>
          spec:
            backoffLimit: <N>
            template:
              spec:
                restartPolicy: Never
                containers:
                  - name: train
                    image: train:<N>
                    args: [--shard, \"<N>\"]
",
    ),
    (
        "Experiments",
        "",
        "---
apiVersion: kubeflow.org/v1beta1
kind: Experiment
metadata:
  name: tune-<N>
spec:
  objective: {type: maximize, objectiveMetricName: accuracy}
  trialTemplate:
    primaryContainerName: train
    successCondition: status.conditions.#(type==\"Complete\")#|#(status==\"True\")#
    failureCondition: status.conditions.#(type==\"Failed\")#|#(status==\"True\")#|#(message!=\"<N>\")#
    trialSpec:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          spec:
            containers:
              - name: train
                image: train:<N>
",
    ),
    (
        "Rule file",
        "version: 1\nrules:\n",
        "  - group: example.com
    kind: Render<N>
    success: status.phase == \"Done\" && status.frames >= <N>
    failure: condition(\"Failed\") || status.errors > <N>
",
    ),
];

struct Server {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Server {
    /// The next message, and how long it took to come.
    fn exchange(&mut self, message: &Value) -> (Value, Duration) {
        let body = message.to_string();
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        let start = Instant::now();
        self.input.write_all(framed.as_bytes()).unwrap();
        let mut header = String::new();
        self.output.read_line(&mut header).unwrap();
        let length: usize = header.split(':').nth(1).unwrap().trim().parse().unwrap();
        let mut answer = vec![0; "\r\n".len() + length];
        self.output.read_exact(&mut answer).unwrap();
        let took = start.elapsed();
        (serde_json::from_slice(&answer).unwrap(), took)
    }

    /// The median and the slowest time, in milliseconds. `is_right` checks each answer.
    fn time(
        &mut self,
        message: impl Fn(usize) -> Value,
        is_right: impl Fn(&Value) -> bool,
    ) -> String {
        let mut times = Vec::new();
        for round in 0..CHANGES {
            let (answer, took) = self.exchange(&message(round));
            assert!(is_right(&answer), "{answer:.500}");
            times.push(took.as_secs_f64() * 1e3);
        }
        times.sort_by(f64::total_cmp);
        format!("{:.0} ({:.0})", times[CHANGES / 2], times[CHANGES - 1])
    }
}

fn change(text: &str, version: usize) -> Value {
    let params = json!({"textDocument": {"uri": URI, "version": version}, "contentChanges": [{"text": text}]});
    json!({"method": "textDocument/didChange", "params": params})
}

fn has_findings(count: usize) -> impl Fn(&Value) -> bool {
    move |answer| answer["params"]["diagnostics"].as_array().unwrap().len() == count
}

fn main() {
    let mut child = Command::new(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../target/release/jobcond"
    ))
    .arg("lsp")
    .stdin(Stdio::piped())
    .stdout(Stdio::piped())
    .spawn()
    .expect("run `cargo build --release` first");
    let mut server = Server {
        input: child.stdin.take().unwrap(),
        output: BufReader::new(child.stdout.take().unwrap()),
    };
    server.exchange(&json!({"id": 0, "method": "initialize", "params": {}}));
    let item = json!({"uri": URI, "languageId": "yaml", "version": 0, "text": ""});
    server.exchange(&json!({"method": "textDocument/didOpen", "params": {"textDocument": item}}));

    println!("| File | Conditions | Opening | A change | One that breaks the YAML | Completion |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (name, start, part) in FILES {
        let parts = LINES.div_ceil(part.lines().count());
        let numbered = |number: usize| part.replace("<N>", &number.to_string());
        let most = start.to_owned() + &(1..parts).map(numbered).collect::<String>();
        let (_, opening) = server.exchange(&change(&(most.clone() + &numbered(0)), 0));

        // Each round gives the last part, which the parser gets to last, conditions that are new.
        let changed = |round| most.clone() + &numbered(parts + round);
        let text = changed(0);
        let at = text.rfind(": status.").unwrap() + ": ".len();
        let with_open_quote = [&text[..at], "'", &text[at..]].concat();
        let broken = server.time(|round| change(&with_open_quote, round), has_findings(1));
        let whole = server.time(|round| change(&changed(round), round), has_findings(0));

        let line = text[..at].lines().count() - 1;
        let character = text[..at].lines().last().unwrap().len() + "status.".len();
        let params = json!({"textDocument": {"uri": URI}, "position": {"line": line, "character": character}});
        let completion = server.time(
            |id| json!({"id": id, "method": "textDocument/completion", "params": params}),
            |answer| answer["result"]["items"].is_array(),
        );
        println!(
            "| {name} | {} | {} | {whole} | {broken} | {completion} |",
            2 * parts,
            opening.as_millis()
        );
    }
    drop(server);
    child.wait().unwrap();
}
