//! What a node is told about its place in a real network.

use std::collections::HashSet;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::time::Duration;

use election_core::{End, Network, Port};
use rand::RngExt;
use rustls::pki_types::DnsName;

use crate::machine::system_rng;
use crate::{Credentials, Error};

/// One node's name, neighbours and keys.
#[derive(Clone, Debug)]
pub struct Config {
    /// Any text that sets this election apart. Nodes link only to those that give the same.
    pub election: String,
    /// The DNS name that this node's certificate is for. It need not resolve.
    pub name: String,
    /// Where this node listens.
    pub listen: SocketAddr,
    /// The far end of each port, in the order of the ports.
    pub neighbours: Vec<Neighbour>,
    /// How this node proves its name, and checks its neighbours'.
    pub credentials: Credentials,
    /// Whether the entity wakes by itself. At least one must.
    pub initiator: bool,
    /// How long the node may take, at most a year. Where roles are provisional, how long a link
    /// may stay down.
    pub timeout: Duration,
}

/// The far end of a link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Neighbour {
    /// Its [`name`](Config::name).
    pub name: String,
    /// Where it listens, as `host:port`. Of two neighbours, the one whose name sorts first connects.
    pub address: String,
    /// Tells apart several links between the same two nodes. Both ends give the same number.
    pub link: u32,
}

impl Config {
    /// The timeout that [`for_network`](Self::for_network) gives.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

    /// A config for each node of `network`, with new credentials, from their `addresses` in node
    /// order. They are named `node-0` and up, and all initiate.
    pub fn for_network(
        network: &dyn Network,
        addresses: &[impl ToString],
    ) -> Result<Vec<Self>, Error> {
        let (nodes, given) = (network.nodes(), addresses.len());
        if nodes != given {
            return Err(Error::Config(format!("{given} addresses were given for {nodes} nodes")));
        }
        let names = Vec::from_iter((0..nodes).map(|node| format!("node-{node}")));
        let neighbour = |end| {
            let far = network.peer(end);
            let (name, address) = (names[far.node].clone(), addresses[far.node].to_string());
            Neighbour { name, address, link: end.min(far).port.0 }
        };
        let election = format!("{:032x}", system_rng().random::<u128>());
        let config = |(node, credentials): (usize, _)| {
            let ends = Port::all(network.degree(node)).map(|port| End { node, port });
            Ok(Self {
                election: election.clone(),
                name: names[node].clone(),
                listen: Self::listening_for(&addresses[node].to_string())?,
                neighbours: ends.map(neighbour).collect(),
                credentials,
                initiator: true,
                timeout: Self::DEFAULT_TIMEOUT,
            })
        };
        Credentials::issue(&names)?.into_iter().enumerate().map(config).collect()
    }

    /// Opens the socket that this node listens on.
    pub fn bind(&self) -> Result<TcpListener, Error> {
        TcpListener::bind(self.listen).map_err(|error| Error::Listen(self.listen, error))
    }

    /// For each port, whether this node is the one that connects.
    pub(crate) fn dials(&self) -> Result<Vec<bool>, Error> {
        let mut taken = HashSet::new();
        let mut dials = Vec::new();
        for Neighbour { name, address, link } in &self.neighbours {
            Self::listening_for(address)?;
            // A loop has both its ends here, and the first connects to the second.
            let is_first_end = *name == self.name && !taken.contains(&(name, link, true));
            let dial = is_first_end || self.name < *name;
            if !taken.insert((name, link, dial)) {
                return Err(Error::Config(format!("link {link} to {name} is listed twice")));
            }
            dials.push(dial);
        }
        Ok(dials)
    }

    /// Where a node listens if its neighbours know it by `address`: there, or for a host name other
    /// than `localhost`, on every IPv4 interface.
    pub fn listening_for(address: &str) -> Result<SocketAddr, Error> {
        let by_name = || {
            let (host, port) = address.rsplit_once(':')?;
            DnsName::try_from(host).ok()?;
            let is_local = host.eq_ignore_ascii_case("localhost");
            let interface = if is_local { Ipv4Addr::LOCALHOST } else { Ipv4Addr::UNSPECIFIED };
            Some((interface, port.parse().ok()?).into())
        };
        (address.parse().ok().or_else(by_name))
            .filter(|address: &SocketAddr| address.port() != 0)
            .ok_or_else(|| {
                Error::Config(format!("{address:?} is not an address; write it as HOST:PORT"))
            })
    }
}
