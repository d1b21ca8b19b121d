//! `docs/protocols.md` is written from the protocols' descriptions. `UPDATE_EXPECT=1` rewrites it.

use elect::Catalogue;
use election_core::{Description, Promise};

const INTRODUCTION: &str = "\
# Protocols

Each bound is an exact integer, checked on every run, that counts every message, the announcement
included. Where its formula is long the table gives the gist. There are n nodes, m links and, unless a
parameter is called k, k candidates. Links may reorder messages unless a protocol asks for FIFO. † marks
a protocol that also has a minimum-initiator form, `--candidates initiators`, in which only nodes that
wake by themselves stand.

Each protocol's module has its rules and an example: `cargo doc --open`. [The errata](errata/README.md)
list where they depart from their sources. A test writes this page from the protocols' descriptions.
";

fn row(about: &Description) -> String {
    let code = |name: &&str| format!("`{name}`");
    let mark = if about.forms.len() > 1 { " †" } else { "" };
    let aliases = Vec::from_iter(about.aliases.iter().map(code)).join(", ");
    let name = code(&about.name)
        + mark
        + &if aliases.is_empty() { aliases } else { format!(" ({aliases})") };
    let parameters = about
        .parameters
        .iter()
        .map(|parameter| format!("; `{}`: {}", parameter.name, parameter.about));
    let promise = match about.promise {
        Promise::Election => "",
        Promise::ElectionIfPossible => "; or all agree that no election is possible",
        Promise::Eventual => "; final only once traffic stops",
        Promise::EventualUnlessTied => "; final only once traffic stops, and a tie gives several",
    };
    let cells = [
        name,
        about.restrictions.to_string() + &String::from_iter(parameters),
        about.winner.describe().to_owned() + promise,
        code(&about.bound.formula),
        about.origin.to_owned(),
    ];
    format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
}

#[test]
fn the_catalogue_in_the_docs_is_true() {
    let (catalogue, mut page) = (Catalogue::built_in(), INTRODUCTION.to_owned());
    for family in Vec::from_iter(catalogue.descriptions()).chunk_by(|a, b| a.family == b.family) {
        page += &format!("\n## Family `{}`\n\n", family[0].family);
        page += "| Protocol | Restrictions and parameters | Winner | Bound | Origin |\n|---|---|---|---|---|\n";
        page.extend(family.iter().map(|about| row(about)));
    }
    expect_test::expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/protocols.md")]
        .assert_eq(&page);
}
