//! Writing files, and telling whether they have changed.

use std::fs::{self, File};
use std::hash::{BuildHasher, Hasher, RandomState};
use std::io::{self, BufWriter, Read};
use std::path::Path;

use twox_hash::XxHash64;

use crate::Error;

/// Writes a file that appears whole or not at all.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), Error> {
    // Not the process id, which two machines that share a folder may have in common.
    let draft = path.with_added_extension(format!("{:x}.part", RandomState::new().hash_one(path)));
    let finish = |mut file| write(&mut file).and_then(|()| file.into_inner()?.sync_all());
    File::create(&draft)
        .map(BufWriter::new)
        .and_then(finish)
        .and_then(|()| fs::rename(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
        .map_err(Error::file("write", path))
}

/// A checksum, as stored files hold it. It catches accidents, not forgery.
pub fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", XxHash64::oneshot(0, bytes))
}

/// The [`digest`] of a file's contents.
pub(crate) fn digest_file(path: &Path) -> Result<String, Error> {
    let read = |mut file: File| {
        let (mut hasher, mut buffer) = (XxHash64::with_seed(0), vec![0; 1 << 16]);
        while let length @ 1.. = file.read(&mut buffer)? {
            hasher.write(&buffer[..length]);
        }
        Ok(format!("{:016x}", hasher.finish()))
    };
    File::open(path).and_then(read).map_err(Error::file("read", path))
}
