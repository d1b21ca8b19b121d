//! Abandoning an election, so that even distant nodes can name the link at fault.
//!
//! A node that times out without knowing why tells its neighbours so, and they pass that on. A node
//! that has a link down replies with that link as the cause. So does a node whose neighbour stays silent.

use election_core::Id;
use tokio::time::timeout;
use tracing::info;

use super::{Driver, Event, LinkEvent};
use crate::wire::Payload;
use crate::{Cause, Fault};

impl<I: Id + 'static> Driver<I> {
    /// Tells the neighbours of `fault`, or of a better explanation, and gives that.
    pub(super) async fn abandon(&mut self, mut fault: Fault) -> Fault {
        if fault.cause == Cause::Timeout {
            let Some(explanation) = self.explain(&fault).await else { return fault };
            fault = explanation;
        }
        info!(%fault, "abandoning the election");
        self.links.send_all(|| Payload::Abandon(fault.clone()));
        fault
    }

    async fn explain(&mut self, question: &Fault) -> Option<Fault> {
        if let Some(outage) = self.links.outage() {
            return Some(self.fault(outage));
        }
        self.links.send_all(|| Payload::Abandon(question.clone()));
        if let Some(answer) = self.answer().await {
            return Some(answer);
        }
        match self.links.yet_to_abandon() {
            Some(port) => Some(self.fault(self.links.blame(port, "it does not answer".to_owned()))),
            None => self.answer().await,
        }
    }

    /// Waits briefly for a neighbour to name a cause.
    async fn answer(&mut self) -> Option<Fault> {
        let limit = self.grace();
        let listen = async {
            loop {
                match self.events.recv().await? {
                    Event::Link(port, LinkEvent::Payload(Payload::Abandon(fault))) => {
                        self.links.note_abandoned(port);
                        if fault.cause != Cause::Timeout {
                            return Some(fault);
                        }
                    }
                    // The election is over here, whatever else comes.
                    Event::Link(..) | Event::TurnedAway(_) | Event::Stop => {}
                }
            }
        };
        timeout(limit, listen).await.ok()?
    }
}
