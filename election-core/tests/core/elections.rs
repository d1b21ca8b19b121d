//! Which elections are held, and what their nodes are told.

use election_core::{
    Bound, Candidates, Class, Election, Links, Network, Parameter, PortLabel, Refusal,
    Restrictions, Settings, Shape, Unmet, Wake,
};

use crate::fixtures::{About, Graph, PLAIN, Puppet, about, end};

about!(Plain {});
about!(Homonyms { restrictions: PLAIN.restrictions.repeated_ids() });
about!(Picky {
    restrictions: Restrictions::on(Class::Ring).oriented().fifo().provided("1 first", |facts| {
        if facts.ranks()[0] == 0 { Ok(()) } else { Err(format!("has {:?}", facts.ranks())) }
    }),
    bound: Bound::at_most("7", |_| 7),
});
about!(Tuned {
    forms: &[Candidates::Initiators, Candidates::All],
    parameters: &[
        Parameter { name: "a", about: "", default: |facts| facts.nodes, allowed: |_| 2..=9 },
        Parameter {
            name: "b",
            about: "",
            default: |facts| 2 * facts.parameter("a"),
            allowed: |facts| 0..=10 * facts.nodes,
        },
    ],
    // One digit for each fact.
    bound: Bound::at_most("nmik", |facts| {
        1000 * facts.nodes + 100 * facts.links + 10 * facts.initiators + facts.candidates
    }),
    most_in_flight: Some(|facts| facts.initiators * facts.parameter("b")),
});
about!(InitiatorsOnly { forms: &[Candidates::Initiators] });

fn elect<'a, A: About>(
    network: &'a dyn Network,
    ids: &[u32],
    settings: Settings,
) -> Result<Election<'a, Puppet<A>>, Refusal> {
    Election::with_settings(network, ids, settings)
}

fn refusal<A: About>(network: &dyn Network, ids: &[u32]) -> Option<Refusal> {
    elect::<A>(network, ids, Settings::default()).err()
}

fn lacking(unmet: Unmet) -> Option<Refusal> {
    Some(Refusal::Restriction { protocol: "puppet", unmet })
}

fn told(name: &str, value: u64) -> Settings {
    Settings { parameters: [(name.into(), value)].into(), ..Settings::default() }
}

#[test]
fn there_must_be_nodes_and_one_id_for_each() {
    assert_eq!(refusal::<Plain>(&Graph::path(0), &[]), Some(Refusal::Empty));
    assert_eq!(refusal::<Plain>(&Graph::path(1), &[1]), None);
    let miscounted = Refusal::IdCount { ids: 1, nodes: 2 };
    assert_eq!(refusal::<Plain>(&Graph::path(2), &[1]), Some(miscounted));
}

#[test]
fn an_irregular_network_must_be_a_simple_graph_whose_ports_pair_up() {
    let miswired = [
        (vec![vec![end(2, 0)], vec![end(0, 0)]], end(0, 0)), // no such node
        (vec![vec![end(1, 1)], vec![end(0, 0)]], end(0, 0)), // no such port
        (vec![vec![end(1, 0)], vec![end(0, 1), end(0, 0)]], end(0, 0)), // another way back
        (vec![vec![], vec![end(1, 1), end(1, 0)]], end(1, 0)), // a loop
        (Graph::cycle(2).0, end(0, 1)),                      // parallel links
    ];
    for (peers, end) in miswired {
        assert_eq!(refusal::<Plain>(&Graph(peers), &[1, 2]), Some(Refusal::Miswired(end)));
    }
}

#[test]
fn a_network_that_knows_its_shape_or_parts_is_taken_on_trust() {
    assert_eq!(refusal::<Plain>(&Graph::cycle(2).called(Shape::Ring), &[1, 2]), None);
    let mut surveyed = Graph::cycle(2).called(Shape::Irregular);
    surveyed.parts = Some(vec![2]);
    assert_eq!(refusal::<Plain>(&surveyed, &[1, 2]), None);
}

