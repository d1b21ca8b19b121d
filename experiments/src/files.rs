//! Writing files, and telling whether they have changed.

use std::fs::{self, File};
use std::hash::{BuildHasher, Hasher, RandomState};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use twox_hash::XxHash64;

use crate::Error;

/// Writes a file that appears whole or not at all, and keeps the mode and owner of any that it
/// replaces. A symbolic link is followed. A device or a pipe is written to as it stands.
pub fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut WholeFile) -> io::Result<()>,
) -> Result<(), Error> {
    let mut file = WholeFile::create(path)?;
    write(&mut file).map_err(Error::file("write", path))?;
    file.finish()
}

/// A file on its way to [being written whole](write_whole). Dropping it leaves all as it was.
#[derive(Debug)]
pub struct WholeFile {
    path: PathBuf,
    stream: BufWriter<File>,
    /// Where the bytes go, and the file that they are to replace. `None` for a device or a pipe.
    draft: Option<(PathBuf, PathBuf)>,
}

impl WholeFile {
    /// Gets ready to write at `path`, or says why that is not possible.
    pub fn create(path: &Path) -> Result<Self, Error> {
        Self::open(path).map_err(Error::file("write", path))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let old = match File::options().write(true).open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            file => Some(file?),
        };
        let about = old.as_ref().map(File::metadata).transpose()?;
        let new = |file, draft| Self { path: path.to_owned(), stream: BufWriter::new(file), draft };
        if let Some(stream) = old.filter(|_| about.as_ref().is_some_and(|it| !it.is_file())) {
            return Ok(new(stream, None));
        }
        let mut target = path.to_owned();
        while let Ok(next) = target.read_link() {
            target.set_file_name(next);
        }
        // Not the process id, which two machines that share a folder may have in common.
        let draft = target.with_file_name(format!(".{:x}.part", RandomState::new().hash_one(path)));
        let file = new(File::create_new(&draft)?, Some((draft, target)));
        if let Some(old) = about {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, and others only to their own groups.
                _ = fchown(file.stream.get_ref(), None, Some(old.gid()));
                _ = fchown(file.stream.get_ref(), Some(old.uid()), None);
            }
            file.stream.get_ref().set_permissions(old.permissions())?;
        }
        Ok(file)
    }

    /// Puts the file in its place.
    pub fn finish(mut self) -> Result<(), Error> {
        let replace = |(draft, target): &(PathBuf, PathBuf), file: &File| {
            file.sync_all().and_then(|()| fs::rename(draft, target))
        };
        (self.stream.flush())
            .and_then(|()| self.draft.iter().try_for_each(|it| replace(it, self.stream.get_ref())))
            .map_err(Error::file("write", &self.path))
    }
}

impl Write for WholeFile {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stream.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

impl Drop for WholeFile {
    fn drop(&mut self) {
        self.draft.iter().for_each(|(draft, _)| _ = fs::remove_file(draft));
    }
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
