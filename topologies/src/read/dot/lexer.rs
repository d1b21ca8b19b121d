//! The tokens of DOT.

use std::borrow::Cow;

use crate::read::source::{line_len, span};
use crate::read::{Cause, Fault, Limit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// A word, a number or a quoted string.
    Id,
    /// An id in angle brackets.
    Html,
    Strict,
    Graph,
    Digraph,
    Subgraph,
    Node,
    Edge,
    /// `--`
    Line,
    /// `->`
    Arrow,
    Symbol(u8),
    End,
}

const KEYWORDS: [(&str, Token); 6] = [
    ("strict", Token::Strict),
    ("graph", Token::Graph),
    ("digraph", Token::Digraph),
    ("subgraph", Token::Subgraph),
    ("node", Token::Node),
    ("edge", Token::Edge),
];

/// The text, and the one token that has been read ahead.
pub(super) struct Lexer<'a> {
    text: &'a str,
    pub token: Token,
    /// Where the token starts.
    pub at: usize,
    end: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Result<Self, Fault> {
        let mut lexer = Self { text, token: Token::End, at: 0, end: 0 };
        lexer.advance()?;
        Ok(lexer)
    }

    /// Takes the token if it is this one.
    #[inline]
    pub fn eat(&mut self, token: Token) -> Result<bool, Fault> {
        let found = self.token == token;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    pub fn expect(&mut self, symbol: u8) -> Result<(), Fault> {
        if self.eat(Token::Symbol(symbol))? {
            return Ok(());
        }
        Err(self.expected(&format!("\"{}\"", symbol as char)))
    }

    pub fn at_id(&self) -> bool {
        matches!(self.token, Token::Id | Token::Html)
    }

    /// Takes an id, without its quotes but with its backslashes. `"a" + "b"` is one id.
    #[inline]
    pub fn id(&mut self, wanted: &str) -> Result<Cow<'a, str>, Fault> {
        let mut id = Cow::from(self.id_part(wanted)?);
        while self.eat(Token::Symbol(b'+'))? {
            id.to_mut().push_str(self.id_part("a string")?);
            Limit::Name.check_at(id.len(), self.at)?;
        }
        Ok(id)
    }

    #[inline]
    fn id_part(&mut self, wanted: &str) -> Result<&'a str, Fault> {
        if !self.at_id() {
            return Err(self.expected(wanted));
        }
        let text = &self.text[self.at..self.end];
        self.advance()?;
        Ok(if text.starts_with(['"', '<']) { &text[1..text.len() - 1] } else { text })
    }

    pub fn expected(&self, wanted: &str) -> Fault {
        let found = (self.token != Token::End).then(|| &self.text[self.at..self.end]);
        Cause::expected(wanted, found).at(self.at)
    }

    pub fn advance(&mut self) -> Result<(), Fault> {
        self.skip_space()?;
        let rest = &self.text[self.at..];
        let unclosed = || Cause::CutShort("this string does".into()).at(self.at);
        let (token, len) = match *rest.as_bytes() {
            [] => (Token::End, 0),
            [b'-', b'-', ..] => (Token::Line, 2),
            [b'-', b'>', ..] => (Token::Arrow, 2),
            [b'"', ..] => (Token::Id, quoted_len(rest).ok_or_else(unclosed)?),
            [b'<', ..] => (Token::Html, html_len(rest).ok_or_else(unclosed)?),
            [b'0'..=b'9', ..] | [b'-' | b'.', b'0'..=b'9', ..] | [b'-', b'.', b'0'..=b'9', ..] => {
                (Token::Id, self.number_len(rest)?)
            }
            [first, ..] if is_word(first) => {
                let word = &rest[..span(rest, is_word)];
                let keyword = KEYWORDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
                (keyword.map_or(Token::Id, |keyword| keyword.1), word.len())
            }
            [symbol, ..] => (Token::Symbol(symbol), 1),
        };
        (self.token, self.end) = (token, self.at + len);
        Ok(())
    }

    fn skip_space(&mut self) -> Result<(), Fault> {
        self.at = self.end;
        loop {
            self.at += span(&self.text[self.at..], |byte| byte.is_ascii_whitespace());
            let rest = &self.text[self.at..];
            self.at += match rest.as_bytes() {
                [b'#', ..] | [b'/', b'/', ..] => line_len(rest),
                [b'/', b'*', ..] => match rest[2..].find("*/") {
                    Some(inside) => inside + 4,
                    None => return Err(Cause::CutShort("this comment does".into()).at(self.at)),
                },
                _ => return Ok(()),
            };
        }
    }

    /// Graphviz warns about `10.0.0.1` or `2b`, and splits it into several nodes. We refuse it.
    fn number_len(&self, rest: &str) -> Result<usize, Fault> {
        let len = 1 + span(&rest[1..], |byte| is_word(byte) || byte == b'.');
        let word = &rest[..len];
        // Not DOT, but pydot writes small weights so.
        let exponent = word.ends_with(['e', 'E']) && rest[len..].starts_with(['-', '+']);
        let digits =
            if exponent { span(&rest[len + 1..], |byte| byte.is_ascii_digit()) } else { 0 };
        let word = &rest[..len + digits + usize::from(digits > 0)];
        if word.bytes().all(|byte| byte.is_ascii_digit()) || word.parse::<f64>().is_ok() {
            return Ok(word.len());
        }
        Err(Cause::expected("a number, or quotes round a name that starts like one", Some(word))
            .at(self.at))
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn quoted_len(text: &str) -> Option<usize> {
    let mut escaped = true;
    let closes = |byte| {
        let was_escaped = escaped;
        escaped = byte == b'\\' && !was_escaped;
        byte == b'"' && !was_escaped
    };
    Some(text.bytes().position(closes)? + 1)
}

fn html_len(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes = |byte| {
        depth += i32::from(byte == b'<') - i32::from(byte == b'>');
        depth == 0
    };
    Some(text.bytes().position(closes)? + 1)
}

/// Resolves `\"`, `\\` and continued lines. `other` may give a meaning to any other escape.
#[inline]
pub(super) fn unescape<'a, 'b>(
    text: &'a str,
    mut other: impl FnMut(char) -> Option<&'b str>,
) -> Cow<'a, str> {
    if text.bytes().all(|byte| byte != b'\\') {
        return text.into();
    }
    let (mut plain, mut characters) = (String::new(), text.chars().peekable());
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            None => plain.push(character),
            Some(escaped @ ('"' | '\\')) => plain.push(escaped),
            Some('\n') => {}
            Some('\r') => _ = characters.next_if_eq(&'\n'),
            Some(escaped) => match other(escaped) {
                Some(meaning) => plain.push_str(meaning),
                None => plain.extend(['\\', escaped]),
            },
        }
    }
    plain.into()
}
