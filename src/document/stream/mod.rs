//! Streams of JSON or YAML documents.
