//! GraphML, read as a stream so that no tree of the document is ever held.

use std::{borrow::Cow, rc::Rc};

use election_core::Weight;
use hashbrown::HashMap;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::builder::{Builder, parse_weight};
use super::description::{Description, Meaning};
use super::{Cause, Fault, Limit, entities, error::excerpt};
use crate::table::Pair;

pub(super) fn opens(text: &str) -> bool {
    ["<?xml", "<graphml", "<!"].iter().any(|opening| text.trim_start().starts_with(opening))
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let (keys, default_weight, open, content, graphs) = Default::default();
    let mut document = Document { builder, keys, default_weight, open, text: content, graphs };
    let mut reader = Reader::from_str(text);
    loop {
        let at = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| {
            let at = reader.error_position() as usize;
            match error {
                quick_xml::Error::Syntax(_)
                    if !text[text.floor_char_boundary(at)..].contains('>') =>
                {
                    Cause::CutShort("this tag does".into()).at(at)
                }
                error => malformed(error, at),
            }
        })?;
        match event {
            Event::Start(tag) => document.open(&tag, at)?,
            Event::Empty(tag) => document.open(&tag, at).and_then(|()| document.close())?,
            Event::End(_) => document.close()?,
            Event::Text(text) if document.wants_text() => document.text += &text.xml10_content(),
            Event::CData(text) if document.wants_text() => document.text += &text.xml10_content(),
            Event::GeneralRef(name) if document.wants_text() => {
                let unknown = || Fault::syntax(at, format!("unknown entity {:?}", excerpt(&name)));
                document.text.push(entities::character(&name).ok_or_else(unknown)?);
            }
            Event::Eof if !document.open.is_empty() => {
                return Err(Cause::CutShort("</graphml>".into()).at(at));
            }
            Event::Eof if document.graphs == 0 => return Err(Cause::Empty("<graph>").into()),
            Event::Eof => return Ok(()),
            // Comments, declarations, and text that is no use.
            _ => {}
        }
    }
}

/// An open element.
enum Element {
    Root,
    Key(Key),
    Graph {
        directed: bool,
    },
    Node(u32, Description),
    Edge(Pair, Option<Weight>),
    /// Its text is an attribute of the edge that it is in, or of all edges by default.
    Attribute {
        name: Rc<str>,
        links: u64,
    },
    /// An edge's data with no name, where yEd keeps labels.
    EdgeDrawing,
    /// Its text describes the node that it is in.
    Fact(Meaning),
    /// A node's other data, where yEd keeps labels and positions.
    Drawing,
    Ignored,
}

/// What a `<key>` stands for.
#[derive(Clone, Default)]
struct Key {
    of_nodes: Option<Meaning>,
    /// Its name, if it is for edges. The key of yEd's drawings has none.
    of_edges: Option<Rc<str>>,
}

struct Document<'a, 'b> {
    builder: &'a mut Builder<'b>,
    keys: HashMap<String, Key>,
    default_weight: Option<Weight>,
    /// From the root inwards, each with the byte where it starts.
    open: Vec<(Element, usize)>,
    /// The text of the innermost element, if that is wanted.
    text: String,
    /// How many graphs there are at the top level.
    graphs: usize,
}

impl Document<'_, '_> {
    fn wants_text(&self) -> bool {
        matches!(self.open.last(), Some((Element::Attribute { .. } | Element::Fact(_), _)))
    }

    fn open(&mut self, tag: &BytesStart, at: usize) -> Result<(), Fault> {
        Limit::Depth.check_at(self.open.len() + 1, at)?;
        let parent = self.open.last().map(|(element, _)| element);
        let element = match (parent, tag.local_name().into_inner()) {
            (None, "graphml") => Element::Root,
            (None, other) => return Err(Cause::expected("<graphml>", Some(other)).at(at)),
            (Some(Element::Root), "key") => self.define_key(tag, at)?,
            (Some(Element::Key(Key { of_edges: Some(name), .. })), "default") => {
                self.attribute(name.clone(), u64::MAX)
            }
            (Some(Element::Root | Element::Node(..) | Element::Edge(..)), "graph") => {
                self.graphs += usize::from(self.open.len() == 1);
                if self.graphs > 1 {
                    return Err(Cause::SecondGraph.at(at));
                }
                let [default] = attributes(tag, ["edgedefault"], at)?;
                Element::Graph { directed: default.as_deref() == Some("directed") }
            }
            (Some(Element::Graph { .. }), "node") => {
                let [id] = attributes(tag, ["id"], at)?;
                let id = id.ok_or_else(|| Fault::syntax(at, "this node has no id"))?;
                Element::Node(self.builder.declare(&id, at)?, Description::default())
            }
            (Some(&Element::Graph { directed }), "edge") => self.edge(tag, directed, at)?,
            (Some(Element::Graph { .. }), "hyperedge") => {
                return Err(Fault::syntax(at, "a hyperedge is not a link; replace it with edges"));
            }
            (Some(Element::Root | Element::Node(..) | Element::Edge(..)), "node" | "edge") => {
                return Err(Fault::syntax(at, "a node or edge must be directly inside a <graph>"));
            }
            (Some(Element::Node(..)), "data") => {
                self.key_of(tag, at)?.of_nodes.map_or(Element::Drawing, Element::Fact)
            }
            (Some(Element::Edge(..)), "data") => {
                let name = self.key_of(tag, at)?.of_edges;
                name.map_or(Element::EdgeDrawing, |name| self.attribute(name, 1))
            }
            (Some(Element::EdgeDrawing), "EdgeLabel") => self.attribute("label".into(), 1),
            (Some(Element::EdgeDrawing), _) => Element::EdgeDrawing,
            (Some(Element::Drawing), "NodeLabel") => Element::Fact(Meaning::Name),
            (Some(Element::Drawing), "Geometry") => {
                let [x, y] = attributes(tag, ["x", "y"], at)?.map(Option::unwrap_or_default);
                describe(&mut self.open, Meaning::X, &x);
                describe(&mut self.open, Meaning::Y, &y);
                Element::Ignored
            }
            (Some(Element::Drawing), _) => Element::Drawing,
            _ => Element::Ignored,
        };
        self.open.push((element, at));
        Ok(())
    }

