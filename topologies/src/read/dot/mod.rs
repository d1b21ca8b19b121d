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
    let (mentions, operands, named, sides) = Default::default();
    let mut parser = Parser {
        lexer,
        builder,
        edge_symbol,
        mentions,
        kept: 0,
        revisited: 0,
        operands,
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
struct Named {
    identity: usize,
    /// Its own default, if it has set one.
    weight: Option<Weight>,
    /// Its nodes, among the mentions.
    members: Vec<Range<usize>>,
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
    /// The ends of the edge statements that are being read.
    operands: Vec<Range<usize>>,
    /// By the identity of the parent, and name.
    named: HashMap<(usize, Cow<'a, str>), Named>,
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
                    scope.weight = self.weight(scope.weight)?;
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
        let (at, first) = (self.lexer.at, self.operands.len());
        let starts_with_node = self.lexer.at_id();
        loop {
            let (in_chain, start) = (self.operands.len() > first, self.mentions.len());
            if matches!(self.lexer.token, Token::Subgraph | Symbol(b'{')) {
                self.subgraph(scope, in_chain)?;
            } else {
                let (at, id) = (self.lexer.at, self.lexer.id("a node")?);
                if !in_chain && self.lexer.eat(Symbol(b'='))? {
                    return self.lexer.id("a value").map(drop);
                }
                self.node_list(id, at)?;
            }
            memory::push(&mut self.operands, start..self.mentions.len())?;
            if !self.lexer.eat(self.edge_symbol)? {
                break;
            }
        }
        match self.lexer.token {
            Token::Line => return Err(self.lexer.expected("\"->\" in a digraph")),
            Token::Arrow => return Err(self.lexer.expected("\"--\" in an undirected graph")),
            _ if starts_with_node && self.operands.len() == first + 1 => {
                self.describe(first, at)?
            }
            _ => {
                let weight = self.weight(scope.weight)?;
                (first + 1..self.operands.len()).try_for_each(|to| self.join(to, weight, at))?;
            }
        }
        self.operands.truncate(first);
        Ok(())
    }

    /// Nodes between commas, each perhaps with a port, of which the first id has been read.
    fn node_list(&mut self, mut id: Cow<'a, str>, at: usize) -> Result<(), Fault> {
        loop {
            let node = self.builder.node(&unescape(&id, |_| None), at)?;
            memory::push(&mut self.mentions, node)?;
            while self.lexer.eat(Symbol(b':'))? {
                self.lexer.id("a port")?;
            }
            if !self.lexer.eat(Symbol(b','))? {
                return Ok(());
            }
            id = self.lexer.id("a node")?;
        }
    }

    /// Reads a subgraph. If it is the end of an edge, all its nodes are mentioned, old ones too.
    fn subgraph(&mut self, outer: Scope, in_chain: bool) -> Result<(), Fault> {
        let (at, start) = (self.lexer.at, self.mentions.len());
        let mut scope = Scope { identity: at, depth: outer.depth + 1, ..outer };
        Limit::Depth.check_at(scope.depth, at)?;
        let has_name = self.lexer.eat(Token::Subgraph)? && self.lexer.at_id();
        let key = if has_name { Some((outer.identity, self.lexer.id("a name")?)) } else { None };
        if let Some(known) = key.as_ref().and_then(|key| self.named.get(key)) {
            (scope.identity, scope.weight) = (known.identity, known.weight.or(outer.weight));
        }
        let inherited = scope.weight;
        self.lexer.expect(b'{')?;
        self.statements(&mut scope)?;

        let Some(key) = key else { return Ok(()) };
        Limit::Definitions.check_at(self.named.len(), at)?;
        let new = Named { identity: scope.identity, weight: None, members: Vec::new() };
        let named = self.named.entry(key).or_insert(new);
        if scope.weight != inherited {
            named.weight = scope.weight;
        }
        self.kept = self.mentions.len();
        if in_chain || self.lexer.token == self.edge_symbol {
            for mention in named.members.iter().cloned().flatten() {
                self.revisited += 1;
                Limit::Links.check_at(self.revisited, at)?;
                let node = self.mentions[mention];
                memory::push(&mut self.mentions, node)?;
            }
        }
        if start < self.kept {
            memory::push(&mut named.members, start..self.kept)?;
        }
        Ok(())
    }

    /// Links every node of the operand before `to` with every node of `to`.
    fn join(&mut self, to: usize, weight: Option<Weight>, at: usize) -> Result<(), Fault> {
        for (side, operand) in self.sides.iter_mut().zip(&self.operands[to - 1..]) {
            self.revisited += operand.len().saturating_sub(1);
            Limit::Links.check_at(self.revisited, at)?;
            memory::ensure_each(operand.len() as u64, 4)?;
            self.mentions[operand.clone()].clone_into(side);
            side.sort_unstable();
            side.dedup();
        }
        let [tails, heads] = &self.sides;
        let links = tails.len().saturating_mul(heads.len());
        self.builder.expect_links(links, at)?;
        self.builder.count_arcs(if self.edge_symbol == Token::Arrow { links as u64 } else { 0 });
        let mut pairs = tails.iter().flat_map(|&tail| heads.iter().map(move |&head| [tail, head]));
        pairs.try_for_each(|pair| self.builder.link(pair, weight, at))
    }

    /// Reads the attributes of an operand's nodes.
    fn describe(&mut self, operand: usize, at: usize) -> Result<(), Fault> {
        let mut about = Description::default();
        self.attributes(|_, name, value, _| {
            // A label in HTML is a drawing, not a name.
            if let (Some(meaning), Token::Id) = (Meaning::of(name), value.0) {
                about.set(meaning, value.1);
            }
            Ok(())
        })?;
        let template = about.label.take();
        for &node in &self.mentions[self.operands[operand].clone()] {
            about.label = template.as_deref().map(|text| label(text, self.builder.key(node)));
            self.builder.describe(node, &about, at)?;
        }
        Ok(())
    }

    /// Reads the attributes of edges.
    fn weight(&mut self, default: Option<Weight>) -> Result<Option<Weight>, Fault> {
        let mut weight = default;
        self.attributes(|builder, name, (_, value), at| {
            if builder.is_weight(name) {
                weight = parse_weight(value, at)?;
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
