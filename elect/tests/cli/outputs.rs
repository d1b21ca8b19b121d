//! No command loses a file, or a result.

use std::fs;
use std::os::unix::fs::{FileTypeExt, PermissionsExt};

use tempfile::TempDir;

use crate::{Ran, shell};

/// A folder with a network, ids and a trace, and links to the network.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.does(
            "printf 'a,b\\nb,c\\nc,a\\n' > net.csv; echo 3 1 2 > ids.txt; mkdir sub
             ln net.csv hard.json; ln -s ../net.csv sub/soft.svg; ln -s new.json dangling.json
             elect inspect net.csv --out net.json; elect run yo-yo net.csv --trace saved.html",
        );
        folder
    }

    #[track_caller]
    fn does(&self, script: &str) -> Ran {
        let ran = shell(&self.0, &format!("set -e; {script}"));
        assert_eq!(ran.code, 0, "{script}: {}", ran.err);
        ran
    }

    /// The command must say these `words`, print no result, and change no file.
    #[track_caller]
    fn refuses(&self, command: &str, words: &str) {
        let files = || self.does("ls -RA; find . -type f -exec cksum {} + | sort").out;
        let (before, ran) = (files(), shell(&self.0, command));
        assert!(ran.code == 2 && ran.out.is_empty(), "{command}: {}{}", ran.out, ran.err);
        assert!(ran.err.contains(words), "{command}: {}", ran.err);
        assert_eq!(files(), before, "{command}");
    }

    fn metadata(&self, name: &str) -> fs::Metadata {
        self.0.path().join(name).symlink_metadata().unwrap()
    }
}

#[test]
fn an_output_is_never_an_input() {
    let folder = Folder::new();
    for command in [
        "run yo-yo net.csv --trace net.csv",
        "run yo-yo net.csv --trace sub/../net.csv",
        "run yo-yo net.csv --out hard.json",
        "run yo-yo net.csv --view sub/soft.svg",
        "run yo-yo sub/soft.svg --format csv --trace $PWD/net.csv",
        "run yo-yo - --trace net.csv < net.csv",
        "run stages ring:3 --ids @ids.txt --trace ids.txt",
        "check as-far net.csv --ids 1,1,2 --force --trace net.csv",
        "inspect net.json --out ./net.json",
        "view saved.html --out saved.html",
    ] {
        folder.refuses(&format!("elect {command}"), "would replace the");
    }
    folder.does("elect check yo-yo net.csv --ids all --shards 1 --out plan; elect shard plan 0");
    for file in ["net.csv", "plan/plan.json", "plan/shards/0.json"] {
        folder.refuses(&format!("elect merge plan --trace {file}"), "would replace the input");
    }
    folder.refuses("elect merge plan --trace plan/results.json", "are the same file");
}

#[test]
fn two_outputs_are_never_one_file() {
    let folder = Folder::new();
    for options in [
        "--trace t.json --out t.json",
        "--trace sub/../t.svg --view t.svg",
        "--trace run.html --view",
        "--trace dangling.json --out new.json",
    ] {
        folder.refuses(&format!("elect run stages ring:3 {options}"), "are the same file");
    }
    folder.refuses("elect run stages ring:3 --trace ids.txt >> ids.txt", "standard output");
}

#[test]
fn a_bare_view_replaces_only_its_own_page() {
    let folder = Folder::new();
    folder.does("elect run stages ring:3 --view; elect run stages ring:4 --view");
    folder.does("echo '<!DOCTYPE html><p>My notes' > run.html");
    folder.refuses("elect run stages ring:3 --view", "elect did not write");
    folder.refuses("elect check stages ring:3 --view", "elect did not write");
    folder.does("elect run stages ring:3 --view run.html; grep -q film run.html");
}

#[test]
fn links_pipes_and_modes_are_kept() {
    let folder = Folder::new();
    let run = "elect run stages ring:3 --trace";
    folder.does(&format!("chmod 600 ids.txt; ln -s ../ids.txt sub/link; {run} sub/link"));
    folder.does(&format!("{run} dangling.json; cmp new.json ids.txt"));
    folder.does(&format!("mkfifo pipe; cat pipe > copy & {run} pipe; wait; cmp copy ids.txt"));
    assert!(["sub/link", "dangling.json"].iter().all(|name| folder.metadata(name).is_symlink()));
    assert!(folder.metadata("pipe").file_type().is_fifo());
    assert_eq!(folder.metadata("ids.txt").permissions().mode() & 0o777, 0o600);
    assert!(folder.does(&format!("{run} /dev/stdout")).out.contains("elect-trace"));
}

