//! What the family's nodes are told, and the checks that it is true of the ring.

use alloc::{format, string::String};
use core::{num::NonZeroU32, ops::RangeInclusive};

use election_core::prelude::*;

use crate::Labelling;

/// Rings that are travelled one way, in order, and whose labels may repeat.
pub(crate) const RING: Restrictions =
    Restrictions::on(Class::Ring).oriented().fifo().repeated_ids();

/// The class A ∩ K_k.
pub(crate) const ASYMMETRIC_WITHIN_K: Restrictions = RING
    .provided("asymmetric labels, none more than k times", |facts| {
        within_k(facts, asymmetric(facts)?)
    });

pub(crate) const LYNDON: Winner =
    Winner::Other("the Lyndon process: the node that reads the smallest word upstream");

pub(crate) const SLIDES: &str =
    "Altisen, Datta, Devismes, Durand and Larmore; rules reconstructed from their slides";

pub(crate) const K: Parameter = Parameter {
    name: "k",
    about: "the most nodes that may share a label; by default the true number",
    // The count does not depend on the labels' order, so it is right even if the network is no ring.
    default: |facts| Labelling::of(&facts.ranks()).multiplicity as u64,
    allowed: positive,
};

pub(crate) const N: Parameter = Parameter {
    name: "n",
    about: "the ring's size; by default the true one",
    default: |facts| facts.nodes,
    allowed: positive,
};

/// The start of the description of a protocol for rings.
pub(crate) const fn described(name: &'static str) -> Description {
    Description {
        family: "homonym",
        restrictions: RING,
        uses_every_link: false,
        ..Description::named(name)
    }
}

pub(crate) fn positive(_: &InstanceInfo<'_>) -> RangeInclusive<u64> {
    1..=u32::MAX.into()
}

/// The value of a `parameter` that must be [`positive`].
pub(crate) fn told<I>(local: &Local<'_, I>, parameter: &Parameter) -> NonZeroU32 {
    let value = u32::try_from(local.parameter(parameter.name)).ok().and_then(NonZeroU32::new);
    value.expect("an election refuses values that are out of range")
}

/// A `formula` of n and one `parameter`, or `u64::MAX` if it is larger.
pub(crate) fn bound(
    facts: &InstanceInfo<'_>,
    parameter: &Parameter,
    formula: fn(u128, u128) -> u128,
) -> u64 {
    let messages = formula(facts.nodes.into(), facts.parameter(parameter.name).into());
    messages.try_into().unwrap_or(u64::MAX)
}

/// The ring's labelling, unless it is symmetric.
pub(crate) fn asymmetric(facts: &InstanceInfo<'_>) -> Result<Labelling, String> {
    match Labelling::on(facts.network, &facts.ranks()) {
        Labelling { lyndon: None, period, .. } => Err(format!(
            "needs an asymmetric ring, and this one is symmetric with period {period}: \
             only coin flips can tell its nodes apart"
        )),
        ring => Ok(ring),
    }
}

pub(crate) fn within_k(facts: &InstanceInfo<'_>, ring: Labelling) -> Result<(), String> {
    let (k, copies) = (facts.parameter(K.name), ring.multiplicity as u64);
    if copies > k {
        return Err(format!(
            "needs no label to occur more than k times, and k={k} is too small: \
             one label occurs {copies} times, so set k={copies} or more"
        ));
    }
    Ok(())
}

pub(crate) fn true_size(facts: &InstanceInfo<'_>) -> Result<(), String> {
    let (told, nodes) = (facts.parameter(N.name), facts.nodes);
    if told != nodes {
        return Err(format!("needs the ring's exact size, and n={told} is not it: set n={nodes}"));
    }
    Ok(())
}
