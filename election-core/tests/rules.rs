//! The rules for one node: waking, holding and dropping.

use std::cell::Cell;

use election_core::{Context, Entity, Kind, Message, Outbox, Port, Process, Role, Size, Wake};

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
