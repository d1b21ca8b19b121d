//! What is too large to draw is refused, with a window that fits.

use std::fmt;
use std::ops::RangeInclusive;

use election_core::{Action, Candidates, Election, Port, Settings, Step};
use election_ring_protocols::AsFar;
use election_simulator::{Recording, Replay};
use election_topologies::Topology;
use election_viewer::{Camera, Error, Film, Options};

/// An id of 1 MB. A step shows it three times: in its sentence, its message and its node's variables.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Long(usize);

impl fmt::Debug for Long {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&"x".repeat(1_000_000))
    }
}

/// The film of one id's way round a ring of 60.
fn film(window: RangeInclusive<usize>) -> Result<Film, Error> {
    let (ring, ids): (Topology, _) = ("directed-ring:60".parse().unwrap(), Vec::from_iter(0..60));
    let settings = Settings { candidates: Candidates::Initiators, ..Settings::default() };
    let long = Vec::from_iter(ids.iter().copied().map(Long));
    let election = Election::<AsFar<_>>::with_settings(&ring, long, settings).unwrap();
    let wake = Step { node: 0, action: Action::Wake };
    let pass = |node| Step { node, action: Action::Offer(Port::LEFT, 0) };
    let steps = (0..).zip([wake].into_iter().chain((1..60).map(pass))).collect();
    let (mut camera, mut replay) =
        (Camera::new(&ring, Options { window })?, Replay::new(&election));
    replay
        .play_places(&Recording { steps, ..Recording::default() }, |it| camera.record(&it))
        .unwrap();
    camera.finish("AsFar", &ids, &replay.report().verdict)
}

#[test]
fn a_film_ends_with_the_step_that_passes_100_megabytes() {
    assert_eq!(film(1..=60).err(), Some(Error::TooLong { steps: 60, most: 34 }));
    assert_eq!(film(11..=45).err(), Some(Error::TooLong { steps: 35, most: 34 }));
    assert_eq!(film(11..=44).err(), None);
}
