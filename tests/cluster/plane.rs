//! A test's namespace on a control plane. There is no kubelet, so the test sets each Pod's status.

use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use serde_json::{Value, json};

use crate::common;
use crate::process::{Process, eventually};
use crate::server::Server;

/// How many tests have had their turn. They take turns because they count a server's watches.
static TURNS: Mutex<u32> = Mutex::new(0);

pub struct Plane {
    server: Arc<Server>,
    /// That of the kubeconfig's context. It is also the label `suite` of each Job made here.
    pub namespace: String,
    _turn: MutexGuard<'static, u32>,
}

impl Plane {
    pub fn shared() -> Self {
        static SERVER: LazyLock<Arc<Server>> = LazyLock::new(|| Server::start().into());
        Self::on(|| SERVER.clone())
    }

    pub fn shared_full() -> Self {
        static SERVER: LazyLock<Arc<Server>> = LazyLock::new(|| Server::start_full().into());
        Self::on(|| SERVER.clone())
    }

    /// For a test that crashes the API server, or that looks at every Job of every namespace.
    pub fn own(start: fn() -> Server) -> Self {
        Self::on(|| start().into())
    }

    fn on(server: impl FnOnce() -> Arc<Server>) -> Self {
        let mut turn = TURNS.lock().unwrap_or_else(PoisonError::into_inner);
        *turn += 1;
        let plane = Self {
            server: server(),
            namespace: format!("test-{turn}"),
            _turn: turn,
        };
        let context = format!("context: {{namespace: {}, ", plane.namespace);
        let original = std::fs::read_to_string(plane.server.folder().join("kubeconfig")).unwrap();
        std::fs::write(plane.kubeconfig(), original.replace("context: {", &context)).unwrap();
        plane.kubectl(&["create", "namespace", &plane.namespace]);
        // Until a controller has made this, the namespace refuses Pods.
        plane.kubectl(&["wait", "--for=create", "serviceaccount/default"]);
        plane
    }

    /// Selects the Jobs made here, in any namespace.
    pub fn selector(&self) -> String {
        format!("suite={}", self.namespace)
    }

    pub fn control(&self, verb: &str) {
        self.server.control(verb);
    }

    pub fn kubeconfig(&self) -> PathBuf {
        self.server.folder().join(&self.namespace)
    }

    /// A copy of the kubeconfig with one text replaced.
    pub fn altered_kubeconfig(&self, from: &str, to: &str) -> String {
        let path = self.server.folder().join("altered");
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
        let tokens = std::fs::read_to_string(self.server.folder().join("tokens.csv")).unwrap();
        tokens.split(',').next().unwrap().to_owned()
    }

    pub fn jobcond(&self, arguments: &[&str]) -> Process {
        let mut command = common::command();
        command.args(arguments).args(["-o", "json"]);
        if !arguments.contains(&"--kubeconfig") {
            command.arg("--kubeconfig").arg(self.kubeconfig());
        }
        Process::start(&mut command)
    }

    /// Starts `jobcond wait`, and returns once its watch has reached the server.
    pub fn wait_on_jobs(&self, arguments: &[&str]) -> Process {
        self.await_no_job_watches();
        let process = self.jobcond(&[&["wait"], arguments].concat());
        eventually("a watch", || (self.job_watches() > 0).then_some(()));
        process
    }

    pub fn await_no_job_watches(&self) {
        eventually("the end of earlier watches", || {
            (self.job_watches() == 0).then_some(())
        });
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
            .arg(self.server.folder().join("cache"));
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
        let path = self.server.folder().join("object.json");
        std::fs::write(&path, object.to_string()).unwrap();
        self.kubectl(&["create", "-f", path.to_str().unwrap()]);
    }

    pub fn create_job(&self, name: &str, mut spec: Value) {
        spec["template"] = json!({"spec": {"restartPolicy": "Never", "containers": [{"name": "main", "image": "none"}]}});
        let metadata = json!({"name": name, "labels": {"suite": self.namespace}});
        self.create(
            &json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec}),
        );
    }

    /// Adds the custom resource `Render`, which takes any fields, in place of an earlier test's.
    pub fn define_renders(&self, subresources: Value) {
        self.kubectl(&["delete", "crd/renders.films.example", "--ignore-not-found"]);
        let names = json!({"kind": "Render", "plural": "renders", "shortNames": ["rd"]});
        self.define("films.example", names, subresources);
    }

    /// Adds a custom resource that takes any fields.
    pub fn define(&self, group: &str, names: Value, subresources: Value) {
        let name = format!("{}.{group}", names["plural"].as_str().unwrap());
        let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
        self.create(&json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": name},
            "spec": {
                "group": group,
                "scope": "Namespaced",
                "names": names,
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema, "subresources": subresources}],
            },
        }));
        self.kubectl(&[
            "wait",
            "--for=condition=Established",
            &format!("crd/{name}"),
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
