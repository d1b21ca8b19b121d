//! An election over a transport of your own: one thread for each node, joined by channels.
//!
//! It uses this crate and the standard library, and nothing else.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use election_ring_protocols::{Candidates, Entity, Outbox, Port, Process, Role, Stages};

type Mac = [u8; 6];
/// A message, and the port that it arrives on.
type Packet = (Port, <Stages<Mac> as Entity>::Message);

/// Runs one node until it has decided. `neighbours` are by port: right, then left.
fn node(mac: Mac, inbox: &Receiver<Packet>, neighbours: [&Sender<Packet>; 2]) -> Role<Mac> {
    let mut process = Process::new(Stages::new(mac, Candidates::All));
    let mut outbox = Outbox::deterministic();
    process.start(&mut outbox);
    loop {
        for (port, message) in outbox.drain() {
            // A neighbour that has finished has hung up, and needs no more messages.
            let _ = neighbours[port.index()].send((port.opposite(), message));
        }
        if let Some(role) = process.role() {
            return role.cloned();
        }
        let (port, message) = inbox.recv().expect("the senders outlive the nodes");
        process.deliver(port, message, &mut outbox);
    }
}

fn main() {
    let macs: [Mac; 5] = [0x9c, 0x41, 0xe7, 0x0b, 0x58].map(|last| [0x02, 0, 0, 0, 0, last]);
    let (senders, inboxes): (Vec<_>, Vec<_>) = macs.iter().map(|_| channel()).unzip();
    let roles: Vec<_> = thread::scope(|scope| {
        let spawn = |(i, inbox)| {
            let neighbours = [1, macs.len() - 1].map(|step| &senders[(i + step) % macs.len()]);
            scope.spawn(move || node(macs[i], &inbox, neighbours))
        };
        let threads: Vec<_> = inboxes.into_iter().enumerate().map(spawn).collect();
        threads.into_iter().map(|thread| thread.join().expect("no node panics")).collect()
    });
    for (mac, role) in macs.iter().zip(roles) {
        println!("{mac:02x?}: {role:02x?}");
        assert_eq!(role, if *mac == macs[3] { Role::Leader } else { Role::Follower(macs[3]) });
    }
}

#[test]
fn the_smallest_address_is_elected() {
    main();
}
