//! A first attempt: every id makes one lap, and a node decides when its own comes home.

use elect::{Key, prelude::*};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Message)]
pub struct Token(Key);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Protocol)]
#[description(summary: "Every id makes one lap", winner: Winner::Smallest)]
#[description(restrictions: Restrictions::on(Class::Ring).oriented())]
#[description(bound: Bound::at_most("n^2", |ring| ring.nodes * ring.nodes))]
#[create(|local| Self { id: local.id, smallest: local.id, home: false })]
pub struct Lap {
    id: Key,
    smallest: Key,
    home: bool,
}

impl Entity for Lap {
    type Id = Key;
    type Message = Token;

    fn wake(&mut self, _: Wake, cx: &mut impl Context<Token>) {
        cx.send(Port::RIGHT, Token(self.id));
    }

    fn receive(&mut self, _: Port, Token(id): Token, cx: &mut impl Context<Token>) {
        self.smallest = self.smallest.min(id);
        if id == self.id {
            self.home = true;
        } else {
            cx.send(Port::RIGHT, Token(id));
        }
    }

    fn role(&self) -> Option<Role<&Key>> {
        let leads = self.smallest == self.id;
        self.home.then_some(if leads { Role::Leader } else { Role::Follower(&self.smallest) })
    }
}
