//! The rows of one relation, and their forms as text.

use std::borrow::Cow;

use ownlog_datalog::data::{Kind, Signature, Symbols, Table, Value};
use serde::ser::{Serialize, SerializeSeq, Serializer};

use super::file_names::file_name;

/// The rows of one relation, in the order in which the input first names each value.
pub struct Rows<'a> {
    signature: &'a Signature,
    pub(crate) table: Cow<'a, Table>,
    symbols: &'a Symbols,
}

impl<'a> Rows<'a> {
    pub(crate) fn new(signature: &'a Signature, table: Table, symbols: &'a Symbols) -> Self {
        Self {
            signature,
            table: Cow::Owned(table),
            symbols,
        }
    }

    pub(crate) fn borrowed(
        signature: &'a Signature,
        table: &'a Table,
        symbols: &'a Symbols,
    ) -> Self {
        Self {
            signature,
            table: Cow::Borrowed(table),
            symbols,
        }
    }

    /// The name and columns of the relation.
    pub fn signature(&self) -> &'a Signature {
        self.signature
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.table.len()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    pub(crate) fn cells(&self, row: &[Value]) -> impl Iterator<Item = Cow<'a, str>> {
        let cells = self.signature.columns.iter().zip(row);
        cells.map(|(column, &value)| self.symbols.show(column.kind, value))
    }

    /// Each row as text.
    pub fn iter(&self) -> impl Iterator<Item = Vec<Cow<'a, str>>> {
        self.table.rows().map(|row| self.cells(row).collect())
    }

    /// All rows as text.
    pub fn to_vec(&self) -> Vec<Vec<String>> {
        self.table
            .rows()
            .map(|row| self.cells(row).map(Cow::into_owned).collect())
            .collect()
    }

    /// About the bytes that the rows and their text take, with `frame` more for each line.
    pub(crate) fn bytes_as_text(&self, frame: usize) -> usize {
        /// The value itself, two quotes and a separator.
        const CELL_BYTES: usize = size_of::<Value>() + 3;
        let mut bytes = self.len() * frame + self.table.cells().len() * CELL_BYTES;
        for (index, column) in self.signature.columns.iter().enumerate() {
            for row in self.table.rows() {
                bytes += match column.kind {
                    Kind::Number => itoa::Buffer::new().format(row[index] as i32).len(),
                    Kind::Symbol => self.symbols.bytes(row[index]).len(),
                };
            }
        }
        bytes
    }

    /// Appends a line for each row.
    pub(crate) fn write(&self, out: &mut Vec<u8>, layout: &Layout<'_>) {
        let mut digits = itoa::Buffer::new();
        let escape = layout.escape.filter(|&escape| self.may_need(escape));
        for row in self.table.rows() {
            push_frame(out, layout.before);
            for (index, (column, &value)) in self.signature.columns.iter().zip(row).enumerate() {
                if index > 0 {
                    push_frame(out, layout.between);
                }
                if column.kind == Kind::Number {
                    out.extend_from_slice(digits.format(value as i32).as_bytes());
                    continue;
                }
                push_frame(out, layout.around_symbols);
                match escape {
                    Some(escape) => push_escaped(out, self.symbols.name(value), escape),
                    None => out.extend_from_slice(self.symbols.bytes(value)),
                }
                push_frame(out, layout.around_symbols);
            }
            push_frame(out, layout.after);
        }
    }

    /// With many rows, one look at all the names saves a look at each cell.
    fn may_need(&self, escape: Escape) -> bool {
        let has_few_rows = self.table.len() < self.symbols.len() / 4;
        has_few_rows || self.symbols.any_byte(|byte| escape(byte).is_some())
    }

    /// Appends a line for each row: the `leading` cells, the relation and the columns, with tabs
    /// between them. A tab or a line break within a name is written `\t`, `\n` or `\r`.
    pub fn write_tsv(&self, out: &mut Vec<u8>, leading: &[&str]) {
        if self.is_empty() {
            return;
        }
        let mut before = Vec::new();
        for cell in leading {
            push_escaped(&mut before, cell, escape_separator);
            before.push(b'\t');
        }
        before.extend_from_slice(self.signature.name.as_bytes());
        if !self.signature.columns.is_empty() {
            before.push(b'\t');
        }
        let layout = Layout {
            before: &String::from_utf8_lossy(&before),
            escape: Some(escape_separator),
            ..Layout::between("\t")
        };
        self.write(out, &layout);
    }

    /// The name and the contents of a fact file, in rustc's quoted form.
    pub fn to_file(&self) -> (String, Vec<u8>) {
        let layout = if self.signature.columns.is_empty() {
            Layout {
                before: "()",
                ..Layout::between("")
            }
        } else {
            Layout {
                before: "\"",
                after: "\"\n",
                escape: Some(escape_within_quotes),
                ..Layout::between("\"\t\"")
            }
        };
        let mut contents = Vec::new();
        self.write(&mut contents, &layout);
        (file_name(&self.signature.name), contents)
    }
}

/// Appends one line in the form of [`Rows::write_tsv`].
pub fn write_tsv_line(out: &mut Vec<u8>, cells: &[&str]) {
    for (index, cell) in cells.iter().enumerate() {
        if index > 0 {
            out.push(b'\t');
        }
        push_escaped(out, cell, escape_separator);
    }
    out.push(b'\n');
}

/// How a row is written as a line.
pub(crate) struct Layout<'a> {
    pub before: &'a str,
    pub between: &'a str,
    pub after: &'a str,
    pub around_symbols: &'a str,
    pub escape: Option<Escape>,
}

impl<'a> Layout<'a> {
    /// The cells as they are, with `between` them and a newline after them.
    pub fn between(between: &'a str) -> Self {
        Self {
            before: "",
            between,
            after: "\n",
            around_symbols: "",
            escape: None,
        }
    }
}

/// What to write for a byte that cannot stand for itself.
type Escape = fn(u8) -> Option<&'static str>;

/// Most separators are one byte, which is not worth a call to `memcpy`.
#[inline]
fn push_frame(out: &mut Vec<u8>, text: &str) {
    match text.as_bytes() {
        [] => {}
        &[byte] => out.push(byte),
        bytes => out.extend_from_slice(bytes),
    }
}

fn escape_separator(byte: u8) -> Option<&'static str> {
    match byte {
        b'\t' => Some("\\t"),
        b'\n' => Some("\\n"),
        b'\r' => Some("\\r"),
        _ => None,
    }
}

fn escape_within_quotes(byte: u8) -> Option<&'static str> {
    match byte {
        b'"' => Some("\\\""),
        b'\\' => Some("\\\\"),
        _ => escape_separator(byte),
    }
}

fn push_escaped(out: &mut Vec<u8>, text: &str, escape: Escape) {
    for byte in text.bytes() {
        match escape(byte) {
            Some(escaped) => out.extend_from_slice(escaped.as_bytes()),
            None => out.push(byte),
        }
    }
}

/// A list of rows, each a list of strings and numbers.
impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.table.rows().map(|values| Row { rows: self, values }))
    }
}

struct Row<'a> {
    rows: &'a Rows<'a>,
    values: &'a [Value],
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut cells = serializer.serialize_seq(Some(self.values.len()))?;
        for (column, &value) in self.rows.signature.columns.iter().zip(self.values) {
            match column.kind {
                Kind::Number => cells.serialize_element(&(value as i32))?,
                Kind::Symbol => cells.serialize_element(self.rows.symbols.name(value))?,
            }
        }
        cells.end()
    }
}
