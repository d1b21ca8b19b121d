//! Reading small text files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};

/// The text of a file of at most `longest` bytes.
pub(crate) fn read_text(path: &Path, longest: u64) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(longest + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= longest, "it is longer than {} MiB", longest >> 20);
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_malformed, "it is not UTF-8 text");
    Ok(text.into_owned())
}
