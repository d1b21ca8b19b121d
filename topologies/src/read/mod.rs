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

/// Whether a text starts as a format does.
type Opens = fn(&str) -> bool;
type Reader = fn(&str, &mut Builder) -> Result<(), Fault>;

/// The formats that say what they are. All others are [`plain`].
const READERS: [(Format, Opens, Reader); 9] = [
    (Format::GraphMl, graphml::opens, graphml::read),
    (Format::Json, json::opens, json::read),
    (Format::Gml, gml::opens, gml::read),
    (Format::Dot, dot::opens, dot::read),
    (Format::MatrixMarket, matrix_market::opens, matrix_market::read),
    (Format::Pajek, pajek::opens, pajek::read),
    (Format::Dimacs, dimacs::opens, dimacs::read),
    (Format::Graph6, graph6::opens, graph6::read),
    (Format::Tgf, tgf::opens, tgf::read),
];

/// `name` is the file's, and is empty if it has none.
fn parse(text: &str, name: &Path, options: &ReadOptions) -> Result<Loaded, Fault> {
    if options.format.is_none() {
        unsupported::refuse(text, name)?;
    }
    let announced = || READERS.iter().find(|(_, opens, _)| opens(text)).map(|reader| reader.0);
    let format = options.format.or_else(announced).unwrap_or_else(|| Format::of_path(name));
    let weight = options.weight.as_deref();
    match READERS.iter().find(|reader| reader.0 == format) {
        Some((.., read)) => {
            let mut builder = Builder::new(weight);
            read(text, &mut builder)?;
            builder.finish(format)
        }
        None if !format.is_table() => plain::read_as(text, format, weight),
        None if options.format.is_some() => plain::read_table(text, format, weight),
        None => plain::read(text, format, weight),
    }
}
