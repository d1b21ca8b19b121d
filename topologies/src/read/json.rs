//! Node-link JSON, read as a stream so that no tree of the document is ever held.

use std::{borrow::Cow, fmt};

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::{Value, error::Category, value::RawValue};

use super::builder::{Builder, parse_weight};
use super::description::{Description, Meaning};
use super::{Cause, Fault, Limit, error::excerpt};

pub(super) fn opens(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut document = Document { text, builder, early_links: None, fault: None };
    document.parse(text, Part::Graph)?;
    if let Some(links) = document.early_links {
        document.parse(links.get(), Part::Links)?;
    }
    Ok(())
}

struct Document<'a, 'b, 'c> {
    text: &'a str,
    builder: &'b mut Builder<'c>,
    /// Links that come before the nodes wait, since the order of an object's keys means nothing.
    early_links: Option<&'a RawValue>,
    /// Our own error, while serde unwinds.
    fault: Option<Fault>,
}

/// What is expected next.
#[derive(Clone, Copy)]
enum Part {
    Graph,
    Nodes,
    Node,
    Links,
    Link,
}

/// An object's key, which is copied only if it has escapes.
#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Document<'a, '_, '_> {
    /// `json` is a slice of the text.
    fn parse(&mut self, json: &'a str, part: Part) -> Result<(), Fault> {
        let mut deserializer = serde_json::Deserializer::from_str(json);
        let parsed = Expect(self, part).deserialize(&mut deserializer);
        parsed.and_then(|()| deserializer.end()).map_err(|error| {
            let lines = json.split_inclusive('\n').take(error.line().saturating_sub(1));
            let at = self.offset(json) + lines.map(str::len).sum::<usize>();
            let message = error.to_string();
            let message = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
            let rest = self.text.get(at + error.column().saturating_sub(1)..).unwrap_or_default();
            self.fault.take().unwrap_or_else(|| match error.classify() {
                Category::Eof => Cause::CutShort("the JSON does".into()).at(at),
                Category::Data => Fault::syntax(at, excerpt(message)),
                _ if rest.starts_with("NaN") || rest.starts_with("Infinity") => Fault::syntax(
                    at,
                    "JSON has no NaN or Infinity, though Python writes them; use null",
                ),
                _ => Fault::syntax(at, format!("{message} at column {}", error.column())),
            })
        })
    }

    fn graph<M: MapAccess<'a>>(&mut self, mut map: M) -> Result<(), M::Error> {
        let (mut has_nodes, mut has_links) = (false, false);
        while let Some(Key(key)) = map.next_key()? {
            match &*key {
                "directed" => {
                    self.builder.set_directed(map.next_value::<&RawValue>()?.get() == "true")
                }
                "nodes" => {
                    has_nodes = true;
                    map.next_value_seed(Expect(self, Part::Nodes))?;
                }
                "edges" | "links" if std::mem::replace(&mut has_links, true) => {
                    return Err(de::Error::custom("a second list of links; keep one"));
                }
                "edges" | "links" if !has_nodes => self.early_links = Some(map.next_value()?),
                "edges" | "links" => map.next_value_seed(Expect(self, Part::Links))?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        if !(has_nodes && has_links) {
            return Err(de::Error::custom(
                r#"node-link JSON needs "nodes", and "edges" or "links""#,
            ));
        }
        Ok(())
    }

    /// A node with no id is known by its place in the list, as in D3.
    fn node<M: MapAccess<'a>>(&mut self, mut map: M) -> Result<(), M::Error> {
        let (mut id, mut about, mut at) = (None, Description::default(), 0);
        while let Some((Key(key), value)) = map.next_entry::<_, &RawValue>()? {
            at = self.offset(value.get());
            if key == "id" {
                id = Some(self.attempt(|_| node_key(value, at))?);
            } else if let Some(meaning) = Meaning::of(&key) {
                about.set(meaning, &self.attempt(|_| plain(value, at))?);
            }
        }
        let id = id.unwrap_or_else(|| self.builder.nodes().to_string().into());
        let node = self.attempt(|builder| builder.declare(&id, at))?;
        self.attempt(|builder| builder.describe(node, &about, at))
    }

    fn link<M: MapAccess<'a>>(&mut self, mut map: M) -> Result<(), M::Error> {
        let (mut ends, mut weight, mut at) = ([None, None], None, 0);
        while let Some((Key(key), value)) = map.next_entry::<_, &RawValue>()? {
            at = self.offset(value.get());
            if let Some(end) = ["source", "target"].iter().position(|&end| end == key) {
                ends[end] =
                    Some(self.attempt(|builder| builder.endpoint(&node_key(value, at)?, at))?);
            } else if self.builder.is_weight(&key) {
                weight = self.attempt(|_| parse_weight(&plain(value, at)?, at))?;
            } else {
                self.builder.record_attribute(&key, value.get().trim_matches('"'), 1);
            }
        }
        let [Some(source), Some(target)] = ends else {
            return Err(de::Error::custom(r#"this link needs both a "source" and a "target""#));
        };
        self.attempt(|builder| builder.link([source, target], weight, at))
    }

    /// Turns a fault into serde's error, and keeps it.
    #[inline]
    fn attempt<T, E: de::Error>(
        &mut self,
        step: impl FnOnce(&mut Builder) -> Result<T, Fault>,
    ) -> Result<T, E> {
        step(self.builder).map_err(|fault| {
            self.fault = Some(fault);
            E::custom("")
        })
    }

    fn offset(&self, slice: &str) -> usize {
        slice.as_ptr().addr() - self.text.as_ptr().addr()
    }
}

