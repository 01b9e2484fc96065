//! Asks Go gjson itself, and the engines of Argo, Flux and Argo CD. The tests that use this need Go, so
//! they are ignored by default.
#![allow(dead_code, reason = "each test binary uses its own part of this")]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug)]
pub enum GjsonVersion {
    /// 1.14.1, which Katib pins.
    Katib,
    /// 1.19, which the `gjson` dialect follows.
    Reference,
}

#[derive(Debug, Deserialize)]
pub struct Answer {
    /// The JSON that the path finds.
    pub raw: Option<String>,
    /// Whether it holds as one of Katib's conditions.
    pub holds: bool,
}

/// The running program of `tests/oracle/go`.
pub struct Oracle(GoProgram);

impl Oracle {
    pub fn start(version: GjsonVersion) -> Self {
        let modfile = match version {
            GjsonVersion::Katib => "katib.mod",
            GjsonVersion::Reference => "go.mod",
        };
        Self(GoProgram::start("tests/oracle/go", modfile))
    }

    pub fn get(&mut self, json: &str, path: &str) -> Answer {
        self.0.ask(&json!({"json": json, "path": path}))
    }
}

/// What an engine makes of one document.
#[derive(Debug, Deserialize)]
pub struct Outcome {
    /// `true`, `false`, a state in the engine's own words, or `error`.
    pub result: String,
    pub message: String,
}

/// The running program of `tests/oracle/engines`. An `Err` is an engine's refusal of the source.
pub struct Engines(GoProgram);

impl Engines {
    pub fn start() -> Self {
        Self(GoProgram::start("tests/oracle/engines", "go.mod"))
    }

    pub fn argo(
        &mut self,
        success: &str,
        failure: &str,
        documents: &[String],
    ) -> Result<Vec<Outcome>, String> {
        self.outcomes(&json!({"engine": "argo", "source": success, "failure": failure, "documents": documents}))
    }

    /// `engine` is `cel` or `lua` for one condition, and `flux` or `argocd` for a file of checks.
    /// With `quantity`, the source and each document are texts to compare.
    pub fn run(
        &mut self,
        engine: &str,
        source: &str,
        documents: &[String],
    ) -> Result<Vec<Outcome>, String> {
        self.outcomes(&json!({"engine": engine, "source": source, "documents": documents}))
    }

    fn outcomes(&mut self, question: &Value) -> Result<Vec<Outcome>, String> {
        #[derive(Deserialize)]
        struct Reply {
            refusal: Option<String>,
            outcomes: Vec<Outcome>,
        }
        let reply: Reply = self.0.ask(question);
        reply.refusal.map_or(Ok(reply.outcomes), Err)
    }
}

/// Answers each line of JSON with one.
struct GoProgram {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl GoProgram {
    fn start(folder: &str, modfile: &str) -> Self {
        let mut process = Command::new("go")
            .args(["run", "-modfile", modfile, "."])
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("this test needs `go` on PATH, and tests/oracle");
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { process, answers }
    }

    fn ask<T: DeserializeOwned>(&mut self, question: &Value) -> T {
        let questions = self.process.stdin.as_mut().unwrap();
        questions
            .write_all(format!("{question}\n").as_bytes())
            .expect("the oracle has ended");
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        assert!(!answer.is_empty(), "the oracle ended at {question}");
        serde_json::from_str(&answer).expect(&answer)
    }
}

impl Drop for GoProgram {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. A failure has already shown in `ask`.
        let _ = self.process.wait();
    }
}
