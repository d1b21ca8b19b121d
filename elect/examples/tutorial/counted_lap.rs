//! The fix: tokens count their hops, so a node knows how many ids to wait for.

use elect::{Key, prelude::*};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
pub struct Token(Key, u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Protocol)]
#[description(summary: "Every id makes one lap", winner: Winner::Smallest)]
#[description(restrictions: Restrictions::on(Class::Ring).oriented())]
#[description(bound: Bound::at_most("n^2", |ring| ring.nodes * ring.nodes))]
#[create(|local| Self { id: local.id, smallest: local.id, seen: 0, ring_size: None })]
pub struct CountedLap {
    id: Key,
    smallest: Key,
    seen: u32,
    ring_size: Option<u32>,
}

impl Entity for CountedLap {
    type Id = Key;
    type Message = Token;

    fn wake(&mut self, _: Wake, cx: &mut impl Context<Token>) {
        cx.send(Port::RIGHT, Token(self.id, 1));
    }

    fn receive(&mut self, _: Port, Token(id, hops): Token, cx: &mut impl Context<Token>) {
        self.smallest = self.smallest.min(id);
        self.seen += 1;
        if id == self.id {
            self.ring_size = Some(hops);
        } else {
            cx.send(Port::RIGHT, Token(id, hops + 1));
        }
    }

    fn role(&self) -> Option<Role<&Key>> {
        let leads = self.smallest == self.id;
        let has_seen_all = self.ring_size == Some(self.seen);
        has_seen_all.then_some(if leads { Role::Leader } else { Role::Follower(&self.smallest) })
    }
}
