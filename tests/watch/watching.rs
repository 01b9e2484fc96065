//! A `jobcond watch` that runs beside the test.
#![allow(dead_code, reason = "some of it is for tests that only run on Unix")]

use serde_json::Value;

use crate::process::Process;
use crate::wait::mock::cluster::Cluster;

pub struct Watching {
    pub process: Process,
    /// How many lines the test has taken.
    taken: usize,
}

impl Watching {
    /// Starts `jobcond watch -o json` in the server's folder, with arguments that need no quotes.
    pub fn start(cluster: &Cluster, arguments: &str) -> Self {
        let process = cluster.start(&format!("watch -o json {arguments}"));
        Self { process, taken: 0 }
    }

    /// All the whole lines so far.
    pub fn lines(&self) -> Vec<Value> {
        let text = self.process.stdout();
        let lines = text.split_inclusive('\n').filter(|it| it.ends_with('\n'));
        lines
            .map(|it| serde_json::from_str(it).expect(it))
            .collect()
    }

    /// Waits for the next lines, which must have these [outlines](outline) in any order. They come
    /// back in the order given.
    #[track_caller]
    pub fn expect(&mut self, outlines: &[&str]) -> Vec<Value> {
        let next = self.taken..self.taken + outlines.len();
        let mut lines = self.process.until(&format!("{outlines:?}"), || {
            self.lines().get(next.clone()).map(<[_]>::to_vec)
        });
        self.taken = next.end;
        let mut ordered = Vec::new();
        for expected in outlines {
            let Some(index) = lines.iter().position(|it| outline(it) == *expected) else {
                let all = Vec::from_iter(self.lines().iter().map(outline));
                let said = self.process.stderr();
                panic!("expected {outlines:?} as lines {next:?} of {all:#?}\n{said}");
            };
            ordered.push(lines.remove(index));
        }
        ordered
    }

    /// Takes lines up to the next that has this outline, and gives that.
    #[track_caller]
    pub fn skip_to(&mut self, expected: &str) -> Value {
        let (index, line) = self.process.until(expected, || {
            let mut lines = self.lines().into_iter().enumerate().skip(self.taken);
            lines.find(|(_, line)| outline(line) == expected)
        });
        self.taken = index + 1;
        line
    }
}

/// The name, the standing and the causes, as in `etl stuck Unschedulable`.
pub fn outline(line: &Value) -> String {
    let causes = line["causes"].as_array().unwrap().iter();
    let words = [&line["name"], &line["standing"]].into_iter();
    let words = words.chain(causes.map(|it| &it["cause"]));
    Vec::from_iter(words.map(|it| it.as_str().unwrap())).join(" ")
}
