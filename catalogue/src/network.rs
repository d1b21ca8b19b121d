//! From the name of a network to a topology.

use std::{io, path::Path};

use election_core::{Keyword, Network};
use election_topologies::{Ids, Loaded, ReadOptions, Spec, Topology, read, read_from, read_ids};

use crate::error::{Error, ensure};
use crate::text::{counted, printable};

/// The shapes whose one size is the number of nodes.
const SIZED_BY_NODES: [&str; 7] =
    ["ring", "directed-ring", "path", "star", "tree", "complete", "double-cube"];

/// A network to generate or read.
#[derive(Clone, Debug, Default)]
pub struct NetworkRequest {
    /// A shape such as `ring:8`, a file, or `-` for standard input.
    pub source: String,
    /// The network itself, if it is to hand. `source` is then only its name.
    pub topology: Option<Topology>,
    /// How its ports are numbered.
    pub ports: Ports,
    /// How a file is read.
    pub reading: ReadOptions,
    /// Whether to keep only the largest part of a disconnected file.
    pub largest_component: bool,
    /// It fixes random links, ports and ids.
    pub seed: u64,
}

/// How a network's ports are numbered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ports {
    /// As the shape or the file has them, saying which way they lead where it can.
    #[default]
    Oriented,
    /// At random.
    Shuffled,
    /// In every way, for a check.
    All,
}

impl Keyword for Ports {
    const ALL: &[Self] = &[Self::Oriented, Self::Shuffled, Self::All];

    fn keyword(self) -> &'static str {
        match self {
            Self::Oriented => "oriented",
            Self::Shuffled => "shuffled",
            Self::All => "all",
        }
    }
}

/// Whether `source` names a file. One may be called `run:2.gml`, but never hides a well-formed shape.
pub fn is_file(source: &str) -> bool {
    !Spec::looks_generated(source)
        || (source.parse::<Spec>().is_err() && Path::new(source).is_file())
}

/// The ids that some text stands for: anything that [`Ids`] parses, or `@FILE`.
pub fn parse_ids(text: &str) -> Result<Ids, Error> {
    Ok(match text.strip_prefix('@') {
        Some(path) => Ids::from_file(read_ids(path.as_ref())?),
        None => text.parse()?,
    })
}

impl From<&str> for NetworkRequest {
    fn from(source: &str) -> Self {
        Self { source: source.to_owned(), ..Self::default() }
    }
}

impl NetworkRequest {
    /// The network. Whatever was done to a file's is added to `notes`.
    pub fn load(&self, notes: &mut Vec<String>) -> Result<Topology, Error> {
        self.ensure_one_numbering()?;
        self.ensure_reading_is_used()?;
        Ok(self.wire(self.unwired(notes)?))
    }

    /// The network for so many ids. A shape named without a size takes that; any other is loaded once.
    pub(crate) fn sized_by_ids(
        &self,
        notes: &mut Vec<String>,
    ) -> Result<impl Fn(usize) -> Result<Topology, Error> + use<'_>, Error> {
        self.ensure_one_numbering()?;
        let has_no_size =
            !is_file(&self.source) && SIZED_BY_NODES.contains(&&*self.source.to_lowercase());
        let fixed = if has_no_size { None } else { Some(self.load(notes)?) };
        let sized = |nodes| Self { source: format!("{}:{nodes}", self.source), ..self.clone() };
        Ok(move |nodes| fixed.clone().map_or_else(|| sized(nodes).load(&mut Vec::new()), Ok))
    }

    pub(crate) fn ensure_one_numbering(&self) -> Result<(), Error> {
        ensure(
            self.ports != Ports::All,
            "only `elect check` takes --ports all; use oriented or shuffled",
        )
    }

    /// Refuses the options for files, unless this is one.
    pub(crate) fn ensure_reading_is_used(&self) -> Result<(), Error> {
        let ReadOptions { format, weight, encoding } = &self.reading;
        let options = [
            ("format", format.is_some()),
            ("weight", weight.is_some()),
            ("encoding", encoding.is_some()),
        ];
        options.into_iter().filter(|&(_, is_given)| is_given).try_for_each(|(option, _)| {
            ensure(
                is_file(&self.source),
                format_args!("--{option} is for files, and {} is generated", self.source),
            )
        })
    }

    /// `topology`, with its ports shuffled if they are to be.
    pub(crate) fn wire(&self, topology: Topology) -> Topology {
        if self.ports == Ports::Shuffled { topology.shuffle_ports(self.seed) } else { topology }
    }

    pub(crate) fn unwired(&self, notes: &mut Vec<String>) -> Result<Topology, Error> {
        if let Some(topology) = &self.topology {
            return Ok(topology.clone());
        }
        let (name, loaded) = match &*self.source {
            shape if !is_file(shape) => return Ok(Topology::generate(&shape.parse()?, self.seed)?),
            "-" => ("standard input", read_from(io::stdin(), &self.reading)),
            path => (path, read(path.as_ref(), &self.reading)),
        };
        let Loaded { topology, repairs } = loaded.map_err(|error| error.in_file(name))?;
        notes.extend((!repairs.is_empty()).then(|| format!("{}: {repairs}", printable(name))));
        if !self.largest_component {
            return Ok(topology);
        }
        let part = topology.largest_component();
        let left_out = topology.nodes() - part.nodes();
        if left_out > 0 {
            notes.push(format!("left out {} outside the largest part", counted(left_out, "node")));
        }
        Ok(part)
    }
}
