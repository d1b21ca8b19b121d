//! The options that say how simulated runs go: who starts, delays and faults.

use election_core::Links;
use election_simulator::{Chance, Delays, Faults, Initiators, Schedule, Start};

use super::values::keyword;

#[derive(clap::Args)]
#[group(id = "schedule-options")]
pub(crate) struct Args {
    /// Who wakes by itself: all, random, staggered (all, at random times), or nodes such as 0,3@50
    /// (node 3 at time 50)
    #[arg(long, default_value = "all")]
    initiators: Initiators,
    /// Whether a link keeps its messages in order
    #[arg(long, default_value = "fifo", value_parser = keyword::<Links>(), ignore_case = true)]
    pub(crate) links: Links,
    /// How long messages take; unit gives the ideal time
    #[arg(long, default_value = "random", value_parser = keyword::<Delays>(), ignore_case = true)]
    delays: Delays,
    /// Stop after so many messages [default: four times the protocol's bound, plus 10,000]
    #[arg(long, value_name = "COUNT")]
    max_messages: Option<u64>,
    /// Lose each message with this probability
    #[arg(long, value_name = "P", default_value = "0", allow_negative_numbers = true)]
    lose: Chance,
    /// Deliver each message twice with this probability
    #[arg(long, value_name = "P", default_value = "0", allow_negative_numbers = true)]
    duplicate: Chance,
    /// Stop a node for good at a time; give it again for more
    #[arg(long, value_name = "NODE@TIME", value_delimiter = ',')]
    crash: Vec<Start>,
}

impl Args {
    pub(crate) fn schedule(&self, seed: u64) -> Schedule {
        Schedule {
            seed,
            delays: self.delays,
            initiators: self.initiators.clone(),
            budget: self.max_messages,
            faults: Faults {
                lose: self.lose,
                duplicate: self.duplicate,
                crashes: self.crash.clone(),
            },
        }
    }
}
