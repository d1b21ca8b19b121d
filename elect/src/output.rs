//! Standard output, and the exit code.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use election_catalogue::LARGEST_EXACT;
use election_core::Verdict;
use serde::Serialize;
use serde_json::{Map, Value};

/// How a command ended.
#[derive(Clone, Copy)]
pub(crate) enum Exit {
    Success = 0,
    Failed = 1,
    BadInput = 2,
    Incomplete = 3,
    /// What a shell reports of a command that Ctrl-C ended.
    #[cfg(feature = "sockets")]
    Interrupted = 130,
}

impl Exit {
    pub(crate) fn of(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Elected(_) | Verdict::Impossible => Self::Success,
            Verdict::Tied | Verdict::Failed(_) => Self::Failed,
            Verdict::Incomplete(_) => Self::Incomplete,
        }
    }

    pub(crate) fn of_many(has_failures: bool, has_incomplete: bool) -> Self {
        match (has_failures, has_incomplete) {
            (true, _) => Self::Failed,
            (false, true) => Self::Incomplete,
            (false, false) => Self::Success,
        }
    }
}

/// Where results go, and in which form.
pub(crate) struct Output {
    stream: BufWriter<io::Stdout>,
    pub(crate) json: bool,
    /// Whether steps have been printed, and their result has not.
    has_steps: bool,
    /// The first write that failed. Nothing is written after it.
    status: io::Result<()>,
}

impl Output {
    pub(crate) fn new(json: bool) -> Self {
        Self { stream: BufWriter::new(io::stdout()), json, has_steps: false, status: Ok(()) }
    }

    fn write(&mut self, text: impl Display) {
        if self.status.is_ok() {
            self.status = write!(self.stream, "{text}");
        }
    }

    pub(crate) fn line(&mut self, text: impl Display) {
        self.write(format_args!("{text}\n"));
    }

    /// Prints a step of a run at once, however long that is. In JSON it opens the result's document.
    pub(crate) fn step(&mut self, text: impl Display) {
        if self.json {
            for line in text.to_string().lines() {
                self.write(if self.has_steps { "," } else { "{\n  \"steps\": [" });
                self.write(format_args!("\n    {}", Value::from(line)));
                self.has_steps = true;
            }
        } else {
            self.line(text);
            self.has_steps = true;
        }
    }

    /// Prints whichever form of a `result` was asked for.
    pub(crate) fn result(&mut self, result: &impl Serialize, text: impl FnOnce() -> String) {
        match (self.json, std::mem::take(&mut self.has_steps)) {
            (true, false) => self.line(format_args!("{:#}", json(result))),
            (true, true) => self.line(format!("{:#}", json(result)).replacen('{', "\n  ],", 1)),
            (false, false) => self.line(text()),
            (false, true) => self.line(format_args!("\n{}", text())),
        }
    }

    pub(crate) fn flush(&mut self) {
        if self.status.is_ok() {
            self.status = self.stream.flush();
        }
    }

    /// Flushes, and closes a document that an error cut short. A reader that stopped reading is no error.
    pub(crate) fn finish(mut self) -> io::Result<()> {
        if self.json && self.has_steps {
            self.line("\n  ]\n}");
        }
        self.flush();
        match self.status {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            status => status,
        }
    }
}

/// A `result` as JSON that means the same in every language.
pub(crate) fn json(result: &impl Serialize) -> Value {
    with_digits(serde_json::to_value(result).expect("a result is plain data"))
}

/// `json`, where each field that JavaScript would round has a twin, `<field>_digits`, with strings.
fn with_digits(json: Value) -> Value {
    match json {
        Value::Array(items) => items.into_iter().map(with_digits).collect(),
        Value::Object(fields) => {
            let mut all = Map::new();
            for (name, value) in fields {
                let twin = is_large(&value).then(|| (format!("{name}_digits"), digits(&value)));
                all.insert(name, with_digits(value));
                all.extend(twin);
            }
            all.into()
        }
        other => other,
    }
}

fn is_large(value: &Value) -> bool {
    value.as_u64() > Some(LARGEST_EXACT)
        || value.as_array().is_some_and(|it| it.iter().any(is_large))
}

fn digits(value: &Value) -> Value {
    value.as_array().map_or(value.to_string().into(), |items| items.iter().map(digits).collect())
}