/// A string's contents, nothing for null, or any other value as it is written.
#[inline]
fn plain(value: &RawValue, at: usize) -> Result<Cow<'_, str>, Fault> {
    match value.get() {
        "null" => Ok("".into()),
        json if !json.starts_with('"') => Ok(json.into()),
        json if !json.contains('\\') => Ok(json[1..json.len() - 1].into()),
        json => match serde_json::from_str::<String>(json) {
            // No other format can hold a NUL.
            Ok(text) if !text.contains('\0') => Ok(text.into()),
            _ => Err(Fault::syntax(
                at,
                format!("{} has a \\u escape that is not text", excerpt(json)),
            )),
        },
    }
}

/// The key of the node that `value` names. networkx writes a tuple as an array, and D3 puts the
/// whole node in place of a link's end.
#[inline]
fn node_key(value: &RawValue, at: usize) -> Result<Cow<'_, str>, Fault> {
    let json = value.get();
    let invalid = || Cause::expected("a node's id", Some(json)).at(at);
    match json.as_bytes()[0] {
        b'"' => plain(value, at),
        b'n' => Err(invalid()),
        b'[' | b'{' => {
            Limit::Name.check_at(json.len(), at)?;
            let value: Value = serde_json::from_str(json).map_err(|_| invalid())?;
            let id = if value.is_object() {
                value.get("id").or(value.get("index"))
            } else {
                Some(&value)
            };
            let id = id.ok_or_else(invalid)?;
            Ok(id.as_str().map_or_else(|| id.to_string(), String::from).into())
        }
        _ => Ok(json.strip_suffix(".0").unwrap_or(json).into()),
    }
}

/// Reads one part of the document.
struct Expect<'d, 'a, 'b, 'c>(&'d mut Document<'a, 'b, 'c>, Part);

impl<'a> DeserializeSeed<'a> for Expect<'_, 'a, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.1 {
            Part::Nodes | Part::Links => deserializer.deserialize_seq(self),
            Part::Graph | Part::Node | Part::Link => deserializer.deserialize_map(self),
        }
    }
}

impl<'a> Visitor<'a> for Expect<'_, 'a, '_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.1 {
            Part::Graph => r#"an object with "nodes" and "edges""#,
            Part::Nodes => "a list of nodes",
            Part::Node => r#"a node such as {"id": 1}"#,
            Part::Links => "a list of links",
            Part::Link => r#"a link with "source" and "target""#,
        })
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut items: S) -> Result<(), S::Error> {
        let item = if matches!(self.1, Part::Nodes) { Part::Node } else { Part::Link };
        while items.next_element_seed(Expect(self.0, item))?.is_some() {}
        Ok(())
    }

    fn visit_map<M: MapAccess<'a>>(self, map: M) -> Result<(), M::Error> {
        match self.1 {
            Part::Node => self.0.node(map),
            Part::Link => self.0.link(map),
            _ => self.0.graph(map),
        }
    }
}
