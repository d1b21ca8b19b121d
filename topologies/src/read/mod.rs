//! Network files. Each format's reader feeds one [`Builder`], which repairs and checks the result.

mod attributes;
mod builder;
mod description;
mod dimacs;
mod dot;
mod entities;
mod error;
mod format;
mod gml;
mod graph6;
mod graphml;
mod id_lists;
mod index;
mod json;
mod lines;
mod list;
mod matrix_market;
mod names;
mod numbers;
mod origin;
mod pajek;
mod plain;
mod repairs;
mod rows;
mod source;
mod tgf;
mod unsupported;

use std::{io::Read, path::Path};

use builder::Builder;
pub(crate) use entities::decode_entities;
use error::Fault;
pub use error::{Cause, Limit, ReadError};
pub use format::Format;
pub use id_lists::{IdList, read_id_lists, read_ids};
pub use origin::Origin;
pub use repairs::Repairs;
pub use source::Encoding;

use crate::Topology;

/// How to read a network.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// The format. If there is none, how the text starts decides, or else the file's extension, or
    /// else which layout accounts for the whole text.
    pub format: Option<Format>,
    /// The attribute or column that holds the weights, in any letter case. Every link must then
    /// have one. If there is none, `weight` or an edge list's third column is used.
    pub weight: Option<String>,
    /// The encoding of text with no byte-order mark. If there is none, it is the one that an XML
    /// file declares, or else UTF-8.
    pub encoding: Option<Encoding>,
}

/// A network that has been read.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The network, which may be disconnected. Nodes are numbered in the order that the file
    /// declares them, or else in order of first appearance.
    pub topology: Topology,
    /// How it differs from the file. Show this to the user unless it is empty.
    pub repairs: Repairs,
}

/// Reads a network from a file.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Loaded, ReadError> {
    source::with_file(path, options.encoding, |text| parse(text, path, options))
}

/// Reads a network from a stream, such as standard input.
pub fn read_from(stream: impl Read, options: &ReadOptions) -> Result<Loaded, ReadError> {
    read_bytes(&source::read_all(stream, 0)?, options)
}

/// Reads a network from the contents of a file.
pub fn read_bytes(bytes: &[u8], options: &ReadOptions) -> Result<Loaded, ReadError> {
    source::with_text(bytes, options.encoding, |text| parse(text, Path::new(""), options))
}

/// `name` is the file's, and is empty if it has none.
fn parse(text: &str, name: &Path, options: &ReadOptions) -> Result<Loaded, Fault> {
    if options.format.is_none() {
        unsupported::refuse(text, name)?;
    }
    let format = options.format.or_else(|| Format::announced_by(text));
    let format = format.unwrap_or_else(|| Format::of_path(name));
    let weight = options.weight.as_deref();
    let read = match format {
        Format::GraphMl => graphml::read,
        Format::Gml => gml::read,
        Format::Dot => dot::read,
        Format::Json => json::read,
        Format::Dimacs => dimacs::read,
        Format::Pajek => pajek::read,
        Format::MatrixMarket => matrix_market::read,
        Format::Tgf => tgf::read,
        Format::Graph6 => graph6::read,
        Format::Csv | Format::Tsv | Format::EdgeList if options.format.is_none() => {
            return plain::read(text, format, weight);
        }
        Format::Csv | Format::Tsv | Format::EdgeList => {
            return plain::read_table(text, format, weight);
        }
        Format::Matrix | Format::AdjList | Format::Counted | Format::Pairs | Format::Ring => {
            return plain::read_as(text, format, weight);
        }
    };
    let mut builder = Builder::new(weight);
    read(text, &mut builder)?;
    builder.finish(format)
}
