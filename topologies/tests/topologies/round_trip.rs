//! Random networks, written in each format, read back the same.

use std::collections::BTreeMap;

use election_core::Network;
use election_topologies::Format::{Csv, Dot, EdgeList, Gml, GraphMl, Json, Tsv};
use election_topologies::write::{self, Marks};
use election_topologies::{Format, Position, ReadOptions, Topology, read_bytes};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use serde_json::json;

/// Text full of what each format must escape. Tables drop the spaces round a name.
const NAME: &str =
    r#"[a-c0-2é北"\\&<#%{(,;][a-cN0-2 é"'\\&;<>#,|\t\n\[\]{}/]{0,6}[a-c"\\;)]|[0-9]{1,3}|&lt;"#;

/// A multigraph, as a file might list it.
#[derive(Clone, Debug)]
struct Listing {
    keys: Vec<String>,
    labels: Vec<String>,
    links: Vec<(usize, usize, f64)>,
}

fn weight() -> impl Strategy<Value = f64> {
    prop_oneof![(-9999..9999).prop_map(|cents| f64::from(cents) / 100.0), prop::num::f64::NORMAL]
}

fn listing() -> impl Strategy<Value = Listing> {
    btree_set(NAME, 1..9).prop_flat_map(|keys| {
        let nodes = keys.len();
        let keys = Just(Vec::from_iter(keys)).prop_shuffle();
        (keys, vec(NAME, nodes), vec((0..nodes, 0..nodes, weight()), 1..20))
            .prop_map(|(keys, labels, links)| Listing { keys, labels, links })
    })
}

impl Listing {
    /// Written without the crate's writers. Node i is at (i, 0.5).
    fn written_as(&self, format: Format) -> String {
        let quote = |text: &str| match format {
            Format::GraphMl | Format::Gml => {
                let escaped = |c| match c {
                    '"' | '&' | '<' | '\t' | '\n' => format!("&#{};", u32::from(c)),
                    _ => c.to_string(),
                };
                format!("\"{}\"", text.chars().map(escaped).collect::<String>())
            }
            Format::Json => json!(text).to_string(),
            Format::Dot => format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"")),
            _ => format!("\"{}\"", text.replace('"', "\"\"")),
        };
        let nodes = self.keys.iter().zip(&self.labels).enumerate().map(|(x, (key, label))| {
            let (key, text) = (quote(key), quote(label));
            match format {
                Format::GraphMl => format!(
                    "<node id={key}><data key='label'>{}</data>\
                     <data key='lon'>{x}</data><data key='lat'>0.5</data></node>",
                    text.trim_matches('"')
                ),
                Format::Gml => format!("node [ id {key} label {text} Longitude {x} Latitude 0.5 ]"),
                Format::Dot => {
                    format!("{key} [label={} pos=\"{x},0.5\"]", text.replace('&', "&amp;"))
                }
                _ => format!(r#"{{"id": {key}, "name": {text}, "x": {x}, "y": 0.5}}"#),
            }
        });
        let links = self.links.iter().map(|&(a, b, weight)| {
            let (a, b) = (quote(&self.keys[a]), quote(&self.keys[b]));
            match format {
                Format::GraphMl => {
                    format!(
                        "<edge source={a} target={b}><data key='weight'>{weight:e}</data></edge>"
                    )
                }
                Format::Gml => format!("edge [ source {a} target {b} weight {weight:E} ]"),
                Format::Dot => format!("{a} -- {b} [weight={weight}]"),
                Format::Json => {
                    format!(r#"{{"source": {a}, "target": {b}, "weight": {weight:?}}}"#)
                }
                Format::Csv => format!("{a},{b},{weight}"),
                Format::Tsv => format!("{a}\t{b}\t{weight:?}"),
                _ => format!("{a} {b} {{'weight': {weight:?}}}"),
            }
        });
        let between = if format == Format::Json { ",\n" } else { "\n" };
        let [nodes, links] =
            [Vec::from_iter(nodes), Vec::from_iter(links)].map(|l| l.join(between));
        match format {
            Format::GraphMl => format!("<graphml><graph>{nodes}{links}</graph></graphml>"),
            Format::Gml => format!("graph [ {nodes} {links} ]"),
            Format::Dot => format!("graph {{ {nodes} {links} }}"),
            Format::Json => format!(r#"{{"nodes": [{nodes}], "edges": [{links}]}}"#),
            _ => links,
        }
    }

    /// The lightest weight between each two different keys.
    fn expected_links(&self) -> BTreeMap<[String; 2], f64> {
        let mut lightest = BTreeMap::new();
        for &(a, b, weight) in self.links.iter().filter(|(a, b, _)| a != b) {
            let entry = lightest.entry(sorted([a, b].map(|node| self.keys[node].clone())));
            entry.and_modify(|least| *least = weight.min(*least)).or_insert(weight);
        }
        lightest
    }
}

fn sorted(mut keys: [String; 2]) -> [String; 2] {
    keys.sort();
    keys
}

fn load(format: Format, bytes: &[u8]) -> Topology {
    let loaded = read_bytes(bytes, &ReadOptions { format: Some(format), ..Default::default() });
    loaded.unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(bytes))).topology
}

