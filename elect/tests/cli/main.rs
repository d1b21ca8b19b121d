//! The built command, as scripts and people use it.

mod bad_input;
mod catalogue;
mod check;
mod faults;
mod files;
mod homonyms;
mod run;
mod shards;
mod sweep;
mod traces;
mod view;

use std::process::Command;

use serde_json::Value;

/// What the command printed, and its exit code.
struct Ran {
    code: i32,
    out: String,
    err: String,
}

/// Runs `elect` with the words of `args`, in the repository's top folder.
fn elect(args: &str) -> Ran {
    let mut command = Command::new(env!("CARGO_BIN_EXE_elect"));
    command.args(args.split_whitespace()).current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

/// The same with `--json`. It must exit with `code`.
#[track_caller]
fn json(args: &str, code: i32) -> Value {
    let ran = elect(&format!("{args} --json"));
    assert_eq!(ran.code, code, "{}{}", ran.out, ran.err);
    serde_json::from_str(&ran.out).unwrap()
}

/// The command must exit with 2, print no result, and say all of `words`.
#[track_caller]
fn refuses(args: &str, words: &[&str]) {
    let ran = elect(args);
    assert_eq!((ran.code, &*ran.out), (2, ""), "{args}: {}", ran.err);
    assert!(words.iter().all(|word| ran.err.contains(word)), "{args}: {}", ran.err);
}

/// A file with this `text`, which lasts as long as the folder that comes with it.
fn file(name: &str, text: &str) -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    (folder, path.display().to_string())
}
