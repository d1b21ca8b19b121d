//! GML: nested lists of keys and values.

use std::borrow::Cow;

use super::builder::{Builder, parse_weight};
use super::description::{Description, Meaning};
use super::lines::whole;
use super::source::{line_len, span};
use super::{Cause, Fault, Limit, decode_entities};

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let (mut parser, mut found) = (Parser { text, at: 0, depth: 0 }, false);
    while let Some(entry) = parser.entry()? {
        if !entry.is_list("graph") {
            parser.skip(&entry)?;
        } else if std::mem::replace(&mut found, true) {
            return Err(Cause::SecondGraph.at(entry.at));
        } else {
            graph(&mut parser, builder)?;
        }
    }
    if found { Ok(()) } else { Err(Cause::Empty("\"graph [ ... ]\"").into()) }
}

/// Whether `text` starts as GML does: perhaps `Creator` and `Version`, then `graph [`.
pub(super) fn opens(text: &str) -> bool {
    let mut parser = Parser { text, at: 0, depth: 0 };
    std::iter::from_fn(|| parser.entry().ok()?).take(4).any(|entry| entry.is_list("graph"))
}

fn graph(parser: &mut Parser, builder: &mut Builder) -> Result<(), Fault> {
    while let Some(entry) = parser.entry()? {
        if entry.is_list("edge") {
            edge(parser, builder, entry.at)?;
        } else if entry.is_list("node") {
            node(parser, builder, entry.at)?;
        } else if entry.key == "directed" && entry.value == Some("1") {
            builder.set_directed(true);
        } else {
            parser.skip(&entry)?;
        }
    }
    take_labels_as_keys(builder);
    Ok(())
}

/// networkx numbers the nodes from 0, and keeps what they were called in `label`.
fn take_labels_as_keys(builder: &mut Builder) {
    let is_numbered = builder.keys().enumerate().all(|(node, key)| whole(key) == Some(node));
    let numbers = builder.labels().map(|label| label?.parse::<u64>().ok());
    let Some(mut numbers) = numbers.collect::<Option<Vec<_>>>() else { return };
    if !is_numbered || numbers.iter().copied().eq(0..numbers.len() as u64) {
        return;
    }
    let keys = Vec::from_iter(numbers.iter().map(u64::to_string));
    numbers.sort_unstable();
    if numbers.is_sorted_by(|a, b| a < b) {
        builder.rename(keys.iter().map(String::as_str));
        builder.assume("the nodes' labels taken as their ids, as networkx writes them".into());
    }
}

fn node(parser: &mut Parser, builder: &mut Builder, at: usize) -> Result<(), Fault> {
    let (mut node, mut about, outside) = (None, Description::default(), parser.depth - 1);
    while parser.depth > outside {
        let Some(entry) = parser.entry()? else { continue };
        let in_graphics = parser.depth > outside + 1;
        match (entry.text(), Meaning::of(entry.key)) {
            (None, _) if entry.key == "graphics" => {}
            (None, _) => parser.skip(&entry)?,
            (Some(value), Some(meaning)) => about.set(meaning, &value),
            (Some(key), None) if entry.key == "id" && !in_graphics => {
                entry.set_once(&mut node, builder.declare(&key, entry.at)?)?;
            }
            (Some(_), None) => {}
        }
    }
    builder.describe(node.ok_or_else(|| Fault::syntax(at, "this node has no id"))?, &about, at)
}

