#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod brief;
mod kinds;
mod protocol;
mod size;
mod variant;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DataStruct, DeriveInput, Error, Fields, Result};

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

/// Gives an enum a method `state_name` that returns the name of its variant, for `Entity::state_name`.
#[proc_macro_derive(StateName)]
pub fn derive_state_name(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input).and_then(state_name).unwrap_or_else(Error::into_compile_error).into()
}

/// The type's own `where` clause, and that its type parameters can be printed.
fn bounds(input: &DeriveInput) -> TokenStream {
    let own = input.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let parameters = input.generics.type_params().map(|parameter| &parameter.ident);
    quote!(#(#own,)* #(#parameters: ::core::fmt::Debug,)*)
}

/// Implements `Protocol`. The trait's documentation has the rules.
#[proc_macro_derive(Protocol, attributes(description, create))]
pub fn derive_protocol(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input).and_then(protocol::implement).unwrap_or_else(Error::into_compile_error).into()
}

fn message(input: DeriveInput) -> Result<TokenStream> {
    let variants = Variant::all(&input)?;
    let (kinds, size) = (kinds::items(&input, &variants)?, size::of(&input, &variants)?);
    let (name, (generics, arguments, _)) = (&input.ident, input.generics.split_for_impl());
    let (bounds, brief) = (bounds(&input), brief::of_message(&input, &variants));
    let nested = variants.iter().filter_map(|variant| Some(&variant.nested()?.1.ty));
    Ok(quote! {
        #[allow(unused_variables)]
        impl #generics election_core::Message for #name #arguments
        where
            Self: ::core::clone::Clone + ::core::cmp::Eq + ::core::hash::Hash + ::core::fmt::Debug,
            #(#nested: election_core::Message,)*
            #bounds
        {
            #kinds
            #[inline]
            fn size(&self) -> election_core::Size { #size }
            fn brief(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #brief }
        }
    })
}

fn field(input: DeriveInput) -> Result<TokenStream> {
    let variants = Variant::all(&input)?;
    let size = size::of(&input, &variants)?;
    let tag = u64::from(variants.len().next_power_of_two().ilog2());
    let (name, (generics, arguments, _)) = (&input.ident, input.generics.split_for_impl());
    let (bounds, Variant { pattern, fields, .. }) = (bounds(&input), &variants[0]);
    let is_record = matches!(input.data, Data::Struct(DataStruct { fields: Fields::Named(_), .. }));
    let values = is_record.then(|| brief::values(&input, "", fields, "")).into_iter();
    Ok(quote! {
        #[allow(unused_variables)]
        impl #generics election_core::Field for #name #arguments where #bounds {
            #[inline]
            fn field_size(&self) -> election_core::Size { election_core::Size::bits(#tag) + #size }
            #(fn field_brief(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                let #pattern = self;
                #values
            })*
        }
    })
}

fn state_name(input: DeriveInput) -> Result<TokenStream> {
    let variants = Variant::all(&input)?;
    let (name, (generics, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    let patterns = variants.iter().map(|variant| &variant.pattern);
    let names = variants.iter().map(|variant| variant.name.to_string());
    Ok(quote! {
        #[allow(unused_variables)]
        impl #generics #name #arguments #bounds {
            /// The name of this state.
            pub const fn state_name(&self) -> &'static str { match self { #(#patterns => #names,)* } }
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
