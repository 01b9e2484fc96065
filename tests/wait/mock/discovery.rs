//! Types, when a part of discovery is down.

use serde_json::{Value, json};

use super::server::{Reply, Server, list, refusal};
use crate::common::Run;
use crate::process::expect;
use crate::wait::job;

/// Each with its one kind and that kind's short name, in the server's order.
const GROUPS: [(&str, &str, &str); 9] = [
    ("", "Pod", "po"),
    ("metrics.k8s.io", "PodMetric", "pm"),
    ("apps", "Deployment", "deploy"),
    ("batch", "Job", "j"),
    ("a.example", "Widget", "wa"),
    ("b.example", "Widget", "wb"),
    ("batch.volcano.sh", "Job", "vcjob"),
    ("kubeflow.org", "TFJob", "tf"),
    ("z.example", "Gadget", "ga"),
];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Plain,
    Aggregated,
    /// A stale group still shows the resources that it last had.
    Remembering,
}

const FORMS: [Form; 3] = [Form::Plain, Form::Aggregated, Form::Remembering];

fn aggregated_group(form: Form, down: &str, (group, kind, short): (&str, &str, &str)) -> Value {
    let singular = kind.to_lowercase();
    let resource = json!({"resource": format!("{singular}s"), "singularResource": singular, "shortNames": [short], "responseKind": {"kind": kind}, "scope": "Namespaced", "verbs": null});
    let version = if group != down {
        json!({"version": "v1", "freshness": "Current", "resources": [{"resource": "kindless"}, resource]})
    } else if form == Form::Remembering {
        json!({"version": "v1", "freshness": "Stale", "resources": [resource]})
    } else {
        json!({"version": "v1", "freshness": "Stale"})
    };
    json!({"metadata": {"name": group}, "versions": [version]})
}

fn plain_resources(group: &str) -> Reply {
    let (_, kind, short) = GROUPS.iter().find(|it| it.0 == group).unwrap();
    let singular = kind.to_lowercase();
    let resource = json!({"name": format!("{singular}s"), "singularName": singular, "shortNames": [short], "kind": kind, "namespaced": true, "verbs": []});
    Reply::Whole(200, json!({"resources": [resource]}).to_string())
}

/// The group `down` is stale, and gives `answer` when it is asked by itself.
fn server(form: Form, down: &'static str, answer: fn() -> Reply) -> Server {
    Server::answering(move |request| {
        let path = request.path.as_str();
        let groups = GROUPS
            .iter()
            .filter(|it| it.0.is_empty() == (path == "/api"));
        let body = match path {
            "/api" | "/apis" if form != Form::Plain && request.accepts_aggregated => {
                json!({"items": Vec::from_iter(groups.map(|it| aggregated_group(form, down, *it)))})
            }
            "/apis" => {
                let group = |name| json!({"name": name, "versions": [{"groupVersion": format!("{name}/v1"), "version": "v1"}]});
                json!({"groups": Vec::from_iter(groups.map(|it| group(it.0)))})
            }
            "/api/v1" => return plain_resources(""),
            _ if path.contains('?') => return list(&[job("a", "")]),
            _ if path == format!("/apis/{down}/v1") => return answer(),
            _ => return plain_resources(path.split('/').nth(2).unwrap()),
        };
        Reply::Whole(200, body.to_string())
    })
}

/// The timeout is shorter than the time that a silent group is given.
fn wait(server: &Server, type_: &str) -> Run {
    server.wait(&[
        type_,
        "a",
        "--success",
        r#"metadata.name == "a""#,
        "--failure",
        "false",
        "--timeout",
        "14s",
    ])
}

#[track_caller]
fn expect_group(server: &Server, type_: &str, group: &str) -> Run {
    let run = wait(server, type_);
    expect(&run, 0, &["a Succeeded"], "");
    let path = server
        .requests()
        .into_iter()
        .rfind(|it| !it.contains("watch"));
    let path = path.unwrap();
    assert!(
        path.contains(&format!("{group}/v1/namespaces")),
        "{type_}: {path}"
    );
    run
}

