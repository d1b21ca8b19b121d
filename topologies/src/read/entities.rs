//! Character entities, as GML strings and DOT labels have them.

use std::borrow::Cow;

/// The names of the characters of ISO 8859-1, from U+00A0 on.
const LATIN_1: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy \
    reg macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 \
    frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml \
    Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute \
    Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute \
    ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash \
    ugrave uacute ucirc uuml yacute thorn yuml";

/// Replaces `&amp;`, `&#252;`, `&uuml;` and the like. Any other `&` stays.
pub(crate) fn decode_entities(text: &str) -> Cow<'_, str> {
    let Some((before, after)) = text.split_once('&') else { return text.into() };
    let mut decoded = before.to_owned();
    for piece in after.split('&') {
        let entity = piece.split_once(';').and_then(|(name, rest)| Some((character(name)?, rest)));
        let (first, rest) = entity.unwrap_or(('&', piece));
        decoded.push(first);
        decoded.push_str(rest);
    }
    decoded.into()
}

/// The character written `&name;`.
pub(super) fn character(name: &str) -> Option<char> {
    let code = if let Some(hex) = name.strip_prefix("#x").or(name.strip_prefix("#X")) {
        u32::from_str_radix(hex, 16).ok()?
    } else if let Some(decimal) = name.strip_prefix('#') {
        decimal.parse().ok()?
    } else if let Some(text) = quick_xml::escape::resolve_xml_entity(name) {
        return text.chars().next();
    } else {
        0xa0 + LATIN_1.split(' ').position(|known| known == name)? as u32
    };
    char::from_u32(code).filter(|&character| character != '\0')
}
