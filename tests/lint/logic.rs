//! Random conditions, for property tests.

use proptest::prelude::*;

/// Some of `tests` joined by `&&`, `||` and `!`, in a tree of about `size` nodes.
pub fn over(tests: Vec<&'static str>, size: u32) -> impl Strategy<Value = String> {
    prop::sample::select(tests)
        .prop_map(str::to_owned)
        .prop_recursive(3, size, 2, |inner| {
            prop_oneof![
                (inner.clone(), inner.clone())
                    .prop_map(|(left, right)| format!("({left} && {right})")),
                (inner.clone(), inner.clone())
                    .prop_map(|(left, right)| format!("({left} || {right})")),
                inner.prop_map(|inner| format!("!({inner})")),
            ]
        })
}
