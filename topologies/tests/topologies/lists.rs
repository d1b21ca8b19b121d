//! Edge lists, tables and files of ids, as people save and type them.

use std::{fs, path::PathBuf};

use crate::common::{assert_errors, links, load, names};
use election_topologies::Format::{Csv, EdgeList, Tsv};
use election_topologies::{IdList, Ids, ReadOptions, read, read_bytes, read_id_lists, read_ids};

fn file(name: &str, text: &str) -> PathBuf {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, text).unwrap();
    path
}

#[test]
fn these_tables_are_all_the_same_network() {
    for text in [
        "source,target,weight\nNew York,Köln,1146.5\nKöln,Rome,2\n",
        "New York,Köln,1146.5\rKöln,Rome,2",
        "Backbone, 2024\n,,\n\nFROM, TO, Weight (km)\r\n New York , \"Köln\", 1146.5\r\nKöln,Rome,2,\r\n,,",
        ",Weight,Target,note,Source\n0,1146.5,Köln,\"a,\nb\",New York\n1,2,Rome,,Köln",
        "sep=;\nNode 1;Node 2;weight\nNew York;Köln;1146,5\nKöln;Rome;2",
        "New York;Köln;1.146,5\nKöln;Rome;2,0",
        "New York;Köln;1\u{a0}146,5\nKöln;Rome;2",
        "New York,Köln,\"1,146.5\"\nKöln,Rome,2e0 # a comment",
        "# a comment\nNew York\tKöln\t1146.5\n% another\n  \nKöln\tRome\t2",
        "\"New York\"   Köln 1146.5 # a comment\nKöln\tRome 2",
        "\"New York\" -- Köln 1146.5\nKöln -> Rome 2",
        "New York,Köln,{'a': 'x, \\'weight\\': 1', 'weight': 1146.5}\nKöln,Rome,{'weight': np.int64(2)}",
        "Stadt;Nachbar;Weight\nNew York;Köln;1146,5\nKöln;Rome;2",
        "weight,city,neighbour\n1146.5,New York,Köln\n2,Köln,Rome",
        "Links from here to there\nNew\u{a0}York\tKöln\t1146.5\nKöln\tRome\t2",
        "src,dst,cost\nNew York,Köln,1146.5\nsrc,dst,cost\nKöln,Rome,2",
    ] {
        for format in [Csv, Tsv, EdgeList] {
            let network = load(format, text).topology;
            assert_eq!(links(&network), "New York-Köln:1146.5 Köln-Rome:2", "{format}: {text}");
        }
    }
}

#[test]
fn names_are_told_from_separators_and_headings() {
    for (text, expected) in [
        (
            "Perth,+AU1 Darwin,+AU2 2\nDarwin,+AU2 x,+AU3 1",
            &["Perth,+AU1", "Darwin,+AU2", "x,+AU3"][..],
        ),
        ("Router 1,Router 2\nRouter 2,Router 3", &["Router 1", "Router 2", "Router 3"]),
        ("\"Paris, \"\"FR\"\"\", \"#rome\"", &["Paris, \"FR\"", "#rome"]),
        ("Paris, FR;Rome, IT", &["Paris, FR", "Rome, IT"]),
        ("(0, 0) (0, 1) {}", &["(0, 0)", "(0, 1)"]),
        ("1, 2.0\n2, 3.0", &["1", "2", "3"]),
        ("u v\nv w", &["u", "v", "w"]),
        ("u v\n1 2", &["1", "2"]),
        ("source a\na target\nsource target", &["source", "a", "target"]),
        ("node1 node2\nnode3 node4", &["node1", "node2", "node3", "node4"]),
        ("source,target,weight\nsource,target,1", &["source", "target"]),
        ("graph theory {}", &["graph", "theory"]),
    ] {
        let loaded = read_bytes(text.as_bytes(), &ReadOptions::default()).unwrap();
        assert_eq!(names(&loaded.topology), expected, "{text}");
    }
}

#[test]
fn every_guess_is_reported() {
    for (text, expected, report) in [
        ("Title\nsource,target,year\na,b,1999", "a-b", "none"),
        ("Source,Target,Type\na,b,Directed", "a-b", "1 arc read as two-way"),
        ("My campus network\n1 2\n2 3", "1-2 2-3", "text above line 2 skipped"),
        ("left,right\n1,2", "1-2", "\"left\" and \"right\" taken as the headings"),
        ("left,right\na,b", "left-right a-b", "line 1 read as a link"),
        ("node1,node2\nnode2,node3", "node1-node2 node2-node3", "line 1 read as a link"),
        ("a b 1\n1 2 1", "a-b:1 1-2:1", "line 1 read as a link"),
        ("from,to,km\na,b,3", "a-b:3", "weights taken from the column \"km\""),
        ("1 2 5 1700000000", "1-2:5", "columns after the third ignored"),
        ("a,b,1\nb,c,", "a-b b-c", "all weights ignored"),
    ] {
        let loaded = load(EdgeList, text);
        assert_eq!(links(&loaded.topology), expected, "{text}");
        assert!(loaded.repairs.to_string().starts_with(report), "{text}: {}", loaded.repairs);
    }
}

