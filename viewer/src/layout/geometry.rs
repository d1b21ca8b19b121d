//! Points and curves. Down is positive, as in SVG.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Point(pub f64, pub f64);

impl Point {
    /// The point at distance 1, so many `turns` clockwise from the left.
    pub fn towards(turns: f64) -> Self {
        let (sin, cos) = (turns * std::f64::consts::TAU).sin_cos();
        Self(-cos, -sin)
    }

    pub fn length(self) -> f64 {
        (self.0 * self.0 + self.1 * self.1).sqrt()
    }

    /// The same direction at length 1. The origin is given one too.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 1e-9 { self * length.recip() } else { Self(0.6, 0.8) }
    }

    /// A quarter turn clockwise.
    pub fn right(self) -> Self {
        Self(-self.1, self.0)
    }

    pub fn rounded(self) -> Self {
        Self(self.0.round(), self.1.round())
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor, self.1 * factor)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} {:.1}", self.0, self.1)
    }
}

/// A quadratic Bézier curve: start, control point and end. It prints as an SVG path.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Curve(pub Point, pub Point, pub Point);

impl Curve {
    pub fn reversed(self) -> Self {
        Self(self.2, self.1, self.0)
    }

    /// The point so far along, from 0 to 1, and the direction there.
    pub fn at(self, along: f64) -> (Point, Point) {
        let mix = |from: Point, to: Point| from + (to - from) * along;
        let (early, late) = (mix(self.0, self.1), mix(self.1, self.2));
        (mix(early, late), (late - early).unit())
    }
}

impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "M{}Q{} {}", self.0, self.1, self.2)
    }
}
