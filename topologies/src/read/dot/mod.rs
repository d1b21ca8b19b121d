//! Graphviz's DOT language.

mod lexer;

use std::{borrow::Cow, ops::Range};

use election_core::Weight;
use hashbrown::HashMap;

use self::lexer::{Lexer, Token, Token::Symbol, unescape};
use super::builder::{Builder, parse_weight};
use super::description::{Description, Meaning};
use super::{Cause, Fault, Limit, decode_entities};
use crate::memory;

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut lexer = Lexer::new(text)?;
    let edge_symbol = heading(&mut lexer)?;
    builder.set_directed(edge_symbol == Token::Arrow);
    let (mentions, operands, identities, named, sides) = Default::default();
    let mut parser = Parser {
        lexer,
        builder,
        edge_symbol,
        mentions,
        kept: 0,
        revisited: 0,
        operands,
        identities,
        named,
        sides,
    };
    parser.statements(&mut Scope::default())?;
    match parser.lexer.token {
        Token::End => Ok(()),
        Token::Strict | Token::Graph | Token::Digraph => {
            Err(Cause::SecondGraph.at(parser.lexer.at))
        }
        _ => Err(parser.lexer.expected("nothing after the graph")),
    }
}

/// Whether `text` starts as DOT does.
pub(super) fn opens(text: &str) -> bool {
    // In an edge list, `graph theory {}` is a link.
    let opens = |mut lexer: Lexer| heading(&mut lexer).is_ok() && lexer.token != Symbol(b'}');
    Lexer::new(text).is_ok_and(opens)
}

/// Reads up to the opening brace. The result is the symbol that this kind of graph has for an edge.
fn heading(lexer: &mut Lexer) -> Result<Token, Fault> {
    lexer.eat(Token::Strict)?;
    let edge_symbol = match lexer.token {
        Token::Graph => Token::Line,
        Token::Digraph => Token::Arrow,
        _ => return Err(lexer.expected("\"graph\" or \"digraph\"")),
    };
    lexer.advance()?;
    if lexer.at_id() {
        lexer.id("a name")?;
    }
    lexer.expect(b'{')?;
    Ok(edge_symbol)
}

/// What a weight is set to. `weight=""` sets it to none.
type Setting = Option<Weight>;

/// The graph, or a subgraph that is open.
#[derive(Clone, Copy, Default)]
struct Scope {
    /// Where it was first opened, which tells it from the others.
    identity: usize,
    depth: usize,
    /// What `edge [weight=...]` has set, here or further out.
    weight: Option<Weight>,
}

/// A subgraph with a name, which may be opened again.
#[derive(Default)]
struct Named {
    /// Its own default, if it has set one.
    weight: Option<Setting>,
    /// Its nodes, among the mentions.
    members: Vec<Range<usize>>,
}

/// One end of an edge statement.
enum Operand {
    /// These mentions.
    Listed(Range<usize>),
    /// The subgraph with this identity.
    Named(usize),
}

impl Operand {
    /// At least as many as it has nodes.
    fn size(&self) -> u64 {
        match self {
            Self::Listed(mentions) => mentions.len() as u64,
            Self::Named(_) => u64::MAX,
        }
    }
}

struct Parser<'a, 'b, 'c> {
    lexer: Lexer<'a>,
    builder: &'b mut Builder<'c>,
    edge_symbol: Token,
    /// Nodes as they are mentioned, so that a list of nodes or a subgraph is a range of them.
    mentions: Vec<u32>,
    /// How many of the mentions named subgraphs still need.
    kept: usize,
    /// How many mentions have been gone through again. A short file can ask for a vast number.
    revisited: usize,
    /// The ends of the edge statements that are being read. One stack spares each an allocation.
    operands: Vec<Operand>,
    /// The identity of each named subgraph, by its parent's identity and its name.
    identities: HashMap<(usize, Cow<'a, str>), usize>,
    named: HashMap<usize, Named>,
    /// Room for the nodes on either side of an edge.
    sides: [Vec<u32>; 2],
}

