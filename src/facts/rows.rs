//! The rows of one relation, and their forms as text.

use std::borrow::Cow;

use serde::ser::{Serialize, SerializeSeq, Serializer};

use ownlog_datalog::data::{Kind, Signature, Symbols, Table, Value};

/// The rows of one relation. Their order follows the order in which the input first names each value.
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
        self.signature
            .columns
            .iter()
            .zip(row)
            .map(|(column, &value)| self.symbols.show(column.kind, value))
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

    /// Appends a line for each row: `before`, the cells with `between` them, and `after`.
    pub(crate) fn write(
        &self,
        out: &mut Vec<u8>,
        [before, between, after]: [&str; 3],
        escape: Option<Escape>,
    ) {
        let mut digits = itoa::Buffer::new();
        // With many rows, one look at all the names saves a look at each cell.
        let escape = escape.filter(|escape| {
            self.table.len() < self.symbols.len() / 4
                || self.symbols.any_byte(|byte| escape(byte).is_some())
        });
        for row in self.table.rows() {
            push_frame(out, if row.is_empty() { before } else { "" });
            for (index, (column, &value)) in self.signature.columns.iter().zip(row).enumerate() {
                push_frame(out, if index > 0 { between } else { before });
                match (column.kind, escape) {
                    (Kind::Number, _) => {
                        out.extend_from_slice(digits.format(value as i32).as_bytes())
                    }
                    (Kind::Symbol, Some(escape)) => {
                        push_escaped(out, self.symbols.name(value), escape)
                    }
                    (Kind::Symbol, None) => out.extend_from_slice(self.symbols.bytes(value)),
                }
            }
            push_frame(out, after);
        }
    }

    /// Appends a line for each row: the `leading` cells, the relation and the columns, with tabs between
    /// them. A tab or a line break within a name is written `\t`, `\n` or `\r`.
    pub fn write_tsv(&self, out: &mut Vec<u8>, leading: &[&str]) {
        if self.is_empty() {
            return;
        }
        let mut before = Vec::new();
        for cell in leading {
            push_escaped(&mut before, cell, escape_separator);
            before.push(b'\t');
        }
        let separator = if self.signature.columns.is_empty() {
            ""
        } else {
            "\t"
        };
        self.write(
            out,
            [
                &format!(
                    "{}{}{separator}",
                    String::from_utf8_lossy(&before),
                    self.signature.name
                ),
                "\t",
                "\n",
            ],
            Some(escape_separator),
        );
    }

    /// The name and the contents of a fact file, in rustc's quoted form.
    pub fn to_file(&self) -> (String, Vec<u8>) {
        let mut contents = Vec::new();
        let frame = if self.signature.columns.is_empty() {
            ["(", "", ")\n"]
        } else {
            ["\"", "\"\t\"", "\"\n"]
        };
        self.write(
            &mut contents,
            frame,
            Some(|byte| match byte {
                b'"' => Some("\\\""),
                b'\\' => Some("\\\\"),
                _ => escape_separator(byte),
            }),
        );
        (format!("{}.facts", self.signature.name), contents)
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
        serializer.collect_seq(self.table.rows().map(|row| Row(self, row)))
    }
}

struct Row<'r, 'a>(&'r Rows<'a>, &'r [Value]);

impl Serialize for Row<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(rows, values) = self;
        let mut cells = serializer.serialize_seq(Some(values.len()))?;
        for (column, &value) in rows.signature.columns.iter().zip(*values) {
            match column.kind {
                Kind::Number => cells.serialize_element(&(value as i32))?,
                Kind::Symbol => cells.serialize_element(rows.symbols.name(value))?,
            }
        }
        cells.end()
    }
}
