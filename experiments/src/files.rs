//! Writing files, and telling whether they have changed.

use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, Hasher, RandomState};
use std::io::{self, BufWriter, Read, Seek, Write};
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

/// A file on its way to [being written whole](write_whole). Until it is finished its bytes have no name,
/// so dropping it, or killing the process, leaves all as it was.
#[derive(Debug)]
pub struct WholeFile {
    path: PathBuf,
    stream: BufWriter<File>,
    /// The file to replace, and what it was like if it was there. `None` for a device or a pipe.
    target: Option<(PathBuf, Option<Metadata>)>,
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
        let new =
            |file, target| Self { path: path.to_owned(), stream: BufWriter::new(file), target };
        if let Some(stream) = old.filter(|_| about.as_ref().is_some_and(|it| !it.is_file())) {
            return Ok(new(stream, None));
        }
        let mut target = path.to_owned();
        while let Ok(next) = target.read_link() {
            target.set_file_name(next);
        }
        let (name, file) = draft_beside(&target)?;
        fs::remove_file(name).map(|()| new(file, Some((target, about))))
    }

    /// Puts the file in its place.
    pub fn finish(mut self) -> Result<(), Error> {
        self.replace().map_err(Error::file("write", &self.path))
    }

    fn replace(&mut self) -> io::Result<()> {
        self.stream.flush()?;
        let Some((target, old)) = &self.target else { return Ok(()) };
        let (name, mut draft) = draft_beside(target)?;
        let mut fill = || {
            old.iter().try_for_each(|old| make_alike(&draft, old))?;
            self.stream.rewind()?;
            io::copy(self.stream.get_mut(), &mut draft)?;
            draft.sync_all()
        };
        fill().and_then(|()| fs::rename(&name, target)).inspect_err(|_| _ = fs::remove_file(&name))
    }
}

fn draft_beside(target: &Path) -> io::Result<(PathBuf, File)> {
    // Not the process id, which two machines that share a folder may have in common.
    let name = target.with_file_name(format!(".{:x}.part", RandomState::new().hash_one(target)));
    File::create_new(&name).map(|file| (name, file))
}

/// Gives a `file` the owner and mode of an `old` one.
fn make_alike(file: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and others only to their own groups.
        _ = fchown(file, None, Some(old.gid()));
        _ = fchown(file, Some(old.uid()), None);
    }
    file.set_permissions(old.permissions())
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
