<<<<<<< Updated upstream
//! The requests that serve the page's editors.

use jobcond::complete::Completer;
use jobcond::{Dialect, Limits, Options, editor};
use jobcond_bindings::{clock, to_json};
use serde::Deserialize;

use super::{KindName, Paste};
=======
//! The requests that serve an editor.

use jobcond::complete::Completer;
use jobcond::objects::Object;
use jobcond::{Dialect, Error, Limits, Options, Part, editor, explain, export};
use jobcond_bindings::document::parse;
use jobcond_bindings::{clock, to_json};
use serde::Deserialize;
use serde_json::json;

use crate::handles::{Compiled, Handles, wrong_handle};
use crate::playground::KindName;

/// An explanation for each expression that was evaluated.
pub(crate) fn explain(handles: &Handles, handle: usize, json: &[u8]) -> Result<String, Error> {
    let explanations = match handles.get(handle) {
        Some(Compiled::Rule(compiled)) => {
            explain::rule(&compiled.rule, &parse(json, &compiled.limits)?)
        }
        Some(Compiled::RuleSet(compiled)) => {
            let object = Object::new(parse(json, &compiled.limits)?);
            let rule = compiled.rules.rule_for(object.group(), object.kind())?;
            explain::rule(rule, object.document())
        }
        Some(Compiled::Program(compiled)) => {
            let document = parse(json, &compiled.limits)?;
            vec![explain::program(&compiled.program, &document)]
        }
        Some(Compiled::Evidence(_) | Compiled::Paste(_)) | None => {
            return Err(wrong_handle(handle, "anything compiled"));
        }
    };
    Ok(to_json(&explanations))
}
>>>>>>> Stashed changes

#[derive(Deserialize)]
pub(crate) struct Expression {
    expression: String,
    #[serde(default)]
    dialect: Dialect,
}

impl Expression {
    pub(crate) fn highlight(&self) -> String {
        to_json(&editor::highlight(&self.expression, &options(self.dialect)))
    }
<<<<<<< Updated upstream
=======

    pub(crate) fn format(&self) -> Result<String, Error> {
        let tidy = jobcond::format(&self.expression, &options(self.dialect))?;
        Ok(to_json(&tidy))
    }
>>>>>>> Stashed changes
}

#[derive(Deserialize)]
pub(crate) struct Complete {
    expression: String,
    /// In bytes.
    cursor: usize,
    #[serde(default)]
    dialect: Dialect,
    kind: Option<KindName>,
<<<<<<< Updated upstream
    /// The place of the document in the paste.
=======
    /// The place of the document in a paste, if none is sent.
>>>>>>> Stashed changes
    object: Option<usize>,
}

impl Complete {
<<<<<<< Updated upstream
    pub(crate) fn run(&self, paste: &Paste) -> String {
        let mut completer = Completer::new()
            .options(options(self.dialect))
            .rules(paste.rules.clone());
        if let Some(object) = self.object.and_then(|index| paste.get(index)) {
            completer = completer.document(object.document_without_secrets());
=======
    pub(crate) fn run(
        &self,
        document: Option<&[u8]>,
        handles: &Handles,
        handle: usize,
    ) -> Result<String, Error> {
        let mut completer = Completer::new().options(options(self.dialect));
        if let Some(json) = document {
            completer = completer.document(parse(json, &Limits::default())?);
        } else if let Some(index) = self.object {
            let paste = handles.paste(handle)?;
            completer = completer.rules(paste.rules.clone());
            if let Some(object) = paste.get(index) {
                completer = completer.document(object.document_without_secrets());
            }
>>>>>>> Stashed changes
        }
        if let Some(kind) = &self.kind {
            completer = completer.kind(&kind.group, &kind.name);
        }
<<<<<<< Updated upstream
        to_json(&completer.complete(&self.expression, self.cursor))
=======
        Ok(to_json(&completer.complete(&self.expression, self.cursor)))
    }
}

#[derive(Deserialize)]
pub(crate) struct Translate {
    expression: String,
    to: String,
    part: Option<Part>,
    #[serde(default)]
    dialect: Dialect,
}

impl Translate {
    pub(crate) fn run(&self) -> Result<String, Error> {
        let (language, options) = (self.to.parse()?, options(self.dialect));
        let translation = export::condition(&self.expression, self.part, language, &options)?;
        Ok(json!({"text": translation.text(), "notes": translation.notes()}).to_string())
>>>>>>> Stashed changes
    }
}

fn options(dialect: Dialect) -> Options {
    clock::options(Limits::default()).dialect(dialect)
}
