//! Writing the sum of the sizes of a value's fields.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Field, Ident, Result};

use crate::variant::{Variant, find, is_parameter};

pub(crate) fn of(input: &DeriveInput, variants: &[Variant<'_>]) -> Result<TokenStream> {
    let mut arms = Vec::new();
    for Variant { pattern, fields, .. } in variants {
        let sizes = fields.iter().map(|(binding, field)| of_field(input, binding, field));
        let sizes = sizes.collect::<Result<Vec<_>>>()?;
        arms.push(quote!(#pattern => election_core::Size::NOTHING #(+ #sizes)*));
    }
    Ok(quote!(match self { #(#arms,)* }))
}

fn of_field(input: &DeriveInput, binding: &Ident, field: &Field) -> Result<TokenStream> {
    let ty = &field.ty;
    Ok(if let Some(size) = find(&field.attrs, "size") {
        let size = &size.meta.require_list()?.tokens;
        quote!(::core::convert::identity::<election_core::Size>(#size))
    } else if let Some(nested) = find(&field.attrs, "nested") {
        nested.meta.require_path_only()?;
        quote!(election_core::Message::size(#binding))
    } else if is_parameter(input, field) {
        quote!(election_core::Size::ID)
    } else {
        quote!(<#ty as election_core::Field>::field_size(#binding))
    })
}
