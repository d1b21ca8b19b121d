//! What release 0.1.0 printed still holds. Its examples are doctests, in `tests/released/examples.md`.

use serde_json::Value;

use crate::json;

/// Whether `new` says all that `old` does. It may have more fields.
fn covers(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(name, old)| new.get(name).is_some_and(|new| covers(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| covers(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn commands_print_the_same_figures() {
    for line in include_str!("../released/figures.jsonl").lines() {
        let old: Value = serde_json::from_str(line).unwrap();
        let command = old["command"].as_str().unwrap();
        let new = json(command, old["exit"].as_i64().unwrap() as i32);
        assert!(
            covers(&new, &old["printed"]),
            "{command}\nprinted {}\nand now {new}",
            old["printed"]
        );
    }
}
