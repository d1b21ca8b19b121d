#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod kinds;
mod size;
mod variant;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Error, Result};

use variant::Variant;

/// Implements `Message`. The trait's documentation has the rules.
#[proc_macro_derive(Message, attributes(kind, nested, size))]
pub fn derive_message(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input).and_then(message).unwrap_or_else(Error::into_compile_error).into()
}

/// Implements `Field`. The trait's documentation has the rules.
#[proc_macro_derive(Field, attributes(size))]
pub fn derive_field(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input).and_then(field).unwrap_or_else(Error::into_compile_error).into()
}

fn message(input: DeriveInput) -> Result<TokenStream> {
    let variants = Variant::all(&input)?;
    let (kinds, size) = (kinds::items(&input, &variants)?, size::of(&input, &variants)?);
    let (name, (generics, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    let bounds = bounds.iter().flat_map(|bounds| &bounds.predicates);
    let nested = variants.iter().filter_map(|variant| Some(&variant.nested()?.1.ty));
    Ok(quote! {
        #[allow(unused_variables)]
        impl #generics election_core::Message for #name #arguments
        where
            Self: ::core::clone::Clone + ::core::cmp::Eq + ::core::hash::Hash + ::core::fmt::Debug,
            #(#nested: election_core::Message,)*
            #(#bounds,)*
        {
            #kinds
            #[inline]
            fn size(&self) -> election_core::Size { #size }
        }
    })
}

fn field(input: DeriveInput) -> Result<TokenStream> {
    let variants = Variant::all(&input)?;
    let size = size::of(&input, &variants)?;
    let tag = u64::from(variants.len().next_power_of_two().ilog2());
    let (name, (generics, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    Ok(quote! {
        #[allow(unused_variables)]
        impl #generics election_core::Field for #name #arguments #bounds {
            #[inline]
            fn field_size(&self) -> election_core::Size { election_core::Size::bits(#tag) + #size }
        }
    })
}

#[test]
fn a_misuse_is_explained() {
    for (source, explanation) in [
        ("enum Never {}", "an enum with variants"),
        ("union Either { id: u32 }", "expected a struct"),
        ("#[size(Size::ID)] struct Token(u32);", "`#[size]` goes once on a field"),
        ("enum Signal { #[nested] Inner(Token) }", "`#[nested]` goes once on a field"),
        ("struct Token(#[kind(\"id\")] u32);", "`#[kind]` goes once on a type or variant"),
        ("#[kind(\"a\")] #[kind(\"b\")] struct Token;", "`#[kind]` goes once"),
        ("#[kind(token)] struct Token;", "expected string literal"),
        ("struct Both(#[nested] A, #[nested] B);", "a message has one kind"),
        ("#[kind(\"a\")] struct Outer(#[nested] A);", "a message has one kind"),
    ] {
        let error = message(syn::parse_str(source).unwrap()).unwrap_err().to_string();
        assert!(error.contains(explanation), "{source}: {error}");
    }
}
