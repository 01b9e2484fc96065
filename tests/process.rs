//! A command that runs beside the test.
#![allow(dead_code, reason = "each test binary uses its own part of this")]

use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::common::Run;

/// It only turns a hang into a failure.
const LONGEST_WAIT: Duration = Duration::from_secs(120);
const POLLING_PAUSE: Duration = Duration::from_millis(20);

/// Polls until there is a result.
pub fn eventually<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(result) = poll() {
            return result;
        }
        assert!(started.elapsed() < LONGEST_WAIT, "gave up on: {what}");
        thread::sleep(POLLING_PAUSE);
    }
}

/// Killed when dropped. Its standard input stays open, like that of a real watch.
pub struct Process {
    child: Child,
    /// Standard output and standard error so far.
    output: [Arc<Mutex<Vec<u8>>>; 2],
    readers: Vec<JoinHandle<()>>,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let pipes: [Box<dyn Read + Send>; 2] = [
            Box::new(child.stdout.take().unwrap()),
            Box::new(child.stderr.take().unwrap()),
        ];
        let output: [Arc<Mutex<Vec<u8>>>; 2] = Default::default();
        let readers = pipes
            .into_iter()
            .zip(output.clone())
            .map(|(mut pipe, text)| {
                thread::spawn(move || {
                    let mut chunk = [0; 4096];
                    while let Ok(len @ 1..) = pipe.read(&mut chunk) {
                        text.lock().unwrap().extend_from_slice(&chunk[..len]);
                    }
                })
            });
        Self {
            child,
            readers: readers.collect(),
            output,
        }
    }

    /// False if the command ended without reading all of it.
    pub fn feed(&mut self, input: impl AsRef<[u8]>) -> bool {
        let pipe = self.child.stdin.as_mut().unwrap();
        pipe.write_all(input.as_ref()).is_ok()
    }

    /// `name` is as in `TERM`.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.child.id());
        let status = Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert!(status.success());
    }

    fn text(&self, stream: usize) -> String {
        String::from_utf8_lossy(&self.output[stream].lock().unwrap()).into_owned()
    }

    pub fn stdout(&self) -> String {
        self.text(0)
    }

    pub fn stderr(&self) -> String {
        self.text(1)
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Polls until there is a result. It fails at once if the command ends without one.
    #[track_caller]
    pub fn until<T>(&self, what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
        let started = Instant::now();
        loop {
            let has_ended = self.readers.iter().all(JoinHandle::is_finished);
            if let Some(result) = poll() {
                return result;
            }
            assert!(
                !has_ended && started.elapsed() < LONGEST_WAIT,
                "gave up on: {what}\nhas ended: {has_ended}\nstdout:\n{}stderr:\n{}",
                self.stdout(),
                self.stderr()
            );
            thread::sleep(POLLING_PAUSE);
        }
    }

    #[track_caller]
    pub fn await_stdout(&self, text: &str) {
        self.until(text, || self.stdout().contains(text).then_some(()));
    }

    #[track_caller]
    pub fn await_stderr(&self, text: &str) {
        self.until(text, || self.stderr().contains(text).then_some(()));
    }

    pub fn finish(mut self) -> Run {
        let status = eventually("the end of the command", || self.child.try_wait().unwrap());
        self.readers
            .drain(..)
            .for_each(|reader| reader.join().unwrap());
        Run {
            status: code_or_negated_signal(status),
            stdout: self.text(0),
            stderr: self.text(1),
        }
    }
}

fn code_or_negated_signal(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return -signal;
    }
    status.code().unwrap()
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Checks the exit status, the `-o json` results as `name State` each, and a part of standard error.
#[track_caller]
pub fn expect(run: &Run, status: i32, verdicts: &[&str], said: &str) {
    let text = |value: &serde_json::Value| value.as_str().unwrap_or("-").to_owned();
    let found: Vec<_> = run
        .json_lines()
        .iter()
        .map(|it| text(&it["name"]) + " " + &text(&it["state"]))
        .collect();
    assert!(
        run.status == status && found == verdicts && run.stderr.contains(said),
        "{run:#?}"
    );
}
