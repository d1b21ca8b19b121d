//! Two protocols as the draft chapter prints them.

use election_core::{
    Class, Context, Description, Entity, Kind, Local, Message, Port, Protocol, Restrictions, Role,
    Size, Wake,
};
use election_ring_protocols::ring::{Contest, NextState, OnRing};

const DIRECTED: Restrictions = Restrictions::on(Class::Ring).oriented();

/// A value with a counter: hops in All the Way, the stage and its half in UniStages.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Election(u64, u32);

impl Message for Election {
    const KINDS: &[&str] = &["election"];

    fn kind(&self) -> Kind {
        Kind::Election(0)
    }

    fn size(&self) -> Size {
        Size::ID + Size::number(self.1)
    }
}

/// Figures 5 and 6. The tally skips the node's own id, so it never reaches the ring's size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AllTheWay {
    id: u64,
    least: u64,
    tally: u32,
    size: Option<u32>,
}

impl Entity for AllTheWay {
    type Id = u64;
    type Message = Election;

    fn wake(&mut self, _: Wake, cx: &mut impl Context<Election>) {
        cx.send(Port::RIGHT, Election(self.id, 1));
    }

    fn receive(&mut self, _: Port, Election(id, hops): Election, cx: &mut impl Context<Election>) {
        if id == self.id {
            self.size = Some(hops);
        } else {
            (self.least, self.tally) = (self.least.min(id), self.tally + 1);
            cx.send(Port::RIGHT, Election(id, hops + 1));
        }
    }

    fn role(&self) -> Option<Role<&u64>> {
        let role = if self.least == self.id { Role::Leader } else { Role::Follower(&self.least) };
        (self.size == Some(self.tally)).then_some(role)
    }
}

impl Protocol for AllTheWay {
    const DESCRIPTION: Description =
        Description { restrictions: DIRECTED, ..Description::named("all-the-way") };

    fn create(local: Local<'_, u64>) -> Self {
        Self { id: local.id, least: local.id, tally: 0, size: None }
    }
}

/// Figures 23 and 24. The test for the leader also applies to a stage's second message, so the last
/// two candidates both pass it.
pub type UniStages = OnRing<u64, UniCandidate>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UniCandidate {
    value: u64,
    first: Option<u64>,
}

impl Contest<u64> for UniCandidate {
    type Message = Election;

    const DESCRIPTION: Description =
        Description { restrictions: DIRECTED.fifo(), ..Description::named("uni-stages") };

    fn stand(&id: &u64, cx: &mut impl Context<Election>) -> Self {
        cx.send(Port::RIGHT, Election(id, 1));
        Self { value: id, first: None }
    }

    fn receive(
        &mut self,
        _: &u64,
        _: Port,
        Election(value, step): Election,
        cx: &mut impl Context<Election>,
    ) -> NextState {
        match self.first.take() {
            _ if value == self.value => return NextState::Leader,
            None => self.first = Some(value),
            Some(first) if first < value.min(self.value) => self.value = first,
            Some(_) => return NextState::Defeated,
        }
        cx.send(Port::RIGHT, Election(self.first.unwrap_or(self.value), step + 1));
        NextState::Same
    }
}
