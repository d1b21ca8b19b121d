//! What only a library user can do. The command's tests cover the rest.

use election_catalogue::{
    Catalogue, CheckRequest, ElectionRequest, Error, SweepRequest, TraceWriter,
};
use election_core::{Definition, Description, Elect, Key, Local, Protocol, Refusal, Verdict};
use election_ring_protocols::AsFar;
use election_simulator::{Prefix, Schedule};
use election_topologies::Topology;

/// AsFar under a description that is made at run time.
struct Renamed(&'static Description);

impl Definition for Renamed {
    type Entity = AsFar<Key>;

    fn description(&self) -> &'static Description {
        self.0
    }

    fn create(&self, local: Local<'_, Key>) -> AsFar<Key> {
        AsFar::create(local)
    }
}

fn request(protocol: &str, network: &str, ids: &str) -> ElectionRequest {
    ElectionRequest { ids: ids.parse().ok(), ..ElectionRequest::new(protocol, network) }
}

#[test]
fn a_protocol_that_is_a_value_is_run_checked_and_swept() {
    let about = Description { name: String::from("mine").leak(), ..AsFar::<Key>::DESCRIPTION };
    let catalogue = Catalogue::default().with_definition(Renamed(Box::leak(about.into())));
    let ascending = request("mine", "directed-ring:4", "ascending");
    // The ids go 4, 3, 2 and 1 hops, and the announcement 4.
    let outcome = catalogue.set_up(&ascending).unwrap().run(&Schedule::default()).unwrap();
    assert_eq!((outcome.verdict, outcome.messages.total), (Verdict::Elected(0), 14));
    let check = catalogue.check(&CheckRequest::new(ascending)).unwrap().run(&|_| ()).unwrap();
    assert_eq!((check.leaders, check.messages.unwrap().max), (Some(vec![1]), Some(14)));
    let sweep = catalogue.sweep(SweepRequest::new(&["mine"], &["ring:4"])).unwrap().run().unwrap();
    assert_eq!(sweep.points[0].tally.total.statistics().max, 14);
}

#[test]
fn a_network_in_memory_is_run_saved_and_replayed() {
    let (catalogue, mut request) = (Catalogue::built_in(), request("yo-yo", "kite", "9,7,8,5"));
    request.network.topology = Topology::from_links(4, [(0, 1), (1, 2), (2, 0), (2, 3)]).ok();
    let (setup, mut writer) = (catalogue.set_up(&request).unwrap(), TraceWriter::new(Vec::new()));
    let (prefix, schedule) = (Prefix::default(), Schedule::default());
    let watch = &mut |event: election_catalogue::Event<'_>| writer.record(&event);
    let outcome = setup.run_watched(&prefix, &schedule, Some(watch), &|_| ()).unwrap();
    let text = String::from_utf8(writer.finish(&setup, &outcome).unwrap()).unwrap();
    let replayed = catalogue.read_trace(&text).unwrap().replay(&mut |_| ()).unwrap();
    assert_eq!((replayed.verdict, replayed.messages), (Verdict::Elected(3), outcome.messages));
}

#[test]
fn a_refusal_is_a_value() {
    let (catalogue, request) = (Catalogue::built_in(), request("as-far", "ring:2", "7,7"));
    let refused = catalogue.set_up(&request).unwrap().run(&Schedule::default());
    assert!(matches!(refused, Err(Error::Refused { refusal: Refusal::Restriction { .. }, .. })));
}

#[test]
fn a_failure_shows_the_users_ids_whichever_end_wins() {
    let (catalogue, mut schedule) = (Catalogue::built_in(), Schedule::default());
    schedule.faults.lose = "1".parse().unwrap();
    let [min, max] = [Elect::Min, Elect::Max].map(|elect| {
        let request = ElectionRequest { elect, ..request("as-far", "ring:2", "7,9") };
        catalogue.set_up(&request).unwrap().run(&schedule).unwrap().blamed_states
    });
    assert!(min[0].contains('7') && min[1].contains('9'), "{min:?}");
    assert_eq!(min, max);
}
