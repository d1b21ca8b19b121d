//! Finding a node by its key, which is most of the work of reading a file.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::nodes::Nodes;

/// Numbers from here on are treated like any other key.
const LARGE: usize = 1 << 22;

#[derive(Default)]
pub(super) struct Index {
    /// Most files number their nodes, and an array is several times as fast as hashing.
    by_number: Vec<u32>,
    by_text: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Index {
    #[inline]
    pub fn find(&self, key: &str, nodes: &Nodes) -> Option<u32> {
        let is_key = |&node: &u32| nodes.key(node as usize) == key;
        match small_number(key) {
            Some(number) => self.by_number.get(number).filter(|&&node| node != u32::MAX),
            None => self.by_text.find(self.hasher.hash_one(key), is_key),
        }
        .copied()
    }

    /// Enters a node that has just been added to `nodes`.
    pub fn insert(&mut self, node: u32, nodes: &Nodes) {
        if let Some(number) = small_number(nodes.key(node as usize)) {
            self.by_number.resize(self.by_number.len().max(number + 1), u32::MAX);
            self.by_number[number] = node;
        } else {
            let hash = |&node: &u32| self.hasher.hash_one(nodes.key(node as usize));
            self.by_text.insert_unique(hash(&node), node, hash);
        }
    }
}

/// The value of a key that is a small number, written the one usual way.
#[inline]
fn small_number(key: &str) -> Option<usize> {
    let (b"0" | [b'1'..=b'9', ..]) = key.as_bytes() else { return None };
    key.bytes().try_fold(0, |number, byte| {
        let next = 10 * number + usize::from(byte.wrapping_sub(b'0'));
        (byte.is_ascii_digit() && next < LARGE).then_some(next)
    })
}
