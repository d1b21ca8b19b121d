//! `elect completions` and `elect man`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Command;
use clap_complete::Shell;
use election_catalogue::Catalogue;

use crate::files::read_text;
use crate::output::{Exit, Output};

#[derive(clap::Args)]
pub(crate) struct CompletionArgs {
    /// Which shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

#[derive(clap::Args)]
pub(crate) struct ManArgs {
    /// Write elect.1, elect-run.1 and the rest into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(crate) fn complete(
    catalogue: &Catalogue,
    command: Command,
    args: &CompletionArgs,
    out: &mut Output,
) -> Result<Exit> {
    let protocols = Vec::from_iter(catalogue.descriptions().map(|about| about.name));
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut offering(&protocols, command), "elect", &mut script);
    out.line(String::from_utf8(script)?);
    Ok(Exit::Success)
}

/// `command`, with the `protocols` as the values of each PROTOCOL argument.
fn offering(protocols: &[&'static str], command: Command) -> Command {
    command
        .mut_args(|arg| match arg.get_id().as_str() {
            "protocol" => arg.value_parser(protocols.to_vec()),
            _ => arg,
        })
        .mut_subcommands(|subcommand| offering(protocols, subcommand))
}

pub(crate) fn man(command: Command, args: &ManArgs, out: &mut Output) -> Result<Exit> {
    if let Some(folder) = &args.out {
        for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_at_risk =
                name == "elect.1" || (name.starts_with("elect-") && name.ends_with(".1"));
            let is_ours =
                || read_text(&path, 1 << 20).is_ok_and(|page| page.contains("\n.TH elect"));
            ensure!(
                !is_at_risk || is_ours(),
                "{} is not a page that elect wrote; choose another --out",
                path.display()
            );
        }
        std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(command, folder))
            .with_context(|| format!("cannot write into {}", folder.display()))?;
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command).render(&mut page)?;
        out.line(String::from_utf8(page)?.trim_end());
    }
    Ok(Exit::Success)
}
