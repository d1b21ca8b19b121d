//! `elect cluster init` and `elect node`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{REPOSITORY, Running, elect, file, json, refuses};

/// The files of `elect cluster init`.
struct Configs(TempDir);

impl Configs {
    fn init(election: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        json(&format!("cluster init {election} --out {}", folder.path().display()), 0);
        Self(folder)
    }

    fn path(&self, node: usize) -> String {
        format!("{}/node-{node}.toml", self.0.path().display())
    }

    fn text(&self, node: usize) -> String {
        fs::read_to_string(self.path(node)).unwrap()
    }

    fn listen(&self, node: usize) -> String {
        self.text(node).parse::<toml::Table>().unwrap()["listen"].as_str().unwrap().to_owned()
    }

    fn start(&self, node: usize, options: &str) -> Running {
        Running::start(&format!("node {} --json {options}", self.path(node)))
    }

    /// What so many nodes print, all of which must succeed.
    fn results(&self, nodes: usize) -> Vec<Value> {
        let running = Vec::from_iter((0..nodes).rev().map(|node| self.start(node, "")));
        let result = |node: Running| {
            let ran = node.finish();
            assert_eq!(ran.code, 0, "{}", ran.err);
            serde_json::from_str(&ran.out).unwrap()
        };
        running.into_iter().rev().map(result).collect()
    }
}

fn statuses(results: &[Value]) -> Vec<&str> {
    results.iter().map(|result| result["status"].as_str().unwrap()).collect()
}

#[test]
fn nodes_elect_from_their_configs_as_often_as_asked() {
    let configs = Configs::init("stages ring:3 --ids 7,18446744073709551615,9 --elect max");
    assert!(configs.listen(0).starts_with("127.0.0.1:"));
    for _ in 0..2 {
        let results = configs.results(3);
        assert_eq!(statuses(&results), ["follower", "leader", "follower"]);
        let leader = json!({"id": u64::MAX, "id_digits": u64::MAX.to_string()});
        assert!(results.iter().all(|result| result["leader"] == leader));
    }
}

#[test]
fn a_follower_that_learns_no_id_names_its_parent() {
    let results = Configs::init("tree-root path:2 --ids 1,2").results(2);
    assert_eq!((&results[1]["leader"], &results[1]["parent"]), (&Value::Null, &json!("node-0")));
}

#[test]
fn nodes_with_no_leader_to_release_them_end_too() {
    let results = Configs::init("homonym-size-bound ring:4 --ids 1,2,1,2").results(4);
    assert_eq!(statuses(&results), ["impossible"; 4]);
}

#[test]
fn configs_of_version_1_still_elect() {
    for (folder, leader) in [("weighted", 2), ("chordal", 9), ("parameters", 1)] {
        let stored = format!("{REPOSITORY}/elect/tests/configs/version-1/{folder}");
        let nodes = fs::read_dir(&stored).unwrap().count();
        // The files keep no keys, and their ports may be taken, so both come from new ones.
        let configs = Configs::init(&format!("stages ring:{nodes}"));
        let free = Vec::from_iter((0..nodes).map(|node| configs.listen(node)));
        for node in 0..nodes {
            let mut text = fs::read_to_string(format!("{stored}/node-{node}.toml")).unwrap();
            for (port, address) in (7400..).zip(&free) {
                text = text.replace(&format!("127.0.0.1:{port}"), address);
            }
            let new: toml::Table = configs.text(node).parse().unwrap();
            for (part, pem) in new["tls"].as_table().unwrap() {
                text = text.replace(&format!("<{part}>"), pem.as_str().unwrap());
            }
            fs::write(configs.path(node), text).unwrap();
        }
        assert!(configs.results(nodes).iter().all(|it| it["leader"]["id"] == leader), "{folder}");
    }
}

#[test]
fn a_neighbour_that_never_comes_is_named() {
    let configs = Configs::init("stages ring:3");
    for node in [0, 2].map(|node| configs.start(node, "--timeout 3")) {
        let ran = node.finish();
        assert_eq!(ran.code, 3);
        assert!(ran.err.contains(&format!("to node-1 at {}", configs.listen(1))), "{}", ran.err);
        assert_eq!(serde_json::from_str::<Value>(&ran.out).unwrap()["status"], "undecided");
    }
}

#[test]
fn a_protocol_that_can_win_without_some_node_still_waits_for_it() {
    let configs = Configs::init("unoriented-hypercube hypercube:6 --initiators 0,63");
    let nodes = Vec::from_iter((0..63).map(|node| configs.start(node, "--timeout 6")));
    for ran in nodes.into_iter().map(Running::finish) {
        assert!(ran.code == 3 && ran.out.contains("undecided"), "{}{}", ran.out, ran.err);
    }
}

#[test]
fn a_forced_config_says_so() {
    let configs = Configs::init("as-far ring:2 --ids 3,3 --force");
    for ran in [0, 1].map(|node| configs.start(node, "--timeout 3")).map(Running::finish) {
        assert!(ran.err.contains("made with --force") && ran.out.contains("needs distinct ids"));
    }
}

