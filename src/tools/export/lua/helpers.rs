//! The small functions that scripts are made of. In `helpers.lua`, each uses only those before it.

const HELPERS: &str = include_str!("helpers.lua");

pub(super) fn has(name: &str) -> bool {
    HELPERS.contains(&format!("local function {name}("))
}

/// The text of the helpers that are `used`, and of those that they use, each with an empty line after it.
pub(super) fn definitions(mut used: Vec<&str>) -> String {
    let mut definitions = String::new();
    for source in HELPERS.trim_end().rsplit("\n\n") {
        // A word keeps its quotes, so that the text "number" isn't taken for the helper.
        let words = source.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '"'));
        // Each starts with `local function name(`.
        if words
            .clone()
            .nth(2)
            .is_some_and(|name| used.contains(&name))
        {
            used.extend(words);
            definitions.insert_str(0, &format!("{source}\n\n"));
        }
    }
    definitions
}

#[test]
fn a_helper_comes_after_those_that_it_uses_and_no_others() {
    let script = definitions(vec!["contains", "calculate"]);
    let heads = script
        .lines()
        .filter_map(|line| line.strip_prefix("local function ")?.split('(').next());
    assert_eq!(
        Vec::from_iter(heads),
        ["number", "equal", "calculate", "find", "contains"]
    );
    assert!(!definitions(vec!["calculate"]).contains("function number"));
}
