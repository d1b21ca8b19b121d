//! The links' other attributes, any of which the user may have meant as weights.

use super::{error::excerpt, numbers::is_number};

/// How many attributes are remembered.
const MOST: usize = 32;

/// How many links show that an attribute holds numbers. The rest are only counted.
const SAMPLE: u64 = 1000;

/// Numbers that identify a link or say how to draw it, and the Topology Zoo's capacities.
const NEVER_WEIGHTS: [&str; 10] = [
    "",
    "id",
    "key",
    "index",
    "penwidth",
    "fontsize",
    "arrowsize",
    "minlen",
    "LinkSpeed",
    "LinkSpeedRaw",
];

#[derive(Default)]
pub(super) struct Attributes(Vec<Attribute>);

#[derive(Default)]
struct Attribute {
    name: String,
    /// How many links have a value for it.
    links: u64,
    /// Whether some value is not a number.
    is_text: bool,
    first: Option<String>,
    varies: bool,
}

impl Attributes {
    /// Records that so many `links` have the attribute, with this value.
    #[inline]
    pub fn record(&mut self, name: &str, value: &str, links: u64) {
        let place = self.0.iter().position(|known| known.name == name).unwrap_or(self.0.len());
        if place == self.0.len() && place < MOST {
            self.0.push(Attribute { name: excerpt(name), ..Attribute::default() });
        }
        let Some(attribute) = self.0.get_mut(place).filter(|known| !known.is_text) else { return };
        let value = value.trim_ascii();
        if value.is_empty() {
            return;
        }
        if !attribute.varies || attribute.links < SAMPLE {
            attribute.is_text = !is_number(value);
            attribute.varies |= *attribute.first.get_or_insert_with(|| value.into()) != value;
        }
        attribute.links = attribute.links.saturating_add(links);
    }

    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|attribute| attribute.name.clone()).collect()
    }

    /// Those that are a number on each of so many `links`, and would make a difference as weights.
    pub fn possible_weights(&self, links: u64) -> Vec<String> {
        let is_possible = |attribute: &&Attribute| {
            attribute.links >= links
                && !attribute.is_text
                && attribute.varies
                && !NEVER_WEIGHTS.iter().any(|name| name.eq_ignore_ascii_case(&attribute.name))
        };
        self.0.iter().filter(is_possible).map(|attribute| attribute.name.clone()).collect()
    }
}
