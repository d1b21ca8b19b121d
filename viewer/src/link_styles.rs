//! How each link is drawn, given the `LinkState` that each of its two ends reports.

use election_core::{End, LinkState, Network, Port, Shape};

pub(crate) struct LinkStyles {
    /// By node and port.
    ends: Vec<Vec<Side>>,
    /// By link, the end where its curve starts and the other.
    pub links: Vec<[End; 2]>,
    /// The look of a link that neither end says anything of.
    pub idle: &'static str,
}

#[derive(Clone, Copy, Default)]
struct Side {
    link: usize,
    state: Option<LinkState>,
}

impl LinkStyles {
    pub fn new(network: &dyn Network) -> Self {
        let nodes = 0..network.nodes();
        let is_directed = network.shape() == Shape::DirectedRing;
        let links: Vec<_> = nodes
            .clone()
            .flat_map(|node| {
                Port::all(network.out_degree(node)).map(move |port| End { node, port })
            })
            .map(|near| [near, network.peer(near)])
            .filter(|[near, far]| is_directed || near < far)
            .collect();
        let mut ends =
            Vec::from_iter(nodes.map(|node| vec![Side::default(); network.degree(node)]));
        for (link, both) in links.iter().enumerate() {
            both.iter().for_each(|end| ends[end.node][end.port.index()].link = link);
        }
        Self { ends, links, idle: if is_directed { "plain forward" } else { "plain" } }
    }

    /// The link at `end`, and whether its curve starts there.
    pub fn link(&self, end: End) -> (usize, bool) {
        let link = self.side(end).link;
        (link, self.links[link][0] == end)
    }

    /// Asks `node` about each of its links, and gives the new looks. Where the two ends of a link
    /// disagree, the one that changed last decides.
    pub fn update(
        &mut self,
        node: usize,
        ask: &dyn Fn(Port) -> Option<LinkState>,
    ) -> Vec<(usize, &'static str)> {
        let ports = Port::all(self.ends[node].len());
        let changed = |port| {
            let (end, state) = (End { node, port }, ask(port));
            if std::mem::replace(&mut self.ends[node][port.index()].state, state) == state {
                return None;
            }
            let (link, starts) = self.link(end);
            let far = self.links[link][usize::from(starts)];
            Some((link, self.look(end).or(self.look(far)).unwrap_or(self.idle)))
        };
        ports.filter_map(changed).collect()
    }

    fn side(&self, end: End) -> Side {
        self.ends[end.node][end.port.index()]
    }

    fn look(&self, end: End) -> Option<&'static str> {
        Some(match (self.side(end).state?, self.link(end).1) {
            (LinkState::Out, true) | (LinkState::In, false) => "directed forward",
            (LinkState::Out, false) | (LinkState::In, true) => "directed backward",
            (LinkState::Parent, true) | (LinkState::Child, false) => "tree forward",
            (LinkState::Parent, false) | (LinkState::Child, true) => "tree backward",
            (LinkState::Discarded, _) => "discarded",
        })
    }
}