#[test]
fn a_bad_path_is_found_before_the_work() {
    let folder = Folder::new();
    for options in ["--trace no/t.json", "--trace sub", "--view no/t.html"] {
        folder.refuses(&format!("elect run stages ring:3 --steps {options}"), "cannot write");
        folder.refuses(&format!("elect check stages ring:3 {options}"), "cannot write");
    }
}

#[test]
fn a_file_that_fails_later_costs_neither_the_result_nor_the_others() {
    let folder = Folder::new();
    let ran = shell(&folder.0, "elect run stages ring:200 --view t.svg --trace t --out t.dot");
    assert!(ran.code == 2 && ran.err.contains("too many to draw"), "{}", ran.err);
    assert!(ran.out.contains("Leader"));
    folder.does("elect replay t; test -s t.dot");
}

#[test]
fn a_check_says_that_it_left_an_old_counterexample() {
    let err = Folder::new().does("elect check stages ring:3 --trace saved.html").err;
    assert!(err.contains("saved.html is an old file"), "{err}");
}

#[test]
fn nobody_is_told_to_remove_a_folder() {
    let folder = Folder::new();
    folder.does("echo mine > results.csv");
    folder.refuses("elect sweep stages ring:4 --out .", "choose another folder\n");
}

#[test]
fn a_plan_that_is_copied_or_moved_works_where_it_is() {
    let folder = Folder::new();
    folder.does(
        "export SLURM_ARRAY_TASK_ID=0
         cp net.csv sub; cd sub; elect sweep yo-yo net.csv --runs 5 --shards 1 --out study; cd ..
         cp -r sub/study copy; sh copy/job.sbatch; elect merge copy; test ! -e sub/study/shards
         mv sub moved; cp moved/study/job.sbatch spooled
         (cd moved/study && sh ../../spooled); elect merge moved/study
         cmp copy/results.csv moved/study/results.csv",
    );
    folder.refuses("SLURM_ARRAY_TASK_ID=0 sh spooled", "--chdir");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_error_changes_no_exit_code() {
    let folder = Folder::new();
    assert_eq!(shell(&folder.0, "elect run stages star:4 2> /dev/full").code, 2);
    folder.does("elect run stages ring:4 --view 2> /dev/full");
}

#[cfg(target_os = "linux")]
#[test]
fn steps_are_written_as_they_come_and_not_kept() {
    let folder = Folder::new();
    let run = "ulimit -v 100000; elect run all-the-way ring:1000 --delays unit --json";
    let ran = folder.does(&format!("{run} --trace long.json && tr -cd [ < long.json | wc -c"));
    // A delivery is `[time,node,[port,place]]`.
    assert!(ran.out.lines().last().unwrap().parse::<u32>().unwrap() > 2_000_000, "{}", ran.out);
    let ran = folder.does(&format!("{run} --steps | grep -c -e ' gets ' -e '\"elected\"'"));
    assert_eq!(ran.out, "1000001\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_run_shows_its_progress_and_leaves_nothing_when_killed() {
    let on_a_terminal = "script -qfc 'echo $$ > pid; exec elect run all-the-way ring:20000 --trace t.json' /dev/null";
    let (folder, seen) = (Folder::new(), "grep -qs 'running.*messages' screen");
    // It has 400 million messages to deliver, and is stopped as soon as it says how far it is.
    folder.does(&format!(
        "{on_a_terminal} > screen & for try in $(seq 600); do {seen} && break; sleep 0.1; done
         kill -KILL $(cat pid); wait; {seen}"
    ));
    assert_eq!(folder.does("ls -A | grep -c -e part -e '^t.json' || true").out, "0\n");
}

#[test]
fn man_pages_replace_only_their_like() {
    let folder = Folder::new();
    folder.does("elect man --out sub && elect man --out sub && echo mine > sub/elect-run.1");
    assert_eq!(folder.does("elect man --out sub || echo $?; cat sub/elect-run.1").out, "2\nmine\n");
}
