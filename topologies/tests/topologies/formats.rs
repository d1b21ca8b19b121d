//! GraphML, GML, DOT and JSON, as their specifications and common programs have them.

use crate::common::{assert_errors, links, load, names, try_load};
use election_core::{End, Network, Port, Shape, component_sizes};
use election_topologies::Format::{self, Dot, EdgeList, Gml, GraphMl, Json};
use election_topologies::{Cause, Ids, Limit, Position, ReadOptions, read_bytes, read_from};

const GRAPHML: &str = r#"<?xml version="1.0"?>
<!DOCTYPE graphml SYSTEM "graphml.dtd">
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
  <key id="w" for="edge" attr.name="Weight" attr.type="double"><default>7</default></key>
  <key id="l" for="node" attr.name="label"/><key id="g" for="node" yfiles.type="nodegraphics"/>
  <graph edgedefault="directed">
    <node id="10"><data key="l">K&#246;ln &amp; <![CDATA[<Bonn>]]></data><port name="p"/></node>
    <edge source="10" target="20" sourceport="p"><data key="w"> 1.5 </data></edge>
    <!-- <node id="ghost"/> -->
    <node id="20">
      <data key="g"><y:ShapeNode><y:Geometry x="3" y="4"/><y:NodeLabel>Zürich</y:NodeLabel></y:ShapeNode></data>
      <graph edgedefault="undirected"><node id="30"/><edge source="30" target="20"/></graph>
    </node>
  </graph>
</graphml>"#;

const GML: &str = r#"Creator "by hand" # a comment
graph [ stats [ node [ id 99 ] ]
  node [ label "K&ouml;ln & &lt;Bonn&#62;" id 10 ]
  edge [ source 10 target 20 weight 1.5E0 graphics [ weight 9 ] ]
  node [id 20 label "Zürich" graphics [x 3.0 y 4 id 5]]
  node [ id 30 ] edge [ target 30 weight 7 source 20 ]
]"#;

const DOT: &str = r#"/* a comment */ strict Graph "net" {
  edge [weight=7] node [label="\N"]; size = "4,4"
  10 [label="Köln & &lt;Bo" + "nn>"]
  10:p:n -- "20" [color=red; weight="1.5"][len=2]
  20 [label="Zü\
rich", pos="3,4!"] // a comment
  subgraph { 20 -- 30 } 30 [label=<<b>bold</b>>]
}"#;

const JSON: &str = r#"{"links": [
  {"source": 20, "target": 30.0, "weight": "7", "more": {"weight": [1]}},
  {"source": {"id": 10}, "target": "20", "weight": 1.5}],
 "nodes": [{"name": "K\u00f6ln & <Bonn>", "id": 10},
  {"id": 20, "label": "Zürich", "name": "ZRH", "pos": [3, 4]}, {"id": 30, "name": null}]}"#;

const SAMPLES: [(Format, &str); 4] = [(GraphMl, GRAPHML), (Gml, GML), (Dot, DOT), (Json, JSON)];

