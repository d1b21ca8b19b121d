//! The rules for one node: waking, holding and dropping.

use std::cell::Cell;
use std::num::NonZeroU32;

use election_core::driver::{DeferredPool, Delivery, Node};
use election_core::{
    Context, Election, Entity, Kind, LinkState, Message, Outbox, Port, Process, Role, Size, Wake,
};

use crate::fixtures::{Become, Graph, Puppet, about};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Note {
    /// Wanted only in this round.
    For(u64, char),
    /// Wanted only in this round, and ends it.
    Next(u64),
    Stop,
}

impl Message for Note {
    const KINDS: &[&str] = &["note"];

    fn kind(&self) -> Kind {
        Kind::Election(0)
    }

    fn size(&self) -> Size {
        Size::NOTHING
    }
}

#[derive(Default)]
struct Reader {
    causes: Vec<Wake>,
    round: u64,
    read: String,
    stopped: bool,
    tells_phase: bool,
    offers: Cell<usize>,
}

impl Entity for Reader {
    type Id = ();
    type Message = Note;

    fn wake(&mut self, cause: Wake, _: &mut impl Context<Note>) {
        self.causes.push(cause);
    }

    fn receive(&mut self, _: Port, note: Note, _: &mut impl Context<Note>) {
        match note {
            Note::For(_, letter) => self.read.push(letter),
            Note::Next(_) => self.round += 1,
            Note::Stop => self.stopped = true,
        }
    }

    fn role(&self) -> Option<Role<&()>> {
        self.stopped.then_some(Role::Leader)
    }

    fn accepts(&self, _: Port, note: &Note) -> bool {
        self.offers.update(|offers| offers + 1);
        !matches!(note, Note::For(round, _) | Note::Next(round) if *round != self.round)
    }

    fn phase(&self) -> Option<u64> {
        self.tells_phase.then_some(self.round)
    }
}

fn after(tells_phase: bool, notes: impl IntoIterator<Item = Note>) -> Process<Reader> {
    let mut process = Process::new(Reader { tells_phase, ..Reader::default() });
    notes.into_iter().for_each(|note| process.deliver(Port(3), note, &mut Outbox::deterministic()));
    process
}

#[test]
fn a_node_wakes_once_even_for_a_message_that_it_refuses() {
    let mut process = after(true, [Note::For(1, 'a')]);
    process.start(&mut Outbox::deterministic());
    assert_eq!(process.entity().causes, [Wake::By(Port(3))]);
}

#[test]
fn held_messages_come_oldest_first_as_soon_as_they_are_wanted() {
    use Note::{For, Next};
    let notes = [
        For(2, 'd'),
        For(1, 'b'),
        For(3, 'x'),
        For(1, 'c'),
        Next(1),
        For(2, 'e'),
        For(0, 'a'),
        Next(0),
        For(2, 'f'),
    ];
    for tells_phase in [false, true] {
        assert_eq!(after(tells_phase, notes).entity().read, "abcdef");
    }
}

#[test]
fn a_halted_node_gets_nothing_more() {
    let process = after(true, [Note::For(0, 'a'), Note::Stop, Note::For(0, 'b')]);
    assert!(process.is_halted());
    assert_eq!(process.entity().read, "a");
}

#[test]
fn a_phase_keeps_a_hub_linear() {
    let notes = [vec![Note::For(1, 'b'); 1000], vec![Note::For(0, 'a'); 1000], vec![Note::Next(0)]]
        .concat();
    let process = after(true, notes);
    assert_eq!(process.entity().read.len(), 2000);
    assert!(process.entity().offers.get() <= 4001);
}

#[test]
fn a_process_halts_only_once_it_is_awake_and_has_decided() {
    assert!(!after(true, [Note::Next(0)]).is_halted());
    let mut process = Process::new(Reader { stopped: true, ..Reader::default() });
    assert_eq!((process.is_halted(), process.role()), (false, None));
    process.start(&mut Outbox::deterministic());
    assert_eq!((process.is_halted(), process.role()), (true, Some(Role::Leader)));
}

#[test]
fn a_node_says_what_became_of_a_message_and_has_a_phase_while_it_plays() {
    let mut node = Node::new(Reader { tells_phase: true, round: 7, ..Reader::default() }, false);
    assert_eq!(node.phase(), None);
    let mut offer = |note| {
        let offer = node.offer(Port(0), note, &mut Outbox::deterministic());
        (offer.without_message(), node.phase())
    };
    assert_eq!(offer(Note::Next(8)), (Delivery::Deferred(()), Some(7)));
    assert_eq!(offer(Note::Next(7)), (Delivery::Handled, Some(8)));
    assert_eq!(offer(Note::Stop), (Delivery::Handled, None));
    assert_eq!(offer(Note::Next(9)), (Delivery::Dropped, None));
}

#[test]
fn only_the_first_call_wakes_a_node() {
    let mut node = Node::new(Reader::default(), false);
    let woke = [(); 2].map(|()| node.wake(Wake::Spontaneous, &mut Outbox::deterministic()));
    assert_eq!(woke, [true, false]);
}

#[test]
fn a_shelf_reuses_its_slots_and_a_halted_node_lets_go_of_all() {
    let (mut pool, released) = (DeferredPool::default(), Cell::new(0));
    let read = |pool: &mut DeferredPool<Note>, notes: &[Note]| {
        let mut node = Node::new(Reader { tells_phase: true, ..Reader::default() }, false);
        for &note in notes {
            let count = |_: &mut _, _: &_, _, _: &_| released.update(|count| count + 1);
            node.deliver(Port(0), note, pool, &mut Outbox::deterministic(), count);
        }
    };
    for _ in 0..2 {
        read(&mut pool, &[Note::Next(5), Note::Next(6), Note::Next(7), Note::Stop]);
    }
    assert_eq!((pool.peak(), released.get()), (3, 6));
    pool.clear();
    assert_eq!(pool.peak(), 0);
}

#[test]
fn by_default_an_entity_takes_every_message_and_shows_only_its_parent() {
    let reader = Reader::default();
    assert_eq!((reader.parent(), reader.memory(), reader.random_rank()), (None, None, None));

    about!(Plain {});
    let path = Graph::path(3);
    let mut puppet = Election::<Puppet<Plain>>::new(&path, [1, 2, 3]).unwrap().entity(1);
    puppet.receive(Port(0), Become::Follower(3), &mut Outbox::deterministic());
    assert_eq!([0, 1].map(|port| puppet.link(Port(port))), [None, Some(LinkState::Parent)]);
    assert!(puppet.accepts(Port(0), &Become::Leader) && puppet.phase().is_none());
}

#[test]
fn an_inner_protocol_sends_and_draws_through_the_outer_context() {
    let mut outbox = Outbox::new(|bound| bound.get() - 1);
    {
        let mut inner = outbox.wrapping(Some);
        let drawn = inner.choose(NonZeroU32::new(6).unwrap());
        inner.send(Port(2), drawn);
    }
    outbox.send(Port(0), None);
    assert!(outbox.drain().eq([(Port(2), Some(5)), (Port(0), None)]));
    assert_eq!(outbox.drain().count(), 0);
}
