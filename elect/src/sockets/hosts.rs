//! Where the nodes of `elect cluster init` listen.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files::read_text;
use crate::text::counted;

/// The port of the first node on a host that is given without one.
const FIRST_PORT: u32 = 7400;
/// Below the ports that systems hand out to outgoing connections, so those cannot take a node's.
const LOOPBACK_PORTS: Range<u16> = 16_000..32_000;
const LONGEST_FILE: u64 = 4 << 20;

/// An address for each of so many `nodes`: from a file of `hosts`, or else on loopback.
pub(crate) fn addresses(hosts: Option<&Path>, nodes: usize) -> Result<Vec<String>> {
    let Some(path) = hosts else { return free_on_loopback(nodes) };
    let listed = || {
        let addresses = parse(&read_text(path, LONGEST_FILE)?)?;
        let (given, wanted) = (counted(addresses.len(), "host"), counted(nodes, "node"));
        ensure!(
            addresses.len() == nodes,
            "it lists {given} for {wanted}; give one for each node, and start any other line with #"
        );
        Ok(addresses)
    };
    listed().with_context(|| format!("cannot use the hosts in {}", path.display()))
}

/// The search starts at a random port, so that elections set up side by side seldom collide.
fn free_on_loopback(nodes: usize) -> Result<Vec<String>> {
    let start = RandomState::new().hash_one(()) as usize % LOOPBACK_PORTS.len();
    let ports = LOOPBACK_PORTS.cycle().skip(start).take(LOOPBACK_PORTS.len());
    let free = ports.filter(|&port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).is_ok());
    let addresses = Vec::from_iter(free.take(nodes).map(|port| format!("127.0.0.1:{port}")));
    ensure!(addresses.len() == nodes, "there are too few free ports on loopback");
    Ok(addresses)
}

fn parse(text: &str) -> Result<Vec<String>> {
    let (mut next_port, mut seen, mut addresses) = (HashMap::new(), HashSet::new(), Vec::new());
    for (line, content) in (1..).zip(text.lines()) {
        let content = content.split('#').next().unwrap_or_default().to_lowercase();
        let words = content.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
        for word in words.filter(|word| !word.is_empty()) {
            ensure!(
                word.parse::<u64>().is_err(),
                "line {line}: {word} is not a host; write each node as HOST or HOST:PORT"
            );
            let host =
                if word.parse::<Ipv6Addr>().is_ok() { format!("[{word}]") } else { word.into() };
            let address = if host.contains(':') && !host.ends_with(']') {
                host
            } else {
                let port = next_port.entry(host.clone()).or_insert(FIRST_PORT..).next();
                format!("{host}:{}", port.unwrap_or_default())
            };
            ensure!(seen.insert(address.clone()), "line {line}: two nodes are at {address:?}");
            addresses.push(address);
        }
    }
    Ok(addresses)
}