    fn close(&mut self) -> Result<(), Fault> {
        match self.open.pop() {
            Some((Element::Node(node, about), at)) => self.builder.describe(node, &about, at)?,
            Some((Element::Edge(pair, weight), at)) => self.builder.link(pair, weight, at)?,
            Some((Element::Attribute { name, .. }, at)) if self.builder.is_weight(&name) => {
                let edge = self.open.iter_mut().rev().find_map(|(element, _)| match element {
                    Element::Edge(_, weight) => Some(weight),
                    _ => None,
                });
                *edge.unwrap_or(&mut self.default_weight) = parse_weight(&self.text, at)?;
            }
            Some((Element::Attribute { name, links }, _)) => {
                self.builder.record_attribute(&name, &self.text, links);
            }
            Some((Element::Fact(meaning), _)) => {
                describe(&mut self.open, meaning, self.text.trim())
            }
            // The text so far belongs to an element further out.
            _ => return Ok(()),
        }
        self.text.clear();
        Ok(())
    }

    /// The element whose text is an attribute of so many `links`.
    fn attribute(&self, name: Rc<str>, links: u64) -> Element {
        let is_wanted = self.builder.wants_attributes() || self.builder.is_weight(&name);
        if is_wanted { Element::Attribute { name, links } } else { Element::Ignored }
    }

    fn define_key(&mut self, tag: &BytesStart, at: usize) -> Result<Element, Fault> {
        Limit::Definitions.check_at(self.keys.len() + 1, at)?;
        let [id, name, domain, drawing] =
            attributes(tag, ["id", "attr.name", "for", "yfiles.type"], at)?;
        let id = id.ok_or_else(|| Fault::syntax(at, "this key has no id"))?;
        let name = name.as_deref().unwrap_or(&id);
        let is_for = |wanted| domain.as_deref().is_none_or(|d| d == wanted || d == "all");
        let key = Key {
            of_nodes: Meaning::of(name).filter(|_| is_for("node")),
            of_edges: (is_for("edge") && drawing.is_none()).then(|| name.into()),
        };
        // Some programs give one id to a key for nodes and to a key for edges.
        let known = self.keys.entry(id.into_owned()).or_default();
        known.of_nodes = key.of_nodes.or(known.of_nodes);
        known.of_edges = key.of_edges.clone().or(known.of_edges.take());
        Ok(Element::Key(key))
    }

    /// The key of a `<data>`. One that was never declared stands for its own id.
    fn key_of(&self, tag: &BytesStart, at: usize) -> Result<Key, Fault> {
        let [id] = attributes(tag, ["key"], at)?.map(Option::unwrap_or_default);
        let undeclared = || Key { of_nodes: Meaning::of(&id), of_edges: Some((*id).into()) };
        Ok(self.keys.get(&*id).cloned().unwrap_or_else(undeclared))
    }

    fn edge(&mut self, tag: &BytesStart, by_default: bool, at: usize) -> Result<Element, Fault> {
        let [Some(source), Some(target), directed] =
            attributes(tag, ["source", "target", "directed"], at)?
        else {
            return Err(Fault::syntax(at, "this edge needs both a source and a target"));
        };
        if directed.map_or(by_default, |directed| matches!(&*directed, "true" | "1")) {
            self.builder.count_arcs(1);
        }
        let pair = [self.builder.endpoint(&source, at)?, self.builder.endpoint(&target, at)?];
        Ok(Element::Edge(pair, self.default_weight))
    }
}

/// Adds to the description of the innermost open node.
fn describe(open: &mut [(Element, usize)], meaning: Meaning, value: &str) {
    for (element, _) in open.iter_mut().rev() {
        if let Element::Node(_, about) = element {
            return about.set(meaning, value);
        }
    }
}

/// The values of the attributes with these names.
#[inline]
fn attributes<'a, const N: usize>(
    tag: &'a BytesStart,
    names: [&str; N],
    at: usize,
) -> Result<[Option<Cow<'a, str>>; N], Fault> {
    let mut values = [const { None }; N];
    // The library's own check for repeats allocates for every tag.
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| malformed(error.into(), at))?;
        let Some(index) = names.iter().position(|&name| name == attribute.key.into_inner()) else {
            continue;
        };
        let value = attribute.normalized_value(XmlVersion::Implicit1_0);
        if values[index].replace(value.map_err(|error| malformed(error, at))?).is_some() {
            return Err(Fault::syntax(at, format!("{:?} is given twice", names[index])));
        }
    }
    Ok(values)
}

fn malformed(error: quick_xml::Error, at: usize) -> Fault {
    let message = error.to_string();
    let short = &message[..message.floor_char_boundary(200)];
    Fault::syntax(at, format!("malformed XML: {}", short.replace(char::is_control, " ")))
}
