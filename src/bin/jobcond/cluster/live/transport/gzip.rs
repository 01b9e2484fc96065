//! Decompresses an answer as it comes, a bounded part at a time.
//!
//! tower-http's layer stops after one gzip member, and a watch may be made of many.

use std::{fmt, io};

use async_compression::tokio::bufread::GzipDecoder;
use futures::TryStreamExt;
use http::Response;
use http::header::CONTENT_ENCODING;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, StreamBody};
use hyper::body::{Bytes, Frame, Incoming};
use tokio_util::io::{ReaderStream, StreamReader};
use tower::BoxError;

const LARGEST_PART: usize = 32 << 10;

/// The bytes came, but they are not gzip.
#[derive(Debug)]
pub(in crate::cluster::live) struct BadGzip(io::Error);

impl fmt::Display for BadGzip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "its gzip is broken: {}", self.0)
    }
}

impl std::error::Error for BadGzip {}

pub(super) fn decoded(response: Response<Incoming>) -> Response<UnsyncBoxBody<Bytes, BoxError>> {
    let encoding = response.headers().get(CONTENT_ENCODING);
    if !encoding.is_some_and(|it| it.as_bytes().eq_ignore_ascii_case(b"gzip")) {
        return response.map(|body| body.map_err(BoxError::from).boxed_unsync());
    }
    response.map(|body| {
        let compressed = body.into_data_stream().map_err(io::Error::other);
        let mut decoder = GzipDecoder::new(StreamReader::new(compressed));
        decoder.multiple_members(true);
        let frames = ReaderStream::with_capacity(decoder, LARGEST_PART)
            .map_ok(Frame::data)
            .map_err(|error| match error.downcast::<hyper::Error>() {
                Ok(of_connection) => BoxError::from(of_connection),
                Err(of_decoder) => BoxError::from(BadGzip(of_decoder)),
            });
        StreamBody::new(frames).boxed_unsync()
    })
}
