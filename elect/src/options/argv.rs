//! A command's arguments together with the words that they came from.

use std::ffi::OsStr;
use std::ops::Deref;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};

/// The arguments `A`, able to say themselves again: in a plan, or in the command for one run.
pub(crate) struct WithArgv<A> {
    args: A,
    /// Each word, after its option's name if it has one. They are in the order that `A` declares
    /// them and leave out defaults, so that two ways to type one command give the same words.
    words: Vec<(Option<String>, String)>,
}

impl<A: Args> WithArgv<A> {
    /// Reads what [`words`](Self::words) gave.
    pub(crate) fn parse(words: &[String]) -> Result<Self, clap::Error> {
        let command = A::augment_args(Command::new("elect").no_binary_name(true));
        Self::from_arg_matches(&command.try_get_matches_from(words)?)
    }

    /// The options that were given, but for those in `except`.
    pub(crate) fn options(&self, except: &[&str]) -> impl Iterator<Item = String> {
        let is_kept = |name: &Option<String>| name.as_deref().is_some_and(|n| !except.contains(&n));
        self.words.iter().filter(move |(name, _)| is_kept(name)).map(|(_, word)| word.clone())
    }

    /// The same, and then the other arguments.
    pub(crate) fn words(&self, except: &[&str]) -> Vec<String> {
        let positional = self.words.iter().filter(|(name, _)| name.is_none());
        let positional = positional.map(|(_, word)| word.clone());
        self.options(except).chain(["--".to_owned()]).chain(positional).collect()
    }
}

impl<A> Deref for WithArgv<A> {
    type Target = A;

    fn deref(&self) -> &A {
        &self.args
    }
}

impl<A: Args> FromArgMatches for WithArgv<A> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut words = Vec::new();
        for arg in A::augment_args(Command::new("elect")).get_arguments() {
            let id = arg.get_id().as_str();
            let values = matches.get_raw(id).into_iter().flatten();
            let defaults = arg.get_default_values().iter().map(AsRef::<OsStr>::as_ref);
            if matches.value_source(id) != Some(ValueSource::CommandLine)
                || values.clone().eq(defaults)
            {
                continue;
            }
            words.extend(values.map(OsStr::to_string_lossy).map(|value| {
                let word = match arg.get_long() {
                    Some(name) if arg.get_action().takes_values() => format!("--{name}={value}"),
                    Some(name) => format!("--{name}"),
                    None => value.into_owned(),
                };
                (arg.get_long().map(str::to_owned), word)
            }));
        }
        Ok(Self { args: A::from_arg_matches(matches)?, words })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}

impl<A: Args> Args for WithArgv<A> {
    fn augment_args(command: Command) -> Command {
        A::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        A::augment_args_for_update(command)
    }
}
