//! The commands that the README, the docs and `--help` show are run, page by page, in an empty folder.
//!
//! A command must succeed, unless its comment says `exit N`. A `text` block right after an `sh` block
//! must be among what that printed. `ELECT` names another build to run.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::{REPOSITORY, elect};

/// Pages whose commands take minutes unless optimised.
const SLOW: [&str; 5] = ["README", "checker", "cluster", "ring-bounds", "sweeps"];

/// Commands that are left out, by how they start, and what runs them instead.
const ELSEWHERE: [(&str, &str); 5] = [
    ("cargo test", "this very run"),
    ("cargo install", ".ci/install"),
    ("cd benchmarks", "timings are no tests"),
    ("python3 benchmarks/", "timings are no tests"),
    ("checks/", "campaigns of many minutes"),
];

/// The user's own files, and stand-ins for what would take a build or a cluster.
const PRELUDE: &str = r#"
set -euo pipefail
elect() { "$ELECT" "$@"; }
cargo() { if [[ $1 == run ]]; then while [[ $1 != -- ]]; do shift; done; elect "${@:2}"; else command cargo "$@"; fi; }
sbatch() {
    local script=${*: -1}
    local tasks=$(sed -n 's/^#SBATCH --array=0-//p' "$script")
    for task in $(seq 0 "$tasks"); do
        (cd "${1#--chdir=}" && SLURM_ARRAY_TASK_ID=$task bash "${script##*/}")
    done
}
printf 'from,to,km\na,b,3\nb,c,4\nc,a,5\n' > links.csv
printf 'a b\nb c\nd e\n' | gzip > links.txt.gz
printf '3,1,2\n4,2,1,3\n' > rings.txt
"#;

fn program() -> PathBuf {
    env::var_os("ELECT").map_or(env!("CARGO_BIN_EXE_elect").into(), PathBuf::from)
}

fn script(block: &str) -> String {
    let commands = block.replace("\\\n", "");
    let is_run = |line: &&str| !ELSEWHERE.iter().any(|(start, _)| line.starts_with(start));
    let checked = |line: &str| match line.split_once('#').and_then(|it| it.1.split_once("exit ")) {
        Some((_, code)) => {
            format!("code=0; {{ {line}\n}} || code=$?; test $code = {}\n", &code[..1])
        }
        None if line.ends_with('&') => format!("{line}\nstarted+=($!)\n"),
        None => format!("{line}\n"),
    };
    let lines = String::from_iter(commands.lines().filter(is_run).map(checked));
    format!("started=()\n{lines}for job in ${{started[*]:-}}; do wait $job; done\necho ¶\n")
}

/// Runs the `sh` blocks of a Markdown `page` with this `program` as `elect`. Gives their number.
pub(crate) fn follow(page: &str, program: &Path) -> usize {
    let parts = Vec::from_iter(page.split("```"));
    let shown = |at: usize| {
        let is_next = parts[at + 1].trim().is_empty();
        parts.get(at + 2).and_then(|block| block.strip_prefix("text\n")).filter(|_| is_next)
    };
    let blocks = (1..parts.len()).step_by(2);
    let blocks = blocks.filter_map(|at| Some((parts[at].strip_prefix("sh\n")?, shown(at))));
    let (blocks, outputs): (Vec<_>, Vec<_>) = blocks.unzip();

    let folder = tempfile::tempdir().unwrap();
    for (target, name) in [("examples", "examples"), (".", "elect")] {
        let target = Path::new(REPOSITORY).join(target);
        std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
    }
    let script = PRELUDE.to_owned() + &String::from_iter(blocks.iter().copied().map(script));
    let mut shell = Command::new("bash");
    shell.args(["-xc", &script]).env("ELECT", program).current_dir(&folder);
    let ran = shell.output().unwrap();
    let [out, err] = [&ran.stdout, &ran.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(ran.status.success(), "{err}");
    for (printed, shown) in out.split('¶').zip(outputs) {
        for line in shown.unwrap_or_default().lines().filter(|line| line.trim() != "...") {
            assert!(printed.contains(line), "the page shows\n{line}\nbut got\n{printed}");
        }
    }
    blocks.len()
}

/// Follows the pages that are slow, or those that are not. The tutorial has a test of its own.
fn follow_pages(slow: bool) {
    let list = |folder| fs::read_dir(Path::new(REPOSITORY).join(folder)).unwrap();
    let paths = [".", "docs", "docs/errata"].into_iter().flat_map(list);
    let mut blocks = 0;
    for path in paths.map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap().strip_suffix(".md");
        if name.is_some_and(|name| name != "tutorial" && SLOW.contains(&name) == slow) {
            println!("{}", path.display());
            blocks += follow(&fs::read_to_string(path).unwrap(), &program());
        }
    }
    assert!(blocks >= SLOW.len());
}

#[test]
fn the_quick_pages_work() {
    follow_pages(false);
}

#[test]
#[ignore = ".ci/install runs it with the release build that it installs"]
fn the_slow_pages_work() {
    follow_pages(true);
}

#[test]
fn every_help_has_examples_that_work() {
    let mut commands = vec![String::new()];
    while let Some(command) = commands.pop() {
        let help = elect(&format!("{command} --help")).out;
        let section = |title| {
            let lines = help.lines().skip_while(move |&line| line != title).skip(1);
            lines.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "))
        };
        let names = section("Commands:").filter_map(|line| line.split_whitespace().next());
        commands
            .extend(names.filter(|&name| name != "help").map(|name| format!("{command} {name}")));
        let examples = Vec::from_iter(section("Examples:").map(str::trim)).join("\n");
        assert!(examples.contains(&format!("elect{command} ")), "{help}");
        follow(&format!("```sh\n{examples}\n```"), &program());
    }
}

#[test]
fn completions_and_the_man_page_cover_the_commands() {
    for shell in ["bash", "zsh"] {
        let script = elect(&format!("completions {shell}")).out;
        assert!(script.contains("--initiators") && script.contains("mega-merger"), "{shell}");
    }
    assert!(elect("man").out.contains("elect\\-sweep(1)"));
    let folder = tempfile::tempdir().unwrap();
    elect(&format!("man --out {}", folder.path().display()));
    let page = fs::read_to_string(folder.path().join("elect-cluster-init.1")).unwrap();
    assert!(page.contains("hosts"), "{page}");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for command in ["run stages ring:2000 --steps", "list", "--help", "man", "completions fish"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Command::new(program()).args(command.split(' ')).stdout(writer).output().unwrap();
        assert_eq!((ran.status.code(), &*ran.stderr), (Some(0), &[][..]), "{command}");
    }
    let (_, closed) = std::io::pipe().unwrap();
    let refusal = Command::new(program()).args(["run", "stages", "star:5"]).stderr(closed).status();
    assert_eq!(refusal.unwrap().code(), Some(2));
}
