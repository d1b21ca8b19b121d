//! From a file to its text, and from a fault in the text to an error that names file and line.

use std::{fs::File, io::Read, path::Path};

use super::{Cause, Fault, Limit, ReadError};
use crate::memory;

pub(super) fn with_file<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, Fault>,
) -> Result<T, ReadError> {
    let bytes = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        read_all(file, size)
    };
    let parsed = bytes().map_err(ReadError::from).and_then(|bytes| with_text(&bytes, parse));
    parsed.map_err(|error| error.in_file(path))
}

/// `expected` is the size, or 0 if that is not known.
pub(super) fn read_all(stream: impl Read, expected: u64) -> Result<Vec<u8>, Cause> {
    Limit::Bytes.check(expected)?;
    memory::ensure(expected)?;
    let mut bytes = Vec::with_capacity(expected as usize);
    stream.take(Limit::Bytes.most() + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn with_text<T>(
    bytes: &[u8],
    parse: impl FnOnce(&str) -> Result<T, Fault>,
) -> Result<T, ReadError> {
    Limit::Bytes.check(bytes.len() as u64)?;
    // The most that decoding can take.
    memory::ensure_each(bytes.len() as u64, 3).map_err(Cause::from)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let not_text = if malformed { text.find('\u{fffd}') } else { text.find('\0') };
    let parsed = not_text.map_or_else(|| parse(&text), |at| Err(Cause::NotText.at(at)));
    parsed.map_err(|Fault(fault)| {
        let (at, cause) = *fault;
        ReadError { file: None, line: at.map(|at| line_at(&text, at)), cause }
    })
}

/// The line, from 1, that holds byte `at`. The end of the text counts as on its last line.
pub(super) fn line_at(text: &str, at: usize) -> usize {
    let pairs = text.as_bytes().array_windows().take(at);
    1 + pairs.filter(|&&[byte, next]| byte == b'\n' || (byte == b'\r' && next != b'\n')).count()
}

/// How many bytes at the start of `text` pass `test`. That must treat all non-ASCII bytes alike.
#[inline]
pub(super) fn span(text: &str, test: impl Fn(u8) -> bool) -> usize {
    text.bytes().position(|byte| !test(byte)).unwrap_or(text.len())
}

/// How long the first line of `text` is, without its ending.
#[inline]
pub(super) fn line_len(text: &str) -> usize {
    span(text, |byte| byte != b'\n' && byte != b'\r')
}
