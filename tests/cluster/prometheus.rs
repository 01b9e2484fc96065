//! A real Prometheus on loopback, with the shipped alert rules.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common;
use crate::process::Process;
use crate::scrape::Endpoint;

const ALERTS: &str = "deploy/prometheus/alerts.yaml";

pub struct Prometheus {
    process: Process,
    endpoint: Endpoint,
    _folder: TempDir,
}

impl Prometheus {
    /// Its rules differ in one thing: a second is long enough to be stuck.
    pub fn scraping(target: Endpoint) -> Self {
        let alerts = fs::read_to_string(ALERTS).unwrap();
        let scrape = json!({"job_name": "jobcond", "static_configs": [{"targets": [target.0]}]});
        let config = json!({
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": ["alerts.yaml"],
            "scrape_configs": [scrape],
        });
        let folder = common::folder_with(&[
            ("alerts.yaml", &alerts.replace("> 15 * 60", "> 1")),
            ("prometheus.yaml", &config.to_string()),
        ]);
        let process = Process::start(Command::new("prometheus").current_dir(&folder).args([
            "--config.file=prometheus.yaml",
            "--storage.tsdb.path=data",
            "--web.listen-address=127.0.0.1:0",
        ]));
        let endpoint = Endpoint::announced(&process, r#"msg="Listening on" address="#, '\n');
        Self {
            process,
            endpoint,
            _folder: folder,
        }
    }

    /// Waits until a query has a result.
    #[track_caller]
    pub fn expect(&self, query: &str) {
        let escaped = String::from_iter(query.bytes().map(|it| format!("%{it:02X}")));
        self.process.until(query, || {
            let answer = self.endpoint.get(&format!("/api/v1/query?query={escaped}"));
            assert_ne!(answer.status, 400, "{answer:?}");
            let answer: Value = serde_json::from_str(&answer.body).ok()?;
            answer["data"]["result"].get(0).map(drop)
        });
    }
}

#[track_caller]
pub fn promtool(arguments: &[&str], stdin: &str) {
    let run = common::run(Command::new("promtool").args(arguments), stdin);
    assert_eq!(run.status, 0, "{run:#?}\n{stdin}");
}

#[test]
fn the_alert_rules_pass_their_cases() {
    promtool(&["check", "rules", "--lint-fatal", ALERTS], "");
    promtool(&["test", "rules", "deploy/prometheus/alerts.test.yaml"], "");
}
