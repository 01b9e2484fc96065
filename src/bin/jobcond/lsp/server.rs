//! Keeps the open files, and answers each message.

use std::collections::{BTreeSet, HashMap};
use std::sync::mpsc::{Receiver, SyncSender};

use gen_lsp_types::{
    CodeActionParams, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    DidSaveTextDocumentParams, PublishDiagnosticsParams, TextDocumentPositionParams, Uri,
};
use jobcond::Limits;
use jobcond::editor::{OpenFile, Workspace};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, from_value, json};

use super::client::Client;
use super::document::Document;
use super::project::{FileEvent, Project};
use super::transport::{Event, log_warning, notify, send};
use crate::output::{Exit, Failure};

/// As the protocol has it, the status is 0 only after `shutdown`.
pub(super) fn serve(
    workspace: Workspace,
    limits: Limits,
    events: SyncSender<Event>,
    inbox: &Receiver<Event>,
) -> Result<Exit, Failure> {
    let mut server = Server {
        phase: Phase::Starting,
        client: Client::new(&Value::Null),
        project: Project::start(workspace.clone(), limits, events),
        workspace,
        documents: HashMap::new(),
        stale: BTreeSet::new(),
    };
    loop {
        // Of changes that come in a row, only the last is linted.
        let event = match inbox.try_recv() {
            Ok(event) => event,
            Err(_) => {
                server.catch_up()?;
                inbox.recv().unwrap_or(Event::Closed)
            }
        };
        match event {
            Event::Message(Message::Notification(it)) if it.method == "exit" => break,
            Event::Closed => break,
            Event::Message(Message::Request(request)) => send(server.answer(request)?)?,
            Event::Message(Message::Notification(notification)) => server.take(notification)?,
            Event::Garbled(reason) => log_warning(&format!("skipped a message: {reason}"))?,
            Event::Message(Message::Response(_)) | Event::ProjectRead => {}
        }
    }
    Ok(match server.phase {
        Phase::ShutDown => Exit::Success,
        Phase::Starting | Phase::Serving => Exit::Negative,
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

/// An open file, as one editor is to see it.
pub(super) struct FileView<'a> {
    pub(super) uri: &'a Uri,
    pub(super) file: OpenFile<'a>,
    pub(super) document: &'a Document,
    pub(super) client: &'a Client,
}

struct Server {
    phase: Phase,
    client: Client,
    project: Project,
    workspace: Workspace,
    documents: HashMap<String, Document>,
    /// The URIs whose findings are yet to be published.
    stale: BTreeSet<String>,
}

impl Server {
    fn catch_up(&mut self) -> Result<(), Failure> {
        if self.phase != Phase::Serving {
            return Ok(());
        }
        while let Some(update) = self.project.next_update() {
            for error in update.skipped {
                log_warning(&format!("not searched for CRDs: {error}"))?;
            }
            if let Some(workspace) = update.workspace {
                self.workspace = workspace;
                self.stale.extend(self.documents.keys().cloned());
            }
        }
        for uri in std::mem::take(&mut self.stale) {
            let uri = Uri(uri);
            let view = self.view(&uri);
            let params = PublishDiagnosticsParams {
                version: view.as_ref().map(|it| it.document.version),
                diagnostics: view.map(|it| it.diagnostics()).unwrap_or_default(),
                uri: uri.clone(),
            };
            notify("textDocument/publishDiagnostics", params)?;
        }
        Ok(())
    }

    /// `None` if that file is not open.
    fn view<'a>(&'a self, uri: &'a Uri) -> Option<FileView<'a>> {
        let document = self.documents.get(&uri.0)?;
        Some(FileView {
            uri,
            file: self.workspace.open(document.text()),
            document,
            client: &self.client,
        })
    }

    fn answer(&mut self, request: Request) -> Result<Response, Failure> {
        self.catch_up()?;
        let Request { id, method, params } = request;
        let result = match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => Ok(self.initialize(&params)),
            (Phase::Starting, _) => Err((
                ErrorCode::ServerNotInitialized,
                "send `initialize` first".to_owned(),
            )),
            (Phase::ShutDown, _) => Err((
                ErrorCode::InvalidRequest,
                "the server has shut down".to_owned(),
            )),
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Serving, _) => match self.result_of(&method, params) {
                Ok(Some(result)) => Ok(result),
                Ok(None) => Err((
                    ErrorCode::MethodNotFound,
                    format!("jobcond has no `{method}`"),
                )),
                Err(error) => Err((ErrorCode::InvalidParams, error.to_string())),
            },
        };
        Ok(match result {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        })
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.client = Client::new(params);
        self.phase = Phase::Serving;
        for folder in &self.client.folders {
            self.project.tell(FileEvent::FolderAdded(folder.clone()));
        }
        self.client.greeting()
    }

    /// `None` for a method that is not served.
    fn result_of(&self, method: &str, params: Value) -> serde_json::Result<Option<Value>> {
        Ok(Some(match method {
            "textDocument/completion" => {
                let at: TextDocumentPositionParams = from_value(params)?;
                let view = self.view(&at.text_document.uri);
                json!(view.map(|it| it.completions(at.position)))
            }
            "textDocument/hover" => {
                let at: TextDocumentPositionParams = from_value(params)?;
                let view = self.view(&at.text_document.uri);
                json!(view.map(|it| it.hover(at.position)))
            }
            "textDocument/codeAction" => {
                let params: CodeActionParams = from_value(params)?;
                let view = self.view(&params.text_document.uri);
                json!(view.map(|it| it.actions(&params)))
            }
            _ => return Ok(None),
        }))
    }

    fn take(&mut self, notification: Notification) -> Result<(), Failure> {
        let Notification { method, params } = notification;
        if self.phase != Phase::Serving {
            return Ok(());
        }
        if method == "initialized" && self.client.watches_files {
            return send(request_to_watch_files());
        }
        match self.note(&method, params) {
            Ok(()) => Ok(()),
            Err(error) => log_warning(&format!("skipped a `{method}`: {error}")),
        }
    }

    fn note(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        match method {
            "textDocument/didOpen" => {
                let item = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                let document = Document::new(item.text, item.version, self.client.encoding);
                self.documents.insert(item.uri.0.clone(), document);
                self.stale.insert(item.uri.0.clone());
                self.share(item.uri.0);
            }
            "textDocument/didChange" => {
                let params: DidChangeTextDocumentParams = from_value(params)?;
                let uri = params.text_document.text_document_identifier.uri.0;
                if let Some(document) = self.documents.get_mut(&uri) {
                    for change in params.content_changes {
                        document.change(change, params.text_document.version);
                    }
                    self.stale.insert(uri);
                }
            }
            "textDocument/didSave" => {
                let params: DidSaveTextDocumentParams = from_value(params)?;
                self.share(params.text_document.uri.0);
            }
            "textDocument/didClose" => {
                let params: DidCloseTextDocumentParams = from_value(params)?;
                let uri = params.text_document.uri.0;
                self.documents.remove(&uri);
                self.stale.insert(uri.clone());
                self.project.tell(FileEvent::ChangedOnDisk(uri));
            }
            "workspace/didChangeWatchedFiles" => {
                for change in from_value::<DidChangeWatchedFilesParams>(params)?.changes {
                    self.project.tell(FileEvent::ChangedOnDisk(change.uri.0));
                }
            }
            "workspace/didChangeWorkspaceFolders" => {
                let event = from_value::<DidChangeWorkspaceFoldersParams>(params)?.event;
                for folder in event.removed {
                    self.project.tell(FileEvent::FolderRemoved(folder.uri.0));
                }
                for folder in event.added {
                    self.project.tell(FileEvent::FolderAdded(folder.uri.0));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Lets the other files know what an open one holds.
    fn share(&mut self, uri: String) {
        if let Some(document) = self.documents.get(&uri) {
            let text = document.text().to_owned();
            self.project.tell(FileEvent::OpenedOrSaved { uri, text });
        }
    }
}

fn request_to_watch_files() -> Request {
    let params = json!({"registrations": [{
        "id": "manifests",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": {"watchers": [{"globPattern": "**/*.{yaml,yml,json}"}]},
    }]});
    Request::new(0.into(), "client/registerCapability".to_owned(), params)
}
