//! Any text in an editor, with the cursor anywhere, gives places that are in the text.
#![no_main]

use jobcond::editor::Workspace;
use jobcond::lint::Linter;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut workspace = Workspace::new(Linter::new());
    let _ = workspace.update("file", text);
    let file = workspace.open(text);

    let mut spans = Vec::new();
    for finding in file.findings().unwrap_or_default() {
        spans.push(finding.span());
        let edits = finding.fix().iter().chain(finding.suggestion());
        spans.extend(edits.map(|edit| edit.span()));
    }
    spans.extend(file.fix_all().map(|edit| edit.span()));
    // The text itself says where the cursor is: at each of its first few `~`.
    for (cursor, _) in text.match_indices('~').take(3) {
        spans.push(file.complete(cursor).range());
        spans.extend(file.hover(cursor).map(|hover| hover.span()));
        spans.extend(
            file.rewrite(cursor)
                .and_then(Result::ok)
                .map(|it| it.edit().span()),
        );
    }
    for span in spans {
        assert!(text.get(span.clone()).is_some(), "{span:?}");
    }
});
