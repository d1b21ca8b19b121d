//! What is done with a run's steps: printing them, saving them as a trace, and drawing them.

use std::path::Path;

use anyhow::Result;
use election_core::{Election, Protocol};
use election_experiments::write_whole;
use election_simulator::{Event, Recording, Replay, Step, Trace};
use serde_json::Value;

use crate::cli::Output;
use crate::key::{Elect, Key};
use crate::outcome::Outcome;
use crate::setup::Setup;
use crate::view::{Request, View};

/// Hears each step of a replay.
pub(crate) struct Story<'o> {
    /// Where steps are printed, if they are wanted.
    out: Option<&'o mut Output>,
    /// The lines that wait for the JSON document.
    lines: Vec<String>,
    /// Where the steps are saved, if they are.
    trace: Option<&'o Path>,
    recording: Recording<usize>,
    /// How they are drawn, if they are.
    view: Option<View>,
}

impl<'o> Story<'o> {
    pub(crate) fn new(out: Option<&'o mut Output>, trace: Option<&'o Path>) -> Self {
        Self { out, lines: Vec::new(), trace, recording: Recording::default(), view: None }
    }

    pub(crate) fn viewed(self, request: Option<Request>) -> Self {
        Self { view: request.map(View::new), ..self }
    }

    pub(crate) fn is_wanted(&self) -> bool {
        self.out.is_some() || self.trace.is_some() || self.view.is_some()
    }

    pub(crate) fn hear(&mut self, setup: &Setup, event: &Event<'_>) {
        if let Some(out) = &mut self.out {
            let line = setup.elect.show(event.display(|node| setup.name(node)));
            if out.json { self.lines.push(line) } else { out.line(line) }
        }
        if let Some(camera) = self.view.as_mut().and_then(|view| view.camera(setup)) {
            camera.record(event);
        }
        if self.trace.is_some() {
            let Recording { steps, coins, repeats_from } = &mut self.recording;
            let action = event.action();
            *repeats_from = repeats_from.or(event.opens_loop.then_some(steps.len()));
            steps.push(Step { time: event.time, node: event.node, action });
            coins.extend(event.coins);
        }
    }

    /// Replays a run that has just been made, and hears it all.
    pub(crate) fn retell<P: Protocol<Id = Key>>(
        &mut self,
        setup: &Setup,
        election: &Election<'_, P>,
        recording: &Recording<P::Message>,
    ) -> Result<Outcome> {
        let mut replay = Replay::new(election);
        replay.play(recording, |event| self.hear(setup, &event))?;
        Ok(Outcome::new(setup, election, replay.report(), &|node| replay.node(node)))
    }

    /// Saves the trace and the drawing, and gives the steps for the JSON document if they are wanted.
    /// A file that cannot be saved costs neither the other nor the result.
    pub(crate) fn finish(self, setup: &Setup, outcome: &Outcome) -> (Option<Value>, Result<()>) {
        let traced = self.trace.map_or(Ok(()), |path| {
            let trace = Trace {
                protocol: outcome.about.name.to_owned(),
                source: setup.source.clone(),
                network: setup.topology.snapshot()?,
                ids: setup.ids(),
                reversed: setup.elect == Elect::Max,
                settings: outcome.settings.clone(),
                outcome: outcome.gist(),
                recording: self.recording,
            };
            Ok(write_whole(path, |file| trace.write(file))?)
        });
        let drawn = self.view.map_or(Ok(()), |view| view.save(setup, outcome));
        let steps = self.out.map(|out| {
            if !out.json {
                out.line("");
            }
            self.lines.iter().flat_map(|line| line.lines()).collect()
        });
        (steps, traced.and(drawn))
    }
}
