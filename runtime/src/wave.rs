//! A wave, by which one node learns that every node is ready: linked up, or decided.
//!
//! It is Chang's echo algorithm, held up at each node until that node is ready. One signal crosses
//! each link in each direction, and a node's signal to its parent comes last.

use election_core::Port;

/// A node's part in a wave.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    NotReady,
    Starts,
    Joins,
}

pub(crate) struct Wave {
    degree: usize,
    heard: usize,
    /// Where the wave first came from. The node that starts it has no parent.
    parent: Option<Port>,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    PassedOn,
    Answered,
}

impl Wave {
    pub(crate) fn new(degree: usize) -> Self {
        Self { degree, heard: 0, parent: None, progress: Progress::Waiting }
    }

    pub(crate) fn hear(&mut self, port: Port) {
        self.heard += 1;
        if self.progress == Progress::Waiting {
            self.parent.get_or_insert(port);
        }
    }

    /// Signals wherever that is now due, and says whether the wave has come home to this node.
    pub(crate) fn advance(&mut self, part: Part, mut signal: impl FnMut(Port)) -> bool {
        let is_due = part == Part::Starts || (part == Part::Joins && self.heard > 0);
        if self.progress == Progress::Waiting && is_due {
            self.progress = Progress::PassedOn;
            Port::all(self.degree).filter(|&port| Some(port) != self.parent).for_each(&mut signal);
        }
        if self.progress == Progress::PassedOn && self.heard == self.degree {
            self.progress = Progress::Answered;
            return self.parent.map(signal).is_none();
        }
        false
    }

    /// Whether this node's part is done, so that a release can be meant for it.
    pub(crate) fn has_answered(&self) -> bool {
        self.progress == Progress::Answered
    }
}
