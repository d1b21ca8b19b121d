//! Parsers for the values of options, and examples for their help.

use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use election_core::Keyword;

/// A parser for an option whose values are `T`'s keywords.
pub(crate) fn keyword<T: Keyword + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::ALL.iter().map(|value| value.keyword()))
        .try_map(|word| T::from_keyword(&word).ok_or("not a possible value"))
}

/// A parser for a length of time.
pub(crate) fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.context("give a number of seconds, such as 30 or 0.5")
}

/// The end of a command's help.
pub(crate) fn examples(commands: &[&str]) -> String {
    commands.iter().fold("Examples:".to_owned(), |text, command| text + "\n  elect " + command)
}
