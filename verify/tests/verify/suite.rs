//! The property suite must reject each broken protocol, for the right reason.

use election_core::{Erasable, Protocol, Verdict};
use election_simulator::Simulator;
use election_verify::{Suite, SuiteError, assert_passes_suite};

use crate::faulty::{AllTheWay, Planted, UniStages, fault};

/// The suite must fail on at most `nodes` nodes, with a case that fails again by itself.
#[track_caller]
fn rejects<P: Erasable + Protocol<Id = u64>>(words: &str, nodes: usize) {
    let Err(SuiteError::Failed { case, reason }) =
        Suite { cases: 2000, ..Suite::default() }.run::<P>()
    else {
        panic!("the suite found no fault");
    };
    assert!(reason.contains(words), "{reason}\n{case}");
    assert!(case.ids.len() <= nodes, "not shrunk: {case}");
    let network = case.topology().unwrap();
    let verdict = Simulator::new(case.election(election_core::erased::<P>(), &network).unwrap())
        .unwrap()
        .run(&case.schedule)
        .unwrap()
        .verdict;
    assert!(matches!(verdict, Verdict::Failed(_) | Verdict::Incomplete(_)));
    assert_eq!(verdict.to_string(), reason);
}

#[test]
fn the_protocol_without_a_fault_passes() {
    assert_passes_suite::<Planted<{ fault::NONE }>>();
}

#[test]
fn planted_faults_are_rejected() {
    rejects::<Planted<{ fault::SLEEPY }>>("stuck", 2);
    rejects::<Planted<{ fault::HASTY }>>("lead", 4);
    rejects::<Planted<{ fault::VAIN }>>("is not followed by", 2);
    rejects::<Planted<{ fault::ENDLESS }>>("budget", 1);
    rejects::<Planted<{ fault::COUNTING }>>("above the bound", 1);
    rejects::<Planted<{ fault::COSTLY }>>("above the bound", 2);
    rejects::<Planted<{ fault::BRITTLE }>>("a late id", 2);
    rejects::<Planted<{ fault::FICKLE }>>("changed role", 1);
    rejects::<Planted<{ fault::BACKWARD }>>("no outgoing link", 1);
    rejects::<Planted<{ fault::ROOTLESS }>>("parent links", 1);
    rejects::<Planted<{ fault::UPSIDE_DOWN }>>("smallest candidate", 2);
}

#[test]
fn the_printed_protocols_are_rejected() {
    rejects::<AllTheWay>("stuck", 1);
    rejects::<UniStages>("2 leaders", 2);
}
