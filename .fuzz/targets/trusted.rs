//! Trusting arbitrary bytes never panics or hangs, whichever instruction reads them.
#![no_main]

use std::sync::LazyLock;

use jobcond::{Document, Program, RuleSet};

const EXPRESSIONS: &str = r#"
    @this
    [status.a, b.1, *.a, #, #.a, ..0]
    condition("a") || condition(a, b) || status.[@this].#(a=="b")
    #(a==1 || a>"b" || a%"*a?" || b==~true)#|#(>1)#
    [@dig:a ,@keys, @values, @reverse, @flatten, @join, @group, @ugly, @tostr, @fromstr]
    [@flatten:{"deep":true}, @pretty, @pretty:{"sortKeys":true,"width":9}, *.@pretty, #.@flatten, *.@reverse]
    [@.a == @.b, @.a < @.b, @.a % @.b, @.0 in @]
    [len(@), entries(@)]
    [sum(@), max_by(@, @)]
    any(@, @) || all(@, contains(@, "a"))
    [lower(a), matches(a, "a+"), len(indexes(a))]
    age(a) + duration(b)
    number(a) * b
"#;

static PROGRAMS: LazyLock<Vec<Program>> = LazyLock::new(|| {
    EXPRESSIONS
        .trim()
        .lines()
        .map(|text| Program::compile(text).unwrap())
        .collect()
});
static RULES: LazyLock<RuleSet> = LazyLock::new(RuleSet::builtin);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let document = Document::trusted(bytes);
    for value in PROGRAMS
        .iter()
        .filter_map(|program| program.eval(&document).ok())
    {
        std::hint::black_box((value.to_string(), value.as_str(), value.as_i64()));
    }
    let _ = RULES.verdict(&document);
    let _ = RULES.get("batch", "Job").unwrap().verdict(&document);
});
