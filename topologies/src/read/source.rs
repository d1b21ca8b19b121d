//! From a file to its text, and from a fault in the text to an error that names file and line.

use std::{fs::File, io::Read, path::Path, str::FromStr};

use quick_xml::{Reader, events::Event};

use super::{Cause, Fault, Limit, ReadError, error::excerpt};
use crate::memory;

/// An encoding of text. It parses from any name that a web browser knows, such as `windows-1252`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = Cause;

    fn from_str(name: &str) -> Result<Self, Cause> {
        let known = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        known.map(Self).ok_or_else(|| Cause::UnknownEncoding(excerpt(name)))
    }
}

impl Encoding {
    /// The one that an XML declaration names, or else UTF-8.
    fn declared_by(bytes: &[u8]) -> Result<Self, Cause> {
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
        if let Ok(Event::Decl(declaration)) = Reader::from_str(&start).read_event()
            && let Some(Ok(name)) = declaration.encoding()
        {
            // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
            return name.parse().map(|Self(encoding)| Self(encoding.output_encoding()));
        }
        Ok(Self(encoding_rs::UTF_8))
    }
}

pub(super) fn with_file<T>(
    path: &Path,
    encoding: Option<Encoding>,
    parse: impl FnOnce(&str) -> Result<T, Fault>,
) -> Result<T, ReadError> {
    let bytes = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        read_all(file, size)
    };
    let parsed =
        bytes().map_err(ReadError::from).and_then(|bytes| with_text(&bytes, encoding, parse));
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
    encoding: Option<Encoding>,
    parse: impl FnOnce(&str) -> Result<T, Fault>,
) -> Result<T, ReadError> {
    Limit::Bytes.check(bytes.len() as u64)?;
    // The most that decoding can take.
    memory::ensure_each(bytes.len() as u64, 3).map_err(Cause::from)?;
    let Encoding(encoding) = encoding.map_or_else(|| Encoding::declared_by(bytes), Ok)?;
    let (text, encoding, malformed) = encoding.decode(bytes);
    let not_text = if malformed { text.find('\u{fffd}') } else { text.find('\0') };
    let parsed =
        not_text.map_or_else(|| parse(&text), |at| Err(Cause::NotText(encoding.name()).at(at)));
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
    match text.as_bytes() {
        [b'\n' | b'\r', ..] => 0,
        bytes => memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len()),
    }
}