#[test]
fn every_format_gives_the_same_network_however_it_is_saved() {
    for (format, text) in SAMPLES {
        let utf16 = || format!("\u{feff}{text}").encode_utf16().collect::<Vec<_>>().into_iter();
        for bytes in [
            text.into(),
            format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
            utf16().flat_map(u16::to_le_bytes).collect(),
            utf16().flat_map(u16::to_be_bytes).collect(),
        ] {
            let network = read_from(&*bytes, &ReadOptions::default()).unwrap().topology;
            assert_eq!(names(&network), ["Köln & <Bonn>", "Zürich", "30"], "{format}");
            assert_eq!(links(&network), "10-20:1.5 20-30:7", "{format}");
            assert_eq!(network.position(1), Some(Position { x: 3.0, y: 4.0 }), "{format}");
            assert_eq!(network.default_ids(), Ids::List(vec![10, 20, 30]));
        }
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for (format, text) in SAMPLES {
        for (end, _) in text.char_indices() {
            assert!(try_load(format, &text[..end]).is_err(), "{}", &text[..end]);
        }
    }
}

#[test]
fn dot_subgraphs_join_and_scope_as_in_graphviz() {
    for (body, expected) in [
        ("a -- {b c b} -- d", "a-b a-c b-d c-d"),
        ("a, b -- c", "a-c b-c"),
        ("{a -- b} -- c", "a-b a-c b-c"),
        ("subgraph s {a} x; subgraph s {b} c -- subgraph s {}", "a-c b-c"),
        ("subgraph s {} -- subgraph s {a b}", "a-b"),
        ("edge [weight=1] edge [weight=\"\"] a -- b", "a-b"),
        ("subgraph s {a} { subgraph s {b} -- c }", "b-c"),
        ("edge [weight=1] {edge [weight=2] a--b} b--c", "a-b:2 b-c:1"),
        ("subgraph s {edge [weight=2]} edge [weight=1] subgraph s {a--b}", "a-b:2"),
        ("node1--\"node\"--1-- -.5 [weight=1e-2]", "node1-node:0.01 node-1:0.01 1--.5:0.01"),
        (r#""a\"b" -- "c\\" -- <d>"#, r#"a"b-c\ c\-d"#),
    ] {
        assert_eq!(links(&load(Dot, &format!("graph {{ {body} }}")).topology), expected, "{body}");
    }
}

#[test]
fn json_nodes_may_be_tuples_or_have_no_id() {
    let grid = r#"{"nodes": [{"id": [0, 0]}, {"id": [0, 1]}],
                   "edges": [{"source": [0,0], "target": [ 0, 1 ]}]}"#;
    assert_eq!(links(&load(Json, grid).topology), "[0,0]-[0,1]");
    let d3 = r#"{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1, "target": 0}]}"#;
    assert_eq!(names(&load(Json, d3).topology), ["a", "b"]);
}

#[test]
fn repairs_are_reported() {
    let loaded = load(Dot, "digraph { a->b [weight=3] b->a [weight=2] a->b [weight=4] b->b }");
    assert_eq!(links(&loaded.topology), "a-b:2");
    let report = "4 arcs read as two-way; 2 parallel links merged; 1 loop dropped";
    assert_eq!(loaded.repairs.to_string(), report);
    assert_eq!(load(GraphMl, GRAPHML).repairs.arcs, 1);
    assert_eq!(load(Gml, &GML.replace("stats", "directed 1 stats")).repairs.arcs, 2);
    assert_eq!(load(Json, &JSON.replace("\"nodes", "\"directed\": true, \"nodes")).repairs.arcs, 2);
    assert!(load(Gml, GML).repairs.is_empty());
}

#[test]
fn partial_weights_are_never_taken_as_zero() {
    let text = "graph { a -- b [weight=5, km=1]\n b -- c [km=2] }";
    let loaded = load(Dot, text);
    assert_eq!(links(&loaded.topology), "a-b b-c");
    assert_eq!(loaded.repairs.to_string(), "all weights ignored, because of 1 link without one");
    let by = |key: &str| {
        let loaded = read_bytes(
            text.as_bytes(),
            &ReadOptions { weight: Some(key.into()), ..Default::default() },
        );
        loaded.map_or_else(|error| error.to_string(), |loaded| links(&loaded.topology))
    };
    assert_eq!(by("KM"), "a-b:1 b-c:2");
    assert!(by("weight").starts_with("line 2: this link has no \"weight\""));
    assert_eq!(by("dist"), "no link has a value for \"dist\"; choose one of weight, km");
}

#[test]
fn nodes_that_share_a_label_stay_apart() {
    let network = load(Dot, "graph { a, b [label=Hub] a -- b }").topology;
    assert_eq!((names(&network), network.links()), (vec!["Hub".into(), "Hub".into()], 1));
    assert_eq!(network.default_ids(), Ids::Ascending);
    assert_eq!(load(EdgeList, "7 007").topology.default_ids(), Ids::Ascending);
}

/// Found by fuzzing.
#[test]
fn a_label_that_is_blank_once_unescaped_is_no_name() {
    let network = load(Dot, r#"graph { a [label="\n"] b [label="&#32;"] }"#).topology;
    assert_eq!(names(&network), ["a", "b"]);
}

#[test]
fn shapes_are_recognised() {
    let shape = |text| load(EdgeList, text).topology.shape();
    assert_eq!(shape("1 2\n3 4\n2 3"), Shape::Tree);
    assert_eq!(shape("1 2\n2 3\n3 1\n4 5"), Shape::Irregular);
    assert_eq!(shape("1 2\n2 3\n3 1\n4 5\n5 6\n6 4"), Shape::Irregular);

    let ring = load(EdgeList, "1 2\n3 4\n4 2\n1 3").topology;
    let right = |node| ring.peer(End { node, port: Port::RIGHT }).node;
    assert_eq!((ring.shape(), [0, 1, 2, 3].map(right)), (Shape::Ring, [1, 3, 0, 2]));

    let complete = load(EdgeList, "1 2 3\n3 4 7\n4 2 6\n1 3 4\n4 1 5\n2 3 5").topology;
    assert!(complete.shape() == Shape::Complete && complete.is_oriented());
    for (node, port) in (0..4).flat_map(|node| Port::all(3).map(move |port| (node, port))) {
        let (far, weight) =
            (complete.peer(End { node, port }), complete.weight(End { node, port }));
        assert_eq!((far.node, far.port.0), ((node + port.index() + 1) % 4, 2 - port.0));
        assert_eq!(weight.map(f64::from), Some((node + far.node + 2) as f64));
    }
}

#[test]
fn the_largest_component_keeps_names_and_weights() {
    let whole =
        load(Dot, "graph { edge [weight=2] x -- y; 5 [label=E] 5 -- 6 -- 7 -- 5; z }").topology;
    assert_eq!(component_sizes(&whole), [3, 2, 1]);
    let part = whole.largest_component();
    assert_eq!((part.shape(), part.default_ids()), (Shape::Ring, Ids::List(vec![5, 6, 7])));
    assert_eq!((links(&part), part.name(0)), ("5-6:2 5-7:2 6-7:2".into(), "E".into()));
}

#[test]
fn errors_name_line_and_cause() {
    let graphml = |body| format!("<graphml><graph>\n<node id='a'/>\n{body}</graph></graphml>");
    assert_errors(
        GraphMl,
        &[
            (
                &graphml("<edge source='a' target='b'/>"),
                "line 3: a link leads to the unknown node \"b\"",
            ),
            (&graphml("<node id='a'/>"), "line 3: a second node has the id \"a\""),
            (&graphml("<edge source='a'/>"), "line 3: this edge needs both"),
            (&graphml("<hyperedge/>"), "line 3: a hyperedge"),
            (&graphml("</graph><graph>"), "line 3: a second graph"),
            (&graphml("<node id='b'>"), "line 3: malformed XML"),
            (&graphml("<node id='&bomb;'/>"), "line 3: malformed XML"),
            (&GRAPHML.replace("1.5", "far"), "line 8: the weight \"far\" is not a finite number"),
            ("<graphml>\n<graph><node id=", "line 2: the file ends before"),
            ("<gexf/>", "line 1: expected <graphml>, found \"gexf\""),
        ],
    );
    assert_errors(
        Gml,
        &[
            ("graph [ node [ id 1 ]\redge [ source 1 target 2 ] ]", "line 2: a link leads to"),
            ("graph [\r\nnode [ label \"a\" ] ]", "line 2: this node has no id"),
            ("graph [ node [ id 1 id 2 ] ]", "line 1: \"id\" is given twice"),
            ("graph [ node [ id 1 ] ] ]", "line 1: expected a key, found \"]\""),
            (&GML.replace("1.5E0", "NAN"), "line 4: the weight \"NAN\""),
            ("graph [ ]", "the file holds no nodes"),
        ],
    );
    assert_errors(
        Dot,
        &[
            ("graph {\na -> b }", "line 2: expected \"--\" in an undirected graph"),
            ("graph { 10.0.0.1 -- b }", "line 1: expected a number, or quotes"),
            ("graph { a -- b\n[weight=heavy] }", "line 2: the weight \"heavy\""),
            ("graph { a }\ngraph { b }", "line 2: a second graph"),
            ("graph { a -- b\n", "line 1: the file ends before a statement or the closing"),
        ],
    );
    assert_errors(
        Json,
        &[
            (&JSON.replace("30.0", "31"), "line 2: a link leads to the unknown node \"31\""),
            (&JSON.replace("1.5", "true"), "line 3: the weight \"true\""),
            (&JSON.replace("\"target\": \"20\"", "\"to\": 20"), "line 3: this link needs both"),
            (&JSON.replace("null", "nil"), "line 5: expected ident at column"),
            (&JSON.replace("1.5", "NaN"), "line 3: JSON has no NaN"),
            ("{\"nodes\": []}", "line 1: node-link JSON needs"),
            ("[1]", "line 1: invalid type: sequence, expected an object"),
        ],
    );
    let latin_1 = read_bytes(b"a b\nK\xf6ln b", &ReadOptions::default()).unwrap_err();
    assert!(matches!((latin_1.line, latin_1.cause), (Some(2), Cause::NotText("UTF-8"))));
}

#[test]
fn limits_stop_files_that_would_exhaust_time_or_memory() {
    let many: String = (0..8000).map(|node| format!("{node} ")).collect();
    for (format, text, limit) in [
        (Dot, format!("graph {}", "{".repeat(100_000)), Limit::Depth),
        (Gml, "graph [ ".repeat(100_000), Limit::Depth),
        (GraphMl, "<graphml>".repeat(100_000), Limit::Depth),
        (Dot, format!("graph {{ {{{many}}} -- {{{many}}} }}"), Limit::Links),
        (EdgeList, format!("a {}", "b".repeat(1_000_001)), Limit::Name),
    ] {
        let cause = try_load(format, &text).unwrap_err().cause;
        assert!(matches!(cause, Cause::Beyond(found) if found == limit), "{format}: {cause}");
    }
    let deepest = format!("graph {{ {} a {} }}", "{".repeat(256), "}".repeat(256));
    assert_eq!(load(Dot, &deepest).topology.nodes(), 1);
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    assert!(try_load(Json, &JSON.replace("[1]", &deep)).is_ok());
    assert!(try_load(Json, &JSON.replace("30.0", &deep)).is_err());
}
