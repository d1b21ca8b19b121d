//! The election work every harness shares: two state machines, the id
//! assignment, the delay model and the result check.

use serde::{Deserialize, Serialize};

/// Port towards node i+1. What leaves on port p arrives on port p^1.
pub const RIGHT: u8 = 0;
/// Port towards node i-1.
pub const LEFT: u8 = 1;

#[inline]
pub fn neighbour(i: u32, port: u8, n: u32) -> u32 {
    match port {
        RIGHT if i + 1 == n => 0,
        RIGHT => i + 1,
        _ if i == 0 => n - 1,
        _ => i - 1,
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Msg {
    Election { id: u32, stage: u16 },
    Notify,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Status {
    Candidate,
    Waiting,
    Defeated,
    Follower,
    Leader,
}

pub trait Protocol: Clone + Send + Serialize + for<'a> Deserialize<'a> + 'static {
    /// True for W1 (unit delays, sorted ids); false for W2/W3.
    const UNIT: bool;
    fn new(id: u32) -> Self;
    fn wake(&mut self, send: &mut impl FnMut(u8, Msg));
    fn receive(&mut self, port: u8, msg: Msg, send: &mut impl FnMut(u8, Msg));
    fn outcome(&self) -> (u32, Status);
}

/// Chang-Roberts.
#[derive(Clone, Serialize, Deserialize)]
pub struct AsFar {
    id: u32,
    min: u32,
    status: Status,
}

impl Protocol for AsFar {
    const UNIT: bool = true;
    fn new(id: u32) -> Self {
        Self { id, min: id, status: Status::Candidate }
    }
    fn wake(&mut self, send: &mut impl FnMut(u8, Msg)) {
        send(RIGHT, Msg::Election { id: self.id, stage: 0 });
    }
    #[inline(always)]
    fn receive(&mut self, _: u8, msg: Msg, send: &mut impl FnMut(u8, Msg)) {
        match msg {
            Msg::Election { id, .. } if id < self.min => {
                self.min = id;
                send(RIGHT, msg);
            }
            Msg::Election { id, .. } if id == self.id => {
                self.status = Status::Leader;
                send(RIGHT, Msg::Notify);
            }
            Msg::Notify if self.status != Status::Leader => {
                self.status = Status::Follower;
                send(RIGHT, msg);
            }
            _ => {}
        }
    }
    fn outcome(&self) -> (u32, Status) {
        (self.id, self.status)
    }
}

/// Franklin. The winner waits for both of its own messages before it notifies,
/// so the count is 2n * stages + n and depends on the ids only.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stages {
    id: u32,
    /// First id heard in this stage; it came in on port `closed`.
    first: u32,
    /// Next-stage id that reached the closed port early (FIFO allows only one).
    early: u32,
    stage: u16,
    closed: u8,
    status: Status,
}

const NONE: u32 = u32::MAX;

impl Protocol for Stages {
    const UNIT: bool = false;
    fn new(id: u32) -> Self {
        Self { id, first: NONE, early: NONE, stage: 0, closed: 0, status: Status::Candidate }
    }
    #[inline]
    fn wake(&mut self, send: &mut impl FnMut(u8, Msg)) {
        self.stage += 1;
        let msg = Msg::Election { id: self.id, stage: self.stage };
        send(RIGHT, msg);
        send(LEFT, msg);
    }
    #[inline(always)]
    fn receive(&mut self, port: u8, msg: Msg, send: &mut impl FnMut(u8, Msg)) {
        match (self.status, msg) {
            (Status::Defeated, _) => {
                if let Msg::Notify = msg {
                    self.status = Status::Follower;
                }
                send(port ^ 1, msg);
            }
            (Status::Candidate, Msg::Election { id, .. }) => {
                (self.first, self.closed, self.status) = (id, port, Status::Waiting);
            }
            (Status::Waiting, Msg::Election { id, .. }) if port == self.closed => {
                assert_eq!(self.early, NONE, "link was not FIFO");
                self.early = id;
            }
            (Status::Waiting, Msg::Election { id, .. }) => {
                let early = std::mem::replace(&mut self.early, NONE);
                if id == self.id {
                    self.status = Status::Leader;
                    send(RIGHT, Msg::Notify);
                } else if self.id < id.min(self.first) {
                    self.wake(send);
                    self.first = early;
                    if early == NONE {
                        self.status = Status::Candidate;
                    }
                } else {
                    self.status = Status::Defeated;
                    if early != NONE {
                        send(port, Msg::Election { id: early, stage: self.stage + 1 });
                    }
                }
            }
            (Status::Leader, Msg::Notify) => {}
            _ => unreachable!("message in a state that cannot get one"),
        }
    }
    fn outcome(&self) -> (u32, Status) {
        (self.id, self.status)
    }
}

/// SplitMix64.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rng(pub u64);

impl Rng {
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (((z >> 32) * u64::from(bound)) >> 32) as u32
    }
    /// Arrival time on a FIFO link whose previous arrival was at `last`.
    #[inline]
    pub fn arrival(&mut self, now: u64, last: &mut u64) -> u64 {
        *last = (now + 1 + u64::from(self.below(100))).max(*last);
        *last
    }
}

/// Fills `ids` for run number `seed` and returns the generator for its delays.
pub fn assign<P: Protocol>(ids: &mut Vec<u32>, n: u32, seed: u64) -> Rng {
    let mut rng = Rng(seed);
    ids.clear();
    ids.extend(0..n);
    if !P::UNIT {
        for i in (1..n).rev() {
            ids.swap(i as usize, rng.below(i + 1) as usize);
        }
    }
    rng
}

/// Exactly one leader, it holds the smallest id, and all others follow.
pub fn check(outcomes: impl Iterator<Item = (u32, Status)>) {
    let mut leaders = 0;
    for (id, status) in outcomes {
        assert_eq!(status, if id == 0 { Status::Leader } else { Status::Follower });
        leaders += u32::from(status == Status::Leader);
    }
    assert_eq!(leaders, 1);
}

/// Parses `<name> <w1|w2|w3> <n> [runs]`, times `body(name, is_w1, n, runs)`
/// (set-up, check and tear-down included) and prints one JSON line.
pub fn cli(names: &str, body: impl FnOnce(&str, bool, u32, u64) -> Option<u64>) {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let start = std::time::Instant::now();
    let messages = (|| {
        let (w1, default_runs) = match args.get(1)?.as_str() {
            "w1" => (true, 1),
            "w2" => (false, 1),
            "w3" => (false, 100_000),
            _ => return None,
        };
        let n: u32 = args.get(2)?.parse().ok().filter(|&n| n >= 3)?;
        let runs = args.get(3).map_or(Some(default_runs), |r| r.parse().ok())?;
        let messages = body(&args[0], w1, n, runs)?;
        assert!(!w1 || messages == runs * (u64::from(n) * (u64::from(n) + 3) / 2));
        Some(messages)
    })();
    let Some(messages) = messages else {
        eprintln!("usage: <{names}> <w1|w2|w3> <n, at least 3> [runs]");
        std::process::exit(2);
    };
    println!("{{\"messages\":{messages},\"seconds\":{:.6}}}", start.elapsed().as_secs_f64());
}
