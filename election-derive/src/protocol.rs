//! A protocol's description and constructor, from attributes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Error, Result};

use crate::kinds::hyphenated;

pub(crate) fn implement(input: DeriveInput) -> Result<TokenStream> {
    let arguments = |name| -> Result<Vec<_>> {
        let attributes = input.attrs.iter().filter(|attribute| attribute.path().is_ident(name));
        attributes.map(|attribute| Ok(&attribute.meta.require_list()?.tokens)).collect()
    };
    let (fields, [create]) = (arguments("description")?, &arguments("create")?[..]) else {
        let advice = "give one `#[create(|local| Self { .. })]`, to make a node's sleeping entity";
        return Err(Error::new_spanned(&input.ident, advice));
    };
    let (entity, (generics, types, bounds)) = (&input.ident, input.generics.split_for_impl());
    let name = hyphenated(entity);
    Ok(quote! {
        impl #generics election_core::Protocol for #entity #types #bounds {
            const DESCRIPTION: election_core::Description =
                election_core::Description { #(#fields,)* ..election_core::Description::named(#name) };

            fn create(local: election_core::Local<'_, Self::Id>) -> Self {
                let create: fn(election_core::Local<'_, Self::Id>) -> Self = #create;
                create(local)
            }
        }
    })
}
