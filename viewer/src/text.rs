//! Fitting `Debug` output and users' names into a picture.

/// A value longer than this is spread over several lines.
const WIDTH: usize = 44;

/// `text` without the characters that XML forbids or that would not show.
pub(crate) fn legible(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

/// At most `most` characters of `text`.
pub(crate) fn clipped(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.to_owned();
    }
    text.chars().take(most - 1).chain(['…']).collect()
}

/// A message without its field names: `Election { id: 1, stage: 2 }` gives `Election(1,2)`.
pub(crate) fn brief(message: &str) -> String {
    let words = message.split(' ').filter(|word| !word.ends_with(':'));
    clipped(&String::from_iter(words).replace('{', "(").replace('}', ")"), 20)
}

/// An entity's state in a word or so: from its field `state`, or all of it if that is short.
pub(crate) fn state_name(entity: &str) -> Option<&str> {
    let field = fields(entity).into_iter().find_map(|field| field.strip_prefix("state: "));
    let whole =
        Some(field.unwrap_or(entity)).filter(|text| text.len() <= 16 && !text.contains('{'));
    let name = whole.or_else(|| field?.split([' ', '(']).next());
    name.filter(|name| name.starts_with(char::is_uppercase))
}

/// An entity's fields, one to a line, with large ones opened up.
pub(crate) fn variables(entity: &str) -> Vec<String> {
    let mut lines = Vec::new();
    fields(entity).iter().for_each(|field| unfold(field, 0, &mut lines));
    lines
}

/// The fields of a struct. Anything else is its own one field.
fn fields(entity: &str) -> Vec<&str> {
    Group::of(entity).filter(|group| group.close == "}").map_or(vec![entity], |group| group.items)
}

fn unfold(value: &str, depth: usize, lines: &mut Vec<String>) {
    let indent = "  ".repeat(depth);
    let is_long = indent.len() + value.len() > WIDTH && indent.len() < WIDTH;
    let is_nested = |group: &Group| group.items.iter().any(|item| item.contains(['(', '[', ':']));
    match Group::of(value).filter(|group| is_long && is_nested(group)) {
        Some(Group { open, items, close }) => {
            lines.push(format!("{indent}{open}"));
            items.iter().for_each(|item| unfold(item, depth + 1, lines));
            lines.push(format!("{indent}{close}"));
        }
        None => lines.push(format!("{indent}{value}")),
    }
}

/// Text that ends in one pair of brackets, cut at the commas directly inside them.
struct Group<'a> {
    open: &'a str,
    items: Vec<&'a str>,
    close: &'a str,
}

impl<'a> Group<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let inside = text.find(['(', '[', '{'])? + 1;
        let (mut items, mut start, mut depth) = (Vec::new(), inside, 0);
        for (at, byte) in text.bytes().enumerate().skip(inside) {
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' if depth > 0 => depth -= 1,
                b',' if depth == 0 => {
                    items.push(text[std::mem::replace(&mut start, at + 1)..at].trim())
                }
                b')' | b']' | b'}' => {
                    items.push(text[start..at].trim());
                    let (open, close) = (&text[..inside], &text[at..]);
                    return (close.len() == 1).then_some(Self { open, items, close });
                }
                _ => {}
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_nested_values_unfold() {
        let entity = "A { id: 3, state: Up { ok: true }, links: [In { neighbour: 1 }, Out { neighbour: 5 }, Unused] }";
        let links =
            ["links: [", "  In { neighbour: 1 }", "  Out { neighbour: 5 }", "  Unused", "]"];
        assert_eq!(variables(entity), [&["id: 3", "state: Up { ok: true }"][..], &links].concat());
        assert_eq!(state_name(entity), Some("Up"));
        assert_eq!(state_name("Below(3)"), Some("Below(3)"));
    }

    #[test]
    fn hand_written_debug_output_is_kept() {
        for odd in ["", "idle", "a (b", "(a) b", "é]["] {
            assert_eq!((variables(odd), state_name(odd)), (vec![odd.to_owned()], None));
        }
    }

    #[test]
    fn a_brief_message_keeps_its_values() {
        assert_eq!(brief("Election { id: 1, stage: 2 }"), "Election(1,2)");
    }
}
