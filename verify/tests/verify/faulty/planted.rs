//! Chang and Roberts's protocol, with one fault planted in it.

use election_core::{
    Bound, Class, Context, Description, Entity, Kind, Local, Message, Port, Protocol, Restrictions,
    Role, Size, Wake, Winner,
};

pub mod fault {
    pub const NONE: u8 = 0;
    /// A node that is woken by a message forgets to stand.
    pub const SLEEPY: u8 = 1;
    /// A node leads as soon as it has swallowed two ids.
    pub const HASTY: u8 = 2;
    /// Followers name themselves.
    pub const VAIN: u8 = 3;
    /// An id that comes home goes round again.
    pub const ENDLESS: u8 = 4;
    /// The same, counting its laps, so that no state repeats.
    pub const COUNTING: u8 = 5;
    /// The stated bound leaves out the announcement.
    pub const COSTLY: u8 = 6;
    /// It panics if an id comes after the announcement, as one can on unordered links.
    pub const BRITTLE: u8 = 7;
    /// The leader steps down when its announcement returns.
    pub const FICKLE: u8 = 8;
    /// It refuses all but odd ids until it has had one, but its phase does not say so.
    pub const MOODY: u8 = 9;
    /// The announcement goes the wrong way.
    pub const BACKWARD: u8 = 10;
    /// It claims a spanning tree, in which the leader has a parent too.
    pub const ROOTLESS: u8 = 11;
    /// The largest id wins.
    pub const UPSIDE_DOWN: u8 = 12;
    /// No fault: it lets ids repeat, and then refuses every ring on which they do.
    pub const FUSSY: u8 = 13;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Planted<const FAULT: u8> {
    id: u64,
    heard: bool,
    swallowed: u8,
    leader: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    Elect { id: u64, laps: u32 },
    Notify(u64),
}

impl<const FAULT: u8> Entity for Planted<FAULT> {
    type Id = u64;
    type Message = Token;

    fn wake(&mut self, cause: Wake, cx: &mut impl Context<Token>) {
        if FAULT != fault::SLEEPY || cause == Wake::Spontaneous {
            cx.send(Port::RIGHT, Token::Elect { id: self.id, laps: 0 });
        }
    }

    fn receive(&mut self, _: Port, token: Token, cx: &mut impl Context<Token>) {
        self.heard = FAULT == fault::MOODY;
        match token {
            Token::Elect { .. } if self.leader.is_some() => {
                assert_ne!(FAULT, fault::BRITTLE, "a late id")
            }
            Token::Elect { id, laps } if id == self.id => match FAULT {
                fault::ENDLESS => cx.send(Port::RIGHT, token),
                fault::COUNTING => cx.send(Port::RIGHT, Token::Elect { id, laps: laps + 1 }),
                _ => self.lead(cx),
            },
            Token::Elect { id, .. } if (id < self.id) != (FAULT == fault::UPSIDE_DOWN) => {
                cx.send(Port::RIGHT, token)
            }
            Token::Elect { .. } => {
                self.swallowed += u8::from(FAULT == fault::HASTY);
                if self.swallowed == 2 {
                    self.lead(cx);
                }
            }
            Token::Notify(_) if self.leader.is_some() => {
                self.leader = self.leader.filter(|_| FAULT != fault::FICKLE)
            }
            Token::Notify(leader) => {
                self.leader = Some(leader);
                cx.send(Port::RIGHT, token);
            }
        }
    }

    fn role(&self) -> Option<Role<&u64>> {
        let leader = self.leader.as_ref()?;
        let named = if FAULT == fault::VAIN { &self.id } else { leader };
        Some(if *leader == self.id { Role::Leader } else { Role::Follower(named) })
    }

    fn accepts(&self, _: Port, token: &Token) -> bool {
        FAULT != fault::MOODY
            || self.heard
            || matches!(token, Token::Elect { id, .. } if id % 2 == 1)
    }

    fn phase(&self) -> Option<u64> {
        Some(0)
    }

    fn is_halted(&self) -> bool {
        false
    }

    fn parent(&self) -> Option<Port> {
        Some(Port::LEFT)
    }
}

impl<const FAULT: u8> Planted<FAULT> {
    fn lead(&mut self, cx: &mut impl Context<Token>) {
        self.leader = Some(self.id);
        cx.send(
            if FAULT == fault::BACKWARD { Port::LEFT } else { Port::RIGHT },
            Token::Notify(self.id),
        );
    }
}

impl<const FAULT: u8> Protocol for Planted<FAULT> {
    const DESCRIPTION: Description = Description {
        restrictions: match (FAULT, Restrictions::on(Class::Ring).oriented()) {
            (fault::FUSSY, ring) => ring.repeated_ids().provided("no repeats", |facts| {
                let all_differ = facts.ranks().contains(&(facts.nodes as usize - 1));
                if all_differ { Ok(()) } else { Err("an id repeats".into()) }
            }),
            (_, ring) => ring,
        },
        winner: Winner::Smallest,
        builds_tree: FAULT == fault::ROOTLESS,
        bound: match FAULT {
            fault::ENDLESS => Bound::unlimited("for ever"),
            fault::COSTLY => {
                Bound::at_most("n(n+1)/2", |facts| facts.nodes * (facts.nodes + 1) / 2)
            }
            _ => Bound::at_most("n(n+3)/2", |facts| facts.nodes * (facts.nodes + 3) / 2),
        },
        ..Description::named("planted")
    };

    fn create(local: Local<'_, u64>) -> Self {
        Self { id: local.id, heard: false, swallowed: 0, leader: None }
    }
}

impl Message for Token {
    const KINDS: &[&str] = &["elect"];

    fn kind(&self) -> Kind {
        if let Self::Notify(_) = self { Kind::Notification } else { Kind::Election(0) }
    }

    fn size(&self) -> Size {
        Size::ID
    }
}
