//! An editor's side of the pipes.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

pub const URI: &str = "file:///nowhere/[a] é.yaml";

pub struct Editor {
    server: Child,
    input: Option<ChildStdin>,
    messages: Receiver<Value>,
    /// What the server has sent of its own accord.
    pub unasked: Vec<Value>,
    pub capabilities: Value,
    version: i32,
}

impl Editor {
    pub fn spawn(arguments: &[&str]) -> Self {
        let mut command = crate::common::command();
        command.arg("lsp").args(arguments);
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                let length = header
                    .trim()
                    .strip_prefix("Content-Length: ")
                    .expect(&header);
                let mut body = vec![0; "\r\n".len() + length.parse::<usize>().unwrap()];
                output.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        Self {
            input: server.stdin.take(),
            server,
            messages,
            unasked: Vec::new(),
            capabilities: Value::Null,
            version: 0,
        }
    }

    pub fn start(arguments: &[&str], params: Value) -> Self {
        let mut editor = Self::spawn(arguments);
        editor.capabilities = editor.ask("initialize", params)["result"]["capabilities"].take();
        editor.tell("initialized", json!({}));
        editor
    }

    pub fn plain() -> Self {
        Self::start(&[], json!({"capabilities": {}}))
    }

    pub fn write(&mut self, body: &str) {
        self.write_raw(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn write_raw(&mut self, text: &str) {
        let input = self.input.as_mut().unwrap();
        input.write_all(text.as_bytes()).unwrap();
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.write(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// The whole response.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.write(
            &json!({"jsonrpc": "2.0", "id": "a", "method": method, "params": params}).to_string(),
        );
        loop {
            let message = self.next();
            if message["id"] == "a" {
                return message;
            }
            self.unasked.push(message);
        }
    }

    /// The time only keeps a server that hangs from hanging the tests.
    fn next(&mut self) -> Value {
        self.messages.recv_timeout(Duration::from_secs(60)).unwrap()
    }

    pub fn open(&mut self, text: &str) {
        let item = json!({"uri": URI, "languageId": "yaml", "version": self.version, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": item}));
    }

    pub fn change(&mut self, change: Value) {
        self.version += 1;
        let document = json!({"uri": URI, "version": self.version});
        self.tell(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [change]}),
        );
    }

    /// Those that are shown once the server has caught up, which it does before any answer.
    pub fn diagnostics(&mut self) -> Vec<Value> {
        self.at("textDocument/hover", 0, 0);
        let published = self
            .unasked
            .iter()
            .rfind(|it| it["params"]["uri"] == URI)
            .unwrap();
        let version = &published["params"]["version"];
        assert!(version.is_null() || version == self.version);
        published["params"]["diagnostics"]
            .as_array()
            .unwrap()
            .clone()
    }

    /// Waits for a change that comes from other files, which are read in the background.
    pub fn await_codes(&mut self, codes: &[&str]) {
        while !self.diagnostics().iter().map(|it| &it["code"]).eq(codes) {
            let message = self.next();
            self.unasked.push(message);
        }
    }

    pub fn at(&mut self, method: &str, line: u32, character: u32) -> Value {
        let position = json!({"line": line, "character": character});
        let mut response = self.ask(
            method,
            json!({"textDocument": {"uri": URI}, "position": position}),
        );
        assert_eq!(response["error"], Value::Null);
        response["result"].take()
    }

    pub fn actions(&mut self, range: &Value, only: Option<&str>) -> Vec<Value> {
        let context = json!({"diagnostics": [], "only": only.map(|kind| [kind])});
        let params = json!({"textDocument": {"uri": URI}, "range": range, "context": context});
        self.ask("textDocument/codeAction", params)["result"]
            .as_array()
            .unwrap()
            .clone()
    }

    pub fn close_pipe(&mut self) {
        self.input = None;
    }

    pub fn status(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.close_pipe();
        let _ = self.server.wait();
    }
}
