//! Random networks, written in each plain layout, read back the same with no option. Damage to a
//! fact that the layout repeats is refused or reported.

use std::collections::BTreeMap;

use election_topologies::{Cause, Loaded, ReadError, ReadOptions, read_bytes};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::Index;

/// A connected graph.
#[derive(Clone, Debug)]
struct Graph {
    ids: Vec<u32>,
    /// By the places of their nodes, the lower first.
    links: BTreeMap<[usize; 2], u32>,
}

fn graph() -> impl Strategy<Value = Graph> {
    (4..10usize).prop_flat_map(|nodes| {
        let ids = btree_set(20..900u32, nodes).prop_map(Vec::from_iter).prop_shuffle();
        let tree = vec((any::<Index>(), 2..90u32), nodes - 1);
        (ids, tree, vec((0..nodes, 0..nodes, 2..90u32), 0..15)).prop_map(|(ids, tree, more)| {
            let tree = (1..).zip(tree).map(|(node, (parent, w))| (parent.index(node), node, w));
            let links = tree.chain(more).filter(|(a, b, _)| a != b);
            Graph { ids, links: links.map(|(a, b, w)| ([a.min(b), a.max(b)], w)).collect() }
        })
    })
}

/// A graph's text, and the links that it should give.
struct Written {
    lines: Vec<String>,
    links: BTreeMap<[String; 2], Option<f64>>,
    /// Which line holds the first link.
    body: usize,
    /// Whether the loss of any one line shows.
    is_redundant: bool,
}

fn row(cells: impl IntoIterator<Item: ToString>, separator: &str) -> String {
    Vec::from_iter(cells.into_iter().map(|cell| cell.to_string())).join(separator)
}

fn sorted(mut keys: [String; 2]) -> [String; 2] {
    keys.sort();
    keys
}

impl Graph {
    fn in_every_layout(&self) -> Vec<Written> {
        type Name<'a> = &'a dyn Fn(usize) -> String;
        let (n, m) = (self.ids.len(), self.links.len());
        let from_0: Name = &|node| node.to_string();
        let from_1: Name = &|node| (node + 1).to_string();
        let id: Name = &|node| self.ids[node].to_string();
        let letter: Name = &|node| char::from(b'A' + node as u8).to_string();
        let weight = |a: usize, b: usize| self.links.get(&[a.min(b), a.max(b)]);
        let nodes = |line: Name| Vec::from_iter((0..n).map(line));
        let names = |name: Name, separator| row(nodes(name), separator);
        let cells = |a, gap: &str, separator| {
            row((0..n).map(|b| weight(a, b).map_or(gap.into(), u32::to_string)), separator)
        };
        let bits_of = |a, gap| row((0..n).map(|b| u8::from(weight(a, b).is_some())), gap);
        let bits = nodes(&|a| bits_of(a, " "));
        let near = |a, name: Name| row((0..n).filter(|&b| weight(a, b).is_some()).map(name), " ");
        let weighted = |a| {
            let near = (0..n).filter_map(|b| Some(format!("{b},{}", weight(a, b)?)));
            format!("{a}: {}", row(near, " "))
        };
        let links = |pattern: &str, name: Name| {
            Vec::from_iter(self.links.iter().map(|(&[a, b], w)| {
                pattern.replace('u', &name(a)).replace('v', &name(b)).replace('w', &w.to_string())
            }))
        };
        let one = |line: String| vec![line];
        let (count, counts) = (one(n.to_string()), one(format!("{n} {m}")));
        let ids = [count.clone(), one(names(id, " "))].concat();
        let hosts = [count.clone(), nodes(&|a| format!("{} host{a} 4000", id(a)))].concat();
        let banner = "%%MatrixMarket matrix coordinate integer symmetric";
        // The lines above, the links, the nodes' keys, whether it has weights, whether it is redundant.
        let layouts = [
            (vec![], bits.clone(), from_0, false, true),
            (vec![], nodes(&|a| cells(a, "0", " ")), from_0, true, true),
            (vec![], nodes(&|a| cells(a, "inf", "\t")), from_0, true, true),
            (count.clone(), nodes(&|a| cells(a, "9999", " ")), from_0, true, true),
            (ids.clone(), nodes(&|a| cells(a, "-1", ", ")), id, true, true),
            (ids.clone(), bits, id, false, true),
            (
                one(format!(",{}", names(letter, ","))),
                nodes(&|a| format!("{},{}", letter(a), cells(a, "", ","))),
                letter,
                true,
                true,
            ),
            (vec![], nodes(&|a| format!("{} {}", id(a), near(a, id))), id, false, true),
            (
                vec![],
                nodes(&|a| format!("{}: {}", letter(a), near(a, letter))),
                letter,
                false,
                true,
            ),
            (vec![], nodes(&|a| near(a, from_0)), from_0, false, false),
            (count.clone(), nodes(&|a| format!("{a} {}", near(a, from_0))), from_0, false, true),
            (count.clone(), nodes(&weighted), from_0, true, true),
            (vec![], nodes(&|a| bits_of(a, "")), from_0, false, false),
            (counts.clone(), nodes(&|a| near(a, from_1)), from_1, false, true),
            (ids.clone(), nodes(&|a| near(a, from_1)), id, false, true),
            (hosts.clone(), nodes(&|a| near(a, id)), id, false, true),
            (hosts, links("(u,v) w", id), id, true, false),
            (ids, links("u v w", id), id, true, false),
            (count.clone(), links("(u, v, w)", from_0), from_0, true, false),
            (count, links("u-v,w", letter), letter, true, false),
            (counts.clone(), links("u v", from_0), from_0, false, true),
            (counts, links("u v w", from_1), from_1, true, true),
            (vec![], links("u v w", id), id, true, false),
            (vec![], links("u,v", letter), letter, false, false),
            (one(format!("p sp {n} {m}")), links("a u v w", from_1), from_1, true, true),
            (one(format!("*Vertices {n}\n*Edges")), links("u v w", from_1), from_1, true, false),
            (one(format!("{banner}\n{n} {n} {m}")), links("v u w", from_1), from_1, true, true),
            ([nodes(id), one("#".into())].concat(), links("u v", id), id, false, false),
        ];
        Vec::from_iter(layouts.map(|(above, body, key, is_weighted, is_redundant)| {
            let link = |(pair, &w): (&[usize; 2], &u32)| {
                (sorted(pair.map(key)), is_weighted.then_some(w.into()))
            };
            Written {
                body: above.len(),
                lines: [above, body].concat(),
                links: self.links.iter().map(link).collect(),
                is_redundant,
            }
        }))
    }
}

