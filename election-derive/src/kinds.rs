//! Writing `Message::KINDS` and `Message::kind`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, LitStr, Result, Token, punctuated::Punctuated};

use crate::variant::{Variant, find};

pub(crate) fn items(input: &DeriveInput, variants: &[Variant<'_>]) -> Result<TokenStream> {
    // `KINDS` is joined from these slices: one for each name, and one for each nested message.
    let mut parts = Vec::new();
    if let (Data::Enum(_), Some(first)) = (&input.data, find(&input.attrs, "kind")) {
        for name in first.parse_args_with(Punctuated::<LitStr, Token![,]>::parse_terminated)? {
            offset(&mut parts, quote!(&[#name]));
        }
    }
    let mut arms = Vec::new();
    for variant in variants {
        let kind = match (variant.nested(), name(variant)?) {
            (Some((binding, syn::Field { ty, .. })), _) => {
                let offset = offset(&mut parts, quote!(<#ty as election_core::Message>::KINDS));
                quote!(election_core::Message::kind(#binding).after(#offset))
            }
            (None, name) if name == "notify" => quote!(election_core::Kind::Notification),
            (None, name) => {
                let offset = offset(&mut parts, quote!(&[#name]));
                quote!(election_core::Kind::Election(#offset))
            }
        };
        let pattern = &variant.pattern;
        arms.push(quote!(#pattern => #kind));
    }
    Ok(quote! {
        const KINDS: &'static [&'static str] = election_core::Kinds::join(&[#(#parts),*]).names();
        #[inline]
        fn kind(&self) -> election_core::Kind { match self { #(#arms,)* } }
    })
}

/// Adds `part` unless it is there already, and gives the index in `KINDS` at which it starts.
fn offset(parts: &mut Vec<TokenStream>, part: TokenStream) -> TokenStream {
    let at = parts.iter().take_while(|known| known.to_string() != part.to_string()).count();
    parts.extend((at == parts.len()).then_some(part));
    let before = &parts[..at];
    quote!(const { 0 #(+ <[&str]>::len(#before))* })
}

/// The name in `#[kind]`, or else the variant's own.
fn name(variant: &Variant<'_>) -> Result<String> {
    if let Some(kind) = find(variant.attributes, "kind") {
        return Ok(kind.parse_args::<LitStr>()?.value());
    }
    Ok(hyphenated(variant.name))
}

/// `LetUsMerge` becomes `let-us-merge`.
pub(crate) fn hyphenated(identifier: &syn::Ident) -> String {
    let mut name = String::new();
    for letter in identifier.to_string().chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('-'));
        name.extend(letter.to_lowercase());
    }
    name
}
