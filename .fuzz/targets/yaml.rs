//! Any text can be read as a rule file, linted and fixed. A fixed file still reads, and stays as it is.
#![no_main]

use jobcond::lint::Linter;
use jobcond::{Options, RuleSet};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match RuleSet::from_yaml(text, &Options::new()) {
        Ok(rules) => {
            let written = rules.to_yaml();
            assert_eq!(
                RuleSet::from_yaml(&written, &Options::new())
                    .unwrap()
                    .to_yaml(),
                written
            );
        }
        Err(error) => assert!(!error.render().is_empty()),
    }
    let linter = Linter::new();
    let Ok(findings) = linter.file(text) else {
        return;
    };
    for finding in &findings {
        assert!(
            text.get(finding.span()).is_some() && !finding.render().is_empty(),
            "{finding:?}"
        );
    }
    let fixed = linter.fix(text).unwrap();
    assert!(!findings.is_empty() || fixed == text);
    assert_eq!(linter.fix(&fixed).unwrap(), fixed);
});