fn read(lines: &[String]) -> Result<Loaded, ReadError> {
    read_bytes(lines.join("\n").as_bytes(), &ReadOptions::default())
}

fn links(Loaded { topology, .. }: &Loaded) -> BTreeMap<[String; 2], Option<f64>> {
    let keys = |ends: [usize; 2]| sorted(ends.map(|node| topology.key(node).into()));
    topology
        .each_link()
        .map(|link| (keys([link.from, link.to]), link.weight.map(f64::from)))
        .collect()
}

proptest! {
    #![proptest_config(crate::seeded::config())]

    #[test]
    fn every_layout_is_read_as_written(graph in graph()) {
        for written in graph.in_every_layout() {
            let text = written.lines.join("\n");
            match read(&written.lines) {
                Ok(loaded) => prop_assert_eq!(links(&loaded), written.links, "{}", text),
                // Where all lines have two numbers, a tree or a ring may fit an edge list as well.
                Err(error) => {
                    let is_narrow = written.lines.iter().all(|line| line.split(' ').count() == 2);
                    let is_ambiguous = matches!(error.cause, Cause::Ambiguous { .. });
                    prop_assert!(is_narrow && is_ambiguous, "{}\n{}", error, text);
                }
            }
        }
    }

    #[test]
    fn damage_is_refused_or_reported(graph in graph(), line: Index, word: Index, damage in 0..5) {
        for mut written in graph.in_every_layout().into_iter().filter(|w| w.is_redundant) {
            let place = written.body + line.index(written.lines.len() - written.body);
            let lines = &mut written.lines;
            let rows = lines.len() - written.body;
            let is_from_both_ends = rows == graph.ids.len() && rows != graph.links.len();
            let separator = ["\t", " ", ","].into_iter().find(|&s| lines[place].contains(s));
            let separator = separator.unwrap_or(" ");
            let mut words = Vec::from_iter(lines[place].split(separator).map(String::from));
            let word = word.index(words.len());
            match damage {
                0 => _ = lines.remove(place),
                1 => lines.insert(place, lines[place].clone()),
                2 if !lines[0].split(' ').any(|word| word == rows.to_string()) => continue,
                2 => lines[0] = lines[0].replacen(&rows.to_string(), &(rows + 1).to_string(), 1),
                _ if !is_from_both_ends => continue,
                3 => _ = words.remove(word),
                _ => words[word] = "3".into(),
            }
            if damage > 2 {
                lines[place] = words.join(separator);
            }
            // What is left of a list that has lost a hub may be just a weighted edge list.
            let is_like_links = lines.iter().all(|line| line.split(' ').count() == 3);
            if is_like_links && damage == 0 && words.len() > 3 {
                continue;
            }
            if let Ok(loaded) = read(lines) {
                let is_harmless = links(&loaded) == written.links;
                prop_assert!(is_harmless || !loaded.repairs.is_empty(), "{}", lines.join("\n"));
            }
        }
    }
}
