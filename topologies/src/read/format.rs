//! Which format a file is in.

use std::{fmt, path::Path};

use election_core::Keyword;

use super::{dot, gml};

/// A format of network files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// GraphML.
    GraphMl,
    /// The Graph Modelling Language.
    Gml,
    /// Graphviz's language.
    Dot,
    /// Node-link JSON, as networkx and D3 have it.
    Json,
    /// A table of links, with commas or semicolons.
    Csv,
    /// A table of links, with tabs.
    Tsv,
    /// One link to a line.
    EdgeList,
}

impl Format {
    /// The format that a file's extension stands for, in any letter case.
    pub fn of_path(path: &Path) -> Self {
        match path.extension().and_then(|extension| extension.to_str()).unwrap_or_default() {
            extension if extension.eq_ignore_ascii_case("gv") => Self::Dot,
            extension => Self::from_keyword(extension).unwrap_or(Self::EdgeList),
        }
    }

    /// The format whose opening `text` has. Lists of links have none.
    pub(super) fn announced_by(text: &str) -> Option<Self> {
        let start = text.trim_start();
        if ["<?xml", "<graphml", "<!"].iter().any(|opening| start.starts_with(opening)) {
            Some(Self::GraphMl)
        } else if start.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) {
            Some(Self::Json)
        } else if gml::opens(text) {
            Some(Self::Gml)
        } else {
            dot::opens(text).then_some(Self::Dot)
        }
    }
}

impl Keyword for Format {
    const ALL: &'static [Self] =
        &[Self::GraphMl, Self::Gml, Self::Dot, Self::Json, Self::Csv, Self::Tsv, Self::EdgeList];

    fn keyword(self) -> &'static str {
        match self {
            Self::GraphMl => "graphml",
            Self::Gml => "gml",
            Self::Dot => "dot",
            Self::Json => "json",
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::EdgeList => "edgelist",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GraphMl => "GraphML",
            Self::Gml => "GML",
            Self::Dot => "DOT",
            Self::Json => "node-link JSON",
            Self::Csv => "CSV",
            Self::Tsv => "TSV",
            Self::EdgeList => "edge list",
        })
    }
}