fn nodes(network: &Topology) -> Vec<(String, String, Option<Position>)> {
    let describe = |n| (network.key(n).into(), network.name(n).into(), network.position(n));
    (0..network.nodes()).map(describe).collect()
}

fn written(network: &Topology, marks: &Marks) -> [(Format, String); 2] {
    let (mut dot, mut json) = (Vec::new(), Vec::new());
    write::dot(&mut dot, network, marks).unwrap();
    write::json(&mut json, network, marks).unwrap();
    [(Format::Dot, dot), (Format::Json, json)].map(|(f, bytes)| (f, bytes.try_into().unwrap()))
}

proptest! {
    #![proptest_config(crate::seeded::config())]

    #[test]
    fn every_format_is_read_as_written(listing in listing()) {
        for format in [GraphMl, Gml, Dot, Json, Csv, Tsv, EdgeList] {
            let network = load(format, listing.written_as(format).as_bytes());
            let links = network.each_link().map(|link| {
                let keys = [link.from, link.to].map(|node| network.key(node).into());
                (sorted(keys), f64::from(link.weight.unwrap()))
            });
            prop_assert_eq!(BTreeMap::from_iter(links), listing.expected_links(), "{}", format);
            if !matches!(format, Format::Csv | Format::Tsv | Format::EdgeList) {
                let expected = (0..listing.keys.len()).map(|node| {
                    let position = Some(Position { x: node as f64, y: 0.5 });
                    (listing.keys[node].clone(), listing.labels[node].clone(), position)
                });
                prop_assert_eq!(nodes(&network), Vec::from_iter(expected), "{}", format);
            }
        }
    }

    #[test]
    fn what_we_write_reads_back_the_same(listing in listing(), labelled: bool) {
        let source = if labelled { Format::Json } else { Format::Csv };
        let network = load(source, listing.written_as(source).as_bytes());
        let tree = Vec::from_iter(network.each_link().take(2).map(|link| (link.from, link.to)));
        for (format, text) in written(&network, &Marks { leader: Some(0), tree: &tree, ids: &[9] }) {
            let back = load(format, text.as_bytes());
            prop_assert_eq!(nodes(&back), nodes(&network), "{}", text);
            prop_assert!(back.each_link().eq(network.each_link()), "{}", text);
        }
    }
}

#[test]
fn leader_tree_and_ids_are_marked() {
    let marks = Marks { leader: Some(1), tree: &[(1, 0)], ids: &[7, 5, 6] };
    let [(_, dot), (_, json)] = written(&"path:3".parse().unwrap(), &marks);
    let expected = r#"graph {
  "0" [election_id=7];
  "1" [election_id=5, leader=true, style=filled, fillcolor=gold];
  "2" [election_id=6];
  "0" -- "1" [tree=true, penwidth=3];
  "1" -- "2";
}
"#;
    assert_eq!(dot, expected);
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["nodes"][1], json!({"id": 1, "election_id": 5, "leader": true}));
    let edges = json!([{"source": 0, "target": 1, "tree": true}, {"source": 1, "target": 2}]);
    assert_eq!(json["edges"], edges);
}

#[test]
fn graphviz_is_given_only_weights_that_it_can_take() {
    for (weight, name) in
        [(7.0, "weight"), (1e9, "Weight"), (0.5, "Weight"), (0.0, "Weight"), (-3.0, "Weight")]
    {
        let network = Topology::from_weighted_links(3, [(0, 1, weight), (1, 2, 2.0)]).unwrap();
        let [(_, dot), _] = written(&network, &Marks::default());
        assert_eq!(dot.matches(&format!("[{name}=")).count(), 2, "{dot}");
        assert!(load(Format::Dot, dot.as_bytes()).each_link().eq(network.each_link()));
    }
}
