//! The requests that serve the page's editors.

use jobcond::complete::Completer;
use jobcond::{Dialect, Limits, Options, editor};
use jobcond_bindings::{clock, to_json};
use serde::Deserialize;

use super::{KindName, Paste};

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
}

#[derive(Deserialize)]
pub(crate) struct Complete {
    expression: String,
    /// In bytes.
    cursor: usize,
    #[serde(default)]
    dialect: Dialect,
    kind: Option<KindName>,
    /// The place of the document in the paste.
    object: Option<usize>,
}

impl Complete {
    pub(crate) fn run(&self, paste: &Paste) -> String {
        let mut completer = Completer::new()
            .options(options(self.dialect))
            .rules(paste.rules.clone());
        if let Some(object) = self.object.and_then(|index| paste.get(index)) {
            completer = completer.document(object.document_without_secrets());
        }
        if let Some(kind) = &self.kind {
            completer = completer.kind(&kind.group, &kind.name);
        }
        to_json(&completer.complete(&self.expression, self.cursor))
    }
}

fn options(dialect: Dialect) -> Options {
    clock::options(Limits::default()).dialect(dialect)
}
