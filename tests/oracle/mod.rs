//! Asks Go gjson itself. The tests that use this need Go, so they are ignored by default.
#![allow(dead_code, reason = "each test binary uses its own part of this")]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde::Deserialize;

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
pub struct Oracle {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Oracle {
    pub fn start(version: GjsonVersion) -> Self {
        let modfile = match version {
            GjsonVersion::Katib => "katib.mod",
            GjsonVersion::Reference => "go.mod",
        };
        let mut process = Command::new("go")
            .args(["run", "-modfile", modfile, "."])
            .current_dir("tests/oracle/go")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("this test needs `go` on PATH, and tests/oracle/go");
        let answers = BufReader::new(process.stdout.take().unwrap());
        Self { process, answers }
    }

    pub fn get(&mut self, json: &str, path: &str) -> Answer {
        let question = serde_json::json!({"json": json, "path": path});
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

impl Drop for Oracle {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. A failure has already shown in `get`.
        let _ = self.process.wait();
    }
}
