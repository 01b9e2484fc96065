//! Times contestants in turns, so that a noisy moment hits them alike, and keeps each one's best round.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::rc::Rc;
use std::time::{Duration, Instant};

use jobcond_benches::contestants::Run;

const ROUNDS: usize = 400;
const ROUND: Duration = Duration::from_micros(500);

/// Runs one round and gives the nanoseconds for each run in it.
pub type Timer = Box<dyn Fn() -> f64>;

pub fn timer(run: Run) -> Timer {
    let time = move |runs: u32| {
        let started = Instant::now();
        (0..runs).for_each(|_| run());
        started.elapsed()
    };
    let runs = (0..24)
        .map(|power| 1 << power)
        .find(|&runs| time(runs).min(time(runs)) >= ROUND)
        .unwrap_or(1);
    Box::new(move || time(runs).as_secs_f64() * 1e9 / f64::from(runs))
}

pub fn best_of(timers: &[Timer]) -> Vec<f64> {
    let mut best = vec![f64::INFINITY; timers.len()];
    for _ in 0..ROUNDS {
        best.iter_mut()
            .zip(timers)
            .for_each(|(best, timer)| *best = best.min(timer()));
    }
    best
}

/// A contestant in another program, which answers each line of request with one line.
#[derive(Clone)]
pub struct Remote(Rc<RefCell<(Child, BufReader<ChildStdout>)>>);

impl Remote {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("the contestant starts");
        let answers = BufReader::new(child.stdout.take().unwrap());
        Self(Rc::new(RefCell::new((child, answers))))
    }

    pub fn ask(&self, request: &str) -> String {
        let (child, answers) = &mut *self.0.borrow_mut();
        writeln!(child.stdin.as_mut().unwrap(), "{request}").unwrap();
        answers
            .lines()
            .next()
            .expect("the contestant answers")
            .unwrap()
    }

    pub fn timer(&self, request: String) -> Timer {
        let remote = self.clone();
        Box::new(move || remote.ask(&request).parse().unwrap())
    }
}
