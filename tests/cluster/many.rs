//! More named objects than the process may open files.

use std::process::Command;

use serde_json::{Value, json};

use crate::plane::Plane;
use crate::process::{Process, eventually};

#[test]
fn six_hundred_objects_fit_in_256_files_with_any_role() {
    let plane = Plane::shared();
    let names: Vec<_> = (0..600).map(|number| format!("j{number}")).collect();
    let rbac = "rbac.authorization.k8s.io";
    let template = json!({"spec": {"restartPolicy": "Never", "containers": [{"name": "main", "image": "none"}]}});
    let job = |name| json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name}, "spec": {"suspend": true, "template": template}});
    let mut items: Vec<Value> = names.iter().map(job).collect();
    items.push(json!({
        "apiVersion": format!("{rbac}/v1"), "kind": "Role", "metadata": {"name": "by-name"},
        "rules": [{"apiGroups": ["batch"], "resources": ["jobs"], "resourceNames": names, "verbs": ["list", "watch"]}],
    }));
    plane.create(&json!({"apiVersion": "v1", "kind": "List", "items": items}));
    plane.kubectl(&[
        "create",
        "rolebinding",
        "by-name",
        "--role=by-name",
        "--user=limited",
    ]);
    let limited = plane.altered_kubeconfig("{token:", "{as: limited, token:");
    let admin = plane.kubeconfig().display().to_string();

    for (kubeconfig, label, most_watches) in [(admin, "first", 1), (limited, "second", 600)] {
        let mut command = Command::new("sh");
        command
            .args([
                "-c",
                r#"ulimit -n 256; exec "$@""#,
                "sh",
                env!("CARGO_BIN_EXE_jobcond"),
            ])
            .args([
                "wait",
                "-o",
                "json",
                "--kubeconfig",
                &kubeconfig,
                "--failure",
            ])
            .arg(format!("exists(metadata.labels.{label})"))
            .arg("job")
            .args(&names);
        plane.await_no_job_watches();
        let wait = Process::start(&mut command);
        let watches = eventually("a watch", || Some(plane.job_watches()).filter(|&it| it > 0));
        assert!(watches <= most_watches);
        plane.kubectl(&["label", "job/j599", &format!("{label}=yes")]);
        let run = wait.finish();
        assert_eq!(
            (run.status, run.json_lines().len()),
            (1, 600),
            "{}",
            run.stderr
        );
        assert!(!run.stderr.contains("trying again"), "{}", run.stderr);
    }
}
