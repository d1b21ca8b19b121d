//! `simulator-peers <simcore|simcore-flat|desque> <w1|w2|w3> <n> [runs]`

mod on_desque;
mod on_simcore;
mod proto;

use proto::{AsFar, Protocol, Stages};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn bench<P: Protocol>(peer: &str, n: u32, runs: u64) -> Option<u64> {
    let run = match peer {
        "simcore" => on_simcore::per_node::<P>,
        "simcore-flat" => on_simcore::flat::<P>,
        "desque" => on_desque::run::<P>,
        _ => return None,
    };
    let mut ids = Vec::new();
    let mut messages = 0;
    for seed in 1..=runs {
        let rng = proto::assign::<P>(&mut ids, n, seed);
        messages += run(&ids, rng);
    }
    Some(messages)
}

fn main() {
    proto::cli("simcore|simcore-flat|desque", |peer, w1, n, runs| {
        if w1 { bench::<AsFar>(peer, n, runs) } else { bench::<Stages>(peer, n, runs) }
    });
}
