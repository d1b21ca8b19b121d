//! Writing files.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use anyhow::Result;

/// Writes a file that appears whole or not at all.
pub(crate) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<()> {
    Ok(election_experiments::write_whole(path, write)?)
}
