//! The words and colours of a picture, in any format.

use ownlog_datalog::language::Severity;
use ownlog_text::printable;

/// The characters of a text that are shown.
pub const TEXT_CHARS: usize = 56;

/// The colour of statements.
pub const INK: &str = "#212121";
/// The colour of what stands beside them.
pub const FAINT: &str = "#757575";

pub fn colour(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "#c62828",
        Severity::Warning => "#a15c00",
        Severity::Note => "#1565c0",
        Severity::Listing => "#2e7d32",
    }
}

pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(TEXT_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Text that is only text in HTML, in SVG, and in the HTML-like labels of DOT.
pub fn escape(text: &str) -> String {
    // Graphviz reads a backslash even there, and XML has no place for two of the code points.
    html_escape::encode_quoted_attribute(&printable(text))
        .replace('\\', "&#92;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
