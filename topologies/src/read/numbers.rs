//! Weights as spreadsheets and Python write them.

use election_core::Weight;

use super::builder::{Builder, parse_weight};
use super::{Cause, Fault, error::excerpt};

const MARKS: [char; 2] = ['.', ','];

/// Reads a column of weights, and works out from all of them what `1,250` or `1.250` means.
pub(super) struct Weights {
    /// The decimal mark that goes with the table's separator.
    usual: char,
    /// Whether the separator is a tab, which spreadsheets write in every locale.
    is_tabbed: bool,
    /// Whether some weight has no mark.
    has_whole: bool,
    /// For each mark, whether some weight has it where it can only be a decimal mark.
    is_decimal: [bool; 2],
    /// For each mark, the first weight in which it could as well separate thousands.
    doubtful: [Option<(usize, String)>; 2],
}

impl Weights {
    pub fn new(separator: u8) -> Self {
        let usual = if separator == b';' { ',' } else { '.' };
        let is_tabbed = separator == b'\t';
        Self { usual, is_tabbed, has_whole: false, is_decimal: [false; 2], doubtful: [None, None] }
    }

    #[inline]
    pub fn parse(&mut self, text: &str, at: usize) -> Result<Option<Weight>, Fault> {
        if let Ok(whole) = text.parse::<u32>() {
            self.has_whole = true;
            return Ok(Weight::try_from(f64::from(whole)).ok());
        }
        if let Some(place) = text.bytes().rposition(|byte| byte == b'.' || byte == b',') {
            let mark = usize::from(text.as_bytes()[place] == b',');
            if text.len() == place + 4 && is_first_group(&text[..place]) {
                self.doubtful[mark].get_or_insert_with(|| (at, text.into()));
            } else if !self.is_decimal[mark] {
                self.is_decimal[mark] = text.matches(MARKS[mark]).count() == 1;
            }
        } else {
            self.has_whole |= !text.is_empty();
        }
        parse_weight(text, at).or_else(|fault| match standard_form(text) {
            Some(standard) => parse_weight(&standard, at).map_err(|_| fault),
            None => Err(fault),
        })
    }

    /// Doubtful marks were read as decimal ones. This fails unless the column bears that out.
    pub fn finish(self) -> Result<(), Fault> {
        for (mark, doubtful) in self.doubtful.into_iter().enumerate() {
            let Some((at, text)) = doubtful else { continue };
            // Whoever writes the decimals of `1.250` in full would not write `980` beside it.
            let like_thousands = self.has_whole && (self.is_tabbed || text.ends_with('0'));
            let supported = self.is_decimal[mark] || (MARKS[mark] == self.usual && !like_thousands);
            if !supported || self.is_decimal[1 - mark] {
                return Err(Cause::AmbiguousWeight(excerpt(&text)).at(at));
            }
        }
        Ok(())
    }
}

pub(super) fn is_number(text: &str) -> bool {
    let parses = |text: &str| text.parse::<f64>().is_ok();
    parses(text) || standard_form(text).is_some_and(|standard| parses(&standard))
}

/// Whether `digits` could come before the first thousands separator.
fn is_first_group(digits: &str) -> bool {
    let digits = digits.strip_prefix(['-', '+']).unwrap_or(digits).as_bytes();
    matches!(digits, [b'1'..=b'9', rest @ ..] if rest.len() < 3 && rest.iter().all(u8::is_ascii_digit))
}

/// `1.146,5`, `1,146.5` or `1 146,5` as `1146.5`. `None` if the groups are not thousands.
fn standard_form(text: &str) -> Option<String> {
    let decimal = text.rfind(MARKS).filter(|&at| !text[..at].contains(&text[at..=at]));
    let (whole, fraction) = decimal.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
    let mut groups = whole.split(['.', ',', ' ', '\'', '\u{202f}']);
    let mut standard = groups.next()?.to_owned();
    let may_have_groups = is_first_group(&standard);
    for group in groups {
        standard += Some(group).filter(|group| may_have_groups && group.len() == 3)?;
    }
    Some(standard + "." + fraction)
}

/// The weight in networkx's `{'weight': 1.5, 'colour': 'red'}`.
pub(super) fn weight_in_dictionary(
    dictionary: &str,
    builder: &mut Builder,
    at: usize,
) -> Result<Option<Weight>, Fault> {
    let malformed =
        || Cause::expected("attributes such as {'weight': 1.5}", Some(dictionary)).at(at);
    let inside = dictionary.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let (mut rest, mut weight) = (inside.ok_or_else(malformed)?.trim_ascii(), None);
    while !rest.is_empty() {
        let (key, after) = split_outside_literals(rest, b':');
        let (value, after) = split_outside_literals(after.ok_or_else(malformed)?, b',');
        if builder.is_weight(key) && value != "None" {
            // NumPy prints its numbers as `np.float64(1.5)`.
            let wrapped = value.strip_suffix(')').and_then(|call| call.split_once('('));
            let wrapped = wrapped.filter(|(function, _)| function.starts_with("np."));
            weight = parse_weight(wrapped.map_or(value, |call| call.1), at)?;
        } else {
            builder.record_attribute(key, value, 1);
        }
        rest = after.unwrap_or_default().trim_ascii();
    }
    Ok(weight)
}

/// The Python value before the first `separator` outside strings and brackets, and the rest.
#[inline]
fn split_outside_literals(text: &str, separator: u8) -> (&str, Option<&str>) {
    let (mut depth, mut quote, mut escaped) = (0, None, false);
    let place = text.bytes().position(|byte| {
        match (quote, byte) {
            _ if escaped => escaped = false,
            (Some(_), b'\\') => escaped = true,
            (Some(open), _) => quote = quote.filter(|_| byte != open),
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth -= 1,
            (None, _) => return depth == 0 && byte == separator,
        }
        false
    });
    let value = text[..place.unwrap_or(text.len())].trim_ascii().trim_matches(['\'', '"']);
    (value, place.map(|place| &text[place + 1..]))
}