impl<'a> Parser<'a, '_, '_> {
    /// Reads up to and including the closing brace.
    fn statements(&mut self, scope: &mut Scope) -> Result<(), Fault> {
        while !self.lexer.eat(Symbol(b'}'))? {
            match self.lexer.token {
                Symbol(b';') => self.lexer.advance()?,
                Token::Edge => {
                    self.lexer.advance()?;
                    // A default may reach any number of links.
                    let own = self.weight(u64::MAX)?;
                    scope.weight = own.unwrap_or(scope.weight);
                    if let Some(named) = self.named.get_mut(&scope.identity) {
                        named.weight = own.or(named.weight);
                    }
                }
                // A label or a position that every node shares tells nothing about any of them.
                Token::Graph | Token::Node => {
                    self.lexer.advance()?;
                    self.attributes(|_, _, _, _| Ok(()))?;
                }
                Token::Id | Token::Html | Token::Subgraph | Symbol(b'{') => {
                    self.statement(*scope)?
                }
                _ => return Err(self.lexer.expected("a statement or the closing \"}\"")),
            }
            if scope.depth == 0 {
                self.mentions.truncate(self.kept);
            }
        }
        Ok(())
    }

    /// A chain of edges, some nodes, a subgraph, or `name = value`.
    fn statement(&mut self, scope: Scope) -> Result<(), Fault> {
        let (at, first, start) = (self.lexer.at, self.operands.len(), self.mentions.len());
        let starts_with_node = self.lexer.at_id();
        loop {
            let operand = if matches!(self.lexer.token, Token::Subgraph | Symbol(b'{')) {
                self.subgraph(scope)?
            } else {
                let (at, id) = (self.lexer.at, self.lexer.id("a node")?);
                if self.operands.len() == first && self.lexer.eat(Symbol(b'='))? {
                    return self.lexer.id("a value").map(drop);
                }
                self.node_list(id, at)?
            };
            memory::push(&mut self.operands, operand)?;
            if !self.lexer.eat(self.edge_symbol)? {
                break;
            }
        }
        match self.lexer.token {
            Token::Line => return Err(self.lexer.expected("\"->\" in a digraph")),
            Token::Arrow => return Err(self.lexer.expected("\"--\" in an undirected graph")),
            _ if starts_with_node && self.operands.len() == first + 1 => {
                self.describe(start, at)?
            }
            _ => {
                let joins = self.operands[first..].array_windows();
                let edges = joins.map(|[from, to]| from.size().saturating_mul(to.size()));
                let weight = self.weight(edges.fold(0, u64::saturating_add))?;
                let weight = weight.unwrap_or(scope.weight);
                (first + 1..self.operands.len()).try_for_each(|to| self.join(to, weight, at))?;
            }
        }
        self.operands.truncate(first);
        Ok(())
    }

    /// Nodes between commas, each perhaps with a port, of which the first id has been read.
    fn node_list(&mut self, mut id: Cow<'a, str>, at: usize) -> Result<Operand, Fault> {
        let start = self.mentions.len();
        loop {
            let node = self.builder.node(&unescape(&id, |_| None), at)?;
            memory::push(&mut self.mentions, node)?;
            while self.lexer.eat(Symbol(b':'))? {
                self.lexer.id("a port")?;
            }
            if !self.lexer.eat(Symbol(b','))? {
                return Ok(Operand::Listed(start..self.mentions.len()));
            }
            id = self.lexer.id("a node")?;
        }
    }

