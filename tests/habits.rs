//! JSONPath and the words `or`, `and` and `not` come back rewritten, as help and as fixes.

use jobcond::lint::{Edit, Finding, Linter, Target};
use jobcond::{Dialect, Document, Options, Program};

const LIST: &str = r#"{"labels": {"a.b/c": "x", "true": 1}, "true": 2, "or": true, "not": false, "items": [
    {"name": "a", "n": 1, "ports": [{"p": 1}, {"p": 2}], "labels": {"a.b": "it's"}},
    {"name": "b", "n": 2, "ports": [{"p": 3}], "ok": "no"},
    {"name": "c", "n": 2, "ports": []}]}"#;

/// What was typed, its rewriting, and the value that it was meant to have on `LIST`.
const REWRITTEN: &str = r#"
items[0].name :: items.0.name :: "a"
items[0].ports[1].p :: items.0.ports.1.p :: 2
items[-1].name :: items.@reverse.0.name :: "c"
items[*].name :: items.#.name :: ["a","b","c"]
items[0].ports[*] :: items.0.ports :: [{"p":1},{"p":2}]
items[*].ports[*].p :: items.#.ports.#.p|@flatten :: [1,2,3]
items[*].ports[*] :: items.#.ports|@flatten :: [{"p":1},{"p":2},{"p":3}]
items[*].ports[-1].p :: items.#.ports.@reverse.0.p :: [2,3]
items[*].ports[?(@.p>1)].p :: items.#.ports.#(p>1)#.p|@flatten :: [2,3]
labels['a.b/c'] :: labels."a.b/c" :: "x"
labels['a\.b/c'] :: labels."a.b/c" :: "x"
$["labels"][ "true" ] :: labels.true :: 1
$['true'] :: $.true :: 2
.labels.a\.b/c :: labels.a\.b/c :: "x"
.true :: @.true :: 2
{.items[1].name} :: items.1.name :: "b"
{ $.items[1].name } :: items.1.name :: "b"
jsonpath={.items[1].name}=b :: items.1.name == "b" :: true
--for=jsonpath='{.items[1].n}'=2 :: items.1.n == 2 :: true
items[?(@.name=="b")].n :: items.#(name=="b").n :: 2
items[?(@.name == 'b')].n == 2 :: items.#(name == "b").n == 2 :: true
items[?(@.n==2)].name :: items.#(n==2)#.name :: ["b","c"]
items[?(@.ok)].name :: items.#(ok)#.name :: ["b"]
items[?(@.ok && @.n>1 || @.n<2)].name :: items.#(exists(ok) && n>1 || n<2)#.name :: ["a","b"]
items[?(@.n==@.ports[0].p)].name :: items.#(n==@.ports.0.p)#.name :: ["a"]
items[?(@.labels['a.b']=='it\'s')].n :: items.#(labels."a.b"=="it's")#.n :: [1]
len(items[?(@.name=="a")]) :: len(items.#(name=="a")#) :: 1
.items[0].n < .items[1].n && "a[0]" != 'b[0]' :: items.0.n < @.items.1.n && "a[0]" != 'b[0]' :: true
any(.items, .ports[0].p in [3]) :: any(items, ports.0.p in [3]) :: true
items.#(ports[0].p==3).ports[0] :: items.#(ports.0.p==3).ports.0 :: {"p":3}
{"x": items[0].n, y: items[1].n} :: {"x": items.0.n, y: items.1.n} :: {"x":1,"y":2}
items[0].n == 2 or items[1].n == 2 :: items.0.n == 2 || items.1.n == 2 :: true
or or not and or :: or || not && or :: true
$.or AND labels.or OR "a or b" == 'x[0] and y' :: $.or && labels.or || "a or b" == 'x[0] and y' :: false
items.#(n == 2 and name != "b").name :: items.#(n == 2 && name != "b").name :: "c"
(or)and(or) :: (or)&&(or) :: true
not true :: !(true) :: false
not or.x :: !or.x :: true
not exists(a) and not(a) :: !exists(a) && !(a) :: true
NOT items.0.n == 2 and 1 not in [2] :: !(items.0.n == 2) && 1 not in [2] :: true
if(not items.0.n + 1 > 5, "y", "n") :: if(!(items.0.n + 1 > 5), "y", "n") :: "y"
"#;

fn value(expression: &str, options: &Options) -> String {
    let program = Program::compile_with(expression, options).expect(expression);
    let document = Document::parse(LIST.as_bytes()).unwrap();
    program.eval(&document).unwrap().to_string()
}

fn edited(text: &str, edits: &[Edit]) -> String {
    let mut text = text.to_owned();
    for edit in edits.iter().rev() {
        text.replace_range(edit.span(), edit.replacement());
    }
    text
}

fn first(linter: &Linter, typed: &str) -> Finding {
    linter.expression(typed).into_iter().next().expect(typed)
}

fn rewritten() -> impl Iterator<Item = [&'static str; 3]> {
    let cases = REWRITTEN.trim().lines();
    cases.map(|line| Vec::from_iter(line.split(" :: ")).try_into().unwrap())
}

#[test]
fn the_help_and_the_fix_have_the_users_own_text_rewritten() {
    for [typed, meant, expected] in rewritten() {
        let error = Program::compile(typed).expect_err(typed);
        let advice = format!("write `{meant}`");
        assert!(error.help().unwrap().ends_with(&advice), "{typed}: {error}");
        assert_eq!(edited(typed, first(&Linter::new(), typed).fix()), meant);
        assert_eq!(value(meant, &Options::new()), expected, "{typed}");
    }
}

#[test]
fn in_gjson_a_fix_is_gjson_with_the_same_value() {
    let options = Options::new().dialect(Dialect::Gjson);
    let linter = Linter::new().options(options.clone());
    let mut fixes = Vec::new();
    for [typed, _, expected] in rewritten() {
        let findings = linter.expression(typed);
        for finding in findings.iter().filter(|it| it.rule() == "jsonpath") {
            if !finding.fix().is_empty() {
                let fixed = edited(typed, finding.fix());
                assert_eq!(value(&fixed, &options), expected, "{typed}: {fixed}");
                assert!(finding.help().contains(&fixed), "{finding}");
                fixes.push(fixed);
            }
        }
    }
    for fixed in ["items.0.name", r"labels.a\.b/c", "items.#(n==2)#.name"] {
        assert!(fixes.contains(&fixed.to_owned()), "{fixed}: {fixes:?}");
    }
}

#[test]
fn a_condition_for_katib_is_rewritten_and_translated() {
    let linter = Linter::new().target(Target::Katib);
    for (typed, meant) in [
        (r#"$.status.phase == "A""#, r#"status.phase == "A""#),
        ("status.runs[0].n > 1", "status.runs.0.n > 1"),
        (
            "status.a > 1 or status.b > 1",
            "status.a > 1 || status.b > 1",
        ),
        ("status.runs.#(a>1 AND b>1)#", "status.runs.#(a>1 && b>1)#"),
    ] {
        let finding = &linter.conditions(Some(typed), None)[0];
        let translated = jobcond::translate(meant, &Options::new()).unwrap();
        assert_eq!(edited(typed, finding.fix()), translated);
    }
}

#[test]
fn what_cannot_be_said_gets_no_rewriting() {
    for typed in [
        "items[0:2].name",
        "items[-1:]",
        "items[0,1]",
        "items[]",
        "items[-0]",
        "items[0]..name",
        "{..name}[0",
        "{.items.*.name}",
        "items[*].#",
        "items[?(@.n>1)][0]",
        "items.#(n>1)#[0]",
        "items[?(@.name=~/a/)]",
        "items[?(@.ports[*].p==1)]",
        "{range .items[*]}{.name}{end}",
        "items[0].n == 1 or",
        "a or b c",
    ] {
        for dialect in [Dialect::Jobcond, Dialect::Gjson] {
            let linter = Linter::new().options(Options::new().dialect(dialect));
            for finding in linter.expression(typed) {
                assert_eq!([finding.fix(), finding.suggestion()], [[], []], "{typed}");
            }
        }
        let error = Program::compile(typed).expect_err(typed).to_string();
        assert!(!error.contains("write `items"), "{error}");
    }
}

#[test]
fn a_guess_is_only_suggested() {
    for (typed, meant) in [
        ("items[*].n == 2", "items.#.n == 2"),
        ("items[?(@.n>1)].n == 2", "items.#(n>1).n == 2"),
        (r#"phase == "A" or Error"#, r#"phase == "A" || Error"#),
    ] {
        let finding = first(&Linter::new(), typed);
        assert_eq!(finding.fix(), []);
        assert_eq!(edited(typed, finding.suggestion()), meant);
    }
    assert_eq!(first(&Linter::new(), r#"phase == "A" or "B""#).fix(), []);
}

#[cfg(feature = "yaml")]
#[test]
fn a_file_is_fixed_in_its_own_layout() {
    let file = |success: &str, failure: &str| {
        format!(
            "version: 1\nrules:\n- group: a.io\n  kind: A\n  success: {success}\n  failure: |\n    {failure}\n"
        )
    };
    let typed = file(
        "status.a[0].ok and status.or",
        "status.b[0].n > 1 or\n    status.c > 1 or\n    not status.d > 1",
    );
    let meant = file(
        "status.a.0.ok && status.or",
        "status.b.0.n > 1 ||\n    status.c > 1 ||\n    !(status.d > 1)",
    );
    assert_eq!(Linter::new().fix(&typed).unwrap(), meant);
}

#[test]
fn no_part_of_a_habit_panics_or_gets_a_fix_that_does_not_compile() {
    let linter = Linter::new();
    for [typed, ..] in rewritten() {
        let typed = typed.replace('a', "ä");
        for (cut, _) in typed.char_indices() {
            for part in [&typed[..cut], &typed[cut..]] {
                let findings = linter.expression(part);
                for finding in findings.iter().filter(|it| !it.fix().is_empty()) {
                    let fixed = edited(part, finding.fix());
                    assert!(Program::compile(&fixed).is_ok(), "{part}: {fixed}");
                }
            }
        }
    }
}