fn edge(parser: &mut Parser, builder: &mut Builder, at: usize) -> Result<(), Fault> {
    let (mut source, mut target, mut weight) = (None, None, None);
    while let Some(entry) = parser.entry()? {
        match (entry.key, entry.text()) {
            ("source", Some(key)) => {
                entry.set_once(&mut source, builder.endpoint(&key, entry.at)?)?
            }
            ("target", Some(key)) => {
                entry.set_once(&mut target, builder.endpoint(&key, entry.at)?)?
            }
            (key, value) if builder.is_weight(key) => {
                let value = value.as_deref().unwrap_or("[ ... ]");
                entry.set_once(&mut weight, parse_weight(value, entry.at)?)?;
            }
            (key, value) => {
                builder.record_attribute(key, &value.unwrap_or_default(), 1);
                parser.skip(&entry)?;
            }
        }
    }
    let (Some(source), Some(target)) = (source, target) else {
        return Err(Fault::syntax(at, "this edge needs both a source and a target"));
    };
    builder.link([source, target], weight.flatten(), at)
}

/// A key and its value.
struct Entry<'a> {
    at: usize,
    key: &'a str,
    /// Without quotes. `None` is a list, whose entries come next.
    value: Option<&'a str>,
    quoted: bool,
}

impl<'a> Entry<'a> {
    fn is_list(&self, key: &str) -> bool {
        self.value.is_none() && self.key.eq_ignore_ascii_case(key)
    }

    #[inline]
    fn text(&self) -> Option<Cow<'a, str>> {
        self.value.map(|value| if self.quoted { decode_entities(value) } else { value.into() })
    }

    fn set_once<T>(&self, slot: &mut Option<T>, value: T) -> Result<(), Fault> {
        match slot.replace(value) {
            None => Ok(()),
            Some(_) => Err(Fault::syntax(self.at, format!("{:?} is given twice", self.key))),
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    /// How many lists are open.
    depth: usize,
}

impl<'a> Parser<'a> {
    /// The next entry of the innermost open list, or `None` as that list or the file ends.
    #[inline]
    fn entry(&mut self) -> Result<Option<Entry<'a>>, Fault> {
        let key = self.token()?;
        let at = self.at - key.len();
        match key.as_bytes() {
            [] if self.depth == 0 => return Ok(None),
            [b']'] if self.depth > 0 => {
                self.depth -= 1;
                return Ok(None);
            }
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => {}
            _ if self.depth == 0 => return Err(self.expected("a key", key)),
            _ => return Err(self.expected("a key or the \"]\" that closes a list", key)),
        }
        let token = self.token()?;
        let (value, quoted) = match token.as_bytes() {
            [] | [b']'] => return Err(self.expected("a value", token)),
            [b'['] => {
                self.depth += 1;
                Limit::Depth.check_at(self.depth, at)?;
                (None, false)
            }
            [b'"', ..] => (Some(&token[1..token.len() - 1]), true),
            _ => (Some(token), false),
        };
        Ok(Some(Entry { at, key, value, quoted }))
    }

    /// Passes over the rest of the entry just read.
    fn skip(&mut self, entry: &Entry) -> Result<(), Fault> {
        let depth = self.depth;
        while entry.value.is_none() && self.depth >= depth {
            self.entry()?;
        }
        Ok(())
    }

    /// A bracket, a word or a string with its quotes. It is empty at the end of the text.
    #[inline]
    fn token(&mut self) -> Result<&'a str, Fault> {
        loop {
            self.at += span(&self.text[self.at..], |byte| byte.is_ascii_whitespace());
            let rest = &self.text[self.at..];
            let len = match rest.as_bytes().first() {
                Some(b'#') => {
                    self.at += line_len(rest);
                    continue;
                }
                Some(b'[' | b']') => 1,
                Some(b'"') => match rest[1..].find('"') {
                    Some(inside) => inside + 2,
                    None => return Err(Cause::CutShort("this string does".into()).at(self.at)),
                },
                _ => span(rest, |b| !b.is_ascii_whitespace() && !matches!(b, b'[' | b']' | b'"')),
            };
            self.at += len;
            return Ok(&rest[..len]);
        }
    }

    fn expected(&self, wanted: &str, found: &str) -> Fault {
        let at = self.at - found.len();
        Cause::expected(wanted, Some(found).filter(|found| !found.is_empty())).at(at)
    }
}