#[test]
fn a_node_that_is_killed_and_restarted_ends_the_election() {
    let configs = Configs::init("stages ring:4");
    let mut logging = std::process::Command::new(env!("CARGO_BIN_EXE_elect"));
    logging.args(["node", &configs.path(1)]).env("RUST_LOG", "info");
    let mut victim = Running(Some(logging.stderr(std::process::Stdio::piped()).spawn().unwrap()));
    let neighbours = [0, 2].map(|node| configs.start(node, "--timeout 20"));
    let mut log = BufReader::new(victim.child().stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("every link is up")));
    drop(victim);
    let reborn = configs.start(1, "--timeout 20").finish();
    assert!(reborn.code == 3 && reborn.err.contains("node-1 was restarted"), "{}", reborn.err);
    for ran in neighbours.map(Running::finish) {
        assert!(ran.code == 3 && ran.err.contains("the link from"), "{}", ran.err);
    }
}

#[cfg(unix)]
#[test]
fn a_provisional_role_is_reported_until_the_node_is_stopped() {
    let configs = Configs::init("homonym-no-knowledge directed-ring:3 --ids 1,2,2");
    let mut nodes = [0, 1, 2].map(|node| configs.start(node, ""));
    for (node, last) in nodes.iter_mut().zip(["leader", "follower", "follower"]) {
        let lines = BufReader::new(node.child().stdout.as_mut().unwrap()).lines();
        let mut roles = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        assert_eq!(roles.find(|role| role["status"] == last).unwrap()["provisional"], true);
    }
    for mut node in nodes {
        assert!(node.child().try_wait().unwrap().is_none());
        crate::signal("TERM", node.child().id());
        assert_eq!(node.finish().code, 0);
    }
    for node in [0, 1, 2].map(|node| configs.start(node, "--timeout 3")) {
        assert_eq!(node.finish().code, 0);
    }
}

#[test]
fn init_keeps_keys_private_and_overwrites_nothing() {
    let configs = Configs::init("stages ring:3");
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(fs::metadata(configs.path(0)).unwrap().mode() & 0o777, 0o600);
    }
    let before = configs.text(2);
    fs::remove_file(configs.path(0)).unwrap();
    let again = format!("cluster init stages ring:3 --force --out {}", configs.0.path().display());
    refuses(&again, &["node-1.toml exists already"]);
    assert!(configs.text(2) == before && !fs::exists(configs.path(0)).unwrap());
}

#[test]
fn a_hosts_file_says_where_nodes_listen() {
    let plain = "10.0.0.1\n10.0.0.1\n[fd00::1]:9000\nrack-4.example:81\n";
    let saved = "\u{feff}# hosts\r\n\r\n\"10.0.0.1:7400\",\r\n10.0.0.1;\r\n [fd00::1]:9000\t\r\nRACK-4.example:81 # last";
    for text in [plain, saved, &plain.replace('\n', ", ")] {
        let (_folder, hosts) = file("hosts", text);
        let configs = Configs::init(&format!("stages ring:4 --hosts {hosts}"));
        let listen = [0, 1, 2, 3].map(|node| configs.listen(node));
        assert_eq!(listen, ["10.0.0.1:7400", "10.0.0.1:7401", "[fd00::1]:9000", "0.0.0.0:81"]);
        assert!(configs.text(0).contains("address = \"rack-4.example:81\""));
    }
    for (text, words) in [
        ("a\nb\nc", "3 hosts for 2 nodes"),
        ("a:1\nA:1", "line 2: two nodes"),
        ("a 7000\nb 7000", "line 1: \"7000\" follows the host"),
        ("a\nroot@b", "line 2: \"root@b\" is neither"),
        ("localhost:1\n127.0.0.1:1", "line 2: two nodes"),
        ("localhost\n10.0.0.2", "line 2: some hosts are on loopback"),
        ("a:99999\nb", "line 1: \"a:99999\" is neither"),
    ] {
        let (folder, hosts) = file("hosts", text);
        let out = folder.path().join("out");
        refuses(
            &format!("cluster init stages ring:2 --hosts {hosts} --out {}", out.display()),
            &[words],
        );
        assert!(!out.exists());
    }
}

#[test]
fn a_bad_config_is_refused_with_the_cause() {
    let configs = Configs::init("homonym-a ring:3 --ids 1,2,2");
    let good = configs.text(0);
    let unsealed = good.replace("checksum =", "# ");
    let secret = good.lines().skip_while(|line| !line.contains("BEGIN PRIVATE")).nth(1).unwrap();
    for (text, words) in [
        (String::new(), "missing field `version`"),
        (good.replace("version = 1", "version = 2"), "it has version 2"),
        (good.replace("initiator", "initiater"), "unknown field `initiater`"),
        (good.replace("id = 1", "id = 2"), "have changed"),
        (good.replace("listen = \"127.0.0.1", "listen = \"here"), "line 6"),
        (good.replace("address = \"127.0.0.1:", "address = \""), "HOST:PORT"),
        (good.replace("key = \"\"\"", "key = 1\n#"), "line "),
        (good.replace("initiator = true", &format!("initiator = '{secret}'")), "invalid type"),
        (good.replace("PRIVATE KEY", "PRIVATE"), "TLS key"),
        (unsealed.replace("homonym-a", "homonym-z"), "unknown protocol"),
        (unsealed.replace("k = 2", ""), "`k` has no value"),
    ] {
        fs::write(configs.path(0), text).unwrap();
        let ran = elect(&format!("node {} --timeout 1", configs.path(0)));
        assert!(ran.code == 2 && ran.err.contains(words), "{words}: {}", ran.err);
        assert!(ran.err.contains("node-0.toml") && !ran.err.contains(secret), "{}", ran.err);
    }
    let _taken = TcpListener::bind(configs.listen(1)).unwrap();
    refuses(&format!("node {}", configs.path(1)), &[&configs.listen(1), "in use"]);
    refuses("node no-such.toml", &["no-such.toml"]);
}
