//! `elect list`.

use anyhow::Result;
use election_core::{Description, Keyword};
use serde_json::{Value, json};

use crate::Catalogue;
use crate::cli::{Exit, Output};
use crate::text::table;

pub(crate) fn execute(catalogue: &Catalogue, name: Option<&str>, out: &mut Output) -> Result<Exit> {
    let listed = match name {
        Some(name) => vec![&catalogue.find(name)?.about],
        None => catalogue.descriptions().collect(),
    };
    out.result(
        || json!({"protocols": listed.iter().copied().map(as_json).collect::<Value>()}),
        || {
            let rows = table(listed.iter().copied().flat_map(rows));
            format!("{rows}\nBounds count every message, for n nodes, m links and, unless a parameter is called k, k candidates.")
        },
    );
    Ok(Exit::Success)
}

fn rows(about: &Description) -> Vec<[String; 2]> {
    let mut lines = vec![format!("needs:  {}", about.restrictions)];
    lines.push(format!("elects: {}", about.winner.describe()));
    lines.push(format!("bound:  {}", about.bound.formula));
    if about.forms.len() > 1 {
        lines.push("takes:  --candidates initiators".to_owned());
    }
    lines.extend(
        about.parameters.iter().map(|p| format!("takes:  --param {}=N, {}", p.name, p.about)),
    );
    if !about.aliases.is_empty() {
        lines.push(format!("alias:  {}", about.aliases.join(", ")));
    }
    lines.push(String::new());
    let first = [about.name.to_owned(), about.summary.to_owned()];
    [first].into_iter().chain(lines.into_iter().map(|line| [String::new(), line])).collect()
}

fn as_json(about: &Description) -> Value {
    let needs = about.restrictions;
    json!({
        "name": about.name,
        "family": about.family,
        "aliases": about.aliases,
        "summary": about.summary,
        "origin": about.origin,
        "restrictions": {
            "network": needs.class.to_string(),
            "oriented": needs.oriented,
            "fifo": needs.fifo,
            "distinct_ids": needs.distinct_ids,
            "condition": needs.condition.map(|condition| condition.summary),
        },
        "candidates": about.forms.iter().map(|form| form.keyword()).collect::<Value>(),
        "parameters": about.parameters.iter().map(|p| (p.name, p.about)).collect::<Value>(),
        "winner": about.winner.describe(),
        "bound": about.bound.formula,
    })
}
