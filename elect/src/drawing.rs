//! Filming a run, and saving it as a page or a figure.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow, bail};
use election_catalogue::{Outcome, Setup};
use election_experiments::write_whole;
use election_viewer::{Camera, Error, Options, Theme};

use crate::files::read_text;

const DEFAULT: &str = "run.html";

/// `--view`, for the commands that make a run.
#[derive(clap::Args)]
#[group(id = "view-option")]
pub(crate) struct Args {
    /// Draw the run, or a check's counterexample, as FILE.html or FILE.svg [default: run.html]
    #[arg(long, value_name = "FILE")]
    view: Option<Option<Destination>>,
}

impl Args {
    pub(crate) fn request(&self) -> Option<Request> {
        let out = self.view.clone()?.unwrap_or_else(|| Destination::Page(DEFAULT.into()));
        Some(Request { out, window: None, at: None, theme: Theme::Light })
    }

    /// Where the drawing goes. A name that the user did not choose may replace only a page of ours.
    pub(crate) fn path(&self) -> Result<Option<&Path>> {
        let (Some(chosen), default) = (&self.view, Path::new(DEFAULT)) else { return Ok(None) };
        let is_ours = || read_text(default, 1 << 30).is_ok_and(|it| election_viewer::is_page(&it));
        if chosen.is_none() && default.exists() && !(default.is_file() && is_ours()) {
            bail!(
                "--view would replace {DEFAULT}, which elect did not write; give it a name: --view FILE.html"
            );
        }
        Ok(Some(chosen.as_ref().map_or(default, Destination::path)))
    }
}

/// A file to draw in.
#[derive(Clone)]
pub(crate) enum Destination {
    Page(PathBuf),
    Figure(PathBuf),
}

impl FromStr for Destination {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match Path::new(&text.to_lowercase()).extension().and_then(|end| end.to_str()) {
            Some("html" | "htm") => Ok(Self::Page(text.into())),
            Some("svg") => Ok(Self::Figure(text.into())),
            _ => bail!("end the name in .html or .svg"),
        }
    }
}

impl Destination {
    pub(crate) fn path(&self) -> &Path {
        let (Self::Page(path) | Self::Figure(path)) = self;
        path
    }
}

/// What to draw, and where.
pub(crate) struct Request {
    pub(crate) out: Destination,
    pub(crate) window: Option<RangeInclusive<usize>>,
    pub(crate) at: Option<usize>,
    pub(crate) theme: Theme,
}

impl Request {
    fn window(&self) -> RangeInclusive<usize> {
        let needed = match (&self.out, self.at) {
            (Destination::Figure(_), Some(step)) => step..=step,
            _ => Options::default().window,
        };
        self.window.clone().unwrap_or(needed)
    }

    /// A camera for the run, unless the network is too large.
    pub(crate) fn camera(&self, setup: &Setup<'_>) -> Result<Camera> {
        Ok(Camera::new(&setup.topology, Options { window: self.window() })?)
    }

    pub(crate) fn save(&self, camera: Camera, setup: &Setup<'_>, outcome: &Outcome) -> Result<()> {
        let text = self.draw(camera, setup, outcome).map_err(|error| self.advise(error))?;
        write_whole(self.out.path(), |file| file.write_all(text.as_bytes()))?;
        say!("note: drew the run in {}", self.out.path().display());
        Ok(())
    }

    fn draw(&self, camera: Camera, setup: &Setup<'_>, outcome: &Outcome) -> Result<String, Error> {
        let film = camera.finish(&outcome.subject.to_string(), &setup.ids(), &outcome.verdict)?;
        match (&self.out, self.at) {
            (Destination::Page(_), step) => film.html(step),
            (Destination::Figure(_), Some(step)) => film.network_svg(step, self.theme),
            (Destination::Figure(_), None) => film.diagram_svg(self.theme),
        }
    }

    /// Adds the way out to an error that has one.
    fn advise(&self, error: Error) -> anyhow::Error {
        let Error::TooLong { steps, most } = error else { return error.into() };
        let most = match self.out {
            Destination::Page(_) => most,
            Destination::Figure(_) => most.min(election_viewer::MOST_FIGURE_STEPS),
        };
        let (first, out) = (*self.window().start(), self.out.path().display());
        anyhow!(
            "{}\nhelp: take a window of a run saved with --trace: elect view TRACE --window {first}..{} --out {out}",
            Error::TooLong { steps, most },
            first + most - 1
        )
    }
}
