//! Abandoning an election, so that even distant nodes can name the link at fault.
//!
//! A bare timeout spreads as a question. A node that has a link down answers it, and so does one with
//! a neighbour that never passes the question back.

use tokio::time::timeout;
use tracing::info;

use super::{Driver, Event, News};
use crate::wire::Letter;
use crate::{Cause, Fault};

impl Driver {
    /// Tells the neighbours of `fault`, or of a better explanation, and gives that.
    pub(super) async fn abandon(&mut self, mut fault: Fault) -> Fault {
        if fault.cause == Cause::Timeout {
            let Some(explanation) = self.explain(&fault).await else { return fault };
            fault = explanation;
        }
        info!(%fault, "abandoning the election");
        self.links.send_all(|| Letter::Abandon(fault.clone()));
        fault
    }

    async fn explain(&mut self, question: &Fault) -> Option<Fault> {
        if let Some(outage) = self.links.outage() {
            return Some(self.fault(outage));
        }
        self.links.send_all(|| Letter::Abandon(question.clone()));
        if let Some(answer) = self.answer().await {
            return Some(answer);
        }
        match self.links.yet_to_abandon() {
            Some(port) => Some(self.fault(self.links.blame(port, "it does not answer".to_owned()))),
            None => self.answer().await,
        }
    }

    /// Listens for a moment.
    async fn answer(&mut self) -> Option<Fault> {
        let limit = self.moment();
        let listen = async {
            loop {
                match self.events.recv().await? {
                    Event::Link(port, News::Letter(Letter::Abandon(fault))) => {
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
