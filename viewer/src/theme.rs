//! Colours. Nothing is told by colour alone: each look has a shape, a dash or a word as well.

/// The rules that the page and the figures share.
pub(crate) const DRAWING: &str = include_str!("../web/drawing.css");

/// Each colour's name in the style sheets, and its light and dark value.
const PALETTE: [(&str, [&str; 2]); 9] = [
    ("paper", ["#ffffff", "#14171c"]),
    ("panel", ["#f3f4f6", "#1e232b"]),
    ("ink", ["#1b1f27", "#e8eaee"]),
    ("soft", ["#5a6270", "#a3abb9"]),
    ("line", ["#8b93a1", "#6b7585"]),
    ("shade", ["#d5d9e0", "#3a4250"]),
    ("message", ["#0b62b8", "#6db8ff"]),
    ("leader", ["#a15c00", "#ffc24d"]),
    ("fault", ["#c01c48", "#ff7d9b"]),
];

/// The colours of a figure. A page follows its reader's setting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Theme {
    /// Dark on white.
    #[default]
    Light,
    /// Light on near black.
    Dark,
}

impl Theme {
    /// The colours, as CSS variables.
    pub(crate) fn variables(self) -> String {
        let colours = PALETTE.map(|(name, values)| format!("--{name}:{};", values[self as usize]));
        format!(":root{{{}}}", colours.concat())
    }

    /// The drawing's rules with the colours written in: slide programs know no CSS variables.
    pub(crate) fn drawing(self) -> String {
        PALETTE.iter().fold(DRAWING.to_owned(), |css, (name, values)| {
            css.replace(&format!("var(--{name})"), values[self as usize])
        })
    }
}
