//! The model that both engines search. A state of the network is one *local state* for each node.
//!
//! A local state is made only when a reachable one leads to it. So if one of its moves breaks a
//! rule, some real run does.

use std::ops::Range;

use election_core::Limit;
use election_core::driver::Input;
use smallvec::SmallVec;

use super::WitnessStep;
use super::budget::Budget;
use super::handlers::Envelope;
use super::index::{
    BatchIdx, EntityIdx, EventIdx, Idx, InboxIdx, IndexVec, Level, LocalIdx, MessageIdx,
    SummaryIdx, TransitionIdx,
};
use super::rules::{Rules, Waking};
use super::tables::{Interner, Lists, Memo};
use super::transitions::TransitionTable;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct LocalState {
    pub entity: EntityIdx,
    /// The messages on their way to the node, and those that it has deferred. They are sorted by
    /// port, and then by age on FIFO links or by number on unordered ones.
    pub inbox: InboxIdx,
    /// How many messages the node has sent. Always 0 if they are not counted.
    pub sent: u32,
    /// Whether it woke by itself, if the verdict depends on that.
    pub initiator: bool,
    /// Whether its last step broke a rule. It takes no more steps.
    pub violated: bool,
}

/// A local transition, applied to a local state.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub next: LocalIdx,
    pub event: EventIdx,
    pub transition: TransitionIdx,
}

