//! Network files. Each format's reader feeds one [`Builder`], which repairs and checks the result.

mod builder;
mod description;
mod dot;
mod entities;
mod error;
mod format;
mod gml;
mod graphml;
mod id_lists;
mod index;
mod json;
mod list;
mod repairs;
mod source;

use std::{io::Read, path::Path};

use builder::Builder;
pub(crate) use entities::decode_entities;
use error::Fault;
pub use error::{Cause, Limit, ReadError};
pub use format::Format;
pub use id_lists::{IdList, read_id_lists, read_ids};
pub use repairs::Repairs;

use crate::Topology;

/// How to read a network.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// The format. If there is none, a file's extension decides, or else how the text starts.
    pub format: Option<Format>,
    /// The attribute or column that holds the weights, in any letter case. Every link must then
    /// have one. If there is none, `weight` or an edge list's third column is used.
    pub weight: Option<String>,
}

/// A network that has been read.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The network, which may be disconnected. Nodes are numbered in order of first appearance.
    pub topology: Topology,
    /// How it differs from the file. Show this to the user unless it is empty.
    pub repairs: Repairs,
}

/// Reads a network from a file.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Loaded, ReadError> {
    source::with_file(path, |text| parse(text, Some(Format::of_path(path)), options))
}

/// Reads a network from a stream, such as standard input.
pub fn read_from(stream: impl Read, options: &ReadOptions) -> Result<Loaded, ReadError> {
    read_bytes(&source::read_all(stream, 0)?, options)
}

/// Reads a network from the contents of a file.
pub fn read_bytes(bytes: &[u8], options: &ReadOptions) -> Result<Loaded, ReadError> {
    source::with_text(bytes, |text| parse(text, None, options))
}

fn parse(text: &str, by_name: Option<Format>, options: &ReadOptions) -> Result<Loaded, Fault> {
    let announced = Format::announced_by(text);
    let format = options.format.or(by_name).or(announced).unwrap_or(Format::EdgeList);
    let mut builder = Builder::new(options.weight.as_deref());
    match (format, announced) {
        (Format::GraphMl, _) => graphml::read(text, &mut builder),
        (Format::Gml, _) => gml::read(text, &mut builder),
        (Format::Dot, _) => dot::read(text, &mut builder),
        (Format::Json, _) => json::read(text, &mut builder),
        (_, Some(other)) if options.format.is_none() => Err(Cause::OtherFormat(other).into()),
        (Format::Csv | Format::Tsv | Format::EdgeList, _) => list::read(text, format, &mut builder),
    }?;
    builder.finish()
}
