//! Ports, weights, and which classes a network is in.

use std::hash::{BuildHasher, RandomState};

use election_core::Class::{
    Any, Chordal, Complete, Hypercube, Mesh, Ring, Torus, Tree, TwoWayRing,
};
use election_core::{Class, Links, Network, Port, Restrictions, Shape, Weight, component_sizes};

use crate::fixtures::{Graph, end};

pub const CLASSES: [Class; 9] =
    [Any, Ring, TwoWayRing, Tree, Mesh, Torus, Hypercube, Complete, Chordal];

#[test]
fn the_two_ports_of_a_ring_are_opposite() {
    assert_eq!([Port::RIGHT, Port::LEFT].map(Port::opposite), [Port::LEFT, Port::RIGHT]);
}

#[test]
fn weights_are_finite_and_ordered_and_zero_has_no_sign() {
    let weight = |value: f64| Weight::try_from(value).unwrap();
    assert!([f64::NAN, f64::INFINITY].iter().all(|&value| Weight::try_from(value).is_err()));
    assert!(weight(-2.5) < weight(0.5) && f64::from(weight(2.5)) == 2.5);
    assert!(weight(-0.0).cmp(&weight(0.0)).is_eq());
    let hasher = RandomState::new();
    let [minus_zero, zero, one] = [-0.0, 0.0, 1.0].map(|value| hasher.hash_one(weight(value)));
    assert!(minus_zero == zero && zero != one);
}

#[test]
fn a_bare_network_is_irregular_and_has_no_labels_or_weights() {
    let (path, end) = (Graph::path(4), end(1, 0));
    assert_eq!((path.links(), path.shape(), path.out_degree(1)), (3, Shape::Irregular, 2));
    assert_eq!((path.label(end), path.weight(end), path.known_parts()), (None, None, None));
    assert!(path.chords().is_empty() && !path.is_oriented());
    assert!(Graph::path(1).is_oriented(), "no port lacks a label");
    assert_eq!(Graph::cycle(3).called(Shape::DirectedRing).out_degree(1), 1);
}

#[test]
fn parts_are_counted_unless_they_are_known() {
    let apart = Graph::of(7, [(1, 4), (2, 3), (3, 5), (5, 2), (5, 6)]);
    assert_eq!(component_sizes(&apart), [4, 2, 1]);
    assert_eq!(component_sizes(&apart.clone().called(Shape::Tree)), [7]);
    let mut surveyed = apart.called(Shape::Irregular);
    surveyed.parts = Some(vec![6, 1]);
    assert_eq!(component_sizes(&surveyed), [6, 1]);
}

#[test]
fn a_network_is_in_the_classes_of_its_links_and_of_its_shape() {
    let classes = |network: &dyn Network| {
        Vec::from_iter(CLASSES.into_iter().filter(|it| it.contains(network)))
    };
    assert_eq!(classes(&Graph::path(2)), [Any, Tree, Complete]);
    assert_eq!(classes(&Graph::path(4)), [Any, Tree]);
    assert_eq!(classes(&Graph::cycle(3)), [Any, Ring, TwoWayRing, Complete]);
    assert_eq!(classes(&Graph::cycle(4)), [Any, Ring, TwoWayRing]);
    assert_eq!(classes(&Graph::cycle(3).called(Shape::DirectedRing)), [Ring]);
    // A shape is taken on trust, so these links are in no class of their own.
    let kite = Graph::of(4, [(0, 1), (1, 2), (2, 0), (2, 3)]);
    for (shape, expected) in [
        (Shape::Irregular, &[Any][..]),
        (Shape::Ring, &[Any, Ring, TwoWayRing]),
        (Shape::Mesh { rows: 2, columns: 2 }, &[Any, Mesh]),
        (Shape::Torus { rows: 2, columns: 2 }, &[Any, Torus]),
        (Shape::Hypercube, &[Any, Hypercube]),
        (Shape::Chordal, &[Any, Chordal]),
        (Shape::Complete, &[Any, Chordal]),
    ] {
        assert_eq!(classes(&kite.clone().called(shape)), expected);
    }
}

#[test]
fn a_triangle_is_oriented_only_for_the_class_whose_labels_it_has() {
    let fits = |shape| {
        let triangle = Graph::cycle(3).called(shape).oriented();
        [Ring, Complete, Any]
            .map(|class| Restrictions::on(class).oriented().admit(&triangle, Links::Fifo).is_ok())
    };
    assert_eq!(fits(Shape::Ring), [true, false, true]);
    assert_eq!(fits(Shape::Complete), [false, true, true]);
}

#[test]
fn the_weakest_links_reorder_unless_fifo_is_asked_for() {
    let plain = Restrictions::on(Any);
    assert_eq!([plain, plain.fifo()].map(|it| it.weakest_links()), [Links::Unordered, Links::Fifo]);
}
