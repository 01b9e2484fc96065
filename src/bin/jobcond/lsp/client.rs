//! What the editor can do, and what it is told that the server can.

use serde_json::{Value, json};

use super::actions::ACTION_KINDS;
use super::document::Encoding;

/// Read leniently, so that no capability that is of no use here can spoil the start.
pub(super) struct Client {
    pub(super) encoding: Encoding,
    /// The URIs of the project's folders.
    pub(super) folders: Vec<String>,
    pub(super) watches_files: bool,
    pub(super) shows_disabled_actions: bool,
    pub(super) hovers_in_markdown: bool,
    pub(super) completes_in_markdown: bool,
}

impl Client {
    /// `params` are those of `initialize`.
    pub(super) fn new(params: &Value) -> Self {
        let capabilities = &params["capabilities"];
        let document = &capabilities["textDocument"];
        let has_markdown = |formats| elements(formats).any(|format| format == "markdown");

        let mut offered = elements(&capabilities["general"]["positionEncodings"]);
        let encoding =
            offered.find_map(|name| Encoding::ALL.into_iter().find(|it| name == it.name()));
        let mut folders: Vec<_> = elements(&params["workspaceFolders"])
            .map(|it| &it["uri"])
            .collect();
        if folders.is_empty() {
            folders.push(&params["rootUri"]);
        }
        Self {
            encoding: encoding.unwrap_or(Encoding::Utf16),
            folders: folders
                .into_iter()
                .filter_map(Value::as_str)
                .map(str::to_owned)
                .collect(),
            watches_files: capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"]
                == true,
            shows_disabled_actions: document["codeAction"]["disabledSupport"] == true,
            hovers_in_markdown: has_markdown(&document["hover"]["contentFormat"]),
            completes_in_markdown: has_markdown(
                &document["completion"]["completionItem"]["documentationFormat"],
            ),
        }
    }

    /// The answer to `initialize`. Formatting, symbols and the like are left to a YAML server.
    pub(super) fn greeting(&self) -> Value {
        const WHOLE_TEXT: u8 = 1;
        json!({
            "serverInfo": {"name": "jobcond", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": self.encoding.name(),
                "textDocumentSync": {"openClose": true, "change": WHOLE_TEXT, "save": true},
                "completionProvider": {"triggerCharacters": [".", "|", "(", "@", "$", "\"", "="]},
                "hoverProvider": true,
                "codeActionProvider": {"codeActionKinds": ACTION_KINDS},
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
        })
    }
}

fn elements(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
