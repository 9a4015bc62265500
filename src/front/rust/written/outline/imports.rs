//! Spells out the trees of `pub use`.

use syn::ext::IdentExt;
use syn::{Ident, ItemUse, UseTree, Visibility};

#[derive(Clone)]
pub struct Import {
    /// The modules of its file that are around it.
    pub within: Vec<String>,
    /// Nothing for a `*`.
    pub name: Option<String>,
    pub path: Vec<String>,
}

pub fn of(item: &ItemUse, within: &[String]) -> Vec<Import> {
    let mut imports = Vec::new();
    if !matches!(item.vis, Visibility::Public(_)) || item.leading_colon.is_some() {
        return imports;
    }
    let word = |name: &Ident| name.unraw().to_string();
    let mut pending = vec![(&item.tree, Vec::new())];
    while let Some((tree, mut path)) = pending.pop() {
        let name = match tree {
            UseTree::Path(step) => {
                path.push(word(&step.ident));
                pending.push((&step.tree, path));
                continue;
            }
            UseTree::Group(group) => {
                pending.extend(group.items.iter().map(|tree| (tree, path.clone())));
                continue;
            }
            UseTree::Name(last) if last.ident == "self" => path.last().cloned(),
            UseTree::Name(last) => {
                path.push(word(&last.ident));
                path.last().cloned()
            }
            UseTree::Rename(last) => {
                path.push(word(&last.ident));
                Some(word(&last.rename))
            }
            UseTree::Glob(_) => None,
        };
        let within = within.to_vec();
        imports.push(Import { within, name, path });
    }
    imports
}
