//! Prints the tables of docs/performance.md. `benches/run` builds and starts it.
//!
//! Optional settings come from the environment: `GO_GJSON`, `SIMDJSON` and `DEFAULT_BUILD` name the
//! programs of more contestants, and `CHART` the file to draw to.

mod chart;
mod timing;
mod variants;

use std::hint::black_box;
use std::process::Command;

use jobcond::{Dialect, Document, Options, Program, RuleSet};
use jobcond_benches::contestants::{self as by, Run};
use jobcond_benches::{Case, Outcome, cases};
use timing::{Remote, Timer, best_of, timer};

type Contestant = fn(&Case) -> Run;

const TRUSTED: &str = "jobcond, trusted";
const VALIDATED: &str = "jobcond, validated";
const ON_VALUE: &str = "jobcond, on a `Value`";
const READABLE: &str = "jobcond, default dialect";
const BUILTIN: &str = "jobcond, built-in rules";
const SONIC: &str = "sonic-rs, `get`";
const SONIC_MANY: &str = "sonic-rs, `get_many`";
const SERDE: &str = "serde_json, by hand";
const GJSON: &str = "`gjson` crate";
const GO: &str = "Go gjson";
const SIMDJSON: &str = "simdjson On-Demand";
const CEL: &str = "`cel`, on its value";
const PLAIN_TRUSTED: &str = "default build, trusted";
const PLAIN_VALIDATED: &str = "default build, validated";

const CONTESTANTS: [(&str, Contestant); 10] = [
    (TRUSTED, by::trusted),
    (VALIDATED, by::validated),
    (ON_VALUE, by::on_value),
    (READABLE, by::default_dialect),
    (BUILTIN, by::builtin_rules),
    (SONIC, by::sonic),
    (SONIC_MANY, by::sonic_get_many),
    (SERDE, by::serde_struct),
    (GJSON, by::gjson_crate),
    (CEL, by::cel),
];

/// Whose time is divided by whose, and the goal.
const RATIOS: [(&str, &str, &str); 11] = [
    (SONIC, TRUSTED, "at least 5"),
    (SONIC_MANY, TRUSTED, "at least 5, but on the Workflow"),
    (GJSON, TRUSTED, "at least 15"),
    (GO, TRUSTED, ""),
    (SIMDJSON, VALIDATED, "at least 1"),
    (SERDE, VALIDATED, "at least 1.5"),
    (CEL, ON_VALUE, "at least 1"),
    (READABLE, TRUSTED, "at most 1.3"),
    (BUILTIN, TRUSTED, "at most 1.3"),
    (PLAIN_TRUSTED, TRUSTED, "at most 1.15"),
    (PLAIN_VALIDATED, VALIDATED, "at most 1.15"),
];

fn main() {
    if std::env::args().any(|argument| argument == "--serve") {
        return serve();
    }
    if let [_, flag, file] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--lines"
    {
        return judge_lines(file);
    }
    let cases = cases();
    let documents = cases
        .each_ref()
        .map(|case| format!("{}, {} KB", case.name, case.json.len() / 1000));
    headline(&cases, &documents);
    shapes(&cases, &documents);
    paths(&cases);
    growth(&cases, &documents);
    compiling(&cases[0]);
}

/// Acts as the contestant `DEFAULT_BUILD`: each request names a case and a contestant by index.
fn serve() {
    let timers =
        cases().map(|case| [by::trusted, by::validated].map(|set_up| timer(set_up(&case))));
    for request in std::io::stdin().lines() {
        let [case, contestant]: [usize; 2] = serde_json::from_str(&request.unwrap()).unwrap();
        println!("{}", timers[case][contestant]());
    }
}

/// What the command is held to: the library's validated verdict on each line, with nothing printed.
fn judge_lines(file: &str) {
    let (text, rules) = (std::fs::read(file).unwrap(), RuleSet::builtin());
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', &text) {
        let document = Document::parse(&text[start..end]).unwrap();
        assert!(black_box(rules.verdict(&document).unwrap()).is_finished());
        start = end + 1;
    }
}

fn time(nanoseconds: f64) -> String {
    match nanoseconds {
        ..1e3 => format!("{nanoseconds:.0} ns"),
        ..1e5 => format!("{:.1} µs", nanoseconds / 1e3),
        _ => format!("{:.0} µs", nanoseconds / 1e3),
    }
}

fn table(title: &str, columns: &[String]) {
    println!(
        "\n| {title} | {} |\n|---|{}",
        columns.join(" | "),
        "--:|".repeat(columns.len())
    );
}

fn row(label: &str, cells: impl IntoIterator<Item = String>) {
    println!(
        "| {label} | {} |",
        cells.into_iter().collect::<Vec<_>>().join(" | ")
    );
}

/// Gives the case to a peer in another language, and checks its answer.
fn peer_timer(peer: &Remote, case: &Case) -> Timer {
    let [success, failure] = case.gjson();
    let success_type = match case.outcome {
        Outcome::Condition(success) => success,
        Outcome::Phase => "",
    };
    let request = serde_json::json!({
        "json": case.json, "success": success, "failure": failure, "successType": success_type,
    });
    let [reason, message] =
        [&case.answer.reason, &case.answer.message].map(|text| text.as_deref().unwrap_or_default());
    let expected = format!("{}|{reason}|{message}", case.answer.state);
    assert_eq!(peer.ask(&request.to_string()), expected);
    peer.timer("{}".to_owned())
}

