//! Small networks, and a protocol that does as it is told.

use std::marker::PhantomData;

use election_core::{
    Candidates, Context, Description, End, Entity, Kind, Local, Message, Network, Port, PortLabel,
    Protocol, Role, Shape, Size, Wake, Weight,
};

/// Each node's peers by port, and nothing else: all further methods are the trait's own.
#[derive(Clone)]
pub struct Graph(pub Vec<Vec<End>>);

impl Graph {
    pub fn of(nodes: usize, links: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut peers = vec![Vec::new(); nodes];
        for (a, b) in links {
            let [near, far] = [a, b].map(|node| end(node, peers[node].len() as u32));
            peers[a].push(far);
            peers[b].push(near);
        }
        Self(peers)
    }

    pub fn path(nodes: usize) -> Self {
        Self::of(nodes, (1..nodes).map(|node| (node - 1, node)))
    }

    pub fn cycle(nodes: usize) -> Self {
        Self::of(nodes, (0..nodes).map(|node| (node, (node + 1) % nodes)))
    }

    /// The same links, said to be of this `shape`.
    pub fn called(self, shape: Shape) -> Known {
        Known { graph: self, shape, oriented: false, parts: None }
    }
}

impl Network for Graph {
    fn nodes(&self) -> usize {
        self.0.len()
    }

    fn degree(&self, node: usize) -> usize {
        self.0[node].len()
    }

    fn peer(&self, end: End) -> End {
        self.0[end.node][end.port.index()]
    }
}

pub fn end(node: usize, port: u32) -> End {
    End { node, port: Port(port) }
}

/// A graph that says more of itself. A port's label and weight are the node that it leads to.
pub struct Known {
    graph: Graph,
    shape: Shape,
    oriented: bool,
    pub parts: Option<Vec<usize>>,
}

impl Known {
    pub fn oriented(self) -> Self {
        Self { oriented: true, ..self }
    }
}

impl Network for Known {
    fn nodes(&self) -> usize {
        self.graph.nodes()
    }

    fn degree(&self, node: usize) -> usize {
        self.graph.degree(node)
    }

    fn peer(&self, end: End) -> End {
        self.graph.peer(end)
    }

    fn shape(&self) -> Shape {
        self.shape
    }

    fn label(&self, end: End) -> Option<PortLabel> {
        self.oriented.then(|| PortLabel::Distance(self.peer(end).node as u32))
    }

    fn chords(&self) -> &[u32] {
        &[1, 3]
    }

    fn weight(&self, end: End) -> Option<Weight> {
        (self.peer(end).node as f64).try_into().ok()
    }

    fn known_parts(&self) -> Option<&[usize]> {
        self.parts.as_deref()
    }
}

/// Gives a [`Puppet`] its description.
pub trait About: Clone + Eq + std::hash::Hash + std::fmt::Debug + 'static {
    const DESCRIPTION: Description;
}

pub const PLAIN: Description = Description::named("puppet");

/// Declares an [`About`] that differs from [`PLAIN`] in these fields.
macro_rules! about {
    ($name:ident { $($field:ident: $value:expr),* $(,)? }) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        struct $name;

        impl $crate::fixtures::About for $name {
            const DESCRIPTION: election_core::Description =
                election_core::Description { $($field: $value,)* ..$crate::fixtures::PLAIN };
        }
    };
}
pub(crate) use about;

/// A node that keeps all that it was told, and takes whatever role it is sent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puppet<A> {
    pub id: u32,
    pub candidates: Candidates,
    pub ports: Vec<(Option<PortLabel>, Option<Weight>)>,
    pub chords: Vec<u32>,
    pub parameters: Vec<u64>,
    role: Option<Become>,
    about: PhantomData<A>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Become {
    Leader,
    Follower(u32),
    Undecided,
}

impl Message for Become {
    const KINDS: &[&str] = &["leader", "follower"];

    fn kind(&self) -> Kind {
        match self {
            Self::Leader => Kind::Election(0),
            Self::Follower(_) => Kind::Election(1),
            Self::Undecided => Kind::Notification,
        }
    }

    fn size(&self) -> Size {
        if let Self::Follower(id) = *self { Size::ID + Size::number(id) } else { Size::NOTHING }
    }
}

impl<A> Entity for Puppet<A> {
    type Id = u32;
    type Message = Become;

    fn wake(&mut self, _: Wake, _: &mut impl Context<Become>) {}

    fn receive(&mut self, _: Port, role: Become, _: &mut impl Context<Become>) {
        self.role = Some(role);
    }

    fn role(&self) -> Option<Role<&u32>> {
        match self.role.as_ref()? {
            Become::Leader => Some(Role::Leader),
            Become::Follower(leader) => Some(Role::Follower(leader)),
            Become::Undecided => None,
        }
    }

    fn is_halted(&self) -> bool {
        false
    }

    fn parent(&self) -> Option<Port> {
        matches!(self.role, Some(Become::Follower(_))).then_some(Port(1))
    }

    fn memory(&self) -> Option<Size> {
        self.role.map(|role| role.size())
    }

    fn random_rank(&self) -> Option<u64> {
        Some(self.id.into())
    }
}

impl<A: About> Protocol for Puppet<A> {
    const DESCRIPTION: Description = A::DESCRIPTION;

    fn create(local: Local<'_, u32>) -> Self {
        let ports = Port::all(local.degree()).map(|port| (local.label(port), local.weight(port)));
        let parameters = A::DESCRIPTION.parameters.iter().map(|it| local.parameter(it.name));
        Self {
            id: local.id,
            candidates: local.candidates,
            ports: ports.collect(),
            chords: local.chords().to_vec(),
            parameters: parameters.collect(),
            role: None,
            about: PhantomData,
        }
    }
}
