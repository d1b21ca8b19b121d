//! `elect cluster run`.

use elect::{Catalogue, Class, Description};

use crate::{elect, json, refuses};

/// What the checker says can happen is the oracle. Where that is one winner or one count, the
/// simulator must give it too.
fn agrees_with_the_model(about: &Description) {
    let network = match about.restrictions.class {
        Class::Ring | Class::TwoWayRing => "ring:4 --ids 3,1,4,2",
        Class::Any => "random:4:5",
        Class::Tree => "tree:6",
        Class::Mesh => "mesh:2x3",
        Class::Torus => "torus:3x3 --initiators 4",
        Class::Hypercube => "hypercube:2",
        Class::Complete => "complete:4",
        Class::Chordal => "chordal:6:1,2",
    };
    let mut election = format!("{} {network}", about.name);
    if !network.contains("--initiators") {
        election += " --initiators all";
    }
    let real = json(&format!("cluster run {election}"), 0);
    assert_eq!(real["verdict"], "elected", "{election}");
    assert_eq!(real["provisional"], !about.promise.roles_are_final(), "{election}");
    if !about.checked_with.is_empty() {
        // It draws from more values than a check can try.
        return;
    }
    let possible = json(&format!("check {election} --links fifo"), 0);
    let (leaders, counts) = (possible["leaders"].as_array().unwrap(), &possible["messages"]);
    let range = counts["min"].as_u64().unwrap()..=counts["max"].as_u64().unwrap_or(u64::MAX);
    assert!(leaders.contains(&real["leader"]["id"]), "{real}\n{possible}");
    assert!(range.contains(&real["messages"]["total"].as_u64().unwrap()), "{real}\n{possible}");

    let simulated = json(&format!("run {election}"), 0);
    if leaders.len() == 1 {
        assert_eq!(real["leader"], simulated["leader"], "{election}");
    }
    if counts["min"] == counts["max"] {
        assert_eq!(real["messages"], simulated["messages"], "{election}");
    }
    assert_eq!(real["bound"], simulated["bound"], "{election}");
}

#[test]
fn every_protocol_elects_as_the_model_says() {
    Catalogue::built_in().descriptions().for_each(agrees_with_the_model);
}

#[test]
fn the_options_of_run_reach_the_nodes() {
    for election in [
        "stages ring:7 --elect max --ids 5,18446744073709551615,0,9,2,7,3 --ports shuffled",
        "stages ring:1",
        "stages ring:2",
        "as-far directed-ring:5 --ids ascending --initiators 3 --candidates initiators",
        "homonym-a directed-ring:3 --ids 1,2,2 --param k=3",
        "yo-yo examples/abilene.graphml",
    ] {
        let [real, simulated] =
            ["cluster run", "run"].map(|how| json(&format!("{how} {election}"), 0));
        for field in ["leader", "messages", "bound", "bits", "initiators", "parameters"] {
            assert_eq!(real[field], simulated[field], "{election}: {field}");
        }
    }
    let tree =
        |how| json(&format!("{how} ghs examples/abilene.graphml"), 0)["spanning_tree"].take();
    assert_eq!(tree("cluster run"), tree("run"));
}

#[test]
fn other_endings_are_reported_as_run_does() {
    let symmetric = json("cluster run homonym-size-bound ring:4 --ids 1,2,1,2", 0);
    assert_eq!(symmetric["verdict"], "impossible");
    let twins = json("cluster run as-far ring:2 --ids 3,3 --force", 1);
    assert_eq!(twins["reason"], "there are 2 leaders: nodes 0, 1");
    let stuck = json("cluster run itai-rodeh ring:4 --param n=5 --force", 1);
    assert_eq!(stuck["reason"], "traffic stopped with nodes 0, 1, 2, 3 stuck, undecided");
    assert_eq!(json("cluster run stages ring:8 --timeout 0", 3)["verdict"], "incomplete");
    let text = elect("cluster run homonym-no-knowledge ring:3").out;
    assert!(text.contains("TLS on loopback") && text.contains("Provisional"), "{text}");
}

#[test]
fn what_cannot_run_is_refused() {
    refuses("cluster run stages ring:3 --ids 1,1,2", &["distinct", "help:"]);
    refuses("cluster run stages ring:1001", &["at most 1,000 nodes"]);
    refuses("cluster run kelect complete:200", &["10,000 links", "19,900"]);
    refuses("cluster run stages ring:3 --initiators 0@5", &["without times"]);
    refuses("cluster run stages ring:3 --timeout -1", &["number of seconds"]);
}

#[cfg(target_os = "linux")]
mod processes {
    use std::fs::read_to_string;
    use std::thread::sleep;
    use std::time::Duration;

    use crate::{Running, signal};

    /// A cluster that never ends by itself, as every draw is a tie, and its four members.
    fn endless() -> (Running, Vec<u32>) {
        let mut cluster = Running::start("cluster run itai-rodeh ring:4 --param range=1 --force");
        let id = cluster.child().id();
        loop {
            let children = read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap();
            let members = Vec::from_iter(children.split_whitespace().map(|it| it.parse().unwrap()));
            if members.len() == 4 {
                return (cluster, members);
            }
            sleep(Duration::from_millis(10));
        }
    }

    /// `None` if there is no such process, or else whether it has yet to end.
    fn is_alive(process: u32) -> Option<bool> {
        read_to_string(format!("/proc/{process}/stat")).ok().map(|stat| !stat.contains(") Z"))
    }

    #[test]
    fn ctrl_c_leaves_none() {
        for name in ["INT", "TERM"] {
            let (mut cluster, members) = endless();
            signal(name, cluster.child().id());
            assert_eq!(cluster.finish().code, 130);
            assert!(members.into_iter().all(|member| is_alive(member).is_none()));
        }
    }

    #[test]
    fn members_do_not_outlive_a_parent_that_is_killed() {
        let (cluster, members) = endless();
        drop(cluster);
        let are_gone = |_| {
            sleep(Duration::from_millis(10));
            members.iter().all(|&member| is_alive(member) != Some(true))
        };
        // That is well before their own timeout.
        assert!((0..2000).any(are_gone));
    }

    #[test]
    fn a_member_that_is_killed_is_named() {
        let (cluster, members) = endless();
        signal("KILL", members[2]);
        let ran = cluster.finish();
        assert!(ran.code == 3 && ran.out.contains("the process of node 2 ended"), "{}", ran.out);
        assert!(members.into_iter().all(|member| is_alive(member).is_none()));
    }
}
