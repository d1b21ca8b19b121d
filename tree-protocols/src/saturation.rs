//! What the tree protocols have in common: saturation.
//!
//! A wake-up floods the tree. Once a node has heard from all its neighbours but one, that one is
//! its parent, and it reports to it; a leaf does so at once. The reports meet on one link, whose
//! two ends are *saturated*: they have heard from everyone.

use election_core::prelude::*;

/// Which neighbours have reported to a node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Saturation {
    degree: u32,
    /// How many neighbours have not reported yet.
    silent: u32,
    /// The exclusive or of those neighbours' ports. When only one is left, this is its port, and that
    /// neighbour is the parent.
    parent: Port,
}

/// The states of saturation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    /// Several neighbours have yet to report.
    Active,
    /// All have reported but this one, the parent.
    Processing(Port),
    /// All have reported. A lone node starts here.
    Saturated,
}

impl Saturation {
    pub(crate) fn new(degree: usize) -> Self {
        let parent = Port(Port::all(degree).fold(0, |all, port| all ^ port.0));
        Self { degree: degree as u32, silent: degree as u32, parent }
    }

    /// Sends `wake` to every neighbour that did not wake this node.
    pub(crate) fn spread<M: Clone>(&self, cause: Wake, wake: M, cx: &mut impl Context<M>) {
        let sleepers = self.ports().filter(|&port| cause != Wake::By(port));
        sleepers.for_each(|port| cx.send(port, wake.clone()));
    }

    /// Notes the report from `port`.
    #[inline]
    pub(crate) fn hear(&mut self, port: Port) {
        self.silent -= 1;
        if self.silent > 0 {
            self.parent.0 ^= port.0;
        }
    }

    #[inline]
    pub(crate) fn state(&self) -> State {
        match self.silent {
            0 => State::Saturated,
            1 => State::Processing(self.parent),
            _ => State::Active,
        }
    }

    /// The parent, once it is known. A lone node has none.
    #[inline]
    pub(crate) fn parent(&self) -> Option<Port> {
        (self.silent <= 1 && self.degree > 0).then_some(self.parent)
    }

    /// Sends `message` to every neighbour but the parent.
    pub(crate) fn tell_children<M: Clone>(&self, message: M, cx: &mut impl Context<M>) {
        let children = self.ports().filter(|&port| port != self.parent);
        children.for_each(|port| cx.send(port, message.clone()));
    }

    fn ports(&self) -> impl Iterator<Item = Port> {
        Port::all(self.degree as usize)
    }
}

/// The start of a tree protocol's description.
pub(crate) const fn described(name: &'static str) -> Description {
    Description {
        family: "tree",
        origin: "Santoro's chapter",
        restrictions: Restrictions::on(Class::Tree),
        // Every arrangement costs the same.
        worst_ids: Some(|n| (1..=n as u64).collect()),
        ..Description::named(name)
    }
}
