//! Huge, deep and senseless expressions, on the stack of a test thread.

use jobcond::lint::{Finding, Linter, Severity, Target};
use proptest::prelude::*;

fn linters() -> [Linter; 2] {
    [Target::Jobcond, Target::Katib].map(|target| Linter::new().kind("batch", "Job").target(target))
}

#[test]
fn expressions_of_64_kib_give_few_findings() {
    let shapes = [
        ("", "a==1&&", "a==2"),
        ("", "status.failed>0||", "b"),
        ("", "condition(\"X\")&&", "b"),
        ("status.conditions", "|#(type==\"X\")#", ""),
        ("status", "|[@this]", ""),
        ("status", "|[@this,@this]|@flatten", ""),
        ("status", "|[@this]|#(status==1)#|0", ""),
        ("", "[@this].#([].@flatten.0)#|0|", "a.#(b)#"),
        ("metadata.labels", ".a", ""),
        ("a", ".@revrse", ""),
        ("status.phase in [", "\"x\",", "1]"),
        ("[", "status.conditions.#(type==\"X\")#,", "a].@flatten"),
        ("", "a=b,", "a=b"),
        ("a", " ", "b"),
        ("", "condition(\"Failed\").reason==\"X\"||", "b"),
        ("", "condition(\"Failed\")||", "b"),
    ];
    for (start, repeated, end) in shapes {
        let text = [start, &repeated.repeat(65_000 / repeated.len()), end].concat();
        for linter in linters() {
            let findings = linter.conditions(Some(&text), Some("spec.lost"));
            for rule in findings.iter().map(Finding::rule) {
                assert!(
                    findings
                        .iter()
                        .filter(|finding| finding.rule() == rule)
                        .count()
                        <= 50,
                    "{repeated}"
                );
            }
        }
    }
    let too_long = Linter::new().expression(&"a".repeat(70_000));
    assert!(too_long[0].message().contains("expression_bytes"));
}

#[test]
fn many_warnings_hide_no_error() {
    let text = "status.conditions.0.reason == \"X\" || ".repeat(80) + "condition(\"Faild\")";
    let findings = Linter::new()
        .kind("batch", "Job")
        .conditions(None, Some(&text));
    assert_eq!(
        findings
            .iter()
            .filter(|finding| finding.rule() == "condition-index")
            .count(),
        50
    );
    let last = findings.last().unwrap();
    assert_eq!(
        (last.rule(), last.severity()),
        ("unknown-state", Severity::Error)
    );
}

#[test]
fn the_deepest_nesting_fits_a_small_stack() {
    let nests = [
        ("a.#(", ")"),
        ("[", "]"),
        ("any(a, b || c && ", ")"),
        ("(a || b && c == d ?? 1 + 2 * if(", ", 1, 2) > 1)"),
    ];
    let run = move || {
        for (open, close) in nests {
            let depth = 62 / open.matches(['(', '[']).count();
            let nested = |depth: usize| {
                [
                    open.repeat(depth),
                    "x.@revrse".to_owned(),
                    close.replace(" > 1", "").repeat(depth),
                ]
                .concat()
            };
            let findings = Linter::new().expression(&nested(depth));
            assert!(
                findings
                    .iter()
                    .any(|finding| finding.rule() == "unknown-modifier"),
                "{open}: {}",
                findings[0]
            );
            for linter in linters() {
                linter.conditions(Some(&nested(depth)), None);
            }
            assert!(
                Linter::new().expression(&nested(65))[0]
                    .message()
                    .contains("expression_depth")
            );
        }
    };
    std::thread::Builder::new()
        .stack_size(2 << 20)
        .spawn(run)
        .unwrap()
        .join()
        .unwrap();
}

pub fn scraps() -> impl Strategy<Value = String> {
    let scraps = r##"status . . . conditions phase metadata.labels failed | # #( #( ) )# )# [ ] { } @this [@this] @flatten @revrse
        type=="Failed" status=="true" phase=='é' phase=="FAILED" == && || , ! \ " ' * ?? 0 é “ : $ in any( condition( ~*"##;
    let scraps: Vec<_> = scraps.split_whitespace().chain([" ", " ", "\n"]).collect();
    prop::collection::vec(prop::sample::select(scraps), 1..10).prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn any_text_gives_findings_that_lie_within_it(text in scraps()) {
        for finding in linters().iter().flat_map(|linter| linter.conditions(Some(&text), Some(&text))) {
            prop_assert!(text.get(finding.span()).is_some(), "{}", finding);
            prop_assert!(finding.render().contains(finding.rule()));
        }
    }
}
