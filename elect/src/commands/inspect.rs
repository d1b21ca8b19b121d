//! `elect inspect`.

use anyhow::Result;
use election_catalogue::{Catalogue, parse_ids};

use crate::files::check_outputs;
use crate::options::{export, network};
use crate::output::{Exit, Output};
use crate::print;

#[derive(clap::Args)]
#[group(id = "inspect")]
pub(crate) struct Args {
    #[command(flatten)]
    network: network::Args,
    /// The ids, as for `run`; some protocols fit only certain ones
    #[arg(long)]
    ids: Option<String>,
    #[command(flatten)]
    export: export::Args,
}

pub(crate) fn execute(catalogue: &Catalogue, args: &Args, out: &mut Output) -> Result<Exit> {
    let ids = args.ids.as_deref();
    check_outputs(&[("--out", args.export.out.as_deref())], args.network.inputs(&[], ids))?;
    let network = catalogue.inspect(args.network.request(), ids.map(parse_ids).transpose()?)?;
    print::notes(&network.notes);
    args.export.save(&network.topology, &[], None)?;
    out.result(&network, || print::inspection::text(&network));
    Ok(Exit::Success)
}
