//! Counting messages, bits and memory.

use election_core::{Costs, Election, Entity, Kind, Message, Outbox, Port, Size};

use crate::fixtures::{Become, Graph, Puppet, about};

fn costs(messages: &[Become]) -> Costs {
    let mut costs = Costs::of::<Become>();
    messages.iter().for_each(|message| costs.count(message));
    costs
}

#[test]
fn a_number_takes_its_binary_digits() {
    let bits = [0, 1, 2, 3, 4, 255, 256, u64::MAX].map(|value| Size::number(value).bits);
    assert_eq!(bits, [1, 1, 2, 2, 3, 8, 9, 64]);
}

#[test]
fn ids_and_bits_are_kept_apart_until_the_width_is_known() {
    let (a, b) = (Size { ids: 3, bits: 5 }, Size { ids: 2, bits: 7 });
    assert_eq!((a + b, a.max(b)), (Size { ids: 5, bits: 12 }, Size { ids: 3, bits: 7 }));
    assert_eq!(a.in_bits(10), 35);
}

#[test]
fn messages_are_counted_by_kind_with_a_tag_each() {
    use Become::{Follower, Leader, Undecided};
    let all = [Leader, Follower(4), Follower(9), Undecided, Undecided, Undecided, Undecided];
    let whole = costs(&all);
    assert!(whole.by_kind().eq([("leader", 1), ("follower", 2), ("notify", 4)]));
    assert_eq!((whole.election(), whole.notification(), whole.total()), (3, 4, 7));
    // Two ids, numbers of 3 and 4 bits, and 2 bits to tell three kinds apart.
    assert_eq!(whole.bits(10), 20 + 7 + 7 * 2);

    let mut parts = costs(&all[..2]);
    parts.add(costs(&all[2..]).counts());
    assert_eq!(parts, whole);
}

#[test]
#[should_panic = "kind 1 is not an index"]
fn an_undeclared_kind_is_not_counted_as_a_notification() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    struct Stray;

    impl Message for Stray {
        const KINDS: &[&str] = &["only"];

        fn kind(&self) -> Kind {
            Kind::Election(1)
        }

        fn size(&self) -> Size {
            Size::NOTHING
        }
    }
    Costs::of::<Stray>().count(&Stray);
}

#[test]
fn memory_is_the_most_that_a_node_ever_held() {
    about!(Plain {});
    let (lone, mut costs) = (Graph::path(1), costs(&[]));
    let mut node = Election::<Puppet<Plain>>::new(&lone, [1]).unwrap().entity(0);
    costs.weigh(&node);
    assert_eq!(costs.memory(), None);
    for leader in [9, 2] {
        node.receive(Port(0), Become::Follower(leader), &mut Outbox::deterministic());
        costs.weigh(&node);
    }
    assert_eq!(costs.memory(), Some(Size { ids: 1, bits: 4 }));
}
