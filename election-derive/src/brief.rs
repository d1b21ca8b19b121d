//! Writing a value without the names of its fields.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Field, Ident};

use crate::variant::{Variant, find, is_parameter};

/// The body of `Message::brief`. A variant that only wraps an inner message adds nothing to it.
pub(crate) fn of_message(input: &DeriveInput, variants: &[Variant<'_>]) -> TokenStream {
    let arms = variants.iter().map(|variant @ Variant { name, pattern, fields, .. }| {
        let body = match fields.len() {
            0 => values(input, &name.to_string(), fields, ""),
            1 if variant.nested().is_some() => values(input, "", fields, ""),
            _ => values(input, &format!("{name}("), fields, ")"),
        };
        quote!(#pattern => #body)
    });
    quote!(match self { #(#arms,)* })
}

/// Writes the values of `fields` to the formatter `__f`, with commas, between `open` and `close`.
pub(crate) fn values(
    input: &DeriveInput,
    open: &str,
    fields: &[(Ident, &Field)],
    close: &str,
) -> TokenStream {
    let format = format!("{open}{}{close}", vec!["{:?}"; fields.len()].join(","));
    let values = fields.iter().map(|(binding, field)| {
        if find(&field.attrs, "nested").is_some() {
            quote!(::core::fmt::from_fn(|__f| election_core::Message::brief(#binding, __f)))
        } else if find(&field.attrs, "size").is_some() || is_parameter(input, field) {
            quote!(#binding)
        } else {
            quote!(::core::fmt::from_fn(|__f| election_core::Field::field_brief(#binding, __f)))
        }
    });
    quote!(::core::write!(__f, #format #(, #values)*))
}
