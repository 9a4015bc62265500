//! Paths and lists as messages show them.

use std::path::Path;

use itertools::Itertools;
use ownlog_text::printable;

/// The items of a list that a message names.
const NAMED_ITEMS: usize = 8;

pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

/// The first few of `items`, and `…` if there are more.
pub fn brief_list(items: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let mut items = items.into_iter();
    let mut list = items.by_ref().take(NAMED_ITEMS).join(", ");
    if items.next().is_some() {
        list += ", …";
    }
    list
}

pub fn brief_paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> String {
    brief_list(paths.into_iter().map(|path| shown(path.as_ref())))
}
