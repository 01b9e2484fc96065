//! The list `causes` of a rule file.

use jobcond::causes::CauseRules;
use jobcond::{Error, RuleSet};

use crate::causes::objects::*;

const BAD_INPUT: &str = "version: 1
causes:
  - cause: BadInput
    outlook: ended
    each: container
    when: exit.exitCode == 65
";

fn over_builtin(file: &str) -> Result<CauseRules, Error> {
    let mut all = rules();
    all.merge(CauseRules::from_yaml(file, &options())?);
    Ok(all)
}

fn outline_with(file: &str, exit_code: i32) -> Result<String, Error> {
    let pod = failed_pod("a", "Error", exit_code, 70);
    let found = try_causes(&over_builtin(file)?, &job(), &evidence(&[pod]))?;
    Ok(outline(&found))
}

#[test]
fn an_added_rule_is_tried_first_and_a_namesake_replaces() {
    assert_eq!(outline_with(BAD_INPUT, 65).unwrap(), "BadInput x1 main");
    assert_eq!(
        outline_with(BAD_INPUT, 1).unwrap(),
        "ContainerFailed x1 main 1"
    );
    let replaced = BAD_INPUT.replace("BadInput", "ContainerFailed");
    assert_eq!(outline_with(&replaced, 1).unwrap(), "");
    let in_place = BAD_INPUT.replace("BadInput", "CrashLoop");
    assert!(over_builtin(&in_place).unwrap().names().eq(rules().names()));
}

#[test]
fn the_built_in_rules_print_as_a_file_that_reads_back() {
    let file = rules().to_yaml();
    let read = CauseRules::from_yaml(&file, &options()).unwrap();
    assert_eq!(read.to_yaml(), file);
    assert!(read.names().eq(rules().names()));
}

#[test]
fn either_list_may_stand_alone_or_beside_the_other() {
    let rules = "rules:\n  - {group: a.example, kind: A, success: done}\n";
    let count = |file: &str| {
        let kinds = RuleSet::from_yaml(file, &options()).unwrap().iter().count();
        let causes = CauseRules::from_yaml(file, &options()).unwrap();
        (kinds, causes.names().count())
    };
    assert_eq!(count(BAD_INPUT), (0, 1));
    assert_eq!(count(&format!("version: 1\n{rules}")), (1, 0));
    assert_eq!(count(&format!("{BAD_INPUT}{rules}")), (1, 1));
    assert!(RuleSet::from_yaml("version: 1", &options()).is_err());
}

#[test]
fn a_slip_is_reported_at_its_place() {
    let second = format!("65\n---\n{BAD_INPUT}");
    for (from, to, place, message) in [
        (
            "ended",
            "over",
            (4, 14),
            "`outlook` must be `stuck`, `waiting` or `ended`",
        ),
        (
            "container",
            "Pod",
            (5, 11),
            "`each` must be `container`, `pod` or `object`",
        ),
        ("when:", "wehn:", (6, 5), "unknown key `wehn`"),
        (
            "    each: container\n",
            "",
            (3, 5),
            "this cause has no `each`",
        ),
        (
            "exit.exitCode == 65",
            "exsits(exit)",
            (6, 11),
            "there is no function `exsits`",
        ),
        (
            "BadInput",
            "Bad input",
            (3, 12),
            "the name of a cause is one word of up to 63 bytes",
        ),
        (
            "65\n",
            "65\n    hopeless: true",
            (7, 15),
            "only a `stuck` cause can be hopeless",
        ),
        (
            "65\n",
            &second,
            (10, 5),
            "this is a second rule for the cause BadInput",
        ),
    ] {
        let error = over_builtin(&BAD_INPUT.replace(from, to)).unwrap_err();
        assert_eq!((error.position(), error.message()), (Some(place), message));
    }
}

#[test]
fn an_error_at_run_time_names_the_object_the_cause_and_the_key() {
    let error = outline_with(&format!("{BAD_INPUT}    since: name"), 65).unwrap_err();
    let expected = "Pod a: `since` of the cause BadInput: `main` is not a timestamp";
    assert_eq!(error.message(), expected);
}

#[test]
fn the_manual_has_a_row_for_each_built_in_cause_of_any_kind() {
    let file = rules().to_yaml();
    let rules = file.split("  - cause: ").skip(1);
    for rule in rules.filter(|rule| !rule.contains("\n    group: ")) {
        let (name, rest) = rule.split_once("\n    outlook: ").unwrap();
        let row = format!("| `{name}` | {} |", rest.lines().next().unwrap());
        assert!(include_str!("../../docs/why.md").contains(&row), "{row}");
    }
}

#[test]
fn the_causes_of_each_built_in_file_are_packed_as_they_are_written() {
    let items = |set: &CauseRules| {
        let file = set.to_yaml();
        Vec::from_iter(file.split("  - cause: ").skip(1).map(String::from))
    };
    let mut written = Vec::new();
    for path in std::fs::read_dir("src/kubernetes/builtin").unwrap() {
        let text = std::fs::read_to_string(path.unwrap().path()).unwrap();
        written.extend(items(&CauseRules::from_yaml(&text, &options()).unwrap()));
    }
    let mut packed = items(&rules());
    packed.sort();
    written.sort();
    assert_eq!(written, packed);
}
