//! Where the nodes of `elect cluster init` listen.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::ops::{Range, RangeFrom};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use election_catalogue::text::counted;
use election_runtime::Config;

use crate::files::read_text;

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

/// One host to a line, or all on one line.
fn parse(text: &str) -> Result<Vec<String>> {
    let words = |line: &str| {
        let content = line.split('#').next().unwrap_or_default().to_lowercase();
        let words = content.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
        Vec::from_iter(words.filter(|word| !word.is_empty()).map(str::to_owned))
    };
    let lines = (1..).zip(text.lines().map(words)).filter(|(_, words)| !words.is_empty());
    let lines = Vec::from_iter(lines);
    let mut hosts = Hosts::default();
    for (line, words) in &lines {
        let add = |word: &String| hosts.add(word);
        match &words[..] {
            [_, second, ..] if lines.len() > 1 => {
                Err(anyhow!("{second:?} follows the host; give one HOST or HOST:PORT to a line"))
            }
            _ => words.iter().try_for_each(add),
        }
        .with_context(|| format!("line {line}"))?;
    }
    Ok(hosts.addresses)
}

#[derive(Default)]
struct Hosts {
    addresses: Vec<String>,
    taken: HashSet<String>,
    /// For each host, the ports that have not been tried.
    ports: HashMap<String, RangeFrom<u32>>,
    are_on_loopback: Option<bool>,
}

impl Hosts {
    fn add(&mut self, word: &str) -> Result<()> {
        let word = if word.parse::<Ipv6Addr>().is_ok() { &format!("[{word}]") } else { word };
        let (host, port) = match word.rsplit_once(':').filter(|_| !word.ends_with(']')) {
            Some((host, port)) => (host, Some(port)),
            None => (word, None),
        };
        let host = if host == "localhost" { "127.0.0.1" } else { host };
        let address = match port {
            Some(port) => format!("{host}:{port}"),
            None => {
                let ports = self.ports.entry(host.to_owned()).or_insert(FIRST_PORT..);
                let mut addresses = ports.map(|port| format!("{host}:{port}"));
                addresses.find(|address| !self.taken.contains(address)).unwrap_or_default()
            }
        };
        let listen = Config::listening_for(&address).ok();
        let listen = listen.with_context(|| format!("{word:?} is neither HOST nor HOST:PORT"))?;
        let is_on_loopback = listen.ip().is_loopback();
        ensure!(
            *self.are_on_loopback.get_or_insert(is_on_loopback) == is_on_loopback,
            "some hosts are on loopback, where the others cannot reach them"
        );
        ensure!(self.taken.insert(address.clone()), "two nodes are at {address}");
        self.addresses.push(address);
        Ok(())
    }
}
