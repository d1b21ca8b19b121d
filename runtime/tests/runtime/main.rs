//! Nodes on loopback: with their connections cut, among faulty neighbours, and among strangers.

mod audited;
mod cluster;
mod cuts;
mod faults;
mod proxy;
mod strangers;
