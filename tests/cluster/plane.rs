//! A control plane for one test. It has no kubelet, so the test sets each Pod's status.

use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common;
use crate::process::{Process, eventually};

/// Control planes are heavy, so the tests take turns.
static TURN: Mutex<()> = Mutex::new(());

pub struct Plane {
    dir: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Plane {
    pub fn start() -> Self {
        Self::start_with(&[])
    }

    /// With a scheduler, more controllers and two Nodes of 4 CPUs.
    pub fn start_full() -> Self {
        Self::start_with(&["--full"])
    }

    fn start_with(options: &[&str]) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let plane = Self {
            dir: TempDir::new().unwrap(),
            _turn: turn,
        };
        succeed(plane.script("up").args(options));
        plane
    }

    fn script(&self, verb: &str) -> Command {
        let mut command = Command::new("bash");
        command.arg(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/cluster/control-plane.sh"
        ));
        command.arg(verb).arg(self.dir.path());
        command
    }

    pub fn control(&self, verb: &str) {
        succeed(&mut self.script(verb));
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.dir.path().join("kubeconfig")
    }

    /// A copy of the kubeconfig with one text replaced.
    pub fn altered_kubeconfig(&self, from: &str, to: &str) -> String {
        let path = self.dir.path().join("altered");
        std::fs::write(
            &path,
            std::fs::read_to_string(self.kubeconfig())
                .unwrap()
                .replace(from, to),
        )
        .unwrap();
        path.display().to_string()
    }

    /// A copy of the kubeconfig with another user.
    pub fn kubeconfig_for(&self, user: &Value) -> String {
        let admin = format!("{{token: \"{}\"}}", self.admin_token());
        self.altered_kubeconfig(&admin, &user.to_string())
    }

    pub fn admin_token(&self) -> String {
        let tokens = std::fs::read_to_string(self.dir.path().join("tokens.csv")).unwrap();
        tokens.split(',').next().unwrap().to_owned()
    }

    pub fn jobcond(&self, arguments: &[&str]) -> Process {
        Process::start(
            common::command()
                .env("KUBECONFIG", self.kubeconfig())
                .args(arguments)
                .args(["-o", "json"]),
        )
    }

    /// Starts `jobcond wait`, and returns once its watch has reached the server.
    pub fn wait_on_jobs(&self, arguments: &[&str]) -> Process {
        eventually("the end of earlier watches", || {
            (self.job_watches() == 0).then_some(())
        });
        let process = self.jobcond(&[&["wait"], arguments].concat());
        eventually("a watch", || (self.job_watches() > 0).then_some(()));
        process
    }

    /// Leaves out the controllers' own watches, which span the cluster.
    pub fn job_watches(&self) -> u32 {
        let metrics = self.kubectl(&["get", "--raw", "/metrics"]);
        let is_ours = |line: &&str| {
            [
                "apiserver_longrunning_requests",
                "resource=\"jobs\"",
                "WATCH",
            ]
            .iter()
            .all(|part| line.contains(part))
                && !line.contains("scope=\"cluster\"")
        };
        metrics
            .lines()
            .filter(is_ours)
            .filter_map(|line| line.rsplit(' ').next()?.parse::<u32>().ok())
            .sum()
    }

    pub fn try_kubectl(&self, arguments: &[&str]) -> Output {
        let mut command = Command::new("kubectl");
        command
            .arg("--kubeconfig")
            .arg(self.kubeconfig())
            .arg("--cache-dir")
            .arg(self.dir.path().join("cache"));
        command.args(arguments).output().unwrap()
    }

    pub fn kubectl(&self, arguments: &[&str]) -> String {
        let output = self.try_kubectl(arguments);
        assert!(
            output.status.success(),
            "{arguments:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn get(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.kubectl(&[&["get", "-o", "json"], arguments].concat())).unwrap()
    }

    pub fn create(&self, object: &Value) {
        let path = self.dir.path().join("object.json");
        std::fs::write(&path, object.to_string()).unwrap();
        self.kubectl(&["create", "-f", path.to_str().unwrap()]);
    }

    pub fn create_job(&self, name: &str, mut spec: Value) {
        spec["template"] = json!({"spec": {"restartPolicy": "Never", "containers": [{"name": "main", "image": "none"}]}});
        let metadata = json!({"name": name, "labels": {"suite": "cluster"}});
        self.create(
            &json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec}),
        );
    }

    /// Adds the custom resource `Render`, which takes any fields.
    pub fn define_renders(&self, subresources: Value) {
        let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
        self.create(&json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": "renders.films.example"},
            "spec": {
                "group": "films.example",
                "scope": "Namespaced",
                "names": {"kind": "Render", "plural": "renders", "shortNames": ["rd"]},
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema, "subresources": subresources}],
            },
        }));
        self.kubectl(&[
            "wait",
            "--for=condition=Established",
            "crd/renders.films.example",
        ]);
    }

    pub fn set_status(&self, object: &str, status: Value) {
        let patch = json!({"status": status}).to_string();
        self.kubectl(&[
            "patch",
            object,
            "--subresource=status",
            "--type=merge",
            "-p",
            &patch,
        ]);
    }

    /// Waits for a pending Pod of a Job, or of one index, and names it as `pod/NAME`.
    pub fn pending_pod(&self, job: &str, index: Option<u32>) -> String {
        let index = index.map(|index| format!(",batch.kubernetes.io/job-completion-index={index}"));
        let labels = format!(
            "batch.kubernetes.io/job-name={job}{}",
            index.unwrap_or_default()
        );
        let arguments = [
            "get",
            "pods",
            "-o",
            "name",
            "--field-selector=status.phase=Pending",
            "-l",
            &labels,
        ];
        eventually("a pending Pod", || {
            self.kubectl(&arguments).lines().next().map(String::from)
        })
    }

    pub fn end_pod(&self, job: &str, index: Option<u32>, exit_code: i32) {
        let ended =
            json!({"exitCode": exit_code, "finishedAt": format!("{:.0}", jiff::Timestamp::now())});
        let container = json!({"name": "main", "state": {"terminated": ended}, "image": "none", "imageID": "", "ready": false, "restartCount": 0});
        let phase = if exit_code == 0 {
            "Succeeded"
        } else {
            "Failed"
        };
        self.set_status(
            &self.pending_pod(job, index),
            json!({"phase": phase, "containerStatuses": [container]}),
        );
    }
}

fn succeed(script: &mut Command) {
    let output = script.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{stderr}");
}

impl Drop for Plane {
    fn drop(&mut self) {
        let _ = self.script("down").status();
    }
}