    fn subgraph(&mut self, outer: Scope) -> Result<Operand, Fault> {
        let (at, start) = (self.lexer.at, self.mentions.len());
        let mut scope = Scope { identity: at, depth: outer.depth + 1, ..outer };
        Limit::Depth.check_at(scope.depth, at)?;
        let has_name = self.lexer.eat(Token::Subgraph)? && self.lexer.at_id();
        if has_name {
            Limit::Definitions.check_at(self.identities.len(), at)?;
            let name = self.lexer.id("a name")?;
            scope.identity = *self.identities.entry((outer.identity, name)).or_insert(at);
            scope.weight =
                self.named.entry(scope.identity).or_default().weight.unwrap_or(outer.weight);
        }
        self.lexer.expect(b'{')?;
        self.statements(&mut scope)?;
        let members = start..self.mentions.len();
        let Some(named) = self.named.get_mut(&scope.identity) else {
            return Ok(Operand::Listed(members));
        };
        if !members.is_empty() {
            self.kept = members.end;
            memory::push(&mut named.members, members)?;
        }
        Ok(Operand::Named(scope.identity))
    }

    /// Links every node of the operand before `to` with every node of `to`.
    fn join(&mut self, to: usize, weight: Option<Weight>, at: usize) -> Result<(), Fault> {
        for (side, operand) in self.sides.iter_mut().zip(&self.operands[to - 1..]) {
            let ranges = match operand {
                Operand::Listed(range) => std::slice::from_ref(range),
                Operand::Named(identity) => &self.named[identity].members,
            };
            let mentions = ranges.iter().map(Range::len).sum::<usize>();
            self.revisited += mentions.saturating_sub(1);
            Limit::Links.check_at(self.revisited, at)?;
            memory::ensure_each(mentions as u64, 8)?;
            side.clear();
            ranges.iter().for_each(|range| side.extend(&self.mentions[range.clone()]));
            side.sort_unstable();
            side.dedup();
        }
        let [tails, heads] = &self.sides;
        self.builder.expect_links(tails.len().saturating_mul(heads.len()), at)?;
        let mut pairs = tails.iter().flat_map(|&tail| heads.iter().map(move |&head| [tail, head]));
        pairs.try_for_each(|pair| self.builder.link(pair, weight, at))
    }

    /// Reads the attributes of the nodes mentioned from `start` on.
    fn describe(&mut self, start: usize, at: usize) -> Result<(), Fault> {
        let mut about = Description::default();
        self.attributes(|_, name, value, _| {
            // A label in HTML is a drawing, not a name.
            if let (Some(meaning), Token::Id) = (Meaning::of(name), value.0) {
                about.set(meaning, value.1);
            }
            Ok(())
        })?;
        let template = about.label.take();
        for &node in &self.mentions[start..] {
            about.label = template.as_deref().map(|text| label(text, self.builder.key(node)));
            self.builder.describe(node, &about, at)?;
        }
        Ok(())
    }

    /// Reads the attributes of so many `edges`.
    fn weight(&mut self, edges: u64) -> Result<Option<Setting>, Fault> {
        let mut weight = None;
        self.attributes(|builder, name, (_, value), at| {
            if builder.is_weight(name) {
                weight = Some(parse_weight(value, at)?);
            } else {
                builder.record_attribute(name, value, edges);
            }
            Ok(())
        })?;
        Ok(weight)
    }

    /// Reads any `[name=value, ...]` lists. `each` gets a name, a value and where that lies.
    #[inline]
    fn attributes(
        &mut self,
        mut each: impl FnMut(&mut Builder, &str, (Token, &str), usize) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        while self.lexer.eat(Symbol(b'['))? {
            while !self.lexer.eat(Symbol(b']'))? {
                let name = self.lexer.id("an attribute or \"]\"")?;
                self.lexer.expect(b'=')?;
                let (token, at) = (self.lexer.token, self.lexer.at);
                each(self.builder, &name, (token, &self.lexer.id("a value")?), at)?;
                if matches!(self.lexer.token, Symbol(b',' | b';')) {
                    self.lexer.advance()?;
                }
            }
        }
        Ok(())
    }
}

/// A label as a name: the first `\N` is the node's key, and a line break is a space.
fn label(template: &str, key: &str) -> String {
    let mut key = Some(key);
    let meaning = |escape| match escape {
        'N' => key.take(),
        'n' | 'l' | 'r' => Some(" "),
        _ => None,
    };
    decode_entities(&unescape(template, meaning)).into_owned()
}
