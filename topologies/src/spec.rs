//! Generated networks, as the command line names them.

use std::{fmt, num::IntErrorKind, str::FromStr};

use crate::Error;

/// A network to generate. It parses from, and prints as, text such as `torus:4x6`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Spec {
    /// `ring:N`. One node has a loop, and two have parallel links.
    Ring(usize),
    /// `directed-ring:N`, in which node v sends only to v + 1.
    DirectedRing(usize),
    /// `path:N`.
    Path(usize),
    /// `star:N`: N nodes in all, with node 0 at the hub.
    Star(usize),
    /// `tree:N`, drawn uniformly from the labelled trees.
    Tree(usize),
    /// `mesh:AxB`, numbered row by row.
    Mesh {
        /// A, how many rows.
        rows: usize,
        /// B, how many nodes in a row.
        columns: usize,
    },
    /// `torus:AxB`, numbered row by row.
    Torus {
        /// A, at least 3.
        rows: usize,
        /// B, at least 3.
        columns: usize,
    },
    /// `hypercube:K`, of K dimensions.
    Hypercube(u32),
    /// `complete:N`.
    Complete(usize),
    /// `chordal:N:1,3`: a ring in which each node is linked to those so many places either way.
    Chordal {
        /// N.
        nodes: usize,
        /// The distances, 1 among them.
        chords: Vec<usize>,
    },
    /// `double-cube:N`: the chordal ring whose chords are the powers of two below N.
    DoubleCube(usize),
    /// `random:N:M`: a random tree, plus random links to make M.
    Random {
        /// N.
        nodes: usize,
        /// M.
        links: LinkCount,
    },
}

/// How many links a random network has. A formula is capped at the complete graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LinkCount {
    /// So many.
    Exactly(u64),
    /// `4n`: so many for each node.
    PerNode(u64),
    /// `nlogn`: n ⌈lg n⌉.
    NLogN,
    /// `nsqrtn`: ⌊n √n⌋.
    NSqrtN,
    /// `max`: every link.
    Max,
}

/// How one shape is written.
struct Syntax {
    form: &'static str,
    example: &'static str,
    /// Reads what follows the first colon. An error is the cause.
    parse: fn(&str) -> Result<Spec, String>,
}

const SHAPES: [Syntax; 12] = [
    Syntax::new("ring:N", "ring:8", |n| size(n).map(Spec::Ring)),
    Syntax::new("directed-ring:N", "directed-ring:8", |n| size(n).map(Spec::DirectedRing)),
    Syntax::new("path:N", "path:8", |n| size(n).map(Spec::Path)),
    Syntax::new("star:N", "star:8", |n| size(n).map(Spec::Star)),
    Syntax::new("tree:N", "tree:8", |n| size(n).map(Spec::Tree)),
    Syntax::new("mesh:AxB", "mesh:4x6", |text| {
        sides(text).map(|(rows, columns)| Spec::Mesh { rows, columns })
    }),
    Syntax::new("torus:AxB", "torus:4x6", |text| {
        sides(text).map(|(rows, columns)| Spec::Torus { rows, columns })
    }),
    Syntax::new("hypercube:K", "hypercube:3", |k| {
        Ok(Spec::Hypercube(number(k)?.try_into().unwrap_or(u32::MAX)))
    }),
    Syntax::new("complete:N", "complete:8", |n| size(n).map(Spec::Complete)),
    Syntax::new("chordal:N:CHORDS", "chordal:8:1,3", |text| {
        let (nodes, chords) = text.split_once(':').ok_or("the chords are missing")?;
        let chords = chords.split(',').map(size).collect::<Result<_, _>>()?;
        Ok(Spec::Chordal { nodes: size(nodes)?, chords })
    }),
    Syntax::new("double-cube:N", "double-cube:8", |n| size(n).map(Spec::DoubleCube)),
    Syntax::new("random:N:M", "random:20:50", |text| {
        let (nodes, links) = text.split_once(':').ok_or("the number of links is missing")?;
        Ok(Spec::Random { nodes: size(nodes)?, links: link_count(links.trim())? })
    }),
];

impl Syntax {
    const fn new(
        form: &'static str,
        example: &'static str,
        parse: fn(&str) -> Result<Spec, String>,
    ) -> Self {
        Self { form, example, parse }
    }

    fn name(&self) -> &'static str {
        split(self.form).0
    }

    /// The shape whose name is `name`, or a slip of the keyboard away from it.
    fn nearest(name: &str) -> Option<&'static Self> {
        let distance = |shape: &&Self| strsim::osa_distance(name, shape.name());
        SHAPES.iter().min_by_key(distance).filter(|shape| distance(shape) <= shape.name().len() / 3)
    }
}

