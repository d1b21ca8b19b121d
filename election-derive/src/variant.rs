//! Reading the type that a derive is written on.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Error, Field, Fields, Ident, Result};

/// A variant of an enum, or the whole of a struct.
pub(crate) struct Variant<'a> {
    pub(crate) name: &'a Ident,
    pub(crate) attributes: &'a [Attribute],
    /// Each field with the name that the pattern binds it to: its own, or `_0`, `_1` and so on.
    pub(crate) fields: Vec<(Ident, &'a Field)>,
    pub(crate) pattern: TokenStream,
}

impl<'a> Variant<'a> {
    pub(crate) fn all(input: &'a DeriveInput) -> Result<Vec<Self>> {
        check(&input.attrs, &["kind"])?;
        let DeriveInput { ident, attrs, data, .. } = input;
        match data {
            Data::Struct(data) => Ok(vec![Self::new(quote!(Self), ident, attrs, &data.fields)?]),
            Data::Enum(data) if !data.variants.is_empty() => (data.variants.iter())
                .map(|syn::Variant { ident, attrs, fields, .. }| {
                    Self::new(quote!(Self::#ident), ident, attrs, fields)
                })
                .collect(),
            _ => Err(Error::new_spanned(ident, "expected a struct, or an enum with variants")),
        }
    }

    fn new(
        path: TokenStream,
        name: &'a Ident,
        on: &'a [Attribute],
        of: &'a Fields,
    ) -> Result<Self> {
        check(on, &["kind"])?;
        of.iter().try_for_each(|field| check(&field.attrs, &["nested", "size"]))?;
        let binding = |at, field: &Field| field.ident.clone().unwrap_or(format_ident!("_{}", at));
        let fields = Vec::from_iter((0_u32..).zip(of).map(|(at, it)| (binding(at, it), it)));
        let names = fields.iter().map(|(name, _)| name);
        let pattern = match of {
            Fields::Unnamed(_) => quote!(#path(#(#names),*)),
            Fields::Named(_) | Fields::Unit => quote!(#path { #(#names),* }),
        };
        let nested = of.iter().filter_map(|field| find(&field.attrs, "nested"));
        if let Some(second) = find(on, "kind").into_iter().chain(nested).nth(1) {
            let problem = "a message has one kind, from `#[kind]` or from one `#[nested]` field";
            return Err(Error::new_spanned(second, problem));
        }
        Ok(Self { name, attributes: on, fields, pattern })
    }

    /// The field that holds another protocol's message.
    pub(crate) fn nested(&self) -> Option<&(Ident, &'a Field)> {
        self.fields.iter().find(|(_, field)| find(&field.attrs, "nested").is_some())
    }
}

pub(crate) fn find<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|attribute| attribute.path().is_ident(name))
}

/// Whether the type of `field` is one of the type parameters of `input`, which stand for ids.
pub(crate) fn is_parameter(input: &DeriveInput, Field { ty, .. }: &Field) -> bool {
    input.generics.type_params().any(|parameter| parameter.ident == quote!(#ty).to_string())
}

/// Refuses an attribute of ours that is repeated or not `allowed` here, as it would have no effect.
fn check(attributes: &[Attribute], allowed: &[&str]) -> Result<()> {
    for (name, place) in [("kind", "type or variant"), ("nested", "field"), ("size", "field")] {
        let mut uses = attributes.iter().filter(|attribute| attribute.path().is_ident(name));
        if let Some(stray) = uses.nth(allowed.contains(&name).into()) {
            return Err(Error::new_spanned(stray, format!("`#[{name}]` goes once on a {place}")));
        }
    }
    Ok(())
}
