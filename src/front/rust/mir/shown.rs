//! Takes out of rustc's texts what the user did not write.

use std::sync::LazyLock;

use regex_lite::Regex;

/// The flag that numbers the origins in the MIR does so in messages too.
pub fn without_origins(text: &str) -> String {
    static OF_REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"&'\?[0-9]+ "));
    static ANY: LazyLock<Regex> = LazyLock::new(|| pattern(r"'\?[0-9]+"));
    let text = OF_REFERENCE.replace_all(text, "&");
    ANY.replace_all(&text, "'_").into_owned()
}

/// A type with no modules, no origins, and no position in the type of a closure.
pub fn short_type(written: &str) -> String {
    static POSITION: LazyLock<Regex> = LazyLock::new(|| pattern(r"@.*?:\d+:\d+: \d+:\d+"));
    static MODULE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[^\s<>()\[\]{},&*;:]+::"));
    let text = without_origins(written).replace(" + '_", "");
    let text = POSITION.replace_all(&text, "");
    MODULE.replace_all(&text, "").into_owned()
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}
