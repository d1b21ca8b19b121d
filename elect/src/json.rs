//! JSON that means the same in every language.

use serde_json::{Map, Value};

/// The largest whole number that JavaScript reads exactly, and tells from its neighbours.
pub(crate) const LARGEST_EXACT: u64 = (1 << 53) - 1;

/// `json`, where each field that holds a larger number has a twin, `<field>_digits`, with strings.
pub(crate) fn with_digits(json: Value) -> Value {
    match json {
        Value::Array(items) => items.into_iter().map(with_digits).collect(),
        Value::Object(fields) => {
            let mut all = Map::new();
            for (name, value) in fields {
                let twin = is_large(&value).then(|| (format!("{name}_digits"), digits(&value)));
                all.insert(name, with_digits(value));
                all.extend(twin);
            }
            all.into()
        }
        other => other,
    }
}

fn is_large(value: &Value) -> bool {
    value.as_u64() > Some(LARGEST_EXACT)
        || value.as_array().is_some_and(|it| it.iter().any(is_large))
}

fn digits(value: &Value) -> Value {
    value.as_array().map_or(value.to_string().into(), |items| items.iter().map(digits).collect())
}
