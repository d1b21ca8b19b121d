//! The attributes of a node that matter, under the names that programs give them.

use crate::Position;

/// What an attribute of a node means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Meaning {
    Label,
    /// Stands in for a missing label.
    Name,
    Longitude,
    Latitude,
    X,
    Y,
    /// Both coordinates, or one after the other.
    Position,
}

impl Meaning {
    pub fn of(attribute: &str) -> Option<Self> {
        const NAMES: [(&str, Meaning); 11] = [
            ("label", Meaning::Label),
            ("name", Meaning::Name),
            ("longitude", Meaning::Longitude),
            ("long", Meaning::Longitude),
            ("lon", Meaning::Longitude),
            ("lng", Meaning::Longitude),
            ("latitude", Meaning::Latitude),
            ("lat", Meaning::Latitude),
            ("x", Meaning::X),
            ("y", Meaning::Y),
            ("pos", Meaning::Position),
        ];
        NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(attribute)).map(|found| found.1)
    }
}

/// A node's attributes, gathered in any order.
#[derive(Debug, Default)]
pub(super) struct Description {
    pub label: Option<String>,
    geographic: [Option<f64>; 2],
    drawn: [Option<f64>; 2],
}

impl Description {
    /// A blank label or a coordinate that is not a number, such as `None`, counts as absent.
    pub fn set(&mut self, meaning: Meaning, value: &str) {
        let number = |text: &str| text.trim().parse().ok().filter(|n: &f64| n.is_finite());
        match meaning {
            Meaning::Label | Meaning::Name if value.trim().is_empty() => {}
            Meaning::Name if self.label.is_some() => {}
            Meaning::Label | Meaning::Name => self.label = Some(value.into()),
            Meaning::Longitude => self.geographic[0] = number(value),
            Meaning::Latitude => self.geographic[1] = number(value),
            Meaning::X => self.drawn[0] = number(value),
            Meaning::Y => self.drawn[1] = number(value),
            Meaning::Position => {
                let parts = value.split(|c: char| c.is_whitespace() || ",!()[]".contains(c));
                let unset = self.drawn.iter_mut().filter(|coordinate| coordinate.is_none());
                unset.zip(parts.filter_map(number)).for_each(|(slot, part)| *slot = Some(part));
            }
        }
    }

    pub fn position(&self) -> Option<Position> {
        [self.geographic, self.drawn].into_iter().find_map(|[x, y]| Some(Position { x: x?, y: y? }))
    }
}
