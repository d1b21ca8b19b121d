//! Which ends a promise of "one leader unless the top rank ties" excuses.

use election_core::driver::{Node, Starters};
use election_core::{
    Context, Description, Election, End, Entity, Failure, Kind, Local, Message, Network, Outbox,
    Port, Promise, Protocol, Role, Shape, Size, Verdict, Wake,
};

/// A node whose id says what it drew and whether it leads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Drawn<const EXCUSED: bool>((u64, bool));

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Silence {}

impl Message for Silence {
    const KINDS: &[&str] = &[];

    fn kind(&self) -> Kind {
        match *self {}
    }

    fn size(&self) -> Size {
        match *self {}
    }
}

impl<const EXCUSED: bool> Entity for Drawn<EXCUSED> {
    type Id = (u64, bool);
    type Message = Silence;

    fn wake(&mut self, _: Wake, _: &mut impl Context<Silence>) {}

    fn receive(&mut self, _: Port, message: Silence, _: &mut impl Context<Silence>) {
        match message {}
    }

    fn role(&self) -> Option<Role<&Self::Id>> {
        Some(if self.0.1 { Role::Leader } else { Role::BlindFollower })
    }

    fn lot(&self) -> Option<u64> {
        Some(self.0.0)
    }
}

impl<const EXCUSED: bool> Protocol for Drawn<EXCUSED> {
    const DESCRIPTION: Description = {
        let plain = Description::named("drawn");
        Description {
            promise: if EXCUSED { Promise::EventualUnlessTied } else { Promise::Eventual },
            restrictions: plain.restrictions.repeated_ids(),
            names_leader: false,
            ..plain
        }
    };

    fn create(local: Local<'_, Self::Id>) -> Self {
        Self(local.id)
    }
}

struct Triangle;

impl Network for Triangle {
    fn nodes(&self) -> usize {
        3
    }

    fn degree(&self, _: usize) -> usize {
        2
    }

    fn peer(&self, End { node, port }: End) -> End {
        End { node: (node + 1 + port.index()) % 3, port: port.opposite() }
    }

    fn shape(&self) -> Shape {
        Shape::Ring
    }
}

fn verdict<const EXCUSED: bool>(ends: [(u64, bool); 3]) -> Verdict {
    let election = Election::<Drawn<EXCUSED>>::new(&Triangle, ends).unwrap();
    let mut nodes: [Node<_>; 3] = std::array::from_fn(|node| election.node(node));
    for node in &mut nodes {
        node.wake(Wake::Spontaneous, &mut Outbox::deterministic());
    }
    election.judge(|node| &nodes[node], Starters { count: 3, smallest: None }, 0)
}

#[test]
fn only_a_tie_at_the_top_is_excused_and_only_if_promised() {
    let several = |nodes: [usize; 2]| Verdict::Failed(Failure::SeveralLeaders(nodes.into()));
    assert_eq!(verdict::<true>([(5, false), (7, true), (5, false)]), Verdict::Elected(1));
    assert_eq!(verdict::<true>([(7, true), (5, false), (7, true)]), Verdict::Tied);
    assert_eq!(verdict::<false>([(7, true), (5, false), (7, true)]), several([0, 2]));
    assert_eq!(verdict::<true>([(5, true), (5, true), (7, false)]), several([0, 1]));
    assert_eq!(verdict::<true>([(5, false), (6, true), (7, true)]), several([1, 2]));
    assert_eq!(verdict::<true>([(7, false); 3]), Verdict::Failed(Failure::NoLeader));
}
