//! What is to be computed, in a form that another machine can take up.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::files::{digest, digest_file};
use crate::slurm::shell_words;

/// A command, all that its results depend on, and how many shards it is cut into.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// The version that it was written in. What its command means depends on that.
    pub version: u32,
    /// The program's arguments.
    pub command: Vec<String>,
    /// How many shards.
    pub shards: u32,
    /// Where the paths in the command start from.
    directory: PathBuf,
    /// The way there from the plan's folder, for when the two have been moved together.
    #[serde(default)]
    directory_from_folder: Option<PathBuf>,
    /// A checksum of the program, as the protocols are part of it.
    program: String,
    /// A checksum of each file that the command reads.
    inputs: BTreeMap<String, String>,
}

impl Plan {
    /// The version of new plans.
    pub const VERSION: u32 = 2;
    /// The most shards that a plan can have.
    pub const MOST_SHARDS: u32 = 100_000;

    /// A plan for this program to carry out `command`, which reads the files `inputs`.
    pub fn new(command: Vec<String>, inputs: &[String], shards: u32) -> Result<Self, Error> {
        Ok(Self {
            version: Self::VERSION,
            command,
            shards,
            directory: env::current_dir().map_err(Error::file("find", Path::new(".")))?,
            directory_from_folder: None,
            program: digest_file(&program()?)?,
            inputs: checksums(Path::new(""), inputs)?,
        })
    }

    /// The same plan, as the `folder` at this absolute path holds it.
    pub(crate) fn kept_in(self, folder: &Path) -> Self {
        let way = folder.ancestors().enumerate().find_map(|(steps_up, shared)| {
            let down = self.directory.strip_prefix(shared).ok()?;
            Some(PathBuf::from_iter(std::iter::repeat_n("..", steps_up)).join(down))
        });
        Self { directory_from_folder: way, ..self }
    }

    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let invalid = |cause: String| io::Error::new(io::ErrorKind::InvalidData, cause);
        let parse = |bytes: Vec<u8>| {
            let json: serde_json::Value = serde_json::from_slice(&bytes)?;
            if let Some(other) = json["version"].as_u64().filter(|&v| v > u64::from(Self::VERSION))
            {
                return Err(invalid(format!(
                    "it has version {other}, and this reads up to {}",
                    Self::VERSION
                )));
            }
            let plan: Self = serde_json::from_value(json)?;
            let is_sound = (1..=Self::MOST_SHARDS).contains(&plan.shards);
            if is_sound { Ok(plan) } else { Err(invalid("its shard count is out of range".into())) }
        };
        fs::read(path).and_then(parse).map_err(Error::file("read the plan", path))
    }

    /// Makes this process ready to carry out the plan in `folder`: goes to where its files are, and
    /// checks that neither they nor the program have changed.
    pub fn enter(&self, folder: &Path) -> Result<(), Error> {
        self.enter_as(folder, digest_file(&program()?)?)
    }

    /// The same, for reading finished shards, which any later program may do.
    pub fn enter_to_read(&self, folder: &Path) -> Result<(), Error> {
        self.enter_as(folder, self.program.clone())
    }

    fn enter_as(&self, folder: &Path, program: String) -> Result<(), Error> {
        let paths = Vec::from_iter(self.inputs.keys().cloned());
        let enter = |directory: &Path| {
            let inputs = checksums(directory, &paths)?;
            match self.changed(&Self { program: program.clone(), inputs, ..self.clone() }) {
                Some(what) => Err(Error::Changed(what)),
                None if paths.iter().all(|path| Path::new(path).is_absolute()) => Ok(()),
                None => env::set_current_dir(directory).map_err(Error::file("enter", directory)),
            }
        };
        // The checksums show whether the files stayed where they were, or moved with the folder.
        enter(&self.directory).or_else(|error| match &self.directory_from_folder {
            Some(way) => enter(&folder.join(way)).map_err(|_| error),
            None => Err(error),
        })
    }

    fn changed(&self, now: &Self) -> Option<String> {
        let input = self.inputs.iter().find(|&(path, sum)| now.inputs.get(path) != Some(sum));
        let program = (self.program != now.program).then(|| "the program".to_owned());
        input.map(|(path, _)| path.clone()).or(program)
    }

    /// Why the results of this plan are not those of `other`, if they are not.
    pub(crate) fn conflict(&self, other: &Self) -> Option<String> {
        if self.command != other.command {
            Some(format!("belongs to a different command: {}", shell_words(&self.command)))
        } else if self.shards != other.shards {
            Some(format!("belongs to a plan with a different number of shards, {}", self.shards))
        } else {
            self.changed(other).map(|what| format!("was started before {what} changed"))
        }
    }

    /// What its shards carry, to show that they belong to it.
    pub(crate) fn fingerprint(&self) -> String {
        let identity = serde_json::json!([self.command, self.shards, self.program, self.inputs]);
        digest(identity.to_string().as_bytes())
    }
}

fn checksums(directory: &Path, paths: &[String]) -> Result<BTreeMap<String, String>, Error> {
    paths.iter().map(|path| Ok((path.clone(), digest_file(&directory.join(path))?))).collect()
}

/// The path of the running program.
pub(crate) fn program() -> Result<PathBuf, Error> {
    env::current_exe().map_err(Error::file("find", Path::new("this program")))
}
