//! Plans, shards and merges, with no Slurm.

use std::fs;

use crate::sweep::{csv, scratch};
use crate::{file, json, refuses};

/// Plans `command` in so many shards, and does them all.
fn in_shards(command: &str, shards: u32, out: &str) {
    json(&format!("{command} --shards {shards} --out {out}"), 0);
    (0..shards).for_each(|shard| drop(json(&format!("shard {out} {shard}"), 0)));
}

#[test]
fn a_merged_sweep_is_the_local_one() {
    for (sweep, code) in [
        ("sweep yo-yo,mega-merger random:8..16:2n examples/abilene.graphml --runs 50", 0),
        ("sweep as-far,control ring:4..16 --summary --runs 2", 0),
        ("sweep stages ring:4 --delays heavy-tail --lose 0.01 --runs 9000", 1),
    ] {
        let ((_a, local), (_b, merged)) = (scratch(), scratch());
        in_shards(sweep, 3, &merged);
        let whole = json(&format!("{sweep} --out {local}"), code);
        assert_eq!(json(&format!("merge {merged}"), code), whole);
        assert_eq!(csv(&merged), csv(&local));
    }
}

#[test]
fn a_merged_campaign_is_the_local_one() {
    for (check, code) in [
        ("check as-far ring:5 --ids all --elect max", 0),
        ("check stages graphs:4", 0),
        ("check stages ring:2 --ids all", 0),
        ("check alternate ring:3 --ports all --force", 1),
    ] {
        let (_keep, out) = scratch();
        in_shards(check, 5, &out);
        assert_eq!(json(&format!("merge {out}"), code), json(check, code));
    }
    let (_keep, out) = scratch();
    in_shards("check stages ring:5 --ids all --time-limit 0", 2, &out);
    assert_eq!(json(&format!("merge {out}"), 3)["verdict"], "incomplete");
}

#[test]
fn a_campaign_that_nothing_fits_never_passes() {
    let (_keep, out) = scratch();
    refuses(&format!("check stages star:4 --ids all --shards 2 --out {out}"), &["two-way ring"]);
    refuses(&format!("check stages ring:4 --shards 2 --out {out}"), &["one election"]);
    in_shards("check stages graphs:2", 2, &out);
    refuses(&format!("merge {out}"), &["no election"]);
}

#[test]
fn a_merge_refuses_missing_and_mismatched_shards() {
    let ((_a, out), (_b, other)) = (scratch(), scratch());
    in_shards("sweep stages ring:8", 6, &out);
    in_shards("sweep stages ring:8 --seed 1", 6, &other);
    let whole = json(&format!("merge {out}"), 0);
    let shard = |index| format!("{out}/shards/{index}.json");
    fs::remove_file(shard(0)).unwrap();
    fs::copy(format!("{other}/shards/1.json"), shard(1)).unwrap();
    fs::copy(shard(3), shard(2)).unwrap();
    let altered = fs::read_to_string(shard(5)).unwrap().replace("\"failures\":0", "\"failures\":1");
    fs::write(shard(5), altered).unwrap();
    refuses(&format!("merge {out}"), &["missing: 0", "mismatched: 1-2,5", "sbatch --array=0-2,5 "]);
    [0, 1, 2, 5].iter().for_each(|shard| drop(json(&format!("shard {out} {shard}"), 0)));
    assert_eq!(json(&format!("merge {out}"), 0), whole);
    refuses(&format!("shard {out} 6"), &["0 to 5"]);
}

#[test]
fn a_plan_is_refused_if_its_input_or_its_version_differs() {
    let ((_a, out), (_b, network)) = (scratch(), file("net.txt", "0 1\n"));
    in_shards(&format!("sweep yo-yo {network}"), 1, &out);
    fs::write(&network, "0 1\n1 2\n").unwrap();
    refuses(&format!("shard {out} 0"), &["net.txt has changed"]);
    fs::write(format!("{out}/plan.json"), r#"{"version": 3}"#).unwrap();
    refuses(&format!("merge {out}"), &["version 3"]);
}

#[test]
fn more_shards_than_an_array_holds_take_several() {
    let (_keep, out) = scratch();
    let plan = json(&format!("sweep stages ring:8 --shards 1003 --out {out}"), 0);
    let [first, second] = [0, 1].map(|array| plan["submit"][array].as_str().unwrap());
    assert!(first.starts_with("sbatch --array=0-1000 ") && first.ends_with("job.sbatch"));
    assert!(second.starts_with("sbatch --array=0-1 ") && second.ends_with("job.sbatch 1001"));
}

/// A copy of a plan that 0.1.0 made and finished. It must open in every later release, so these
/// files never change.
fn stored(name: &str) -> (tempfile::TempDir, String) {
    let (keep, out) = scratch();
    fs::create_dir_all(format!("{out}/shards")).unwrap();
    let stored = format!("{}/tests/plans/{name}", env!("CARGO_MANIFEST_DIR"));
    fs::copy(format!("{stored}/plan.json"), format!("{out}/plan.json")).unwrap();
    for shard in fs::read_dir(format!("{stored}/shards")).unwrap().map(Result::unwrap) {
        fs::copy(shard.path(), format!("{out}/shards/{}", shard.file_name().display())).unwrap();
    }
    (keep, out)
}

#[test]
fn shards_of_version_1_merge_but_are_not_mixed_with_this_builds() {
    let (_keep, out) = stored("version-1");
    let point = &json(&format!("merge {out}"), 0)["points"][0];
    assert_eq!([&point["runs"], &point["total"]["min"], &point["total"]["max"]], [100, 40, 72]);
    refuses(&format!("shard {out} 0"), &["the program has changed"]);
}

#[test]
fn a_plan_of_version_1_merges_though_its_files_are_now_read_otherwise() {
    let (_keep, out) = stored("version-1-files");
    let points = &json(&format!("merge {out}"), 0)["points"];
    // The first, a matrix of 5 nodes, was read as links between 3. The second is now refused.
    assert_eq!([0, 1].map(|row| &points[row]["nodes"]), [3, 0]);
    assert_eq!([0, 1].map(|row| &points[row]["runs"]), [2, 2]);
}

#[test]
fn a_plan_of_version_1_is_said_to_cover_what_it_did() {
    let merged = |name, code| {
        let (_keep, out) = stored(name);
        json(&format!("merge {out}"), code)
    };
    let points = &merged("version-1-forms", 0)["points"];
    assert_eq!([0, 1, 2].map(|row| &points[row]["candidates"]), ["all", "initiators", "all"]);
    let covered = &merged("version-1-graphs", 0)["covered"];
    assert_eq!((&covered["ids"], &covered["candidates"]), (&vec![1, 2, 3].into(), &"all".into()));
    assert_eq!(merged("version-1-ties", 1)["verdict"], "violated");
}
