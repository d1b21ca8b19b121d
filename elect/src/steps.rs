//! What is done with a run's steps: printing them, saving them as a trace, and drawing them.

use std::path::Path;

use anyhow::{Context, Result};
use election_catalogue::{Event, Outcome, Setup, TraceWriter};
use election_experiments::WholeFile;
use election_viewer::Camera;

use crate::drawing;
use crate::output::Output;

/// Takes each step of a run to wherever it is wanted.
pub(crate) struct StepSink<'a> {
    setup: &'a Setup<'a>,
    out: Option<&'a mut Output>,
    trace: Option<(&'a Path, TraceWriter<WholeFile>)>,
    drawing: Option<(drawing::Request, Camera)>,
}

impl<'a> StepSink<'a> {
    /// A sink that prints to `out`, saves at `trace` and makes a `drawing`, as far as there are any.
    pub(crate) fn new(
        setup: &'a Setup<'a>,
        out: Option<&'a mut Output>,
        trace: Option<&'a Path>,
        drawing: Option<drawing::Request>,
    ) -> Result<Self> {
        let camera = drawing.as_ref().map(|request| request.camera(setup)).transpose()?;
        let writer = trace.map(WholeFile::create).transpose()?.map(TraceWriter::new);
        Ok(Self { setup, out, trace: trace.zip(writer), drawing: drawing.zip(camera) })
    }

    pub(crate) fn is_wanted(&self) -> bool {
        self.out.is_some() || self.trace.is_some() || self.drawing.is_some()
    }

    pub(crate) fn take(&mut self, event: &Event<'_>) {
        if let Some(out) = &mut self.out {
            out.step(event.display(|node| self.setup.node(node).title()));
        }
        self.trace.iter_mut().for_each(|(_, writer)| writer.record(event));
        self.drawing.iter_mut().for_each(|(_, camera)| camera.record(event));
    }

    /// Saves the trace and the drawing. A failure of one does not cost the other.
    pub(crate) fn finish(self, outcome: &Outcome) -> Result<()> {
        let traced = self.trace.map_or(Ok(()), |(path, writer)| {
            let file = writer.finish(self.setup, outcome);
            Ok(file.with_context(|| format!("cannot write {}", path.display()))?.finish()?)
        });
        traced.and(self.drawing.map_or(Ok(()), |(it, camera)| it.save(camera, self.setup, outcome)))
    }
}
