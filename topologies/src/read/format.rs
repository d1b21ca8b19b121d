//! Which format a file is in.

use std::{fmt, path::Path};

use election_core::Keyword;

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
    /// A square matrix of 0 and 1, or of weights.
    Matrix,
    /// A line of neighbours for each node. METIS is one.
    AdjList,
    /// A count, perhaps a list of the nodes, and then one link to a line.
    Counted,
    /// One link to a line, written as `(u, v, w)`, `(u,v) w` or `u-v w`.
    Pairs,
    /// A count, and then the ids of a ring.
    Ring,
    /// The format of the DIMACS challenges.
    Dimacs,
    /// Pajek's `.net`.
    Pajek,
    /// Matrix Market's coordinate form.
    MatrixMarket,
    /// The Trivial Graph Format.
    Tgf,
    /// nauty's graph6.
    Graph6,
}

impl Format {
    /// The format that a file's extension stands for, in any letter case.
    pub fn of_path(path: &Path) -> Self {
        let extension = path.extension().and_then(|extension| extension.to_str());
        match &*extension.unwrap_or_default().to_lowercase() {
            "gv" => Self::Dot,
            "g6" => Self::Graph6,
            // These say too little: `mesh.ring` may well be an edge list.
            "matrix" | "counted" | "pairs" | "ring" => Self::EdgeList,
            extension => Self::from_keyword(extension).unwrap_or(Self::EdgeList),
        }
    }

    /// Whether it is one link to a row of cells.
    pub(super) fn is_table(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv | Self::EdgeList)
    }

    /// Its keyword, its article, and its name in a sentence.
    fn names(self) -> [&'static str; 3] {
        match self {
            Self::GraphMl => ["graphml", "", "GraphML"],
            Self::Gml => ["gml", "", "GML"],
            Self::Dot => ["dot", "", "DOT"],
            Self::Json => ["json", "", "node-link JSON"],
            Self::Csv => ["csv", "", "CSV"],
            Self::Tsv => ["tsv", "", "TSV"],
            Self::EdgeList => ["edgelist", "an ", "edge list"],
            Self::Matrix => ["matrix", "a ", "matrix"],
            Self::AdjList => ["adjlist", "an ", "adjacency list"],
            Self::Counted => ["counted", "a ", "count and then links"],
            Self::Pairs => ["pairs", "a ", "list of pairs"],
            Self::Ring => ["ring", "a ", "count and then the ids of a ring"],
            Self::Dimacs => ["dimacs", "", "DIMACS"],
            Self::Pajek => ["pajek", "", "Pajek"],
            Self::MatrixMarket => ["mtx", "", "Matrix Market"],
            Self::Tgf => ["tgf", "", "TGF"],
            Self::Graph6 => ["graph6", "", "graph6"],
        }
    }
}

impl Keyword for Format {
    const ALL: &'static [Self] = &[
        Self::GraphMl,
        Self::Gml,
        Self::Dot,
        Self::Json,
        Self::Csv,
        Self::Tsv,
        Self::EdgeList,
        Self::Matrix,
        Self::AdjList,
        Self::Counted,
        Self::Pairs,
        Self::Ring,
        Self::Dimacs,
        Self::Pajek,
        Self::MatrixMarket,
        Self::Tgf,
        Self::Graph6,
    ];

    fn keyword(self) -> &'static str {
        self.names()[0]
    }
}

/// It prints as its name. `{:#}` adds the article, as in "an edge list".
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [_, article, name] = self.names();
        write!(f, "{}{name}", if f.alternate() { article } else { "" })
    }
}
