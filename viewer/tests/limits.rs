//! What is too large to draw is refused, with a window that fits.

use std::fmt::Display;
use std::ops::RangeInclusive;

use election_core::Election;
use election_ring_protocols::Stages;
use election_simulator::{Recording, Replay, Schedule, Simulator};
use election_topologies::Topology;
use election_viewer::{Camera, Error, Film, Options};

/// Makes each step's sentence 3 MB long, and leaves messages and variables as they are.
fn verbose(text: &dyn Display) -> String {
    let text = text.to_string();
    if text.starts_with("node ") { text + &" ".repeat(3_000_000) } else { text }
}

/// The film of a run of more than 60 steps.
fn film(window: RangeInclusive<usize>) -> Result<Film, Error> {
    let (ring, ids): (Topology, _) = ("ring:8".parse().unwrap(), [1, 5, 3, 6, 2, 7, 4, 8]);
    let mut simulator = Simulator::new(Election::<Stages<_>>::new(&ring, ids).unwrap()).unwrap();
    let mut recording = Recording::default();
    let report = simulator.record(&Schedule::default(), &mut recording).unwrap();
    let mut camera = Camera::new(&ring, Options { window, write: verbose })?;
    Replay::new(simulator.election()).play(&recording, |event| camera.record(&event)).unwrap();
    camera.finish("Stages", &ids, &report.verdict)
}

#[test]
fn a_film_ends_with_the_step_that_passes_100_megabytes() {
    assert_eq!(film(1..=60).err(), Some(Error::TooLong { steps: 60, most: 34 }));
    assert_eq!(film(11..=45).err(), Some(Error::TooLong { steps: 35, most: 34 }));
    assert_eq!(film(11..=44).err(), None);
}
