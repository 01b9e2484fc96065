//! The tables of functions and modifiers in docs/language.md are those of the library.
//!
//! With `UPDATE_DOCS=1`, this rewrites them.

use jobcond::catalogue::{functions, modifiers};

const PAGE: &str = "docs/language.md";

fn row(usage: &str, help: &str) -> String {
    format!("| `{usage}` | {help} |\n")
}

/// The page, with new rows in the table whose first column is `heading`.
fn with_rows(page: &str, heading: &str, rows: &str) -> String {
    let header = format!("| {heading} | Result |\n|---|---|\n");
    let (before, table) = page.split_once(&header).expect(&header);
    let old_rows: usize = table
        .split_inclusive('\n')
        .take_while(|line| line.starts_with('|'))
        .map(str::len)
        .sum();
    format!("{before}{header}{rows}{}", &table[old_rows..])
}

#[test]
fn the_manual_lists_the_functions_and_modifiers() {
    let function_rows: String = functions()
        .map(|function| row(function.usage(), function.help()))
        .collect();
    let modifier_rows: String = modifiers()
        .map(|modifier| row(modifier.usage(), modifier.help()))
        .collect();

    let page = std::fs::read_to_string(PAGE).unwrap();
    let expected = with_rows(&page, "Function", &function_rows);
    let expected = with_rows(&expected, "Modifier", &modifier_rows);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, expected).unwrap();
    } else {
        assert!(
            page == expected,
            "{PAGE} is out of date: run `UPDATE_DOCS=1 cargo test --test all catalogue::`"
        );
    }
}
