//! Filming a run, and saving it as a page or a figure.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, anyhow, bail};
use election_experiments::write_whole;
use election_viewer::{Camera, Error, Options, Theme};

use crate::files::read_text;
use crate::key::Elect;
use crate::outcome::Outcome;
use crate::setup::Setup;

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

/// A request, and the camera that serves it once the election is known.
pub(crate) struct View {
    request: Request,
    camera: Option<Result<Camera, Error>>,
}

impl Request {
    fn window(&self) -> RangeInclusive<usize> {
        let needed = match (&self.out, self.at) {
            (Destination::Figure(_), Some(step)) => step..=step,
            _ => Options::default().window,
        };
        self.window.clone().unwrap_or(needed)
    }

    pub(crate) fn camera(&self, setup: &Setup) -> Result<Camera, Error> {
        let write: fn(&dyn std::fmt::Display) -> String = match setup.elect {
            Elect::Min => |text| Elect::Min.show(text),
            Elect::Max => |text| Elect::Max.show(text),
        };
        Camera::new(&setup.topology, Options { window: self.window(), write })
    }

    fn draw(&self, camera: Camera, setup: &Setup, outcome: &Outcome) -> Result<String, Error> {
        let film =
            camera.finish(&setup.heading(&outcome.about), &setup.ids(), &outcome.report.verdict)?;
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

impl View {
    pub(crate) fn new(request: Request) -> Self {
        Self { request, camera: None }
    }

    /// The camera, unless the network is too large. [`save`](Self::save) then says so.
    pub(crate) fn camera(&mut self, setup: &Setup) -> Option<&mut Camera> {
        self.camera.get_or_insert_with(|| self.request.camera(setup)).as_mut().ok()
    }

    pub(crate) fn save(self, setup: &Setup, outcome: &Outcome) -> Result<()> {
        let Self { request, camera } = self;
        let camera = camera.unwrap_or_else(|| request.camera(setup))?;
        let text = request.draw(camera, setup, outcome).map_err(|error| request.advise(error))?;
        let path = request.out.path();
        write_whole(path, |file| file.write_all(text.as_bytes()))?;
        say!("note: drew the run in {}", path.display());
        Ok(())
    }
}
