//! `elect cluster init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use election_catalogue::{Catalogue, text::counted};
use election_experiments::slurm::shell_words;
use serde_json::{Value, json};

use super::{addresses::addresses, cluster};
use crate::output::{Exit, Output};
use crate::plans::program;
use crate::print::layout::Summary;

const MOST_NODES: usize = 10_000;
/// How many nodes the text lists.
const SHOWN: usize = 10;

#[derive(clap::Args)]
#[group(id = "init")]
pub(crate) struct Args {
    #[command(flatten)]
    cluster: cluster::Args,
    /// Where node-0.toml and the rest go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Each node's HOST or HOST:PORT, one to a line in node order [default: free ports on loopback]
    #[arg(long, value_name = "FILE")]
    hosts: Option<PathBuf>,
}

pub(super) fn execute(catalogue: &Catalogue, args: &Args, out: &mut Output) -> Result<Exit> {
    let cluster = args.cluster.load(catalogue, MOST_NODES)?;
    let (setup, nodes) = (&cluster.setup, cluster.setup.keys.len());
    let addresses = addresses(args.hosts.as_deref(), nodes)?;
    let paths = Vec::from_iter((0..nodes).map(|node| args.out.join(format!("node-{node}.toml"))));
    if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        bail!("{} exists already; remove it, or choose another --out", path.display());
    }
    write_all_or_none(&args.out, &paths, &cluster.configs(&addresses)?)?;

    let json = || {
        let describe = |node| {
            let mut json = json!(setup.node(node));
            json["config"] = paths[node].to_string_lossy().into();
            json["address"] = addresses[node].as_str().into();
            json
        };
        json!({"protocol": setup.description().name, "forced": cluster.forced, "nodes": Value::from_iter((0..nodes).map(describe))})
    };
    out.result(&json(), || {
        let mut rows = Summary::new(setup.subject());
        let (files, folder) = (counted(nodes, "config"), args.out.display());
        rows.row("Wrote", format!("{files} in {folder}; each holds a private key"));
        cluster.forced.iter().for_each(|unmet| rows.row("Forced", unmet));
        for (address, path) in addresses.iter().zip(&paths).take(SHOWN) {
            let command = shell_words([&*program(), "node", &path.to_string_lossy()]);
            rows.row(address, command);
        }
        if nodes > SHOWN {
            rows.row("", format!("and {} more", nodes - SHOWN));
        }
        rows.finish()
    });
    Ok(Exit::Success)
}

fn write_all_or_none(folder: &Path, paths: &[PathBuf], texts: &[String]) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let mut made = Vec::new();
    let written = paths.iter().zip(texts).try_for_each(|(path, text)| {
        let file = create_private(path).inspect(|_| made.push(path));
        let written = file.and_then(|mut file| file.write_all(text.as_bytes()));
        written.with_context(|| format!("cannot write {}", path.display()))
    });
    if written.is_err() {
        made.into_iter().try_for_each(fs::remove_file)?;
    }
    written
}

/// A new file that only its owner can read.
fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}
