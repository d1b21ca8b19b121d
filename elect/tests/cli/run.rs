//! `list`, `inspect` and `run`.

use election_verify::{Suite, SuiteError};
use expect_test::expect;
use serde_json::json;

use crate::{elect, file, json};

#[test]
fn list_and_inspect() {
    let list = json("list", 0);
    let stages =
        list["protocols"].as_array().unwrap().iter().find(|protocol| protocol["name"] == "stages");
    assert_eq!(stages.unwrap()["family"], "ring");
    let abilene = json("inspect examples/abilene.graphml", 0);
    assert_eq!([&abilene["nodes"], &abilene["links"], &abilene["components"]], [11, 14, 1]);
    let fitting = abilene["protocols"].as_array().unwrap();
    assert!(fitting.contains(&json!("yo-yo")) && !fitting.contains(&json!("stages")));
}

#[test]
fn the_json_of_a_run() {
    let run = json("run stages ring:8 --ids worst --delays unit", 0);
    assert_eq!(run["verdict"], "elected");
    assert_eq!(run["leader"], json!({"node": 0, "name": "0", "id": 1}));
    let by_kind = json!({"election": 64, "notify": 8});
    assert_eq!(
        run["messages"],
        json!({"total": 72, "election": 64, "notification": 8, "by_kind": by_kind})
    );
    assert_eq!(
        [&run["nodes"], &run["links"], &run["bound"], &run["time"]],
        [8, 8, 72, 1 + 2 + 4 + 8 + 8]
    );
    // Each has a tag of 1 bit and an id of 4; the 16 of each stage carry its number too.
    assert_eq!(run["bits"], 72 * 5 + 16 * (1 + 2 + 2 + 3));
}

#[test]
fn the_worst_case_of_as_far_in_either_order() {
    for (order, winner) in [("min", 1), ("max", 1024)] {
        let run = json(&format!("run as-far directed-ring:1024 --ids worst --elect {order}"), 0);
        assert_eq!([&run["messages"]["total"], &run["leader"]["id"]], [525_824, winner]);
    }
}

#[test]
fn ids_come_from_a_file_and_take_all_64_bits() {
    let (_folder, path) = file("ids.txt", "5\n18446744073709551615\n0\n");
    assert_eq!(json(&format!("run stages ring:3 --ids @{path}"), 0)["leader"]["id"], 0);
    assert_eq!(
        json(&format!("run stages ring:3 --ids @{path} --elect max"), 0)["leader"]["id"],
        u64::MAX
    );
}

#[test]
fn the_text_of_a_run() {
    expect![[r#"
        yo-yo on examples/abilene.graphml: 11 nodes, 14 links

        Leader    node 0 (New York), id 1
        Messages  88 = 28 hello + 25 value + 25 vote + 10 notify
        Bound     150 = 2m(K+1) + n-1, K about 1.44 log2 n
        Bits      478, with ids of 4 bits
        Time      1,524 ticks (11 initiators, fifo links, random delays, seed 0)
        Tree      10 links, weight 9208, rooted in the leader
    "#]]
    .assert_eq(&elect("run yo-yo examples/abilene.graphml").out);
}

#[test]
fn steps_show_the_users_ids_when_the_maximum_wins() {
    expect![[r#"
             0  node 0 wakes; sends Election(4) to node 1
            68  node 1 is woken and gets Election(4) from node 0; sends Election(9) to node 0
           129  node 0 gets Election(9) from node 1; sends it to node 1
           155  node 1 gets Election(9) from node 0; sends Notify(9) to node 0; becomes LEADER
           228  node 0 gets Notify(9) from node 1; sends it to node 1; follows id 9
           244  node 1 has halted and drops Notify(9) from node 0

        as-far on directed-ring:2: 2 nodes, 2 links

        Leader    node 1, id 9
        Messages  5 = 3 election + 2 notify
        Bound     5 = nk - k(k-1)/2 + n
        Bits      25, with ids of 4 bits
        Time      244 ticks (1 initiator, fifo links, random delays, seed 0)
    "#]]
    .assert_eq(
        &elect("run as-far directed-ring:2 --ids 4,9 --elect max --initiators 0 --steps").out,
    );
}

#[test]
fn a_failure_names_the_nodes_and_their_states() {
    let (_folder, path) = file("parts.txt", "a b\nc d\n");
    let args = format!("run yo-yo {path} --force --initiators 0");
    let ran = elect(&args);
    assert_eq!(ran.code, 1);
    assert!(
        ran.out.contains("nodes 2, 3 stuck") && ran.out.contains("node 3 (d), id 4: asleep"),
        "{}",
        ran.out
    );
    let run = json(&args, 1);
    assert_eq!(
        [&run["verdict"], &run["leader"], &run["bound"]],
        [&json!("failed"), &json!(null), &json!(null)]
    );
}

#[test]
fn a_spent_budget_is_incomplete() {
    assert_eq!(json("run stages ring:8 --max-messages 20", 3)["verdict"], "incomplete");
}

/// AsFar with a bound that only some runs keep.
mod thrifty {
    use election_core::{Bound, Context, Description, Entity, Local, Port, Protocol, Role, Wake};
    use election_ring_protocols::AsFar;

    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub struct Thrifty(AsFar<u64>);

    impl Entity for Thrifty {
        type Id = u64;
        type Message = <AsFar<u64> as Entity>::Message;

        fn wake(&mut self, cause: Wake, cx: &mut impl Context<Self::Message>) {
            self.0.wake(cause, cx);
        }

        fn receive(
            &mut self,
            port: Port,
            message: Self::Message,
            cx: &mut impl Context<Self::Message>,
        ) {
            self.0.receive(port, message, cx);
        }

        fn role(&self) -> Option<Role<&u64>> {
            self.0.role()
        }
    }

    impl Protocol for Thrifty {
        const DESCRIPTION: Description = Description {
            bound: Bound::at_most("4n", |facts| 4 * facts.nodes),
            ..AsFar::<u64>::DESCRIPTION
        };

        fn create(local: Local<'_, u64>) -> Self {
            Self(AsFar::create(local))
        }
    }
}

#[test]
fn the_command_that_the_suite_prints_repeats_its_run() {
    for seed in 0..5 {
        let Err(SuiteError::Failed { case, reason }) =
            Suite { seed, ..Suite::default() }.run::<thrifty::Thrifty>()
        else {
            panic!("AsFar is not linear");
        };
        let run = json(case.to_string().strip_prefix("elect").unwrap(), 0);
        assert!(
            reason.starts_with(&format!("{} messages were sent", run["messages"]["total"])),
            "{reason}: {case}"
        );
    }
}
