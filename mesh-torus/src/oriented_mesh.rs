//! **Oriented mesh**: the north-east corner knows that it is the one, and has only to be woken.
//!
//! A node's *up* port is North if it has one, and else East. These ports form a tree whose root is
//! the only node with neither. A wake-up climbs the tree, and the announcement comes down it.
//!
//! - **Restrictions.** A mesh of any size with compass labels. Links may reorder. Ids are only
//!   announced, so they may repeat.
//! - **Winner.** The north-east corner, which is the last node of a generated mesh.
//! - **Cost.** At most 2n - 2 messages, and exactly that if every node starts by itself.
//! - **Origin.** Section 4.1.2 of Santoro's chapter.
//! - **Departures.** The source gives the idea and no rules.
//!
//! ```
//! use election_mesh_torus::{OrientedMesh, simulator::simulate, topologies::Topology};
//!
//! let mesh: Topology = "mesh:2x3".parse()?;
//! let report = simulate::<OrientedMesh<_>>(&mesh, ['a', 'b', 'c', 'd', 'e', 'f'])?;
//! assert_eq!((report.leader, report.messages.total()), (Some('f'), 10));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use alloc::vec::Vec;

use election_core::{PortLabel, prelude::*};

use crate::grid::FAMILY;

/// A node of an oriented mesh.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OrientedMesh<I> {
    id: I,
    up: Option<Port>,
    /// The ports of the neighbours whose way up is this node.
    down: [Option<Port>; 2],
    leader: Option<I>,
}

/// The messages of an oriented mesh.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Signal<I> {
    /// Somebody below has started.
    Wake,
    /// The leader's id.
    Notify(I),
}

impl<I: Id> OrientedMesh<I> {
    /// A sleeping node. `labels` say where its ports lead, from port 0 up.
    pub fn new(id: I, labels: &[PortLabel]) -> Self {
        let port = |label| labels.iter().position(|&l| l == label).map(|index| Port(index as u32));
        let north = port(PortLabel::North);
        Self {
            id,
            up: north.or(port(PortLabel::East)),
            down: [port(PortLabel::South), port(PortLabel::West).filter(|_| north.is_none())],
            leader: None,
        }
    }

    fn announce(&mut self, leader: I, cx: &mut impl Context<Signal<I>>) {
        for port in self.down.into_iter().flatten() {
            cx.send(port, Signal::Notify(leader.clone()));
        }
        self.leader = Some(leader);
    }
}

impl<I: Id> Entity for OrientedMesh<I> {
    type Id = I;
    type Message = Signal<I>;

    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Signal<I>>) {
        match self.up {
            // The north-east corner leads as soon as it wakes. Any other node wakes the one above it.
            None => self.announce(self.id.clone(), cx),
            Some(up) if cause == Wake::By(up) => {} // only the announcement comes from above
            Some(up) => cx.send(up, Signal::Wake),
        }
    }

    fn receive(&mut self, _: Port, signal: Signal<I>, cx: &mut impl Context<Signal<I>>) {
        match signal {
            Signal::Wake => {} // the driver has already woken the node
            Signal::Notify(leader) => self.announce(leader, cx),
        }
    }

    fn role(&self) -> Option<Role<&I>> {
        let leader = self.leader.as_ref()?;
        Some(if self.up.is_none() { Role::Leader } else { Role::Follower(leader) })
    }

    fn parent(&self) -> Option<Port> {
        self.up
    }
}

impl<I: Id> Protocol for OrientedMesh<I> {
    const DESCRIPTION: Description = Description {
        family: FAMILY,
        summary: "The north-east corner knows that it leads, and has only to be woken",
        origin: "Santoro's chapter",
        restrictions: Restrictions::on(Class::Mesh).oriented().repeated_ids(),
        winner: Winner::Other("the north-east corner"),
        builds_tree: true,
        uses_every_link: false,
        bound: Bound::at_most("2n - 2", |facts| 2 * facts.nodes - 2),
        ..Description::named("oriented-mesh")
    };

    fn create(local: Local<'_, I>) -> Self {
        let labels: Vec<_> =
            Port::all(local.degree()).map_while(|port| local.label(port)).collect();
        Self::new(local.id, &labels)
    }
}
