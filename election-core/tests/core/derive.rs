//! `#[derive(Message)]` and `#[derive(Field)]`.

use election_core::{Field, Kind, Size};

/// It needs nothing in scope, and does not mind the type's name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, election_core::Message)]
enum Message<I> {
    LetUsMerge(I, u8),
    #[kind("answer")]
    Yes,
    Notify(I),
    #[kind("answer")]
    No {
        is_final: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, election_core::Message)]
#[kind("last")]
enum Outer<M> {
    First,
    Inner(#[nested] M, u32),
    Middle,
    Last,
}

fn kinds<M: election_core::Message>(messages: &[M]) -> (&[&str], Vec<Option<&str>>) {
    let name = |message: &M| match message.kind() {
        Kind::Election(index) => Some(M::KINDS[index]),
        Kind::Notification => None,
    };
    (M::KINDS, messages.iter().map(name).collect())
}

fn size(message: impl election_core::Message) -> (u64, u64) {
    (message.size().ids, message.size().bits)
}

#[test]
fn variants_are_kinds_unless_they_share_one_or_announce() {
    use Message::*;
    let messages = [LetUsMerge('a', 1), Yes, Notify('a'), No { is_final: true }];
    let names = vec![Some("let-us-merge"), Some("answer"), None, Some("answer")];
    assert_eq!(kinds(&messages), (&["let-us-merge", "answer"][..], names));
    assert_eq!(messages.map(size), [(1, 1), (0, 0), (1, 0), (0, 1)]);
}

#[test]
fn a_nested_message_keeps_its_kind_and_size() {
    use Outer::*;
    let messages = [First, Inner(Message::Yes, 4), Inner(Message::Notify('a'), 0), Middle, Last];
    let names = vec![Some("first"), Some("answer"), None, Some("middle"), Some("last")];
    let all = ["last", "first", "let-us-merge", "answer", "middle"];
    assert_eq!(kinds(&messages), (&all[..], names));
    assert_eq!(messages.map(size), [(0, 0), (0, 3), (1, 1), (0, 0), (0, 0)]);
}

#[test]
fn a_size_is_the_sum_of_the_fields() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Field)]
    enum Vote {
        Yes,
        No(u64),
        Abstain,
    }

    #[derive(Clone, Debug, PartialEq, Eq, Hash, election_core::Message)]
    struct Report {
        vote: Option<Vote>,
        #[size(Size::ids(path.len() as u64))]
        path: Vec<u32>,
    }

    let votes = [None, Some(Vote::Yes), Some(Vote::No(255)), Some(Vote::Abstain)];
    let reports = votes.map(|vote| Report { vote, path: vec![7, 8] });
    assert_eq!(kinds(&reports).0, ["report"]);
    assert_eq!(reports.map(size), [(2, 0), (2, 2), (2, 10), (2, 2)]);
}

#[test]
fn a_brief_message_has_its_values_and_not_their_names() {
    #[derive(Clone, Debug, PartialEq, Eq, Hash, Field)]
    struct Rank<I> {
        stage: u8,
        id: I,
    }

    #[derive(
        Clone, Debug, PartialEq, Eq, Hash, election_core::Message, election_core::StateName,
    )]
    enum Signal<I> {
        Capture { f: Rank<I>, hops: Option<u8> },
        Wrapped(#[nested] Outer<Message<I>>),
    }

    let capture = Signal::Capture { f: Rank { stage: 2, id: "a: b" }, hops: None };
    let wrapped = Signal::Wrapped(Outer::Inner(Message::Yes, 4));
    assert_eq!([capture.state_name(), wrapped.state_name()], ["Capture", "Wrapped"]);
    let brief = |it| std::fmt::from_fn(|f| election_core::Message::brief(&it, f)).to_string();
    assert_eq!([capture, wrapped].map(brief), [r#"Capture(2,"a: b",None)"#, "Inner(Yes,4)"]);
}
