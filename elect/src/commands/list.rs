//! `elect list`.

use anyhow::Result;
use election_catalogue::{Catalogue, Listing};
use election_core::Description;
use serde_json::json;

use crate::output::{Exit, Output};
use crate::print::layout::table;

pub(crate) fn execute(catalogue: &Catalogue, name: Option<&str>, out: &mut Output) -> Result<Exit> {
    let listed = match name {
        Some(name) => vec![catalogue.find(name)?.description()],
        None => catalogue.descriptions().collect(),
    };
    out.result(
        &json!({"protocols": Vec::from_iter(listed.iter().copied().map(Listing::from))}),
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
