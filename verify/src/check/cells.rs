//! The model that both engines search. A state of the network is one *cell* for each node: the
//! node's state, its inbox, and how many messages it has sent.
//!
//! A cell is made only when a reachable one leads to it, so a panic in one of its moves is a real fault.

use std::ops::Range;

use election_core::{Limit, Links};

use super::budget::Budget;
use super::intern::EMPTY;
use super::machine::{Letter, Set};
use super::memo::Memo;
use super::reactions::{Reaction, Reactions};
use super::rules::{Rules, Start};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cell {
    pub state: u32,
    /// Sorted by port and then by age or, on unordered links, by message. Refused ones stay here.
    pub inbox: u32,
    /// Always 0 if messages are not counted.
    pub sent: u32,
    /// Whether it woke by itself, if the verdict depends on that.
    pub initiator: bool,
    /// Whether its last step broke a rule. It takes no more.
    pub crashed: bool,
}

/// A step that a cell can take.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub next: u32,
    pub event: u32,
    pub reaction: u32,
}

/// Why a search stopped early.
pub(super) enum Stop {
    Limit(Limit),
    /// The counters may have no end.
    Suspicion,
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

pub(super) struct Cells<'r, 'a> {
    pub reactions: &'r mut Reactions<'a>,
    pub rules: &'r Rules,
    pub budget: &'r mut Budget,
    pub counting: bool,
    /// Whether [stale](super::stale) letters are delivered at once, so that no cell holds one.
    pub sheds_stale: bool,
    /// Whether some node has sent more than the bound by itself.
    pub overspent: bool,
    /// A node that sends more than this for each port raises [`Stop::Suspicion`], as does a coin with no bound.
    pub suspect_above: Option<u32>,
    cells: Set<Cell>,
    /// By cell: how many steps and deliveries first led to it.
    pub ages: Vec<u32>,
    /// By cell, once known.
    move_ranges: Vec<Option<Range<u32>>>,
    pub moves: Vec<Move>,
    /// By parcel and cell.
    pub deliveries: Memo,
    /// After a crash the search goes on a while, for a shorter way to one. Then cells stop moving.
    freeze_at: Option<usize>,
    scratch: Vec<Letter>,
}

impl<'r, 'a> Cells<'r, 'a> {
    pub fn new(
        reactions: &'r mut Reactions<'a>,
        rules: &'r Rules,
        budget: &'r mut Budget,
        counting: bool,
    ) -> Self {
        let (cells, ages, move_ranges, moves, deliveries, scratch) = Default::default();
        let (suspect_above, freeze_at) = (None, None);
        Self {
            reactions,
            rules,
            budget,
            counting,
            sheds_stale: false,
            overspent: false,
            suspect_above,
            cells,
            ages,
            move_ranges,
            moves,
            deliveries,
            freeze_at,
            scratch,
        }
    }