#[test]
fn a_repeated_id_is_found_at_any_size_and_place() {
    for nodes in 2..50 {
        let (path, distinct) = (Graph::path(nodes), Vec::from_iter((0..nodes as u32).rev()));
        assert_eq!(refusal::<Plain>(&path, &distinct), None);
        for (first, second) in [(0, 1), (0, nodes - 1), (nodes / 3, nodes - 1)] {
            let mut ids = distinct.clone();
            ids[second] = ids[first];
            assert_eq!(refusal::<Plain>(&path, &ids), lacking(Unmet::RepeatedId(first, second)));
            assert_eq!(refusal::<Homonyms>(&path, &ids), None);
        }
    }
}

#[test]
fn each_restriction_is_enforced_unless_the_election_is_forced() {
    let ring = || Graph::cycle(3).called(Shape::Ring);
    let (apart, path) = (Graph::of(3, [(1, 2)]), Graph::path(3));
    let wrong_shape = Unmet::Shape { needs: Class::Ring, found: Shape::Irregular };
    let cases: [(&dyn Network, _, _, _); 6] = [
        (&apart, [1, 2, 3], Links::Fifo, Unmet::Disconnected { sizes: vec![2, 1] }),
        (&path, [3, 2, 1], Links::Fifo, wrong_shape),
        (&ring(), [1, 2, 3], Links::Fifo, Unmet::Orientation(Class::Ring)),
        (&ring().oriented(), [1, 2, 3], Links::Unordered, Unmet::Fifo),
        (&ring().oriented(), [1, 2, 2], Links::Fifo, Unmet::RepeatedId(1, 2)),
        (&ring().oriented(), [7, 9, 4], Links::Fifo, Unmet::Condition("has [1, 2, 0]".into())),
    ];
    for (network, ids, links, unmet) in cases {
        let settings = |force| Settings { links, force, ..Settings::default() };
        let forced = elect::<Picky>(network, &ids, settings(true)).unwrap();
        assert_eq!((forced.unmet(), forced.bound(3), forced.links()), (Some(&unmet), None, links));
        assert_eq!(elect::<Picky>(network, &ids, settings(false)).err(), lacking(unmet));
    }
    let unordered = Settings { links: Links::Unordered, ..Settings::default() };
    assert!(elect::<Plain>(&path, &[1, 2, 3], unordered).is_ok());
}

#[test]
fn rearranged_ids_meet_the_condition_afresh() {
    let ring = Graph::cycle(3).called(Shape::Ring).oriented();
    let mut election = elect::<Picky>(&ring, &[1, 2, 3], Settings::default()).unwrap();
    let refusal = election.rearrange([(0, 1), (1, 2)]).err();
    assert_eq!(refusal, lacking(Unmet::Condition("has [1, 2, 0]".into())));
    assert_eq!(election.rearrange([(0, 2)]), Ok(()));
    assert_eq!((election.ids(), election.bound(3)), (&[1, 3, 2][..], Some(7)));
}

#[test]
fn equal_ids_share_a_rank() {
    about!(Ranks {
        restrictions: PLAIN
            .restrictions
            .repeated_ids()
            .provided("", |facts| { Err(format!("{:?}", facts.ranks())) }),
    });
    let refusal = refusal::<Ranks>(&Graph::path(4), &[9, 5, 9, 7]);
    assert_eq!(refusal, lacking(Unmet::Condition("[2, 0, 2, 1]".into())));
}

