//! Any text, in either dialect, compiles or gives an error that can be shown. What compiles gives JSON.
#![no_main]

use jobcond::{Dialect, Document, Error, Options, Program, Rule};

const DOCUMENT: &str = r#"{"a":[1,{"a":"x","b":[true,null]},"{\"c\":2}"],"status":{"conditions":[{"type":"a","status":"True"}],"b":"0-2"}}"#;

fn show(error: &Error, text: &str) {
    assert!(!error.render().is_empty() && !error.to_string().contains('\n'));
    assert!(
        error.span().is_none_or(|span| text.get(span).is_some()),
        "{error:?}"
    );
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let document = Document::parse(DOCUMENT.as_bytes()).unwrap();
    for &dialect in Dialect::ALL {
        let options = Options::new().dialect(dialect);
        match Program::compile_with(text, &options).and_then(|program| program.eval(&document)) {
            Ok(value) => assert!(
                value
                    .as_json()
                    .is_none_or(|json| Document::parse(json.as_bytes()).is_ok()),
                "{value:?}"
            ),
            Err(error) => show(&error, text),
        }
        if let Err(error) = Rule::builder()
            .failure(text)
            .options(options)
            .build()
            .and_then(|rule| rule.verdict(&document))
        {
            show(&error, text);
        }
    }
});
