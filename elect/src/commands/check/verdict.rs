//! Running a campaign: the only part of the command that is compiled for each protocol.

use anyhow::Result;
use election_core::{Limit, Protocol};
use election_verify::{Campaign, Check, Findings, Instance, Progress, Proof};

use crate::Key;
use crate::commands::workers::Bar;
use crate::outcome::Outcome;
use crate::setup::Setup;
use crate::story::Story;

/// A campaign's findings, with a counterexample retold.
pub(crate) struct Checked {
    pub(super) verdict: Verdict,
    pub(super) verified: u64,
    pub(super) unfit: u64,
}

pub(super) enum Verdict {
    Verified(Proof<Key>),
    Violated(Box<Violation>),
    Incomplete(Limit, Progress),
}

pub(super) struct Violation {
    /// The election, and its place in the campaign.
    pub instance: Setup,
    pub number: usize,
    pub outcome: Outcome,
}

impl Checked {
    /// How many elections were verified and left out. After a violation that depends on the threads.
    pub(super) fn counts(&self) -> Option<(u64, u64)> {
        (!matches!(self.verdict, Verdict::Violated(_))).then_some((self.verified, self.unfit))
    }
}

pub(crate) type Verify = fn(&Setup, &Campaign<Key>, Bar, &mut Story<'_>) -> Result<Checked>;

pub(crate) fn verify<P: Protocol<Id = Key, Message: Send>>(
    setup: &Setup,
    campaign: &Campaign<Key>,
    bar: Bar,
    story: &mut Story<'_>,
) -> Result<Checked> {
    let findings = campaign.run::<P>(&|done| bar.show(done));
    drop(bar);
    let Findings { check, instance, verified, unfit } = findings?;
    let verdict = match check {
        Check::Verified(proof) => Verdict::Verified(proof),
        Check::Incomplete(limit, progress) => Verdict::Incomplete(limit, progress),
        Check::Violated(counterexample) => {
            let Instance { number, network, ids } = instance.expect("a violation has its election");
            let instance = Setup { topology: network, keys: ids, ..setup.clone() };
            let mut outcome =
                story.retell(&instance, &instance.election::<P>()?, &counterexample.recording)?;
            outcome.report.verdict = election_core::Verdict::Failed(counterexample.failure);
            Verdict::Violated(Violation { instance, number, outcome }.into())
        }
    };
    Ok(Checked { verdict, verified, unfit })
}
