//! The messages on their way, queued as a replay queues them.

use std::collections::{BTreeMap, VecDeque};

use election_core::End;

use crate::film::Flight;

/// What happened to a message in a step.
#[derive(Clone, Copy)]
pub(crate) enum Handling {
    Taken,
    Held,
    Lost,
    Duplicated,
}

#[derive(Default)]
pub(crate) struct Post {
    waiting: BTreeMap<End, VecDeque<Flight>>,
    /// Those that ended inside the window.
    ended: Vec<Flight>,
}

impl Post {
    pub fn send(&mut self, to: End, flight: Flight) {
        self.waiting.entry(to).or_default().push_back(flight);
    }

    /// Deals with the message at `place` in the queue of `to`. Gives the frame it was sent in.
    pub fn handle(&mut self, to: End, place: usize, how: Handling, frame: usize) -> Option<usize> {
        let queue = self.waiting.get_mut(&to)?;
        let flight = queue.get_mut(place)?;
        let sent = flight.sent;
        match how {
            Handling::Held => flight.held = flight.held.or(Some(frame)),
            Handling::Duplicated => {
                let copy = Flight { copy: true, sent: frame, held: None, ..flight.clone() };
                queue.push_back(copy);
            }
            Handling::Taken | Handling::Lost => {
                let (flight, lost) = (queue.remove(place)?, matches!(how, Handling::Lost));
                self.ended.extend((frame > 0).then_some(Flight {
                    ended: Some(frame),
                    lost,
                    ..flight
                }));
            }
        }
        Some(sent)
    }

    /// Every message that is seen in the window, oldest first.
    pub fn finish(mut self) -> Vec<Flight> {
        self.ended.extend(self.waiting.into_values().flatten());
        self.ended.sort_by_key(|flight| flight.sent);
        self.ended
    }
}
