//! The opening barrier: no entity acts until every node of the network has linked up.
//!
//! A link binds each of its ends to one incarnation of the other. So when all links have been up, any one
//! process fixes which process stands at every other node. A process that is started later can
//! never be part of that set, and two processes that both act are in the same election, or in two
//! that share no process.
//!
//! Each node starts a [`Wave`] with a random label once its own links are up, and leaves it for any
//! wave with a smaller label. Only the smallest comes home. This is the echo algorithm with
//! extinction, and takes about 2m ln n signals.

use election_core::Port;

use crate::wave::{Part, Wave};

pub(crate) struct Barrier {
    degree: usize,
    own_label: u128,
    /// The wave that this node is in.
    label: u128,
    wave: Wave,
}

impl Barrier {
    pub(crate) fn new(degree: usize, label: u128) -> Self {
        Self { degree, own_label: label, label, wave: Wave::new(degree) }
    }

    pub(crate) fn hear(&mut self, port: Port, label: u128) {
        if label < self.label {
            (self.label, self.wave) = (label, Wave::new(self.degree));
        }
        if label == self.label {
            self.wave.hear(port);
        }
    }

    /// Signals wherever that is due from a node whose links are up. Says whether all nodes' are.
    pub(crate) fn advance(&mut self, mut signal: impl FnMut(Port, u128)) -> bool {
        let part = if self.label == self.own_label { Part::Starts } else { Part::Joins };
        self.wave.advance(part, |port| signal(port, self.label))
    }
}
