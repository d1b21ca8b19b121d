//! Writing files.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

/// Writes a file that appears whole or not at all.
pub(crate) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<()> {
    let draft = path.with_added_extension(format!("{}.part", std::process::id()));
    let finish = |mut file| write(&mut file).and_then(|()| file.flush());
    File::create(&draft)
        .map(BufWriter::new)
        .and_then(finish)
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
        .with_context(|| format!("cannot write {}", path.display()))
}
