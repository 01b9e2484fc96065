//! The requests that serve the playground. Each puts together the library's answers for one of its views.

mod editor;
mod judgement;
mod kinds;
mod layout;
mod paste;
mod rule_file;
mod translations;
mod trial;

use jobcond::Error;
use serde::Deserialize;

use crate::envelope;
use crate::handles::Handles;
use kinds::KindName;
pub(crate) use paste::Paste;
use rule_file::read_rule_file;
use trial::Trial;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Highlight(editor::Expression),
    Complete(editor::Complete),
    RuleFile,
    Kind(KindName),
    Paste,
    Try(Trial),
}

/// Answers the request in the first `length` bytes of `input`.
pub(crate) fn answer(input: &[u8], length: usize, handles: &mut Handles) -> Result<String, Error> {
    let (request, attached) = envelope::open(input, length)?;
    Ok(match request {
        Request::Highlight(expression) => expression.highlight(),
        Request::Complete(complete) => complete.run(handles.paste(attached.handle()?)?),
        Request::RuleFile => read_rule_file(attached.first_document()?, handles),
        Request::Kind(name) => name.describe(&handles.rule_set(attached.handle()?)?.rules),
        Request::Paste => {
            let rules = handles.rule_set(attached.handle()?)?.rules.clone();
            Paste::read(attached.first_document()?, rules, handles)
        }
        Request::Try(trial) => trial.run(handles.paste(attached.handle()?)?),
    })
}