    /// How many nodes there are, and so levels.
    pub fn levels(&self) -> u32 {
        self.rules.starts.len() as u32
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn get(&self, cell: u32) -> Cell {
        self.cells[cell as usize]
    }

    pub fn has_crash(&self) -> bool {
        self.freeze_at.is_some()
    }

    /// A move as a step of a [`Witness`](super::Witness).
    pub fn witnessed(&self, step: Move) -> (u32, bool) {
        (step.reaction, self.get(step.next).crashed)
    }

    /// The sleeping cell of `level`.
    pub fn first(&mut self, level: u32) -> u32 {
        let state = self.reactions.machine.first_state(self.reactions.order.node(level));
        self.intern(Cell { state, inbox: EMPTY, sent: 0, initiator: false, crashed: false }, 0)
    }

    /// `cell` with `parcel` added to its inbox.
    #[inline]
    pub fn deliver(&mut self, parcel: u32, cell: u32) -> Result<u32, Limit> {
        if let Some(known) = self.deliveries.get(parcel, cell) {
            return Ok(known);
        }
        let old = self.get(cell);
        self.lay_out(old.inbox, None, Some(parcel));
        let inbox = self.pack(old.state, |_| ())?;
        let new = self.intern(Cell { inbox, ..old }, self.ages[cell as usize] + 1);
        self.deliveries.insert(parcel, cell, new);
        Ok(new)
    }

    /// Takes `step` in `state`, and adds it to the `steps` of a [`Witness`](super::Witness). The
    /// deliveries of the letters that it leaves stale follow it.
    pub fn retrace(
        &mut self,
        state: &mut [u32],
        step: Move,
        steps: &mut Vec<(u32, bool)>,
    ) -> Result<(), Limit> {
        steps.push(self.witnessed(step));
        let Reaction { input, consumed, echo, .. } = self.reactions.all[step.reaction as usize];
        let event = &self.reactions.events[step.event as usize];
        let mut changes = vec![(event.actor, input.filter(|_| consumed), echo)];
        changes.extend(event.deliveries.iter().map(|to| (to.level, None, Some(to.parcel))));
        for (index, (level, taken, parcel)) in changes.into_iter().enumerate() {
            let (cell, mut stale) = (&mut state[level as usize], Vec::new());
            let inbox = self.get(*cell).inbox;
            *cell = match parcel.filter(|_| index > 0) {
                Some(parcel) => self.deliver(parcel, *cell)?,
                None => step.next,
            };
            let state = self.get(*cell).state;
            self.lay_out(inbox, taken, parcel);
            self.pack(state, |letter| stale.push(letter))?;
            for letter in stale {
                steps.push((self.reactions.of(state, Some(letter), self.budget)?.start, false));
            }
        }
        Ok(())
    }

    /// Where the moves of `cell` lie in `moves`. Those with the same input lie together.
    #[inline]
    pub fn moves_of(&mut self, cell: u32) -> Result<Range<usize>, Stop> {
        if self.move_ranges[cell as usize].is_none() {
            self.move_ranges[cell as usize] = Some(self.find_moves(cell)?);
        }
        Ok(self.known_moves(cell))
    }

    /// The same, but none if nobody has asked for them.
    #[inline]
    pub fn known_moves(&self, cell: u32) -> Range<usize> {
        self.move_ranges[cell as usize]
            .as_ref()
            .map_or(0..0, |range| range.start as usize..range.end as usize)
    }

    /// Whether `cell`, whose moves are known, may rest for ever unless another message comes.
    pub fn is_quiet(&self, cell: u32) -> bool {
        let optional = |step: &Move| self.reactions.all[step.reaction as usize].input.is_none();
        let moves = &self.moves[self.known_moves(cell)];
        moves.is_empty() || (self.start(self.get(cell)) == Start::May && moves.iter().all(optional))
    }

    fn start(&self, cell: Cell) -> Start {
        self.rules.starts[self.reactions.machine.node(cell.state)]
    }

    fn intern(&mut self, cell: Cell, age: u32) -> u32 {
        let (number, is_new) = self.cells.insert_full(cell);
        if is_new {
            self.ages.push(age);
            self.move_ranges.push(None);
        }
        number as u32
    }

    /// Puts the letters of `inbox` in `scratch`, less the one `taken` and with `parcel`.
    fn lay_out(&mut self, inbox: u32, taken: Option<Letter>, parcel: Option<u32>) {
        let (mail, letters) = (&self.reactions.mail, &mut self.scratch);
        letters.clear();
        letters.extend(mail.get(inbox));
        letters.iter().position(|&letter| Some(letter) == taken).map(|place| letters.remove(place));
        letters.extend(mail.get(parcel.unwrap_or(EMPTY)));
        match self.rules.links {
            Links::Fifo => letters.sort_by_key(|letter| letter.port),
            Links::Unordered => letters.sort_unstable(),
        }
    }

    /// The inbox that the letters in `scratch` make for a node in `state`. The stale ones that need
    /// not wait their turn go to `shed` instead.
    fn pack(&mut self, state: u32, mut shed: impl FnMut(Letter)) -> Result<u32, Limit> {
        let Reactions { machine, staleness, mail, .. } = self.reactions;
        let (letters, mut kept) = (&mut self.scratch, 0);
        for place in 0..letters.len() {
            let letter = letters[place];
            let is_queued = self.rules.links == Links::Fifo
                && letters[..kept].last().is_some_and(|ahead| ahead.port == letter.port);
            if self.sheds_stale
                && !is_queued
                && staleness.presume(*machine, state, letter, self.budget)?
            {
                shed(letter);
            } else {
                letters[kept] = letter;
                kept += 1;
            }
        }
        Ok(mail.intern(&letters[..kept]))
    }

    #[inline(never)]
    fn find_moves(&mut self, number: u32) -> Result<Range<u32>, Stop> {
        let (cell, first) = (self.get(number), self.moves.len() as u32);
        if cell.crashed || self.freeze_at.is_some_and(|most| self.len() > most) {
            return Ok(first..first);
        }
        let (asleep, start) = (!self.reactions.machine.is_awake(cell.state), self.start(cell));
        if asleep && start != Start::Never {
            self.add_moves(number, None)?;
        }
        let mut last_offered: Option<Letter> = None;
        for place in 0..self.reactions.mail.get(cell.inbox).len() {
            let letter = self.reactions.mail.get(cell.inbox)[place];
            let blocked = |last: Letter| {
                last == letter || (self.rules.links == Links::Fifo && last.port == letter.port)
            };
            let wanted = || {
                if asleep {
                    start != Start::Must
                } else {
                    self.reactions.machine.wants(cell.state, letter)
                }
            };
            if !last_offered.is_some_and(blocked) && wanted() {
                last_offered = Some(letter);
                self.add_moves(number, Some(letter))?;
            }
        }
        Ok(first..self.moves.len() as u32)
    }

    /// Adds the moves in which a cell is offered `input` or, with none, wakes.
    fn add_moves(&mut self, number: u32, input: Option<Letter>) -> Result<(), Stop> {
        let cell = self.get(number);
        for reaction in self.reactions.of(cell.state, input, self.budget)? {
            self.budget.spend(4)?;
            let (next, event) = match self.after(cell, reaction)? {
                Some(next) => (next, self.reactions.all[reaction as usize].event),
                None => {
                    self.freeze_at.get_or_insert(2 * self.len() + 10_000);
                    (Cell { crashed: true, ..cell }, self.reactions.silence(cell.state))
                }
            };
            let next = self.intern(next, self.ages[number as usize] + 1);
            self.moves.push(Move { next, event, reaction });
        }
        Ok(())
    }

    /// What `reaction` makes of `cell`. `None` if it breaks a rule.
    fn after(&mut self, cell: Cell, reaction: u32) -> Result<Option<Cell>, Stop> {
        let reaction = &self.reactions.all[reaction as usize];
        let Some(state) = reaction.state else { return Ok(None) };
        let sent = if self.counting { cell.sent + reaction.sent } else { 0 };
        let per_port = || sent / self.reactions.degree(state).max(1) as u32;
        let unbounded_coins = self.rules.bound.is_none() && !reaction.coins.is_empty();
        if self.rules.bound.is_some_and(|bound| u64::from(sent) > bound) {
            self.overspent = true;
            return Ok(None);
        } else if self.suspect_above.is_some_and(|most| per_port() > most || unbounded_coins) {
            return Err(Stop::Suspicion);
        }
        let initiator = cell.initiator || (reaction.input.is_none() && self.rules.marks_initiators);
        self.lay_out(cell.inbox, reaction.input.filter(|_| reaction.consumed), reaction.echo);
        if !self.keeps_phase_promise(cell.state, state) {
            return Ok(None);
        }
        Ok(Some(Cell { state, inbox: self.pack(state, |_| ())?, sent, initiator, crashed: false }))
    }

    /// Whether a node that stays in its phase still gives the same answers about the letters in
    /// `scratch`.
    fn keeps_phase_promise(&self, before: u32, after: u32) -> bool {
        let machine = &self.reactions.machine;
        let same_answer =
            |&letter: &Letter| machine.wants(before, letter) == machine.wants(after, letter);
        let phase = machine.phase(before);
        phase.is_none() || phase != machine.phase(after) || self.scratch.iter().all(same_answer)
    }
}
