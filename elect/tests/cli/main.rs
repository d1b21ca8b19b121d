//! The built command, as scripts and people use it.

mod bad_input;
mod catalogue;
mod check;
mod claims;
mod cluster;
#[cfg(unix)]
mod docs;
mod faults;
mod files;
mod homonyms;
mod inputs;
mod node;
#[cfg(unix)]
mod outputs;
mod released;
mod run;
mod shards;
mod sweep;
mod traces;
#[cfg(unix)]
mod tutorial;
mod view;

use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// What the command printed, and its exit code.
struct Ran {
    code: i32,
    out: String,
    err: String,
}

/// Runs `elect` with the words of `args`, in the repository's top folder.
fn elect(args: &str) -> Ran {
    Running::start(args).finish()
}

/// A command that may still be running. It is killed if the test ends first.
struct Running(Option<Child>);

impl Running {
    fn start(args: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_elect"));
        command.args(args.split_whitespace()).current_dir(REPOSITORY).env_remove("RUST_LOG");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self(Some(command.spawn().unwrap()))
    }

    fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
    }

    fn finish(mut self) -> Ran {
        let Output { status, stdout, stderr } = self.0.take().unwrap().wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: status.code().unwrap(), out: text(stdout), err: text(stderr) }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}

/// Runs a shell `script` in `folder`, with `elect` on its path.
#[cfg(unix)]
fn shell(folder: impl AsRef<std::path::Path>, script: &str) -> Ran {
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_elect")).parent().unwrap();
    let mut command = Command::new("sh");
    command.arg("-c").arg(format!("PATH=$0:$PATH; {script}")).arg(programs).current_dir(folder);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Running(Some(command.spawn().unwrap())).finish()
}

/// Sends the signal with this `name` to a process.
#[cfg(unix)]
fn signal(name: &str, process: u32) {
    let kill = Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).status();
    assert!(kill.unwrap().success());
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
