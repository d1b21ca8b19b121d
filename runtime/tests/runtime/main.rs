//! Nodes on loopback: with their connections cut, among faulty neighbours, and among strangers.

mod audited;
mod cuts;
mod faults;
mod proxy;
mod stage;
mod strangers;
