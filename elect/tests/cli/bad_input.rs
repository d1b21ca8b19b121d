//! Bad input gets exit 2, the cause and the way out.

use crate::{file, json, refuses};

#[test]
fn an_unknown_protocol_gets_the_nearest_name() {
    refuses("run stagse ring:4", &["`stagse`", "nearest is `stages`"]);
    assert_eq!(json("run Chang_Roberts ring:4", 0)["protocol"], "as-far");
}

#[test]
fn a_malformed_network() {
    refuses("run stages ring:x", &["ring:N"]);
    refuses("run stages rnig:4", &["ring"]);
    refuses("run stages ring:0", &["node"]);
    refuses("run yo-yo no-such-file.graphml", &["no-such-file.graphml"]);
}

#[test]
fn wrong_ids() {
    refuses("run stages ring:3 --ids 7,2,7", &["distinct ids", "nodes 0 and 2", "id 7", "--force"]);
    refuses("run stages ring:3 --ids 1,2", &["too few ids", "2 for 3 nodes"]);
    refuses("run stages ring:3 --ids 1,two,3", &["two"]);
    refuses("run yo-yo ring:3 --ids worst", &["worst"]);
}

#[test]
fn wrong_options() {
    refuses("run stages ring:3 --initiators 3", &["node 3", "0 to 2"]);
    refuses("run stages ring:3 --initiators 0@soon", &["0@soon"]);
    refuses("run stages ring:3 --param k=2", &["`k`", "takes none"]);
    refuses("run stages ring:3 --delays slow", &["slow-link"]);
}

#[test]
fn a_disconnected_network() {
    let (_folder, path) = file("parts.txt", "a b\nb c\nd e\n");
    refuses(&format!("run yo-yo {path}"), &["disconnected", "3, 2", "--largest-component"]);
    assert_eq!(json(&format!("run yo-yo {path} --largest-component"), 0)["nodes"], 3);
    assert_eq!(json(&format!("inspect {path}"), 0)["components"], 2);
}

#[test]
fn a_shape_that_does_not_fit() {
    refuses("run stages star:5", &["needs a two-way ring", "tree", "yo-yo"]);
    refuses("run stages directed-ring:5", &["needs a two-way ring", "directed ring", "as-far"]);
}

#[test]
fn a_size_that_cannot_fit() {
    refuses("run yo-yo complete:1000000", &["memory", "smaller network"]);
    refuses("run stages ring:99999999999999", &["nodes"]);
    refuses("run yo-yo hypercube:70", &["nodes"]);
}
