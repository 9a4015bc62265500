//! The attributes that matter here. Each may lie within a `cfg_attr`, whose condition is ignored.

use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Token};

/// Whether the attribute turns clippy's lint for needless clones off, or on.
pub fn keeps_copies(attribute: &Attribute) -> Option<bool> {
    let mut keeps = None;
    for meta in unconditional(&attribute.meta) {
        let Some(level) = meta.path().get_ident() else {
            continue;
        };
        let is_off = level == "allow" || level == "expect";
        let is_on = level == "warn" || level == "deny" || level == "forbid";
        if (is_off || is_on) && arguments(&meta).iter().any(is_the_lint) {
            keeps = Some(is_off);
        }
    }
    keeps
}

fn is_the_lint(meta: &Meta) -> bool {
    let names = meta.path().segments.iter().map(|it| it.ident.to_string());
    names.eq(["clippy", "redundant_clone"])
}

/// The text of each `path = "…"`.
pub fn paths(attributes: &[Attribute]) -> Vec<String> {
    let mut paths = Vec::new();
    for meta in attributes.iter().flat_map(|it| unconditional(&it.meta)) {
        if let Meta::NameValue(pair) = meta
            && pair.path.is_ident("path")
            && let Expr::Lit(ExprLit { lit, .. }) = pair.value
            && let Lit::Str(text) = lit
        {
            paths.push(text.value());
        }
    }
    paths
}

fn unconditional(meta: &Meta) -> Vec<Meta> {
    if !meta.path().is_ident("cfg_attr") {
        return vec![meta.clone()];
    }
    let after_condition = arguments(meta).into_iter().skip(1);
    after_condition.flat_map(|it| unconditional(&it)).collect()
}

fn arguments(meta: &Meta) -> Vec<Meta> {
    let Meta::List(list) = meta else {
        return Vec::new();
    };
    let parsed = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
    parsed.into_iter().flatten().collect()
}
