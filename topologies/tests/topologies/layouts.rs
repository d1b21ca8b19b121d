//! Text that does not say what it is: matrices, adjacency lists, counts, and the small formats.

use crate::common::{assert_errors, links, load, names};
use election_core::{End, Network, Port};
use election_topologies::Format::{self, *};
use election_topologies::write::{self, Marks};
use election_topologies::{Ids, Loaded, ReadOptions, Topology, read_bytes};

fn read_with(text: &str, options: &ReadOptions) -> Result<Loaded, String> {
    read_bytes(text.as_bytes(), options).map_err(|error| error.to_string())
}

fn read(text: &str) -> Loaded {
    read_with(text, &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Each text must be read, with no option, in `format` and as those links.
fn assert_read(format: Format, cases: &[(&str, &str)]) {
    let outcome = |text: &str| {
        let network = read_with(text, &ReadOptions::default())?.topology;
        Ok::<_, String>((network.origin().unwrap().format, links(&network)))
    };
    let wrong = cases.iter().filter(|(text, links)| outcome(text) != Ok((format, (*links).into())));
    let wrong = Vec::from_iter(wrong.map(|(text, _)| format!("{text:?}: {:?}", outcome(text))));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn matrices_are_read() {
    let (numbered, named) = ("0-1:4 1-2:5", "a-b:4 b-c:5");
    assert_read(
        Matrix,
        &[
            ("0 4 0\n4 0 5\n0 5 0", numbered),
            ("- 4 inf\n4 - 5\nINF 5 -", numbered),
            (",4,\n4,,5\n,5,", numbered),
            ("[[0, 4, 0],\n [4, 0, 5],\n [0, 5, 0]]", numbered),
            ("0.0e+00 4.0e+00 0\n4.0e+00 0.0e+00 5\n0 5 0", numbered),
            ("3\n99 4 99\n4 99 5\n99 5 99", numbered),
            ("Nodes: 3\n0 4 -1\n4 0 5\n-1 5 0", numbered),
            ("Our own small network\n\n0 4 0\n4 0 5\n0 5 0", numbered),
            (",0,1,2\n0,0,4,0\n1,4,0,5\n2,0,5,0", numbered),
            ("3 1\n-1 4 -1\n4 -1 5\n-1 5 -1", numbered),
            ("3\n2\n0 4 0\n4 0 5\n0 5 0", numbered),
            ("a b\ninf 3\n3 inf", "a-b:3"),
            ("a b\ninf 3\n2 inf", "a-b:2"),
            ("a b c\n0 4 0\n4 0 5\n0 5 0", named),
            ("a 0 4 0\nb 4 0 5\nc 0 5 0", named),
            ("  a b c\na 0 4 0\nb 4 0 5\nc 0 5 0", named),
            ("city,a,b,c\na,,4,\nb,4,,5\nc,,5,", named),
            (",a,b,c\nc,0,5,0\na,0,4,0\nb,4,0,5", named),
            (",a,b,c\na,,4,\nb,,,5\nc,,,", named),
            (",u,v,w\nu,0,4,0\nv,4,0,5\nw,0,5,0", "u-v:4 v-w:5"),
            (";New York;Rome\nNew York;0;1,5\nRome;1,5;0", "New York-Rome:1.5"),
            ("3\n7 5 9\n0, 1, 0\n1, 0, 1\n0, 1, 0", "7-5 5-9"),
            ("3\n7 5 9\n5\n0 1 0\n1 0 1\n0 1 0", "7-5 5-9"),
            ("1 1 0\n1 1 1\n0 1 1", "0-1 1-2"),
            ("1 1 1\n1 1 1\n1 1 1", "0-1 0-2 1-2"),
            ("0 1 0\n0 0 1\n1 0 0", "0-1 0-2 1-2"),
            ("4\n0111\n1010\n1100\n1000", "0-1 0-2 0-3 1-2"),
        ],
    );
}

#[test]
fn adjacency_lists_are_read() {
    let (paw, by_id) = ("1-2 1-3 2-3 3-4", "7-5 7-9 5-9 9-2");
    assert_read(
        AdjList,
        &[
            ("1 2 3\n2 1 3\n3 1 2 4\n4 3", paw),
            ("2 3\n1 3\n1 2 4\n3", paw),
            ("1 -> 2, 3\n2 -> 1, 3\n3 -> 1, 2, 4\n4 -> 3", paw),
            ("{1: [2, 3],\n 2: [1, 3],\n 3: [1, 2, 4],\n 4: [3]}", paw),
            ("1:2,3\n2:3\n3:4\n4:", paw),
            ("# as networkx writes it\n1 2 3\n2 3\n3 4\n4", paw),
            ("% METIS\n4 4\n2 3\n1 3\n1 2 4\n3", paw),
            ("3 2 001\n2 4\n1 4 3 5\n2 5", "1-2:4 2-3:5"),
            ("a: b(4)\nb: a(4) c(5)\nc: b(5)", "a-b:4 b-c:5"),
            ("a: b 4, c 6\nb: c 5\nc:", "a-b:4 a-c:6 b-c:5"),
            ("7 a 4000\n5 b 4000\n9 c 4000\n2 d 4000\n5 9\n7 9\n7 5 2\n9", by_id),
            ("node,neighbours\na,b,c\nb,a,c\nc,a,b,d\nd,c", "a-b a-c b-c c-d"),
            ("3\n0: 1,4.0\n1: 0,4.0 2,5.0\n2: 1,5.0", "0-1:4 1-2:5"),
            ("3\n0 1 2\n0 1 2\n1 0 2\n2 0 1", "0-1 0-2 1-2"),
            ("a b 4 c 6\nb c 5\nc", "a-b:4 a-c:6 b-c:5"),
            ("3\n2\n1\n0 2\n1", "0-1 1-2"),
            ("4\n5\n0 1 2\n1 0 2 3\n2 0 1 3\n3 1 2", "0-1 0-2 1-2 1-3 2-3"),
            ("0 1 3\n1 2 0\n2 3 1\n3 0 2", "0-1 0-3 1-2 2-3"),
            ("4\n7 5 9 2\n1 2\n0 2\n0 1 3\n2", by_id),
            ("4\n7 5 9 2\n5 9\n7 9\n7 5 2\n9", by_id),
            ("4\n7 a 4000\n5 b 4000\n9 c 4000\n2 d 4000\n2 9\n5 7 9\n7 5 9\n9 7 5 2", by_id),
            ("4 10 500\n7 a 4000 5 9\n5 b 4000 7 9\n9 c 4000 7 5 2\n2 10.0.0.1 4000 9", by_id),
        ],
    );
}

#[test]
fn a_long_ring_is_told_from_its_edge_list() {
    const NODES: usize = 301;
    for (first, step) in [(0, 1), (1, 1), (0, 120), (1, 120)] {
        let text = |offsets: &[usize]| {
            let names = |v| offsets.iter().map(move |d| format!("{} ", first + (v + d) % NODES));
            String::from_iter((0..NODES).flat_map(|v| names(v).chain(["\n".into()])))
        };
        let (right, left) = (step, NODES - step);
        for (offsets, format) in
            [(&[right, left][..], AdjList), (&[0, right, left], AdjList), (&[0, right], EdgeList)]
        {
            let ring = read(&text(offsets)).topology;
            assert_eq!((ring.origin().unwrap().format, ring.links()), (format, NODES as u64));
        }
        let slip = text(&[right, left]).replacen(&format!("{} ", first + right), "7 ", 1);
        let loaded = read_with(&slip, &ReadOptions::default());
        assert!(!loaded.is_ok_and(|loaded| loaded.repairs.is_empty()));
    }
}

#[test]
fn counts_come_first() {
    assert_read(
        Counted,
        &[
            ("3\n0 1 4\n1 2 5", "0-1:4 1-2:5"),
            ("3 2\n0 1 4\n1 2 5", "0-1:4 1-2:5"),
            ("3\n2\n0 1 4\n1 2 5", "0-1:4 1-2:5"),
            ("3\n1 2 3\n2 3 4\n1 3 5", "1-2:3 1-3:5 2-3:4"),
            ("3\n0 1 2\n0 1 3\n0 2 6\n1 2 7", "0-1:3 0-2:6 1-2:7"),
            ("3\n0 1 5\n1 0 5\n1 2 6\n2 1 6", "0-1:5 1-2:6"),
            ("3\n7 5 9\n0 1\n1 2", "7-5 5-9"),
            ("3 3\n1 2\n2 3\n3 1", "1-2 1-3 2-3"),
            ("4 3\n0 1\n1 2\n2 3", "0-1 1-2 2-3"),
            ("3 3 0\n0 1 4\n1 2 5\n2 0 6", "0-1:4 0-2:6 1-2:5"),
            ("4\n7 5 9 2\n7 5\n5 9\n9 2", "7-5 5-9 9-2"),
            ("4\n7 5 9 20\n0 1\n1 2\n2 3", "7-5 5-9 9-20"),
            ("3\r\na b c\r\na b 4\r\nb c 5\r\nEND\r\n", "a-b:4 b-c:5"),
            ("3\n0 1 4\n1 2 5\n-1\n", "0-1:4 1-2:5"),
            ("3 2\n0 1 4\n1 2 5\n0\n", "0-1:4 1-2:5"),
            ("3\n7 a 4000\n5 b 4000\n9 c 4000\n2\n7 5 4\n5 9 6\n9", "7-5:4 5-9:6"),
            ("3\na\nb\nc\nc b 5\nb a 4", "a-b:4 b-c:5"),
            ("3\nNew York;Rome;1,5\nRome;Oslo;2", "New York-Rome:1.5 Rome-Oslo:2"),
        ],
    );
    assert_read(
        Pairs,
        &[
            ("3\n(0, 1, 4)\n(1, 2, 5)", "0-1:4 1-2:5"),
            ("(0,1) 4\n(1,2) 5", "0-1:4 1-2:5"),
            ("\"(0,1)\",4\n\"(1,2)\",5", "0-1:4 1-2:5"),
            ("a-b,4\nb-c,5", "a-b:4 b-c:5"),
            ("a->b\nb->c", "a-b b-c"),
        ],
    );
    assert_read(
        Ring,
        &[("3\n30, 10, 20", "30-10 30-20 10-20"), ("4\n2\n3\n4\n1", "2-3 2-1 3-4 4-1")],
    );
}

#[test]
fn edge_lists_stay_edge_lists() {
    assert_read(
        EdgeList,
        &[
            ("0 1 5\n1 2 3\n2 0 4", "0-1:5 0-2:4 1-2:3"),
            ("1 2 1\n3 1 1\n2 3 1", "1-2:1 1-3:1 2-3:1"),
            ("1 2 3\n2 3 4\n3 4 2\n4 1 1", "1-2:3 1-4:1 2-3:4 3-4:2"),
            ("2 3\n3 1\n1 2", "2-3 2-1 3-1"),
            ("0 5\n5 0", "0-5"),
            ("# Links\na b\n# Links\nb c", "a-b b-c"),
            ("2 0\n1 0", "2-0 0-1"),
            ("1 2\n1 3\n1 4", "1-2 1-3 1-4"),
            ("a 1 4\nb 1 5\nb 2 6", "a-1:4 1-b:5 b-2:6"),
            ("r-1 r-2\nr-2 r-3", "r-1-r-2 r-2-r-3"),
            ("h1:80 h2:80\nh2:80 h3:80", "h1:80-h2:80 h2:80-h3:80"),
            ("1 2\n2 3\n3 1\n#\n3 4", "1-2 1-3 2-3 3-4"),
            ("New York,Rome\nRome,Oslo\nBern,Chur", "New York-Rome Rome-Oslo Bern-Chur"),
        ],
    );
}

#[test]
fn small_formats_are_known_by_their_start() {
    let weighted = "1-2:4 2-3:5";
    assert_read(Dimacs, &[("c a path\np sp 3 2\na 1 2 4\nc more\na 2 3 5", weighted)]);
    assert_read(Dimacs, &[("p edge 3 2\ne 1 2\ne 2 3", "1-2 2-3")]);
    let banner = "%%MatrixMarket matrix coordinate real symmetric\n%\n";
    assert_read(MatrixMarket, &[(&format!("{banner}3 3 2\n2 1 4\n3 2 5"), weighted)]);
    let pajek = "*Vertices 3\n1 \"New York\" 0.1 0.2 ellipse\n*Edges\n1 2 4 c Red\n*Arcs\n2 3 5";
    assert_read(Pajek, &[(pajek, weighted), ("*vertices 3\n*edgeslist\n2 1 3", "1-2 2-3")]);
    assert_eq!(names(&read(pajek).topology), ["New York", "2", "3"]);
    assert_read(Tgf, &[("1 First node\n2 B\n3\n#\n1 2 a label\n2 3", "1-2 2-3")]);
    // The example of the format's own description.
    assert_read(Graph6, &[("DQc\n", "0-2 0-4 1-3 3-4"), (">>graph6<<A_", "0-1")]);
    assert_errors(Dimacs, &[("p edge 3 3\ne 1 2", "line 1: the count of links is 3, but 1")]);
    assert_errors(Pajek, &[("*Vertices 2\n*Edges\n1 3", "line 3: a link leads to the unknown")]);
    assert_errors(Graph6, &[("DQc\nDQc", "line 2: a second graph")]);
}

#[test]
fn what_does_not_fit_is_refused_with_its_cause() {
    let mut wrong = Vec::new();
    for (text, cause) in [
        ("0 1 1 0\n1 0 0 1\n1 0 0 1", "4 columns but 3 rows"),
        ("0 1 1 0\n1 0 0 1\n1 0 0\n0 1 1 0", "line 3: expected a row of the matrix with 4 cells"),
        ("a b c d\n0 1 1 0\n1 0 0 1\n1 0 0 1", "4 columns but 3 rows"),
        (",a,b,c,d\na,0,1,1,0\nb,1,0,0,1\ne,0,1,1,0\nc,1,0,0,1", "line 4: expected a row with"),
        ("5\n0 1 1 0\n1 0 0 1\n1 0 0 1\n0 1 1 0", "the count is 5 nodes, but the matrix has 4"),
        ("0 2 999\n2 0 3\n999 3 0", "999 could be a weight or stand for no link"),
        ("0 300 999\n300 0 3\n999 3 0", "999 could be a weight"),
        ("0 2 32767\n2 0 3\n32767 3 0", "32767 could be a weight"),
        ("create 3\nconnect 0 1\nconnect 1 2", "one name among numbers"),
        ("1 localhost 5000\n2 localhost 5001", "one name among numbers"),
        ("1 alpha\n2 beta\n3 gamma", "no two lines share a node"),
        ("# Nodes\na up\nb up\nc down\n# Links\na b\nb c", "line 5: the links start here"),
        ("3\n0.5\n1.5\n2", "line 2: expected the id of a node in a ring"),
        ("1 2 5 1700000000\n2 3 4 1700000001", "add a header"),
        ("1 2 3\n2 4\n3 5 6", "\"4\" has no line of its own"),
        ("0: 1\n0: 2\n1: 2", "line 2: a second node"),
        ("3\n0 1\n1 2\n2 3\n3 0", "the count of nodes is 3, but 4 follow"),
        ("5 6\n1 2\n2 3\n3 4\n4 5\n5 1", "5 and 6 look like counts"),
        ("3 0\n0 1 4\n1 2 5", "3 and 0 look like counts"),
        (
            "3\n7 a 4000\n5 b 4000\n9 c 4000\n(7,5) 1\n(5,8) 2",
            "line 6: a link leads to the unknown",
        ),
        ("3\n7 a 4000\n5 b 4000\n9 c 4000", "the file ends before any link"),
        ("4\n1 2 1 2", "--ids @FILE"),
        ("5 4\n4 3\n3 2\n2 1\n1 5", "give --format counted or --format edgelist"),
        ("1 2 3\n2 3 1\n3 1 2", "give --format adjlist or --format edgelist"),
        ("0,1,2,3\n1,0,,\n2,0,,\n3,0,,", "give --format matrix or --format adjlist"),
        ("a b\n#N/A b", "line 2: #N/A is a spreadsheet's error"),
        ("a,b\nb,#REF!", "line 2: #REF! is a spreadsheet's error"),
        ("a b 1\nb c #DIV/0!", "line 2: the weight \"#DIV/0!\""),
        ("a\tb\t1.250\nb\tc\t980", "could have a decimal mark"),
        ("<?xml version='1.0'?><gexf/>", "GEXF"),
        ("3 2 10\n5 2\n4 1 3\n6 2", "METIS"),
        ("5\n3 1 2 5", "the count of ids is 5, but 4 follow"),
        ("1 2 5\n2 3 4\n3 1 4\n4", "line 4"),
        ("0 1 5\n1 2 0\n2 3 1\n4 5 3\n5 0 4", "--format adjlist"),
        ("3\n0 1\n1 2\n02 0", "the count of nodes is 3, but 4 follow"),
        ("1 pp 2\n2 pd 3", "SIF"),
        ("%%MatrixMarket matrix array real general\n1 1\n0", "Matrix Market"),
        ("<?xml version='1.0' encoding='runes'?><graphml/>", "\"runes\" is unknown"),
    ] {
        let outcome = read_with(text, &ReadOptions::default()).map(|l| links(&l.topology));
        if !outcome.as_ref().is_err_and(|message| message.contains(cause)) {
            wrong.push(format!("{text:?}: {outcome:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_format_that_an_error_names_settles_it() {
    for (format, text, expected) in [
        (Counted, "5 4\n4 3\n3 2\n2 1\n1 5", "4-3 3-2 2-1 1-5"),
        (EdgeList, "5 4\n4 3\n3 2\n2 1\n1 5", "5-4 5-1 4-3 3-2 2-1"),
        (AdjList, "1 2 3\n2 3 1\n3 1 2", "1-2 1-3 2-3"),
        (AdjList, "1 2 3\n2 4\n3 5 6", "1-2 1-3 2-4 3-5 3-6"),
        (Matrix, "0 2 999\n2 0 3\n999 3 0", "0-1:2 0-2:999 1-2:3"),
        (EdgeList, "3\na b\nb c", "a-b b-c"),
    ] {
        assert_eq!(links(&load(format, text).topology), expected, "{text}");
    }
}

#[test]
fn no_format_is_named_that_would_misread() {
    for text in [
        // Counts above links, of which one is lost.
        "4 4\n1 2 5\n2 3 5\n3 4 5",
        "5 6\n1 2\n2 3\n3 4\n4 5\n5 1",
        // Each node's degree before its neighbours.
        "0 2 1 2\n1 2 0 2\n2 3 0 1 3\n3 1 2",
        // A link that has lost its weight.
        "1 2 3\n2 4\n3 5 6",
        // 999 for no link.
        "0 2 999\n2 0 3\n999 3 0",
    ] {
        let message = read_with(text, &ReadOptions::default()).unwrap_err();
        assert!(!message.contains("--format"), "{message}");
    }
    let forced = load(Matrix, "0 2 999\n2 0 3\n999 3 0").repairs.to_string();
    assert!(forced.starts_with("999 read as a weight"), "{forced}");
}

#[test]
fn what_is_assumed_is_reported() {
    for (text, report) in [
        ("0 1 1 0\n1 0 0 1\n1 0 0 1\n0 1 1 0", "none"),
        ("0 1 1 0\n1 0 0 1\n1 0 0 1\n0 0 1 0", "7 arcs read as two-way; 3 parallel links merged"),
        ("0 4 0\n4 0 -1\n0 -1 0", "both 0 and -1 read as no link"),
        ("3 1\n0 4 0\n4 0 5\n0 5 0", "1 after the count of nodes not used"),
        ("3 2\n0 1 4\n1 2 5\n2", "2 after the count of nodes not used"),
        ("4\n0 1\n1 2", "1 of the 4 nodes counted are on no link"),
        ("4 3\n0 1\n1 2\n2 3", "read as a count and then links (if every line is a link"),
        ("30 10\n10 x", "the default ids are 1 to 3, not the names, because of \"x\""),
    ] {
        let repairs = read(text).repairs.to_string();
        assert!(repairs.starts_with(report), "{text}: {repairs}");
    }
}

#[test]
fn numbers_under_another_name_are_offered_as_weights() {
    let graphml = |key: &str, [first, second]: [&str; 2]| {
        format!(
            "<graphml><key id='k' for='edge' {key}/><graph><node id='a'/><node id='b'/>\
             <node id='c'/><edge source='a' target='b'><data key='k'>{first}</data></edge>\
             <edge source='b' target='c'><data key='k'>{second}</data></edge></graph></graphml>"
        )
    };
    let drawn = ["<Line><EdgeLabel>4</EdgeLabel></Line>", "<Line><EdgeLabel>5</EdgeLabel></Line>"];
    for (text, name) in [
        ("id,source,target,kind,ms\n1,a,b,x,4\n2,b,c,y,5", "ms"),
        ("a b {'ms': 4}\nb c {'ms': 5}", "ms"),
        ("graph { edge [len=4] a -- b; b -- c [len=5, penwidth=2] }", "len"),
        ("a\nb\nc\n#\na b 4\nb c 5", "label"),
        (&graphml("attr.name='ms'", ["4", "5"]), "ms"),
        (&graphml("yfiles.type='edgegraphics'", drawn), "label"),
        (
            r#"{"nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}], "links": [
             {"source": "a", "target": "b", "value": 4}, {"source": "b", "target": "c", "value": 5}]}"#,
            "value",
        ),
    ] {
        assert_eq!(read(text).topology.origin().unwrap().possible_weights, [name], "{text}");
        let options = ReadOptions { weight: Some(name.into()), ..Default::default() };
        assert_eq!(links(&read_with(text, &options).unwrap().topology), "a-b:4 b-c:5", "{text}");
    }
    for text in ["graph { a -- b [len=4] b -- c }", "graph { a -- b -- c [len=4] }"] {
        assert!(read(text).topology.origin().unwrap().ensure_weights_are_chosen().is_ok());
    }
}

#[test]
fn a_directed_ring_keeps_its_arrows_when_saved() {
    let rights =
        |ring: &Topology| [0, 1, 2, 3].map(|node| ring.peer(End { node, port: Port::RIGHT }).node);
    for text in ["digraph { 1 2 3 4; 1 -> 4 -> 3 -> 2 -> 1 }", "0 0 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0"]
    {
        let ring = read(text).topology;
        let mut saved = [Vec::new(), Vec::new()];
        write::dot(&mut saved[0], &ring, &Marks::default()).unwrap();
        write::json(&mut saved[1], &ring, &Marks::default()).unwrap();
        let [dot, json] = saved.map(|bytes| read(str::from_utf8(&bytes).unwrap()).topology);
        let restored = ring.snapshot().unwrap().restore().unwrap();
        assert_eq!([&ring, &dot, &json, &restored].map(rights), [[3, 0, 1, 2]; 4], "{text}");
    }
}

#[test]
fn gml_labels_are_ids_only_as_networkx_writes_them() {
    let ids = |[a, b]: [&str; 2]| {
        read(&format!("graph [ node [ id {a} ] node [ id {b} ] ]")).topology.default_ids()
    };
    assert_eq!(ids(["0 label \"30\"", "1 label \"10\""]), Ids::List(vec![30, 10]));
    assert_eq!(ids(["0 label \"30\"", "1 label \"30\""]), Ids::List(vec![0, 1]));
    assert_eq!(ids(["5 label \"30\"", "1 label \"10\""]), Ids::List(vec![5, 1]));
}
