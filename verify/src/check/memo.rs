//! A table of results that is kind to the processor's cache.

use smallvec::SmallVec;

/// What each operation makes of each subject. Subjects are numbered densely, and have few operations
/// each. These lie together, and near those of the subjects that were made at the same time.
#[derive(Default)]
pub(super) struct Memo {
    /// By subject: operations and their results, in order.
    rows: Vec<SmallVec<[(u32, u32); 2]>>,
}

impl Memo {
    #[inline]
    pub fn get(&self, operation: u32, subject: u32) -> Option<u32> {
        let row = self.rows.get(subject as usize)?;
        row.binary_search_by_key(&operation, |entry| entry.0).ok().map(|place| row[place].1)
    }

    /// Notes a result that is not known yet.
    pub fn insert(&mut self, operation: u32, subject: u32, result: u32) {
        if self.rows.len() <= subject as usize {
            self.rows.resize_with(subject as usize + 1, SmallVec::new);
        }
        let row = &mut self.rows[subject as usize];
        row.insert(row.partition_point(|entry| entry.0 < operation), (operation, result));
    }

    /// Each operation, subject and result.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32, u32)> {
        self.rows.iter().zip(0..).flat_map(|(row, subject)| {
            row.iter().map(move |&(operation, result)| (operation, subject, result))
        })
    }
}
