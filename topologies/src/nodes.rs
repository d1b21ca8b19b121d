//! What a file says about its nodes.

/// Where a node is: longitude and latitude, or a drawing's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    /// The longitude, or the distance across.
    pub x: f64,
    /// The latitude, or the distance up.
    pub y: f64,
}
