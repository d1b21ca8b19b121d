//! Building programs, and timing whole processes.

use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

/// The `benchmarks` folder.
pub fn home() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// Builds the binary `package` of the workspace in `folder`, and gives its path.
pub fn build(folder: &Path, package: &str, profile: &str) -> Result<PathBuf> {
    let target = folder.join("target");
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--quiet", "--package", package, "--profile", profile, "--target-dir"])
        .arg(&target);
    ensure!(cargo.current_dir(folder).status()?.success(), "{package} does not build");
    Ok(target.join(profile).join(package))
}

/// Builds the command line as users do, unless `ELECT` names one that is built already.
pub fn build_elect() -> Result<PathBuf> {
    let built = std::env::var_os("ELECT").map(|path| Ok(path.into()));
    built.unwrap_or_else(|| build(&home().join(".."), "elect", "release"))
}

/// What one process printed and used.
pub struct Sample {
    pub output: String,
    /// User and system time.
    pub seconds: f64,
    /// Peak resident memory.
    pub megabytes: f64,
}

impl Sample {
    /// Runs `program` with the words of `args`. It must succeed or, with exit 3, be incomplete.
    pub fn of(program: &Path, args: &str) -> Result<Self> {
        Self::of_command(Command::new(program).args(args.split_whitespace()))
    }

    pub fn of_command(command: &mut Command) -> Result<Self> {
        let mut child = command
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {command:?}"))?;
        let output = read_to_string(child.stdout.take().context("no output")?)?;
        let end = child.wait4()?;
        ensure!(matches!(end.status.code(), Some(0 | 3)), "{command:?} failed: {output}");
        let seconds = (end.rusage.utime + end.rusage.stime).as_secs_f64();
        Ok(Self { output, seconds, megabytes: end.rusage.maxrss as f64 / 1e6 })
    }

    pub fn json(&self) -> Result<serde_json::Value> {
        Ok(serde_json::from_str(&self.output)?)
    }

    /// Millions of messages per CPU second.
    pub fn rate(&self) -> Result<f64> {
        let json = self.json()?;
        ensure!(json["verdict"] != "incomplete", "the run did not end");
        let (messages, point) = (&json["messages"], &json["points"][0]);
        let swept = point["total"]["mean"].as_f64().zip(point["runs"].as_f64());
        let count = (messages.as_f64().or(messages["total"].as_f64()))
            .or(swept.map(|(mean, runs)| mean * runs))
            .context("no message count")?;
        Ok(count / self.seconds / 1e6)
    }
}

/// The median of `rounds` samples of each program. They take turns, so that all meet the same noise.
pub fn medians(programs: &[(&Path, String)], rounds: usize) -> Result<Vec<Sample>> {
    let mut samples: Vec<Vec<Sample>> = programs.iter().map(|_| Vec::new()).collect();
    for _ in 0..rounds {
        for ((program, args), samples) in programs.iter().zip(&mut samples) {
            samples.push(Sample::of(program, args)?);
        }
    }
    let median = |mut samples: Vec<Sample>| {
        samples.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        samples.swap_remove(rounds / 2)
    };
    Ok(samples.into_iter().map(median).collect())
}
