//! Why a file could not be read.

use std::{fmt, io, path::PathBuf};

use crate::{TooLarge, memory::Bytes};

/// Why a file could not be read. It prints as `net.gml, line 12: ` and the cause.
#[derive(Debug, thiserror::Error)]
pub struct ReadError {
    /// The file, if it has a name.
    pub file: Option<PathBuf>,
    /// The line, from 1, if the fault is on one.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: Cause,
}

impl ReadError {
    /// The same error, said to be in `file`.
    #[must_use]
    pub fn in_file(self, file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..self }
    }
}

impl From<Cause> for ReadError {
    fn from(cause: Cause) -> Self {
        Self { file: None, line: None, cause }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}, line {line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        write!(f, "{}", self.cause)
    }
}

/// What is wrong with a file. Text quoted from it is cut short if it is long.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// It cannot be opened or read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is not text in the encoding that it was taken to have.
    #[error(
        "this is not {0} text; unpack the file if it is compressed, \
         save it as UTF-8, or name a network's encoding, as in --encoding windows-1252"
    )]
    NotText(&'static str),
    /// The encoding that it declares, or that was asked for, is not known.
    #[error("the encoding {0:?} is unknown; give --encoding a name such as utf-8 or windows-1252")]
    UnknownEncoding(String),
    /// It is in a format that is known and not read.
    #[error("this is {0}, which is not read; save the network as GraphML or as an edge list")]
    Unsupported(&'static str),
    /// Two readings fit it equally well, and give different networks.
    #[error("this could be {first} or {second}; {advice}")]
    Ambiguous {
        /// One reading.
        first: String,
        /// The other.
        second: String,
        /// What settles it.
        advice: String,
    },
    /// It gives a count that the rest does not bear out.
    #[error("the count of {what}s is {stated}, but {found} follow")]
    WrongCount {
        /// `node`, `link` or `id`.
        what: &'static str,
        /// The count that it gives.
        stated: usize,
        /// How many there are.
        found: usize,
    },
    /// A cell holds `#N/A` or the like.
    #[error("{0} is a spreadsheet's error; correct that cell")]
    SpreadsheetError(String),
    /// It breaks the rules of its format.
    #[error("{0}")]
    Syntax(String),
    /// It ends too soon.
    #[error("the file ends before {0}; it may have been cut short")]
    CutShort(String),
    /// It holds nothing.
    #[error("the file holds no {0}")]
    Empty(&'static str),
    /// It holds more than one graph.
    #[error("a second graph starts here; put each network in a file of its own")]
    SecondGraph,
    /// A link leads to a node that is not declared.
    #[error("a link leads to the unknown node {0:?}; declare that node or correct the link")]
    UnknownEndpoint(String),
    /// Two nodes have the same key.
    #[error("a second node has the id {0:?}; give each node its own")]
    RepeatedNode(String),
    /// A weight is not a finite number.
    #[error("the weight {0:?} is not a finite number")]
    BadWeight(String),
    /// A weight could have a decimal mark or a thousands separator.
    #[error(
        "the weight {0:?} could have a decimal mark or a thousands separator; \
         remove the separator, or add a 0 to the decimals"
    )]
    AmbiguousWeight(String),
    /// A link lacks the attribute that was asked for, although others have it.
    #[error("this link has no {0:?}, although others do; give every link a weight")]
    MissingWeight(String),
    /// No link has the attribute that was asked for.
    #[error("no link has a value for {key:?}; {}", alternatives(.found))]
    NoSuchWeight {
        /// The attribute asked for.
        key: String,
        /// The first few attributes that links do have.
        found: Vec<String>,
    },
    /// A protocol uses weights, and the links have only numbers under these other names.
    #[error(
        "the links have no weight, but numbers under another name; give --weight {}",
        .0.join(" or --weight ").escape_debug()
    )]
    UnchosenWeight(Vec<String>),
    /// It is beyond a limit.
    #[error("the file is beyond the limit of {0}")]
    Beyond(Limit),
    /// It does not fit in memory.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

fn alternatives(found: &[String]) -> String {
    if found.is_empty() {
        return "the links have no named attributes".into();
    }
    format!("choose one of {}", found.join(", ").escape_debug())
}

impl Cause {
    /// This cause, at a byte of the text.
    #[cold]
    pub(super) fn at(self, at: usize) -> Fault {
        Fault(Box::new((Some(at), self)))
    }

    /// Fails if the count `stated` at a byte of the text is not how many were `found`.
    pub(super) fn check_count(
        what: &'static str,
        stated: usize,
        found: usize,
        at: usize,
    ) -> Result<(), Fault> {
        if stated == found { Ok(()) } else { Err(Self::WrongCount { what, stated, found }.at(at)) }
    }

    /// `found` is `None` at the end of the text.
    #[cold]
    pub(super) fn expected(wanted: &str, found: Option<&str>) -> Self {
        match found {
            Some(found) => Self::Syntax(format!("expected {wanted}, found {:?}", excerpt(found))),
            None => Self::CutShort(wanted.into()),
        }
    }
}

/// A cause and perhaps the byte where it lies. Lines are counted only when there is an error.
#[derive(Debug)]
pub(super) struct Fault(pub Box<(Option<usize>, Cause)>);

impl Fault {
    pub fn is_ambiguity(&self) -> bool {
        matches!(self.0.1, Cause::Ambiguous { .. })
    }

    pub fn syntax(at: usize, message: impl Into<String>) -> Self {
        Cause::Syntax(message.into()).at(at)
    }
}

impl<C: Into<Cause>> From<C> for Fault {
    fn from(cause: C) -> Self {
        Self(Box::new((None, cause.into())))
    }
}

/// As much of a file's text as belongs in a message.
pub(super) fn excerpt(text: &str) -> String {
    const CHARACTERS: usize = 80;
    text.char_indices().nth(CHARACTERS).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// A limit on files, far above real use, that keeps a bad one from exhausting time or memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The size of a file.
    Bytes,
    /// Nodes.
    Nodes,
    /// Links as listed, before any are merged.
    Links,
    /// The length of a key, label or attribute's name, or of a cell of a table, in bytes.
    Name,
    /// XML elements, GML lists or DOT subgraphs inside one another.
    Depth,
    /// GraphML keys, named DOT subgraphs, or the columns of a table.
    Definitions,
}

impl Limit {
    /// The most that is allowed.
    pub const fn most(self) -> u64 {
        match self {
            Self::Bytes => 500_000_000,
            Self::Nodes | Self::Links => 50_000_000,
            Self::Name => 1_000_000,
            Self::Depth => 256,
            Self::Definitions => 100_000,
        }
    }

    #[inline]
    pub(super) fn check(self, count: u64) -> Result<(), Cause> {
        if count <= self.most() { Ok(()) } else { Err(Cause::Beyond(self)) }
    }

    #[inline]
    pub(super) fn check_at(self, count: usize, at: usize) -> Result<(), Fault> {
        self.check(count as u64).map_err(|cause| cause.at(at))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let most = self.most();
        match self {
            Self::Bytes => write!(f, "{}", Bytes(most)),
            Self::Nodes => write!(f, "{most} nodes"),
            Self::Links => write!(f, "{most} links"),
            Self::Name => write!(f, "{} in one name", Bytes(most)),
            Self::Depth => write!(f, "{most} levels of nesting"),
            Self::Definitions => write!(f, "{most} keys, named subgraphs or columns"),
        }
    }
}