/// Why a search stopped early.
pub(super) enum Stop {
    Limit(Limit),
    /// A node's count of messages may grow for ever, and then the search would never finish.
    MaybeUnbounded,
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// The local states that one search has met, and their moves.
pub(super) struct LocalStates<'t, 'a> {
    pub table: &'t mut TransitionTable<'a>,
    pub rules: &'t Rules,
    pub budget: &'t mut Budget,
    pub counts_messages: bool,
    /// Whether [stale](super::stale) messages are delivered at once, so that no inbox holds one.
    pub reduces: bool,
    /// Whether some node alone has sent more than the protocol's bound.
    pub is_over_bound: bool,
    /// If set, the search stops with [`Stop::MaybeUnbounded`] when a node has sent more than this
    /// for each of its ports, or when a protocol with no bound flips a coin.
    pub most_per_port: Option<u32>,
    states: Interner<LocalIdx, LocalState>,
    inboxes: Lists<InboxIdx, Envelope>,
    /// How many steps and arrivals led to each local state when it was first met.
    pub depths: IndexVec<LocalIdx, u32>,
    /// Where each one's moves lie in `moves`, once they are known.
    move_ranges: IndexVec<LocalIdx, Option<Range<u32>>>,
    pub moves: Vec<Move>,
    pub arrivals: Memo<BatchIdx, LocalIdx>,
    /// After a violation the search looks for a shorter way to one, until it has so many local states.
    stop_at: Option<usize>,
    /// The inbox that is being put together.
    draft: Vec<Envelope>,
}

impl<'t, 'a> LocalStates<'t, 'a> {
    /// None yet. They count messages, and are not reduced.
    pub fn new(
        table: &'t mut TransitionTable<'a>,
        rules: &'t Rules,
        budget: &'t mut Budget,
    ) -> Self {
        Self {
            table,
            rules,
            budget,
            counts_messages: true,
            reduces: false,
            is_over_bound: false,
            most_per_port: None,
            states: Interner::new(),
            inboxes: Lists::default(),
            depths: IndexVec::default(),
            move_ranges: IndexVec::default(),
            moves: Vec::new(),
            arrivals: Memo::default(),
            stop_at: None,
            draft: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.depths.len()
    }

    #[inline]
    pub fn get(&self, local: LocalIdx) -> LocalState {
        self.states[local]
    }

    pub fn has_violation(&self) -> bool {
        self.stop_at.is_some()
    }

    pub fn witness(&self, step: Move) -> WitnessStep {
        WitnessStep { transition: step.transition, violates: self.get(step.next).violated }
    }

    pub fn is_waking(&self, step: &Move) -> bool {
        self.table.transitions[step.transition].input == Input::Wake
    }

    /// The node at `level`, asleep and with an empty inbox.
    pub fn initial(&mut self, level: Level) -> LocalIdx {
        let entity = self.table.handlers.initial(self.table.order.node(level));
        self.intern(LocalState { entity, ..LocalState::default() }, 0)
    }

    /// `local` with `batch` added to its inbox.
    #[inline]
    pub fn receive(&mut self, batch: BatchIdx, local: LocalIdx) -> Result<LocalIdx, Limit> {
        if let Some(known) = self.arrivals.get(batch, local) {
            return Ok(known);
        }
        let old = self.get(local);
        self.draft_inbox(old.inbox, None, Some(batch));
        let inbox = self.finish_inbox(old.entity, Some(batch), |_| ())?;
        let new = self.intern(LocalState { inbox, ..old }, self.depths[local] + 1);
        self.arrivals.insert(batch, local, new);
        self.budget.bytes.search += 12;
        Ok(new)
    }

    /// Takes `step` in `state`, and adds it to `steps`. The reduction hides the deliveries of the
    /// messages that the step leaves stale, and a real run needs them, so they are added too.
    pub fn retrace(
        &mut self,
        state: &mut [LocalIdx],
        step: Move,
        steps: &mut Vec<WitnessStep>,
    ) -> Result<(), Limit> {
        steps.push(self.witness(step));
        let own = &self.table.transitions[step.transition];
        let event = &self.table.events[step.event];
        let mut changes = vec![(event.actor, own.taken, own.self_send, step.next)];
        for (level, batch) in event.batches.clone() {
            changes.push((level, None, Some(batch), self.receive(batch, state[level.place()])?));
        }
        for (level, taken, batch, after) in changes {
            let before = std::mem::replace(&mut state[level.place()], after);
            let (entity, mut stale) = (self.get(after).entity, Vec::new());
            self.draft_inbox(self.get(before).inbox, taken, batch);
            self.finish_inbox(entity, None, |envelope| stale.push(envelope))?;
            for envelope in stale {
                let found = self.table.of(entity, envelope.input(), self.budget)?;
                steps.extend(found.map(|transition| WitnessStep { transition, violates: false }));
            }
        }
        Ok(())
    }

    /// Where the moves of `local` lie in `moves`. Those with the same input lie together.
    #[inline]
    pub fn moves_of(&mut self, local: LocalIdx) -> Result<Range<usize>, Stop> {
        if self.move_ranges[local].is_none() {
            let first = self.moves.len() as u32;
            self.find_moves(local)?;
            self.move_ranges[local] = Some(first..self.moves.len() as u32);
        }
        Ok(self.known_moves(local))
    }

    /// The same, but empty if they have not been asked for yet.
    #[inline]
    pub fn known_moves(&self, local: LocalIdx) -> Range<usize> {
        self.move_ranges[local].as_ref().map_or(0..0, |it| it.start as usize..it.end as usize)
    }

    /// Whether `local`, whose moves are known, may rest for ever unless another message comes.
    pub fn is_quiescent(&self, local: LocalIdx) -> bool {
        let moves = &self.moves[self.known_moves(local)];
        let may_sleep_on = || self.waking(self.get(local).entity) == Waking::May;
        moves.is_empty() || (moves.iter().all(|step| self.is_waking(step)) && may_sleep_on())
    }

    /// Adds a node that ends in `local` to a `summary`.
    pub fn summarise(&mut self, summary: SummaryIdx, local: LocalIdx) -> SummaryIdx {
        let LocalState { entity, initiator, .. } = self.get(local);
        self.table.handlers.note_end(summary, entity, initiator || !self.rules.marks_initiators)
    }

    fn waking(&self, entity: EntityIdx) -> Waking {
        self.rules.waking[self.table.handlers.node(entity)]
    }

    fn intern(&mut self, state: LocalState, depth: u32) -> LocalIdx {
        let local = self.states.intern(state);
        if local.place() == self.len() {
            self.depths.push(depth);
            self.move_ranges.push(None);
            self.budget.bytes.search += 80;
        }
        local
    }

    /// Sets `draft` to `inbox`, less the message `taken` and plus `batch`.
    fn draft_inbox(&mut self, inbox: InboxIdx, taken: Option<Envelope>, batch: Option<BatchIdx>) {
        let draft = &mut self.draft;
        draft.clear();
        draft.extend_from_slice(self.inboxes.get(inbox));
        draft.iter().position(|&it| Some(it) == taken).map(|place| draft.remove(place));
        for &new in batch.map_or(&[][..], |batch| self.table.batches.get(batch)) {
            // Where the order on a link makes no difference, it must not tell two inboxes apart.
            let is_before = |it: &Envelope| {
                if self.rules.may_overtake { *it <= new } else { it.port <= new.port }
            };
            draft.insert(draft.iter().rposition(is_before).map_or(0, |place| place + 1), new);
        }
    }

    /// Makes an inbox of `draft`. Messages that are stale for `entity`, and that need not wait for
    /// an older one, are handed to `deliver_now` instead. If the only change is a new batch, the
    /// other messages are known to stay.
    fn finish_inbox(
        &mut self,
        entity: EntityIdx,
        only_new: Option<BatchIdx>,
        mut deliver_now: impl FnMut(Envelope),
    ) -> Result<InboxIdx, Limit> {
        let TransitionTable { handlers, staleness, batches, .. } = self.table;
        let (draft, mut kept, only_new) = (&mut self.draft, 0, only_new.map(|it| batches.get(it)));
        for place in 0..draft.len() {
            let envelope = draft[place];
            let is_behind = draft[..kept].last().is_some_and(|older| older.port == envelope.port);
            let may_be_stale = self.reduces && only_new.is_none_or(|new| new.contains(&envelope));
            let may_go = may_be_stale && (self.rules.may_overtake || !is_behind);
            if may_go && staleness.presume(*handlers, entity, envelope, self.budget)? {
                deliver_now(envelope);
            } else {
                draft[kept] = envelope;
                kept += 1;
            }
        }
        Ok(self.inboxes.intern(&draft[..kept], &mut self.budget.bytes.search))
    }

    /// Adds the moves of `local`. They are its node's share of the core's
    /// [enabled steps](election_core::System::enabled).
    #[inline(never)]
    fn find_moves(&mut self, local: LocalIdx) -> Result<(), Stop> {
        let LocalState { entity, inbox, violated, .. } = self.get(local);
        if violated || self.stop_at.is_some_and(|most| self.len() > most) {
            return Ok(());
        }
        let waking = (!self.table.handlers.is_awake(entity)).then(|| self.waking(entity));
        let mut inputs = SmallVec::<[_; 8]>::new();
        if matches!(waking, Some(Waking::May | Waking::Must)) {
            inputs.push(Input::Wake);
        }
        if waking != Some(Waking::Must) {
            for queue in self.inboxes.get(inbox).chunk_by(|a, b| a.port == b.port) {
                let distinct = queue.chunk_by(|a, b| a == b).map(|copies| copies[0]);
                let acceptable = distinct.filter(|&it| self.table.handlers.reacts_to(entity, it));
                self.rules.links.deliverable(acceptable).for_each(|it| inputs.push(it.input()));
            }
        }
        inputs.iter().try_for_each(|&input| self.add_moves(local, input))
    }

    /// Adds the moves in which `local` takes `input`.
    fn add_moves(&mut self, local: LocalIdx, input: Input<MessageIdx>) -> Result<(), Stop> {
        let state = self.get(local);
        for transition in self.table.of(state.entity, input, self.budget)? {
            self.budget.spend(4)?;
            let (next, event) = match self.after(state, transition)? {
                Some(next) => (next, self.table.transitions[transition].event),
                None => {
                    self.stop_at.get_or_insert(2 * self.len() + 10_000);
                    let node = self.table.handlers.node(state.entity);
                    let (silent, _) = self.table.event(node, Vec::new(), self.budget);
                    (LocalState { violated: true, ..state }, silent)
                }
            };
            let next = self.intern(next, self.depths[local] + 1);
            self.moves.push(Move { next, event, transition });
            self.budget.bytes.search += size_of::<Move>();
        }
        Ok(())
    }

    /// What a transition makes of `state`. `None` if it breaks a rule.
    fn after(&mut self, state: LocalState, by: TransitionIdx) -> Result<Option<LocalState>, Stop> {
        let (transition, rules) = (&self.table.transitions[by], self.rules);
        let Some(entity) = transition.next else { return Ok(None) };
        let sent = if self.counts_messages { state.sent + transition.sent } else { 0 };
        let ports = || self.table.network.degree(self.table.handlers.node(entity)).max(1) as u32;
        let is_up_to_luck = rules.bound.is_none() && !transition.coins.is_empty();
        if rules.bound.is_some_and(|bound| u64::from(sent) > bound) {
            self.is_over_bound = true;
            return Ok(None);
        } else if self.most_per_port.is_some_and(|most| is_up_to_luck || sent / ports() > most) {
            return Err(Stop::MaybeUnbounded);
        }
        let initiator =
            state.initiator || (transition.input == Input::Wake && rules.marks_initiators);
        self.draft_inbox(state.inbox, transition.taken, transition.self_send);
        if self.table.handlers.breaks_phase(state.entity, entity, &self.draft) {
            return Ok(None);
        }
        let inbox = self.finish_inbox(entity, None, |_| ())?;
        Ok(Some(LocalState { entity, inbox, sent, initiator, violated: false }))
    }
}
