//! A client of `watch --metrics`, or of a Prometheus.
#![allow(dead_code, reason = "each test binary uses its own part of this")]

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use crate::process::Process;

#[derive(Clone, Copy)]
pub struct Endpoint(pub SocketAddr);

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Endpoint {
    pub fn of_jobcond(process: &Process) -> Self {
        Self::announced(process, "serving metrics on http://", '/')
    }

    /// Waits for the address that a process writes to standard error between `before` and `after`.
    pub fn announced(process: &Process, before: &str, after: char) -> Self {
        process.until(before, || {
            let said = process.stderr();
            let (address, _) = said.split_once(before)?.1.split_once(after)?;
            Some(Self(address.parse().expect(address)))
        })
    }

    pub fn connect(self) -> TcpStream {
        let stream = TcpStream::connect(self.0).unwrap();
        // It only turns a hang into a failure.
        let longest = Duration::from_secs(120);
        stream.set_read_timeout(Some(longest)).unwrap();
        stream
    }

    pub fn send(self, request: &str) -> Answer {
        let mut stream = self.connect();
        stream.write_all(request.as_bytes()).unwrap();
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").expect(&text);
        Answer {
            status: head.split(' ').nth(1).unwrap().parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    /// In HTTP/1.0, so that no body comes in chunks.
    pub fn get(self, path: &str) -> Answer {
        self.send(&format!("GET {path} HTTP/1.0\r\n\r\n"))
    }

    /// The lines of `/metrics` that start so.
    pub fn series(self, start: &str) -> Vec<String> {
        let page = self.get("/metrics").body;
        let lines = page.lines().filter(|it| it.starts_with(start));
        lines.map(String::from).collect()
    }
}
