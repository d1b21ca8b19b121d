//! What the protocols of this family share.

use election_core::{Shape, prelude::*};

pub(crate) const FAMILY: &str = "mesh-torus";

/// The network's shorter side, then its longer. Anything but a grid counts as one row.
pub(crate) fn sides(facts: &InstanceInfo<'_>) -> (u64, u64) {
    match facts.network.shape() {
        Shape::Mesh { rows, columns } | Shape::Torus { rows, columns } => {
            (rows.min(columns) as u64, rows.max(columns) as u64)
        }
        _ => (1, facts.nodes),
    }
}

/// Sends `message` on every port but those in `except`.
#[inline]
pub(crate) fn spread<M: Clone>(
    message: M,
    degree: usize,
    except: &[Port],
    cx: &mut impl Context<M>,
) {
    for port in Port::all(degree).filter(|port| !except.contains(port)) {
        cx.send(port, message.clone());
    }
}

/// Whether two lists have an id in common.
pub(crate) fn meet<I: PartialEq>(these: &[I], those: &[I]) -> bool {
    these.iter().any(|id| those.contains(id))
}
