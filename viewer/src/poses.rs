//! How nodes look. A step changes few of a node's variables, so each line of them is kept once.

use std::collections::HashMap;

use election_core::Role;

use crate::film::Pose;
use crate::text;

/// A node's look, before its variables are cut into lines.
#[derive(Clone)]
pub(crate) struct Snap {
    role: &'static str,
    caption: String,
    entity: Option<String>,
}

impl Snap {
    pub fn asleep() -> Self {
        Self { role: "asleep", caption: "asleep".to_owned(), entity: None }
    }

    pub fn crashed(entity: String) -> Self {
        Self { role: "crashed", caption: "crashed".to_owned(), entity: Some(entity) }
    }

    pub fn awake(role: Option<Role<String>>, entity: String) -> Self {
        let (role, caption) = match role {
            None => ("awake", text::state_name(&entity).unwrap_or("awake").to_owned()),
            Some(Role::Leader) => ("leader", "LEADER".to_owned()),
            Some(Role::Follower(id)) => ("follower", format!("follows {id}")),
            Some(Role::BlindFollower) => ("follower", "follower".to_owned()),
            Some(Role::Impossible) => ("impossible", "impossible".to_owned()),
        };
        Self { role, caption, entity: Some(entity) }
    }
}

#[derive(Default)]
pub(crate) struct Lines {
    numbers: HashMap<String, usize>,
    /// Roughly what the lines and the references to them take.
    pub bytes: usize,
}

impl Lines {
    pub fn pose(&mut self, Snap { role, caption, entity }: Snap) -> Pose {
        let lines = entity.map_or(Vec::new(), |entity| text::variables(&entity));
        Pose { role, caption, variables: lines.into_iter().map(|line| self.number(line)).collect() }
    }

    /// The lines, by number.
    pub fn finish(self) -> Vec<String> {
        let mut lines = vec![String::new(); self.numbers.len()];
        self.numbers.into_iter().for_each(|(line, number)| lines[number] = line);
        lines
    }

    fn number(&mut self, line: String) -> usize {
        let next = self.numbers.len();
        self.bytes += size_of::<u32>();
        *self.numbers.entry(line).or_insert_with_key(|line| {
            self.bytes += line.len();
            next
        })
    }
}
