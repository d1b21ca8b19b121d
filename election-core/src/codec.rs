//! Messages as bytes.

use alloc::vec::Vec;

use serde::{Serialize, de::DeserializeOwned};

use crate::{AnyMessage, Message};

/// Turns the messages of one protocol into bytes and back, in postcard's encoding.
#[derive(Clone, Copy, Debug)]
pub struct Codec {
    /// The bytes of a message. It panics if postcard has none for it.
    pub encode: fn(&AnyMessage) -> Vec<u8>,
    /// The message with these bytes, if there is one.
    pub decode: fn(&[u8]) -> Option<AnyMessage>,
}

impl Codec {
    /// The codec for messages of type `M`.
    pub fn of<M: Message + Serialize + DeserializeOwned + Send + 'static>() -> Self {
        Self {
            encode: |it| {
                postcard::to_allocvec(it.get::<M>()).expect("postcard can encode the message")
            },
            decode: |bytes| postcard::from_bytes::<M>(bytes).ok().map(AnyMessage::new),
        }
    }
}
