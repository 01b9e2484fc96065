//! Runs the binary as a user would.
#![allow(dead_code, reason = "each test binary uses its own part of this")]

use std::io::Write;
use std::process::{Command, Stdio};

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn json_lines(&self) -> Vec<serde_json::Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).expect(line))
            .collect()
    }
}

/// The binary, with colour off and the developer's own cluster out of reach.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_jobcond"));
    command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
    command.env_remove("JOBCOND_RULES");
    command.env("KUBECONFIG", "no-kubeconfig");
    command
}

pub fn jobcond(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    run(command().args(arguments), stdin)
}

pub fn run(command: &mut Command, stdin: impl AsRef<[u8]>) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut pipe, input) = (child.stdin.take().unwrap(), stdin.as_ref().to_vec());
    // The command may end without reading all of it.
    let feeder = std::thread::spawn(move || drop(pipe.write_all(&input)));
    let output = child.wait_with_output().unwrap();
    feeder.join().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().expect("no signal"),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

/// A temporary folder with these files, each a path and its text.
pub fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}
