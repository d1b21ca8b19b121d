//! A folder that holds one plan, its shards and its results.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use crate::files::{digest, write_whole};
use crate::{Error, Plan};

/// The version of a shard's file.
const VERSION: u32 = 1;
const PLAN: &str = "plan.json";
const SHARDS: &str = "shards";

/// A folder that belongs to one [`Plan`].
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    plan: Plan,
    /// Keeps out any other process that would claim the folder.
    _lock: Option<File>,
}

/// How far a saved shard has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// It is to be resumed.
    Partial,
    /// It is ready to merge.
    Finished,
}

/// The shards that stand in the way of a merge.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Gaps {
    /// Those that are not there.
    pub missing: Vec<u32>,
    /// Those whose file is damaged, or is that of another shard or plan.
    pub mismatched: Vec<u32>,
}

/// A shard's file.
#[derive(Serialize, Deserialize)]
struct Envelope {
    version: u32,
    plan: String,
    shard: u32,
    checksum: String,
    result: Box<RawValue>,
}

enum Found<T> {
    Sound(T),
    Missing,
    Mismatched,
}

impl Folder {
    /// Takes the folder at `path` for `plan`, creating it if need be. It is refused if it is in use,
    /// or has another plan, or has none and yet holds one of the files `outputs`.
    pub fn claim(path: &Path, plan: Plan, outputs: &[&str]) -> Result<Self, Error> {
        let occupied = |reason| Error::Occupied { path: path.to_owned(), reason };
        let (plan_file, lock_file) = (path.join(PLAN), path.join(".lock"));
        let mut in_the_way = outputs.iter().chain([&SHARDS, &crate::slurm::SCRIPT]);
        if let Some(name) = in_the_way.find(|name| path.join(name).exists())
            && !plan_file.exists()
        {
            return Err(occupied(format!("already holds {name}, and no plan that it came from")));
        }
        fs::create_dir_all(path).map_err(Error::file("create", path))?;
        let lock = File::options().create(true).append(true).open(&lock_file);
        let lock = lock.map_err(Error::file("write", &lock_file))?;
        // Any other error is from a file system with no locks, as some clusters have.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(occupied("is in use by another process".into()));
        }
        let is_new = !plan_file.exists();
        if !is_new && let Some(reason) = Plan::read(&plan_file)?.conflict(&plan) {
            return Err(occupied(reason));
        }
        let path = absolute(path)?;
        let folder = Self { plan: plan.kept_in(&path), path, _lock: Some(lock) };
        folder.write(PLAN, |file| Ok(serde_json::to_writer_pretty(file, &folder.plan)?))?;
        Ok(folder)
    }

    /// The folder at `path`, which has a plan already.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Ok(Self { plan: Plan::read(&path.join(PLAN))?, path: absolute(path)?, _lock: None })
    }

    /// Its absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its plan.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The files that hold its plan and its finished shards.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let shards = (0..self.plan.shards).map(|shard| self.shard_file(shard, Stage::Finished));
        shards.chain([PLAN, crate::slurm::SCRIPT].map(|name| self.path.join(name)))
    }

    /// Writes one of its files, whole or not at all.
    pub fn write(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        write_whole(&self.path.join(name), |file| write(file))
    }

    fn shard_file(&self, shard: u32, stage: Stage) -> PathBuf {
        let extension = if stage == Stage::Partial { "partial.json" } else { "json" };
        self.path.join(SHARDS).join(format!("{shard}.{extension}"))
    }

    /// Saves what a shard has found.
    pub fn save(&self, shard: u32, stage: Stage, result: &impl Serialize) -> Result<(), Error> {
        let shards = self.path.join(SHARDS);
        fs::create_dir_all(&shards).map_err(Error::file("create", &shards))?;
        write_whole(&self.shard_file(shard, stage), |file| {
            let (plan, result) = (self.plan.fingerprint(), to_raw_value(result)?);
            let checksum = digest(result.get().as_bytes());
            let envelope = Envelope { version: VERSION, plan, shard, checksum, result };
            Ok(serde_json::to_writer(file, &envelope)?)
        })?;
        if stage == Stage::Finished {
            // If it stays, it does no harm.
            _ = fs::remove_file(self.shard_file(shard, Stage::Partial));
        }
        Ok(())
    }

    /// What was saved of a shard. A mismatched file is renamed, to end in `.rejected`.
    pub fn load<T: DeserializeOwned>(&self, shard: u32, stage: Stage) -> Result<Option<T>, Error> {
        match self.read(shard, stage)? {
            Found::Sound(result) => Ok(Some(result)),
            Found::Missing => Ok(None),
            Found::Mismatched => {
                let path = self.shard_file(shard, stage);
                let renamed = fs::rename(&path, path.with_added_extension("rejected"));
                renamed.map(|()| None).map_err(Error::file("rename", &path))
            }
        }
    }

    /// Hands each finished shard to `take`, in order, and says which it could not.
    pub fn gather<T: DeserializeOwned>(&self, mut take: impl FnMut(T)) -> Result<Gaps, Error> {
        let mut gaps = Gaps::default();
        for shard in 0..self.plan.shards {
            match self.read(shard, Stage::Finished)? {
                Found::Sound(result) => take(result),
                Found::Missing => gaps.missing.push(shard),
                Found::Mismatched => gaps.mismatched.push(shard),
            }
        }
        Ok(gaps)
    }

    fn read<T: DeserializeOwned>(&self, shard: u32, stage: Stage) -> Result<Found<T>, Error> {
        let path = self.shard_file(shard, stage);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Found::Missing),
            bytes => bytes.map_err(Error::file("read", &path))?,
        };
        let envelope = serde_json::from_slice::<Envelope>(&bytes).ok().filter(|found| {
            (found.version, found.shard) == (VERSION, shard)
                && found.plan == self.plan.fingerprint()
                && found.checksum == digest(found.result.get().as_bytes())
        });
        let result = envelope.and_then(|found| serde_json::from_str(found.result.get()).ok());
        Ok(result.map_or(Found::Mismatched, Found::Sound))
    }
}

fn absolute(path: &Path) -> Result<PathBuf, Error> {
    path.canonicalize().map_err(Error::file("find", path))
}
