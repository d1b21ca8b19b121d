//! One protocol on one network, timed through the command line.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::measure::Sample;

/// What `elect run` and `elect sweep` both take: a protocol, a network and options.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub elect: &'a Path,
    pub protocol: &'a str,
    pub network: &'a str,
    pub options: &'a str,
}

/// The names of the protocols, in the catalogue's order.
pub fn protocols(elect: &Path) -> Result<Vec<String>> {
    let list = Sample::of(elect, "list --json")?.json()?;
    let entries = list["protocols"].as_array().context("no protocols")?;
    Ok(entries.iter().filter_map(|entry| entry["name"].as_str()).map(String::from).collect())
}

impl Trial<'_> {
    /// Whether the protocol takes this network and these options, rather than exit with 2.
    pub fn is_admitted(&self) -> Result<bool> {
        let status = self.command("run").stdout(Stdio::null()).stderr(Stdio::null()).status()?;
        Ok(status.code() != Some(2))
    }

    pub fn run(&self) -> Result<Sample> {
        Sample::of_command(&mut self.command("run"))
    }

    /// So many `runs` on one thread.
    pub fn sweep(&self, runs: f64) -> Result<Sample> {
        let options = ["--jobs", "1", "--runs", &runs.ceil().to_string()];
        Sample::of_command(self.command("sweep").args(options))
    }

    fn command(&self, verb: &str) -> Command {
        let mut command = Command::new(self.elect);
        command.args([verb, self.protocol, self.network, "--json"]);
        command.args(self.options.split_whitespace());
        command
    }
}

/// A number in a result. One that is not there counts as 0.
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_default()
}
