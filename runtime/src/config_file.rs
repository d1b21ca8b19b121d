//! A node's config file.

use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use election_core::{
    AnyDefinition, Candidates, Codec, Elect, Key, Keyword, NodeKnowledge, Parameters, Port,
    PortLabel, Weight, panics,
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use twox_hash::XxHash64;

use crate::{Config, Credentials, Error, Neighbour, Node};

const VERSION: u32 = 1;

const PREAMBLE: &str = "\
# One node of an election, for `elect node`. It holds a private key: keep it secret.
# `listen` and each link's `address` may be edited.
";

/// All that one node needs, as TOML: its [`Config`], its protocol, and what its entity knows.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConfigFile {
    version: u32,
    election: String,
    /// The name in its certificate.
    pub name: String,
    listen: SocketAddr,
    /// The protocol's name.
    pub protocol: String,
    /// Its id.
    pub id: u64,
    elect: Elect,
    candidates: Candidates,
    initiator: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    chords: Vec<u32>,
    /// The restriction that the election does not meet, if it was forced.
    pub forced: Option<String>,
    /// Of all that the protocol's restrictions were checked on. One node cannot check them again.
    checksum: Option<String>,
    #[serde(default, skip_serializing_if = "Parameters::is_empty")]
    parameters: Parameters,
    /// In the order of the ports.
    #[serde(default)]
    links: Vec<Link>,
    tls: Credentials,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Link {
    neighbour: String,
    address: String,
    #[serde(default)]
    link: u32,
    label: Option<PortLabel>,
    weight: Option<Weight>,
}

impl ConfigFile {
    /// The most bytes in a file.
    pub const LONGEST: u64 = 16 << 20;

    /// The file of a node with this `knowledge`, in an election that may be `forced`.
    pub fn new(
        protocol: &str,
        elect: Elect,
        knowledge: NodeKnowledge<Key>,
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
            id: knowledge.id.into(),
            elect,
            candidates: knowledge.candidates,
            initiator: config.initiator,
            chords: knowledge.chords,
            forced,
            checksum: None,
            parameters: knowledge.parameters,
            links: config.neighbours.into_iter().zip(knowledge.ports).map(link).collect(),
            tls: config.credentials,
        };
        node.checksum = Some(node.checksum());
        node
    }

    /// The name of the neighbour at `port`.
    pub fn neighbour(&self, port: Port) -> Option<&str> {
        self.links.get(port.index()).map(|link| &*link.neighbour)
    }

    /// Its text.
    pub fn to_toml(&self) -> Result<String, Error> {
        let text = toml::to_string(self).map_err(|error| Error::Config(error.to_string()))?;
        Ok(format!("{PREAMBLE}{text}"))
    }

    /// Reads the text of any version up to this release's.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let Header { version } = parse(text)?;
        if version != VERSION {
            return Err(Error::Config(format!(
                "it has version {version}, and this elect reads version {VERSION}"
            )));
        }
        let node: Self = parse(text)?;
        if node.checksum.as_ref().is_some_and(|checksum| *checksum != node.checksum()) {
            return Err(Error::Config("its protocol, id, parameters or links have changed since `elect cluster init` checked them against the protocol's restrictions\nhelp: run that again, or delete the `checksum` line to vouch for them yourself".to_owned()));
        }
        Ok(node)
    }

    fn checksum(&self) -> String {
        let links = self.links.iter().map(|it| (&it.neighbour, it.link, it.label, it.weight));
        let checked = (&self.protocol, self.terms(), self.id, &self.chords, Vec::from_iter(links));
        let mut bytes = serde_json::to_vec(&checked).expect("plain data");
        bytes.extend(self.forced.iter().flat_map(|unmet| unmet.bytes()));
        format!("{:016x}", XxHash64::oneshot(0, &bytes))
    }

    /// The settings that all nodes must share.
    fn terms(&self) -> String {
        let order = self.elect.keyword();
        let parameters = self.parameters.iter().map(|(name, value)| format!(" {name}={value}"));
        format!("{order} of {}{}", self.candidates.keyword(), String::from_iter(parameters))
    }

    /// Starts the node, on `listener` if it has one already. `protocol` is the one that it names.
    pub fn start(
        &self,
        protocol: &AnyDefinition<'_, Key>,
        codec: Codec,
        timeout: Duration,
        listener: Option<TcpListener>,
    ) -> Result<Node<Key>, Error> {
        let about = protocol.description();
        for parameter in about.parameters {
            let name = parameter.name;
            if !self.parameters.contains_key(name) {
                return Err(Error::Config(format!("the parameter `{name}` has no value")));
            }
        }
        let is_known = |name: &str| about.parameters.iter().any(|known| known.name == name);
        if let Some(name) = self.parameters.keys().find(|name| !is_known(name)) {
            return Err(Error::Config(format!("{} has no parameter `{name}`", about.name)));
        }
        let knowledge = NodeKnowledge {
            id: self.elect.key(self.id),
            candidates: about
                .form(self.candidates)
                .map_err(|lack| Error::Config(lack.to_string()))?,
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
        let entity = panics::catch(|| knowledge.entity(protocol)).map_err(|panic| {
            Error::Config(format!("the protocol cannot start with this config: {}", panic.message))
        })?;
        Node::start_any(listener, protocol, codec, entity, config)
    }
}

/// The error quotes neither the line nor any long word in it, which could be part of the key.
fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    toml::from_str(text).map_err(|error| {
        let words = error.message().split_inclusive([' ', '`', '"']);
        let message =
            String::from_iter(words.map(|word| if word.len() > 32 { "… " } else { word }));
        match error.span().filter(|span| span.end > 0) {
            Some(span) => {
                let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
                Error::Config(format!("line {line}: {message}"))
            }
            None => Error::Config(message),
        }
    })
}