fn headline(cases: &[Case], documents: &[String]) {
    let peers = [("SIMDJSON", SIMDJSON), ("GO_GJSON", GO)].map(|(variable, name)| {
        let program = std::env::var_os(variable)?;
        Some((name, Remote::start(&mut Command::new(program))))
    });
    let default_build = std::env::var_os("DEFAULT_BUILD")
        .map(|program| Remote::start(Command::new(program).arg("--serve")));
    let mut rows: Vec<(&str, Vec<f64>)> = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        let mut entries: Vec<(&str, Timer)> = CONTESTANTS
            .map(|(name, set_up)| (name, timer(set_up(case))))
            .into();
        for (name, peer) in peers.iter().flatten() {
            entries.push((name, peer_timer(peer, case)));
        }
        for (build, (contestant, name)) in default_build
            .iter()
            .cycle()
            .zip([PLAIN_TRUSTED, PLAIN_VALIDATED].into_iter().enumerate())
        {
            entries.push((name, build.timer(format!("[{index},{contestant}]"))));
        }
        let (names, timers): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        rows.resize_with(names.len(), Default::default);
        for (row, (name, time)) in rows.iter_mut().zip(names.into_iter().zip(best_of(&timers))) {
            row.0 = name;
            row.1.push(time);
        }
    }

    table("One verdict", documents);
    rows.iter()
        .for_each(|(name, times)| row(name, times.iter().copied().map(time)));
    table(
        "Ratio of times",
        &[documents, &["Goal".to_owned()]].concat(),
    );
    let times = |wanted| {
        rows.iter()
            .find(|(name, _)| *name == wanted)
            .map(|(_, times)| times)
    };
    for (above, below, goal) in RATIOS {
        let Some((a, b)) = times(above).zip(times(below)) else {
            continue;
        };
        row(
            &format!("{above} ÷ {below}"),
            a.iter()
                .zip(b)
                .map(|(a, b)| format!("{:.2}", a / b))
                .chain([goal.to_owned()]),
        );
    }
    if let Some(file) = std::env::var_os("CHART") {
        rows.retain(|(name, _)| {
            [
                TRUSTED, VALIDATED, SONIC, SONIC_MANY, SIMDJSON, SERDE, GJSON, GO,
            ]
            .contains(name)
        });
        std::fs::write(file, chart::svg(documents, &rows)).unwrap();
    }
}

fn ratio(above: Run, below: Run) -> String {
    let times = best_of(&[timer(above), timer(below)]);
    format!("{:.2}", times[0] / times[1])
}

fn shapes(cases: &[Case], documents: &[String]) {
    table(&format!("{GJSON} ÷ {TRUSTED}"), documents);
    let shapes: Vec<_> = cases.iter().map(variants::shapes).collect();
    for (index, (name, _)) in shapes[0].iter().enumerate() {
        row(
            name,
            shapes.iter().map(|shapes| {
                ratio(
                    by::gjson_crate(&shapes[index].1),
                    by::trusted(&shapes[index].1),
                )
            }),
        );
    }
}

fn paths([job, _, workflow]: &[Case; 3]) {
    table(
        &format!("{GJSON} ÷ {TRUSTED}"),
        &["Document".to_owned(), "Ratio".to_owned()],
    );
    let orders = Case {
        name: "orders",
        json: variants::orders(),
        ..job.clone()
    };
    let paths = [
        (job, "kind"),
        (job, "metadata.name"),
        (
            job,
            r#"spec.template.spec.containers.0.env.#(name=="EPOCHS").value"#,
        ),
        (workflow, "status.conditions.#(status==True)#.type"),
        (workflow, "status.nodes.*1087587879.outputs.exitCode"),
        (&orders, "shop.orders.400.customer.address.city"),
        (&orders, "shop.orders.#(id==450).customer.name"),
        (
            &orders,
            r#"shop.orders.#(customer.address.city=="City 7")#.id"#,
        ),
        (&orders, "shop.orders.#(lines.#(price>40))#.id"),
        (&orders, "shop.orders.#.customer.name"),
        (&orders, "shop.readings.#(>900)#"),
    ];
    for (case, path) in paths {
        let (ours, theirs) = (case.json.clone(), case.json.clone());
        let program = Program::compile_with(path, &Options::new().dialect(Dialect::Gjson)).unwrap();
        assert_eq!(
            program
                .eval(&Document::trusted(ours.as_bytes()))
                .unwrap()
                .as_json(),
            Some(gjson::get(&theirs, path).json())
        );
        let ratio = ratio(
            Box::new(move || _ = black_box(gjson::get(black_box(&theirs), path))),
            Box::new(move || {
                _ = black_box(program.eval(&Document::trusted(black_box(&ours).as_bytes())))
            }),
        );
        row(
            &format!("`{}`", path.replace('|', "\\|")),
            [case.name.to_owned(), ratio],
        );
    }
}

fn growth(cases: &[Case], documents: &[String]) {
    table("Time with a part ten times larger ÷ time before", documents);
    type Enlarge = fn(&Case) -> Case;
    let parts: [(&str, Enlarge); 3] = [
        ("`metadata` and `spec`", |case| {
            variants::enlarged(case, &["metadata", "spec"])
        }),
        ("`status`", |case| variants::enlarged(case, &["status"])),
        ("`status.conditions`", variants::more_conditions),
    ];
    for (part, enlarge) in parts {
        for (name, set_up) in &CONTESTANTS[..3] {
            row(
                &format!("{part}: {name}"),
                cases
                    .iter()
                    .map(|case| ratio(set_up(&enlarge(case)), set_up(case))),
            );
        }
    }
}

fn compiling(job: &Case) {
    let conditions = job.gjson();
    let times = best_of(&[
        timer(Box::new(move || {
            drop(black_box(by::katib_rule(&conditions)))
        })),
        timer(by::gjson_crate(job)),
    ]);
    println!(
        "\nCompiling the Job's rule takes {}, as long as {:.1} of the {GJSON}'s verdicts.",
        time(times[0]),
        times[0] / times[1]
    );
}