#[test]
fn parameters_are_given_or_follow_from_the_network_and_each_other() {
    let path = Graph::path(3);
    let values = |settings| {
        let election = elect::<Tuned>(&path, &[1, 2, 3], settings)?;
        assert!(election.settings().parameters.into_values().eq(election.entity(0).parameters));
        Ok(election.entity(0).parameters)
    };
    assert_eq!(values(Settings::default()), Ok(vec![3, 6]));
    assert_eq!(values(told("a", 9)), Ok(vec![9, 18]));
    assert_eq!(values(told("b", 30)), Ok(vec![3, 30]));
    let out_of_range = Refusal::ParameterRange { name: "b", value: 31, allowed: 0..=30 };
    assert_eq!(values(Settings { force: true, ..told("b", 31) }), Err(out_of_range));
    let unknown = Refusal::UnknownParameter { name: "c".into(), known: vec!["a", "b"] };
    assert_eq!(values(told("c", 1)), Err(unknown));
}

#[test]
fn a_bound_sees_the_nodes_links_initiators_and_candidates() {
    let path = Graph::path(5);
    let figures = |candidates| {
        let settings = Settings { candidates, ..Settings::default() };
        let election = elect::<Tuned>(&path, &[1, 2, 3, 4, 5], settings).unwrap();
        (election.bound(2), election.most_in_flight())
    };
    assert_eq!(figures(Candidates::All), (Some(5425), Some(50)));
    assert_eq!(figures(Candidates::Initiators), (Some(5422), Some(50)));
    let plain = elect::<Plain>(&path, &[1, 2, 3, 4, 5], Settings::default()).unwrap();
    assert_eq!((plain.bound(2), plain.most_in_flight()), (None, None));
}

#[test]
fn a_protocol_with_one_form_runs_in_it() {
    let lone = Graph::path(1);
    let election = elect::<InitiatorsOnly>(&lone, &[1], Settings::default()).unwrap();
    let forms =
        [election.candidates(), election.settings().candidates, election.entity(0).candidates];
    assert_eq!(forms, [Candidates::Initiators; 3]);
}

#[test]
fn a_form_that_a_protocol_lacks_is_refused_even_if_forced() {
    let lone = Graph::path(1);
    let asking = |candidates| Settings { candidates, force: true, ..Settings::default() };
    assert_eq!(
        elect::<InitiatorsOnly>(&lone, &[1], asking(Candidates::All)).err(),
        Some(Refusal::Form { protocol: "puppet", only: Candidates::Initiators })
    );
    assert_eq!(
        elect::<Plain>(&lone, &[1], asking(Candidates::Initiators)).err(),
        Some(Refusal::Form { protocol: "puppet", only: Candidates::All })
    );
}

#[test]
fn a_woken_node_stands_only_if_all_do() {
    let stands = |form: Candidates| {
        [Wake::Spontaneous, Wake::By(end(0, 0).port)].map(|cause| form.include(cause))
    };
    assert_eq!(
        [Candidates::All, Candidates::Initiators].map(stands),
        [[true, true], [true, false]]
    );
}

#[test]
fn a_node_knows_its_own_ports_also_from_a_briefing() {
    for oriented in [false, true] {
        let path = Graph::path(4).called(Shape::Chordal);
        let path = if oriented { path.oriented() } else { path };
        let election = elect::<Tuned>(&path, &[5, 6, 7, 8], Settings::default()).unwrap();
        let (node, label) = (election.entity(2), |to| oriented.then_some(PortLabel::Distance(to)));
        let ports = [1, 3].map(|to| (label(to), f64::from(to).try_into().ok()));
        assert_eq!((node.id, &node.ports[..]), (7, &ports[..]));
        assert_eq!(node.chords, if oriented { vec![1, 3] } else { vec![] });
        assert_eq!(
            election.knowledge(2).entity(election_core::Typed::<Puppet<Tuned>>::default()),
            node
        );
    }
}

#[test]
fn a_description_refuses_what_an_election_would() {
    let admit = |ids: &[u32]| PLAIN.admit(&Graph::path(2), ids.to_vec(), Settings::default()).err();
    assert_eq!([admit(&[1, 2]), admit(&[1, 1])], [None, lacking(Unmet::RepeatedId(0, 1))]);
}
