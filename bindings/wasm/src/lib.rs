//! jobcond as a WebAssembly module with no imports. docs/wasm.md describes how a host calls it.

mod envelope;
mod exports;
mod handles;
mod playground;
mod reply;
mod request;
mod session;