#[test]
fn a_group_may_be_cut_short() {
    for form in [Form::Plain, Form::Aggregated] {
        let server = server(form, "none", || Reply::HungUp);
        for (type_, group) in [
            ("tfjobs.kubeflow", "/kubeflow.org"),
            ("tf.kube", "/kubeflow.org"),
            ("jobs.batch", "/batch"),
            ("jobs.batch.v", "/batch.volcano.sh"),
            ("vcjob.batch", "/batch.volcano.sh"),
            ("widget", "/a.example"),
            ("widgets.b", "/b.example"),
            ("pods.v1.", "/api"),
        ] {
            assert_eq!(expect_group(&server, type_, group).stderr, "");
        }
        expect(&wait(&server, "tfjobs.org"), 2, &[], "no resource type");
    }
}

#[test]
fn aggregated_discovery_takes_two_requests_for_any_number_of_types() {
    let server = server(Form::Aggregated, "none", || Reply::HungUp);
    server.wait(&["job/a", "po/a", "tfjob/a", "--timeout", "0"]);
    let paths = server.log().into_iter().map(|request| request.path);
    let discovery: Vec<_> = paths.filter(|path| !path.contains('?')).collect();
    assert_eq!(discovery, ["/apis", "/api"]);
}

#[test]
fn nothing_is_guessed_while_a_likelier_group_is_down() {
    for form in FORMS {
        for (down, type_) in [
            ("batch", "job"),
            ("batch", "jobs.batch"),
            ("a.example", "widget"),
        ] {
            let server = server(form, down, || Reply::Later(429, 0));
            let run = wait(&server, type_);
            expect(&run, 2, &[], &format!("without the types of {down}/v1"));
            assert!(run.stderr.contains("429"), "{run:?}");
            assert_eq!(server.requests(), [""; 0]);
        }
    }
}

#[test]
fn the_name_that_a_refusal_offers_gets_through() {
    let server = server(Form::Aggregated, "a.example", || refusal(404, "gone"));
    expect(&wait(&server, "widget"), 2, &[], "`widgets.v1.b.example`");
    expect_group(&server, "widgets.v1.b.example", "/b.example");
}

#[test]
fn a_stale_group_is_asked_by_itself() {
    for form in [Form::Aggregated, Form::Remembering] {
        let server = server(form, "batch", || plain_resources("batch"));
        expect_group(&server, "job", "/batch");
    }
}

#[test]
fn an_unrelated_group_that_hangs_is_not_waited_for() {
    for form in FORMS {
        for (down, type_, group) in [
            ("apps", "job", "/batch"),
            ("metrics.k8s.io", "widget", "/a.example"),
            ("z.example", "widget", "/a.example"),
            ("metrics.k8s.io", "job", "/batch"),
            ("metrics.k8s.io", "deploy", "/apps"),
            ("metrics.k8s.io", "wb", "/b.example"),
        ] {
            let server = server(form, down, || Reply::Silence);
            assert_eq!(expect_group(&server, type_, group).stderr, "");
        }
    }
}

#[test]
fn no_type_is_taken_while_a_group_of_unknown_types_could_have_a_better_one() {
    for form in FORMS {
        for (down, type_, group) in [
            ("a.example", "tfjob", "/kubeflow.org"),
            // A full name there would beat the short one.
            ("z.example", "wb", "/b.example"),
        ] {
            let server = server(form, down, || refusal(404, "gone"));
            if form == Form::Remembering {
                assert_eq!(expect_group(&server, type_, group).stderr, "");
            } else {
                let said = format!("without the types of {down}/v1");
                expect(&wait(&server, type_), 2, &[], &said);
                assert_eq!(server.requests(), [""; 0]);
            }
        }
    }
}

#[test]
fn a_slow_group_with_a_better_match_is_waited_for() {
    let slow = || {
        std::thread::sleep(std::time::Duration::from_secs(1));
        plain_resources("kubeflow.org")
    };
    let server = server(Form::Aggregated, "a.example", slow);
    expect_group(&server, "tfjob", "/a.example");
}

#[test]
fn the_short_names_of_kubernetes_work_while_an_add_on_is_down() {
    for form in FORMS {
        let server = server(form, "z.example", || refusal(404, "gone"));
        assert_eq!(expect_group(&server, "deploy", "/apps").stderr, "");
    }
}
