//! What is to be computed, in a form that another machine can take up.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::files::{digest, digest_file};
use crate::slurm::shell_words;

/// The version of plans and their shards.
pub(crate) const VERSION: u32 = 1;

/// A command, all that its results depend on, and how many shards it is cut into.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    version: u32,
    /// The program's arguments.
    pub command: Vec<String>,
    /// How many shards.
    pub shards: u32,
    /// Where the paths in the command start from.
    directory: PathBuf,
    /// A checksum of the program, as the protocols are part of it.
    program: String,
    /// A checksum of each file that the command reads.
    inputs: BTreeMap<String, String>,
}

impl Plan {
    /// The most shards that a plan can have.
    pub const MOST_SHARDS: u32 = 100_000;

    /// A plan for this program to carry out `command`, which reads the files `inputs`.
    pub fn new(command: Vec<String>, inputs: &[String], shards: u32) -> Result<Self, Error> {
        Ok(Self {
            version: VERSION,
            command,
            shards,
            directory: env::current_dir().map_err(Error::file("find", Path::new(".")))?,
            program: digest_file(&program()?)?,
            inputs: checksums(inputs)?,
        })
    }

    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let invalid = |cause: String| io::Error::new(io::ErrorKind::InvalidData, cause);
        let parse = |bytes: Vec<u8>| {
            let json: serde_json::Value = serde_json::from_slice(&bytes)?;
            if let Some(other) = json["version"].as_u64().filter(|&v| v != u64::from(VERSION)) {
                return Err(invalid(format!("it has version {other}, and this reads {VERSION}")));
            }
            let plan: Self = serde_json::from_value(json)?;
            let is_sound = (1..=Self::MOST_SHARDS).contains(&plan.shards);
            if is_sound { Ok(plan) } else { Err(invalid("its shard count is out of range".into())) }
        };
        fs::read(path).and_then(parse).map_err(Error::file("read the plan", path))
    }

    /// Makes this process ready to carry out the plan: goes to where its files are, and checks that
    /// neither they nor the program have changed.
    pub fn enter(&self) -> Result<(), Error> {
        self.enter_as(digest_file(&program()?)?)
    }

    /// The same, for reading finished shards, which any later program may do.
    pub fn enter_to_read(&self) -> Result<(), Error> {
        self.enter_as(self.program.clone())
    }

    fn enter_as(&self, program: String) -> Result<(), Error> {
        if !self.inputs.is_empty() {
            env::set_current_dir(&self.directory).map_err(Error::file("enter", &self.directory))?;
        }
        let inputs = Vec::from_iter(self.inputs.keys().cloned());
        let now = Self { program, inputs: checksums(&inputs)?, ..self.clone() };
        self.changed(&now).map_or(Ok(()), |what| Err(Error::Changed(what)))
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

fn checksums(paths: &[String]) -> Result<BTreeMap<String, String>, Error> {
    paths.iter().map(|path| Ok((path.clone(), digest_file(path.as_ref())?))).collect()
}

/// The path of the running program.
pub(crate) fn program() -> Result<PathBuf, Error> {
    env::current_exe().map_err(Error::file("find", Path::new("this program")))
}
