//! What the file of a relation is called.

const SUFFIX: &str = ".facts";

/// What an editor or a spreadsheet may put at the end of the name of a fact file.
const TABULAR_EXTENSIONS: [&str; 5] = ["facts", "fact", "txt", "tsv", "csv"];

pub fn file_name(relation: &str) -> String {
    [relation, SUFFIX].concat()
}

/// The `RELATION` in `RELATION.facts`.
pub fn relation_in(file_name: &str) -> Option<&str> {
    file_name.strip_suffix(SUFFIX)
}

/// Whether a file with this extension may be meant as a fact file.
pub fn is_tabular(extension: &str) -> bool {
    let mut known = TABULAR_EXTENSIONS.iter();
    known.any(|known| known.eq_ignore_ascii_case(extension))
}
