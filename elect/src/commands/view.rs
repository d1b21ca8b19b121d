//! `elect view`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use election_catalogue::Catalogue;
use election_viewer::Theme;

use super::replay::replay;
use crate::drawing::{Destination, Request};
use crate::files::check_outputs;
use crate::output::{Exit, Output, json};

#[derive(clap::Args)]
#[group(id = "view")]
pub(crate) struct Args {
    /// A file from `elect run --trace` or `elect check --trace`
    trace: PathBuf,
    /// FILE.html for a page that plays the run, or FILE.svg for its space-time diagram
    #[arg(long, value_name = "FILE")]
    out: Destination,
    /// Only these steps, counted from 1, such as 500..900, ..900 or 500..
    #[arg(long, value_name = "FIRST..LAST", value_parser = window)]
    window: Option<RangeInclusive<usize>>,
    /// Draw the network after this step instead of the diagram, or open the page there
    #[arg(long, value_name = "STEP")]
    at: Option<usize>,
    /// Draw a figure light on dark. A page follows its reader's setting
    #[arg(long)]
    dark: bool,
}

fn window(text: &str) -> Result<RangeInclusive<usize>> {
    let (first, last) = text.split_once("..").context("write it as FIRST..LAST, such as 1..500")?;
    let step = |text: &str, default| match text.trim() {
        "" => Ok(default),
        text => text.parse().context("a step must be a whole number"),
    };
    let window = step(first, 1)?.max(1)..=step(last, usize::MAX)?;
    ensure!(!window.is_empty(), "steps count from 1, and the last must not come before the first");
    Ok(window)
}

pub(crate) fn execute(catalogue: &Catalogue, args: &Args, out: &mut Output) -> Result<Exit> {
    ensure!(
        !args.dark || matches!(args.out, Destination::Figure(_)),
        "--dark is for figures; a page follows its reader's setting"
    );
    check_outputs(&[("--out", Some(args.out.path()))], [&args.trace])?;
    let request = Request {
        out: args.out.clone(),
        window: args.window.clone(),
        at: args.at,
        theme: if args.dark { Theme::Dark } else { Theme::Light },
    };
    let outcome = replay(catalogue, &args.trace, None, Some(request))?;
    if out.json {
        let mut json = json(&outcome);
        json["out"] = args.out.path().to_string_lossy().into();
        out.line(format_args!("{json:#}"));
    }
    Ok(Exit::Success)
}
