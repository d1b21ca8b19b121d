//! Ranges of sizes in the name of a network.

use crate::Error;

const MOST_SIZES: usize = 10_000;
const SEPARATORS: [char; 5] = [':', ',', 'x', 'X', '×'];

/// The networks that `text` stands for. A size may be a range that doubles or steps, and several
/// ranges advance together.
///
/// ```
/// # use election_experiments::expand_sizes;
/// assert_eq!(expand_sizes("ring:8..40")?, ["ring:8", "ring:16", "ring:32"]);
/// assert_eq!(expand_sizes("random:20..40+20:3n")?, ["random:20:3n", "random:40:3n"]);
/// assert_eq!(expand_sizes("mesh:2..4x3..4+1")?, ["mesh:2x3", "mesh:4x4"]);
/// # Ok::<(), election_experiments::Error>(())
/// ```
pub fn expand_sizes(text: &str) -> Result<Vec<String>, Error> {
    let error = |cause| Error::Range { text: text.to_owned(), cause };
    let fields = text.split_inclusive(SEPARATORS).map(values).collect::<Result<Vec<_>, _>>();
    let fields = fields.map_err(error)?;
    let count = fields.iter().map(Vec::len).max().unwrap_or(1);
    if fields.iter().any(|values| values.len() != 1 && values.len() != count) {
        return Err(error("its ranges advance together, so they must be equally long"));
    }
    let name = |place: usize| fields.iter().map(|values| &*values[place % values.len()]).collect();
    Ok((0..count).map(name).collect())
}

/// What one field stands for. Its separator stays on, as does the n of `1..8n`.
fn values(field: &str) -> Result<Vec<String>, &'static str> {
    let range = field.trim_end_matches(SEPARATORS).trim_end_matches(['n', 'N']);
    let Some((first, rest)) = range.split_once("..") else { return Ok(vec![field.to_owned()]) };
    let number = |text: &str| text.trim().parse::<u64>().or(Err("a range needs whole numbers"));
    let (last, step) = match rest.split_once('+') {
        Some((last, step)) => (number(last)?, Some(number(step)?)),
        None => (number(rest)?, None),
    };
    let first = number(first)?;
    if first > last {
        return Err("a range must start at its smaller end");
    } else if step.unwrap_or(first) == 0 {
        return Err("a range that doubles from 0, or steps by 0, never ends");
    }
    let sizes = std::iter::successors(Some(first), |size| size.checked_add(step.unwrap_or(*size)));
    let sizes = sizes.take_while(|&size| size <= last).take(MOST_SIZES + 1);
    let values = Vec::from_iter(sizes.map(|size| format!("{size}{}", &field[range.len()..])));
    if values.len() > MOST_SIZES {
        Err("a range may have at most 10,000 sizes")
    } else {
        Ok(values)
    }
}
