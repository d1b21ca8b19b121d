//! Complete graphs and chordal rings to test on.

use election_complete_chordal::topologies::Topology;
use election_verify::harness::network;

pub fn complete(nodes: usize) -> Topology {
    network(format!("complete:{nodes}"))
}

pub fn chordal(nodes: usize, chords: &[usize]) -> Topology {
    let chords: Vec<_> = chords.iter().map(usize::to_string).collect();
    network(format!("chordal:{nodes}:{}", chords.join(",")))
}

pub fn double_cube(nodes: usize) -> (Topology, Vec<usize>) {
    let chords = (0..).map(|power| 1 << power).take_while(|&chord| chord < nodes).collect();
    (network(format!("double-cube:{nodes}")), chords)
}

/// Every set of chords that includes 1, on rings of 2 to `most` nodes.
pub fn every_chord_set(most: usize) -> impl Iterator<Item = (usize, Vec<usize>)> {
    (2..=most).flat_map(|n| {
        let chords = move |set: usize| (1..n).filter(|chord| set >> (chord - 1) & 1 == 1).collect();
        (1..1 << (n - 1)).step_by(2).map(move |set| (n, chords(set)))
    })
}
