//! What a file says about its nodes.

/// Where a node is: longitude and latitude, or a drawing's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    /// The longitude, or the distance across.
    pub x: f64,
    /// The latitude, or the distance up.
    pub y: f64,
}

/// Keys, labels and positions. All the text is in one string, which saves time and memory.
#[derive(Debug, Default)]
pub(crate) struct Nodes {
    text: String,
    keys: Vec<Span>,
    /// As long as it needs to be: empty if no node has a label.
    labels: Vec<Option<Span>>,
    /// Likewise.
    positions: Vec<Option<Position>>,
}

/// Where a string starts and ends in the text.
type Span = (u32, u32);

impl Nodes {
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    #[cfg(feature = "files")]
    pub fn text_len(&self) -> usize {
        self.text.len()
    }

    /// Adds a node.
    pub fn push(&mut self, key: &str) {
        let span = self.store(key);
        self.keys.push(span);
    }

    #[cfg(feature = "files")]
    pub fn set_key(&mut self, node: usize, key: &str) {
        self.keys[node] = self.store(key);
    }

    pub fn set_label(&mut self, node: usize, label: &str) {
        let span = self.store(label);
        set(&mut self.labels, node, span);
    }

    pub fn set_position(&mut self, node: usize, position: Position) {
        set(&mut self.positions, node, position);
    }

    #[inline]
    pub fn key(&self, node: usize) -> &str {
        self.text_at(self.keys[node])
    }

    pub fn label(&self, node: usize) -> Option<&str> {
        Some(self.text_at((*self.labels.get(node)?)?))
    }

    pub fn position(&self, node: usize) -> Option<Position> {
        *self.positions.get(node)?
    }

    /// The keys, if all are distinct whole numbers. `7` and `007` are not.
    pub fn keys_as_ids(&self) -> Option<Vec<u64>> {
        let ids: Vec<u64> =
            (0..self.len()).map(|node| self.key(node).parse().ok()).collect::<Option<_>>()?;
        let mut sorted = ids.clone();
        sorted.sort_unstable();
        sorted.is_sorted_by(|a, b| a < b).then_some(ids)
    }

    /// These nodes alone, in this order.
    pub fn select(&self, kept: &[usize]) -> Self {
        let mut selection = Self::default();
        for (new, &old) in kept.iter().enumerate() {
            selection.push(self.key(old));
            if let Some(label) = self.label(old) {
                selection.set_label(new, label);
            }
            if let Some(position) = self.position(old) {
                selection.set_position(new, position);
            }
        }
        selection
    }

    fn store(&mut self, text: &str) -> Span {
        self.text.push_str(text);
        ((self.text.len() - text.len()) as u32, self.text.len() as u32)
    }

    #[inline]
    fn text_at(&self, (start, end): Span) -> &str {
        &self.text[start as usize..end as usize]
    }
}

fn set<T: Clone>(values: &mut Vec<Option<T>>, index: usize, value: T) {
    values.resize(values.len().max(index + 1), None);
    values[index] = Some(value);
}