impl Spec {
    /// Whether `text` was meant as a generated network, even a misspelt one, rather than as a path.
    ///
    /// That is a word and a colon with no directory after it, or a shape's bare name.
    /// A caller that finds a file of that name may prefer the file.
    pub fn looks_generated(text: &str) -> bool {
        let (name, sizes) = split(text);
        if !text.contains(':') {
            return SHAPES.iter().any(|shape| shape.name().eq_ignore_ascii_case(name));
        }
        // One letter before a colon is a Windows drive.
        name.len() > 1 && !name.contains(['.', '/', '\\']) && !sizes.contains(['/', '\\'])
    }
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lowercase = text.to_lowercase();
        let (name, sizes) = split(&lowercase);
        let Some(&Syntax { form, example, parse }) = SHAPES.iter().find(|it| it.name() == name)
        else {
            let (name, nearest) =
                (split(text).0.to_owned(), Syntax::nearest(name).map(Syntax::name));
            return Err(Error::UnknownShape { name, nearest });
        };
        let malformed = |cause| Error::Malformed { text: text.to_owned(), cause, form, example };
        let spec = parse(sizes).map_err(malformed)?;
        spec.size().map(|_| spec)
    }
}

/// The way out of an unknown shape.
pub(crate) fn suggestion(nearest: Option<&str>) -> String {
    match nearest {
        Some(name) => format!("did you mean {name}?"),
        None => format!("the shapes are {}", SHAPES.map(|shape| shape.form).join(", ")),
    }
}

/// A shape's name, and its sizes.
fn split(text: &str) -> (&str, &str) {
    let (name, sizes) = text.split_once(':').unwrap_or((text, ""));
    (name.trim(), sizes)
}

/// A number that overflows becomes the largest, which [`Spec::size`] then refuses.
fn number(text: &str) -> Result<u64, String> {
    let text = text.trim();
    text.parse().or_else(|error: std::num::ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => Ok(u64::MAX),
        IntErrorKind::Empty => Err("a number is missing".into()),
        _ => Err(format!("{text:?} is not a whole number")),
    })
}

fn size(text: &str) -> Result<usize, String> {
    Ok(number(text)?.try_into().unwrap_or(usize::MAX))
}

fn sides(text: &str) -> Result<(usize, usize), String> {
    let (rows, columns) = text.split_once(['x', '×']).ok_or("it needs rows and columns")?;
    Ok((size(rows)?, size(columns)?))
}

fn link_count(text: &str) -> Result<LinkCount, String> {
    match (text, text.strip_suffix('n')) {
        ("max", _) => Ok(LinkCount::Max),
        ("nlogn", _) => Ok(LinkCount::NLogN),
        ("nsqrtn", _) => Ok(LinkCount::NSqrtN),
        ("n", _) => Ok(LinkCount::PerNode(1)),
        (_, Some(each)) => number(each).map(LinkCount::PerNode),
        (_, None) => number(text).map(LinkCount::Exactly),
    }
    .map_err(|_| {
        "M must be a whole number, a multiple of n such as 4n, nlogn, nsqrtn or max".into()
    })
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ring(nodes) => write!(f, "ring:{nodes}"),
            Self::DirectedRing(nodes) => write!(f, "directed-ring:{nodes}"),
            Self::Path(nodes) => write!(f, "path:{nodes}"),
            Self::Star(nodes) => write!(f, "star:{nodes}"),
            Self::Tree(nodes) => write!(f, "tree:{nodes}"),
            Self::Mesh { rows, columns } => write!(f, "mesh:{rows}x{columns}"),
            Self::Torus { rows, columns } => write!(f, "torus:{rows}x{columns}"),
            Self::Hypercube(dimensions) => write!(f, "hypercube:{dimensions}"),
            Self::Complete(nodes) => write!(f, "complete:{nodes}"),
            Self::Chordal { nodes, chords } => write!(f, "chordal:{nodes}:{}", commas(chords)),
            Self::DoubleCube(nodes) => write!(f, "double-cube:{nodes}"),
            Self::Random { nodes, links } => write!(f, "random:{nodes}:{links}"),
        }
    }
}

impl fmt::Display for LinkCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(links) => write!(f, "{links}"),
            Self::PerNode(each) => write!(f, "{each}n"),
            Self::NLogN => f.write_str("nlogn"),
            Self::NSqrtN => f.write_str("nsqrtn"),
            Self::Max => f.write_str("max"),
        }
    }
}

/// `3,1,2`.
pub(crate) fn commas(numbers: &[impl ToString]) -> String {
    numbers.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
}
