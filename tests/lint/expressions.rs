//! Runs the cases of tests/data/lint/cases.txt.

use jobcond::lint::{Finding, Linter, Schema, Target};
use jobcond::{Dialect, Options};

fn lint(setting: &str, expression: &str) -> Vec<Finding> {
    let mut words = setting.split(' ');
    let role = words.next().unwrap();
    let linter = words.fold(Linter::new(), |linter, word| {
        match (word, word.split_once('/')) {
            ("katib", _) => linter.target(Target::Katib),
            ("gjson", _) => linter.options(Options::new().dialect(Dialect::Gjson)),
            (_, Some((group, kind))) => linter.kind(group, kind),
            (file, None) => {
                let text = std::fs::read_to_string(format!("tests/data/lint/{file}")).unwrap();
                linter.schema(Schema::from_yaml(&text).unwrap())
            }
        }
    });
    match role {
        "success" => linter.conditions(Some(expression), None),
        "failure" => linter.conditions(None, Some(expression)),
        _ => linter.expression(expression),
    }
}

fn cases() -> impl Iterator<Item = &'static str> {
    include_str!("../data/lint/cases.txt")
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

#[test]
fn each_case_is_clean_or_flagged_by_its_rule_alone() {
    let mut wrong = Vec::new();
    for case in cases() {
        let parts: Vec<_> = case.split(" :: ").collect();
        let findings = lint(parts[0], parts[1]);
        let is_right = match (&parts[2..], findings.first()) {
            ([], None) => true,
            ([rule, underlined, words], Some(first)) => {
                findings.iter().all(|finding| finding.rule() == *rule)
                    && parts[1][first.span()] == **underlined
                    && (first.message().contains(words) || first.help().contains(words))
            }
            _ => false,
        };
        if !is_right {
            let said: Vec<_> = findings
                .iter()
                .map(|finding| format!("`{}` {finding}", &parts[1][finding.span()]))
                .collect();
            wrong.push(format!("{case}\n    {}", said.join("\n    ")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_custom_modifier_is_known_and_hides_the_shape() {
    let linter = Linter::new().options(Options::new().modifier("latest", |_, _| None));
    assert_eq!(linter.expression("status.conditions.@latest.type"), []);
    assert!(
        linter.expression("status.conditions.@latset")[0]
            .help()
            .contains("@latest")
    );
}

#[test]
fn each_suggestion_mends_its_finding() {
    let mut suggestions = 0;
    for case in cases() {
        let parts: Vec<_> = case.split(" :: ").collect();
        for finding in lint(parts[0], parts[1]) {
            let [edit] = finding.suggestion() else {
                continue;
            };
            suggestions += 1;
            assert_eq!(finding.fix(), []);
            let mut mended = parts[1].to_owned();
            mended.replace_range(edit.span(), edit.replacement());
            for left in lint(parts[0], &mended) {
                assert_ne!(left.message(), finding.message(), "{mended}");
                assert_ne!(left.rule(), "invalid-expression", "{mended}");
            }
        }
    }
    assert!(suggestions > 10, "{suggestions}");
}