#[test]
fn a_mark_before_three_digits_needs_support() {
    for (text, expected) in [
        ("a,b,1.250", "a-b:1.25"),
        ("a;b;1,250", "a-b:1.25"),
        ("a;b;1.250\nb;c;2.5", "a-b:1.25 b-c:2.5"),
        ("a\tb\t1,250\nb\tc\t0,125", "a-b:1.25 b-c:0.125"),
        ("a;b;1.250.000", "a-b:1250000"),
    ] {
        assert_eq!(links(&load(Csv, text).topology), expected);
    }
    assert_errors(
        Csv,
        &[
            ("a,b,\"1,250\"", "line 1: the weight \"1,250\" could have"),
            ("a;b;800\nb;c;1.250", "line 2: the weight \"1.250\" could have"),
            ("a\tb\t1.250\nb\tc\t2,5", "line 1: the weight \"1.250\" could have"),
            ("a;b;1.25.0", "line 1: the weight \"1.25.0\" is not"),
        ],
    );
}

#[test]
fn rows_that_are_not_links_are_refused() {
    assert_errors(
        EdgeList,
        &[
            ("a b\nb c\nc", "line 3: \"c\" does not name two nodes"),
            ("a b heavy\nb c 2", "line 1: the weight \"heavy\" is not a finite number"),
            ("a b 1\nb c inf", "line 2: the weight \"inf\""),
            ("New York Boston\nBoston Rome", "line 1: the weight \"Boston\""),
            ("1 2 3 4\n2 3", "line 2: \"2 3\" has 2 cells where 4 were expected"),
            ("from,to,weight\na,b,1,5", "line 2: \"a,b,1,5\" has 4 cells where 3"),
            ("from,to,weight\na,b,1\nTotal,,1", "line 3: \"Total,,1\" does not name two nodes"),
            ("a,b\nb,\"c\nc,d", "line 2: the file ends before this quote is closed"),
            ("a,#b\n#b,c", "line 1: \"a,#b\" has a name that starts with #"),
            ("a b {'weight': 1", "line 1: expected attributes"),
            ("target,weight\na,1", "line 1: the header lacks two columns of nodes"),
            ("source,target\n", "the file holds no nodes"),
            ("", "the file holds no nodes"),
        ],
    );
}

#[test]
fn the_start_decides_before_the_extension_and_errors_name_the_file() {
    let options = ReadOptions::default();
    assert!(read(&file("net.GV", "graph { a }"), &options).is_ok());
    for name in ["net.txt", "net.gml"] {
        assert_eq!(names(&read(&file(name, "graph { a }"), &options).unwrap().topology), ["a"]);
    }
    let message = read(&file("cut.gml", "graph [\nnode ["), &options).unwrap_err().to_string();
    assert!(message.contains("cut.gml, line 2: the file ends before"), "{message}");
}

#[test]
fn lists_of_ids_keep_their_lines() {
    let path = file("rings.txt", "\u{feff}Rings\r\n3, 1, 2 # first\r\n\r\n[5 4]\r\n");
    let lists = [IdList { line: 2, ids: vec![3, 1, 2] }, IdList { line: 4, ids: vec![5, 4] }];
    assert_eq!(read_id_lists(&path).unwrap(), lists);
    assert_eq!(read_ids(&path).unwrap(), [3, 1, 2, 5, 4]);
    let message = read_ids(&file("bad.txt", "1 2\n3 x")).unwrap_err().to_string();
    assert!(message.contains("line 2: expected an id") && message.ends_with("\"x\""), "{message}");
}

#[test]
fn names_that_look_alike_are_one_node_or_get_a_remark() {
    let read = |text: &str| {
        let loaded = read_bytes(text.as_bytes(), &ReadOptions::default()).unwrap();
        (names(&loaded.topology).len(), loaded.repairs.to_string())
    };
    assert_eq!(read("from,to\nK\u{f6}ln,Bonn\nKo\u{308}ln,Rome"), (3, "none".into()));
    for other in ["bonn", "Bonn.", "\u{ff22}onn"] {
        let (nodes, remark) = read(&format!("from,to\nRome,Bonn\n{other},Rome"));
        assert!(nodes == 3 && remark.contains(&format!("\"Bonn\" and \"{other}\"")), "{remark}");
    }
}

#[test]
fn counts_and_thousands_are_not_taken_for_ids() {
    let lists = |text| {
        let lists = read_id_lists(&file("batch.txt", text)).map_err(|error| error.to_string())?;
        Ok::<_, String>(Vec::from_iter(lists.into_iter().map(|list| list.ids)))
    };
    for text in [
        "3\n30 2000 5",
        "3\n30\n2000\n5",
        "30,\"2,000\",5",
        "30;2,000;5",
        "30\t2,000\t5",
        "\"30,2000,5\"",
    ] {
        assert_eq!(lists(text), Ok(vec![vec![30, 2000, 5]]), "{text}");
    }
    assert_eq!(lists("1\n[2]\n1 2\n2\n7 8"), Ok(vec![vec![1], vec![2], vec![1, 2], vec![7, 8]]));
    assert!(
        lists("4\n1 2 3").unwrap_err().ends_with("line 1: the count of ids is 4, but 3 follow")
    );
    assert!(lists("1 2\n3 #N/A").unwrap_err().contains("line 2: #N/A is a spreadsheet's error"));

    let column = Ids::from_file(read_ids(&file("column.txt", "2\n3\n1")).unwrap());
    assert_eq!(column.assign(2, 0, None).unwrap(), [3, 1]);
    assert_eq!(column.assign(3, 0, None).unwrap(), [2, 3, 1]);
}
