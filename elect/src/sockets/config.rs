//! A node's config file.

use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use election_core::{Briefing, Candidates, Keyword, Label, Parameters, Weight};
use election_experiments::digest;
use election_runtime::{Config, Credentials, Neighbour, Node};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::key::Elect;
use crate::{Catalogue, Key};

const VERSION: u32 = 1;

const PREAMBLE: &str = "\
# One node of an election, for `elect node`. It holds a private key: keep it secret.
# `listen` and each link's `address` may be edited.
";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NodeConfig {
    version: u32,
    election: String,
    pub(crate) name: String,
    listen: SocketAddr,
    pub(crate) protocol: String,
    pub(crate) id: u64,
    pub(crate) elect: Elect,
    candidates: Candidates,
    initiator: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    chords: Vec<u32>,
    /// The restriction that the election does not meet, if it was forced.
    pub(crate) forced: Option<String>,
    /// Of all that the protocol's restrictions were checked on. One node cannot check them again.
    checksum: Option<String>,
    #[serde(default, skip_serializing_if = "Parameters::is_empty")]
    parameters: Parameters,
    /// In the order of the ports.
    #[serde(default)]
    pub(crate) links: Vec<Link>,
    tls: Credentials,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Link {
    pub(crate) neighbour: String,
    address: String,
    #[serde(default)]
    link: u32,
    label: Option<Label>,
    weight: Option<Weight>,
}

impl NodeConfig {
    /// The most bytes in a file.
    pub(crate) const LONGEST: u64 = 16 << 20;

    pub(crate) fn new(
        protocol: &str,
        elect: Elect,
        briefing: Briefing<Key>,
        config: Config,
        forced: Option<String>,
    ) -> Self {
        let link = |(Neighbour { name, address, link }, (label, weight))| Link {
            neighbour: name,
            address,
            link,
            label,
            weight,
        };
        let mut node = Self {
            version: VERSION,
            election: config.election,
            name: config.name,
            listen: config.listen,
            protocol: protocol.to_owned(),
            id: elect.id(briefing.id),
            elect,
            candidates: briefing.candidates,
            initiator: config.initiator,
            chords: briefing.chords,
            forced,
            checksum: None,
            parameters: briefing.parameters,
            links: config.neighbours.into_iter().zip(briefing.ports).map(link).collect(),
            tls: config.credentials,
        };
        node.checksum = Some(node.checksum());
        node
    }

    pub(crate) fn to_toml(&self) -> Result<String> {
        Ok(format!("{PREAMBLE}{}", toml::to_string(self)?))
    }

    pub(crate) fn from_toml(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let Header { version } = parse(text)?;
        if version != VERSION {
            bail!("it has version {version}, and this elect reads version {VERSION}");
        }
        let node: Self = parse(text)?;
        ensure!(
            node.checksum.as_ref().is_none_or(|checksum| *checksum == node.checksum()),
            "its protocol, id, parameters or links have changed since `elect cluster init` checked them against the protocol's restrictions\nhelp: run that again, or delete the `checksum` line to vouch for them yourself"
        );
        Ok(node)
    }

    fn checksum(&self) -> String {
        let links = self.links.iter().map(|it| (&it.neighbour, it.link, it.label, it.weight));
        let checked = (&self.protocol, self.terms(), self.id, &self.chords, Vec::from_iter(links));
        let mut bytes = serde_json::to_vec(&checked).expect("plain data");
        bytes.extend(self.forced.iter().flat_map(|unmet| unmet.bytes()));
        digest(&bytes)
    }

    /// The settings that all nodes must share.
    fn terms(&self) -> String {
        let order = if self.elect == Elect::Max { "max" } else { "min" };
        let parameters = self.parameters.iter().map(|(name, value)| format!(" {name}={value}"));
        format!("{order} of {}{}", self.candidates.keyword(), String::from_iter(parameters))
    }

    /// Starts the node, on `listener` if it has one already.
    pub(crate) fn start(
        &self,
        catalogue: &Catalogue,
        timeout: Duration,
        listener: Option<TcpListener>,
    ) -> Result<Node<Key>> {
        let entry = catalogue.find(&self.protocol)?;
        for parameter in entry.about.parameters {
            let name = parameter.name;
            ensure!(self.parameters.contains_key(name), "the parameter `{name}` has no value");
        }
        let briefing = Briefing {
            id: self.elect.key(self.id),
            candidates: entry.about.form(self.candidates)?,
            parameters: self.parameters.clone(),
            chords: self.chords.clone(),
            ports: self.links.iter().map(|link| (link.label, link.weight)).collect(),
        };
        let neighbour = |Link { neighbour, address, link, .. }: &Link| Neighbour {
            name: neighbour.clone(),
            address: address.clone(),
            link: *link,
        };
        let config = Config {
            election: format!("{}, {}", self.election, self.terms()),
            name: self.name.clone(),
            listen: self.listen,
            neighbours: self.links.iter().map(neighbour).collect(),
            credentials: self.tls.clone(),
            initiator: self.initiator,
            timeout,
        };
        let listener = listener.map_or_else(|| config.bind(), Ok)?;
        (entry.sockets()?.start)(&briefing, config, listener)
    }
}

/// The error quotes neither the line nor any long word in it, which could be part of the key.
fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let words = error.message().split_inclusive([' ', '`', '"']);
        let message =
            String::from_iter(words.map(|word| if word.len() > 32 { "… " } else { word }));
        match error.span().filter(|span| span.end > 0) {
            Some(span) => {
                let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
                anyhow!("line {line}: {message}")
            }
            None => anyhow!(message),
        }
    })
}
