//! What headers and statements share while a body is lowered: from names to values and rows.

use ownlog_datalog::data::{Column, InputRow, Schema, TableId, Value};
use ownlog_text::{Error, Result, Span, counted};
use rustc_hash::FxHashMap;

use super::copies::WrittenCopy;
use super::polonius::Liveness;
use super::program::Program;
use crate::facts::schema::{ChildPath, Origin, Place, Point, Type, is_point};
use crate::front::body::{Builder, Function, Misuse, Mode, RowId};
use crate::front::source_map::SourceMap;
use crate::ir::Name;
use crate::limits;

pub struct Lowerer<'a> {
    pub program: &'a Program<'a>,
    pub schema: &'a Schema,
    pub builder: Builder,
    pub map: SourceMap,
    pub liveness: Liveness,
    pub has_calls: bool,
    pub copies: Vec<WrittenCopy>,
    /// Where the rows of headers, fields and bare facts were written, for a finding to blame.
    pub spans: FxHashMap<RowId, Span>,
}

/// A row of an input relation, written as a row of a header or as an effect.
pub struct BareRow<'n> {
    pub table: TableId,
    /// The name of the header or the effect.
    pub relation: &'n Name,
    pub arguments: Vec<&'n Name>,
    /// What the statement of an effect supplies for the first column of points.
    pub point: Option<Point>,
    pub span: Span,
}

impl<'a> Lowerer<'a> {
    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        Error::at(self.program.source.at(span), message)
    }

    pub fn misused(&self, name: &Name, misuse: Misuse) -> Error {
        self.error(name.span, format!("`{}` {misuse}", name.text))
    }

    /// `name` as it stands in the text, with any quotes.
    pub fn written(&self, name: &Name) -> &'a str {
        &self.program.source.text()[name.span.range()]
    }

    /// The function of this file that a call names, and the written modes of its parameters.
    pub fn callee(&self, name: &Name) -> Result<(Function, &'a [Option<Mode>])> {
        let functions = &self.program.functions;
        let text = &name.text;
        let Some(signature) = functions.find(text) else {
            let message = format!("unknown function `{text}`: this file has no `fn` of that name");
            let error = self.error(name.span, message).help(format!(
                "one that is defined elsewhere is declared like `fn {text} {{ params {{ x }} owned {{ x }} }}`"
            ));
            return Err(error.suggest(text, functions.candidates(text)));
        };
        let Some(modes) = &signature.modes else {
            let message = format!("`{text}` cannot be called: its parameters have no order");
            let error = self.error(name.span, message);
            return Err(error.help(format!("list them in `params {{ … }}` in `{text}`")));
        };
        Ok((signature.id, modes))
    }

    /// The row that will be added to `table` next.
    pub fn next_row(&self, table: TableId) -> RowId {
        let index = self.builder.facts.table(table).len();
        RowId { table, index }
    }

    pub fn symbol(&mut self, text: &str) -> Value {
        self.builder.facts.symbols.intern(text)
    }

    /// A place, with each place that it lies in.
    pub fn place(&mut self, name: &Name) -> Result<Place> {
        let written = self.written(name);
        if written.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '\'' | '-' | '"')) {
            return Err(self.error(name.span, format!("expected a place, found `{written}`")));
        }
        let dots = name.text.match_indices('.').map(|(at, _)| at);
        let mut ends = dots.chain([name.text.len()]);
        let variable = &name.text[..ends.next().unwrap_or_default()];
        let mut place = Place(self.symbol(variable));
        // One field past the limit is enough for the validator, and keeps the work linear.
        for end in ends.take(limits::FIELD_DEPTH + 1) {
            let field = Place(self.symbol(&name.text[..end]));
            let row = self.next_row(ChildPath::TABLE);
            let added = self.builder.field(place, field);
            added.map_err(|misuse| self.misused(name, misuse))?;
            if self.next_row(ChildPath::TABLE) != row {
                self.spans.insert(row, name.span);
            }
            place = field;
        }
        Ok(place)
    }

    pub fn origin(&mut self, name: &Name) -> Result<Origin> {
        if !name.is_origin() {
            let message = format!("expected an origin such as `'a`, found `{}`", name.text);
            return Err(self.error(name.span, message));
        }
        Ok(Origin(self.symbol(&name.text)))
    }

    fn point(&self, name: &Name) -> Result<Point> {
        let symbol = self.builder.facts.symbols.find(name.text.as_bytes());
        match symbol.map(Point) {
            Some(point) if self.builder.layout().statement_at(point).is_some() => Ok(point),
            _ => {
                let message = format!("`{}` is not a point of this body", name.text);
                let error = self.error(name.span, message);
                Err(error.help(r#"a point is written like "Mid(B0[0])""#))
            }
        }
    }

    fn value(&mut self, column: &Column, name: &Name) -> Result<Value> {
        match Type::of(column) {
            Some(Type::Origin) => Ok(self.origin(name)?.0),
            Some(Type::Place) => Ok(self.place(name)?.0),
            Some(Type::Point) => Ok(self.point(name)?.0),
            Some(Type::Variable) if name.is_origin() => {
                let message = format!("expected a variable, found the origin `{}`", name.text);
                Err(self.error(name.span, message))
            }
            _ => {
                let value = self.builder.facts.symbols.parse(column.kind, &name.text);
                value.map_err(|error| self.error(name.span, error.problems()[0].message()))
            }
        }
    }

    /// The input that a header or an effect names. `keywords` are the other names that it may have.
    pub fn table(&self, name: &Name, what: &str, keywords: &[&str]) -> Result<TableId> {
        self.schema.find(&name.text).ok_or_else(|| {
            let message = format!(
                "unknown {what} `{}`: the rules declare no such input relation",
                name.text
            );
            let known = keywords.iter().copied().chain(self.schema.names());
            self.error(name.span, message).suggest(&name.text, known)
        })
    }

    pub fn add_bare_row(&mut self, row: &BareRow<'_>) -> Result<()> {
        let signature = &self.schema[row.table];
        let supplied = self.supplied_column(row)?;
        let expected = match supplied {
            Some(_) => signature.columns.len() - 1,
            None => signature.columns.len(),
        };
        if row.arguments.len() != expected {
            let expected = counted(expected, "argument");
            let message = format!("expected {expected}, found {}", row.arguments.len());
            let error = self.error(row.span, message);
            return Err(error.help(format!("the relation is `{signature}`")));
        }
        let mut values = Vec::with_capacity(signature.columns.len());
        let mut arguments = row.arguments.iter();
        for (index, column) in signature.columns.iter().enumerate() {
            if supplied == Some(index) {
                values.extend(row.point.map(|point| point.0));
            } else if let Some(name) = arguments.next() {
                values.push(self.value(column, name)?);
            }
        }
        let span = match row.arguments[..] {
            [only] => only.span,
            _ => row.relation.span,
        };
        self.spans.insert(self.next_row(row.table), span);
        self.builder.facts.push(row.table, &values);
        Ok(())
    }

    /// The column that the statement of an effect fills.
    fn supplied_column(&self, row: &BareRow<'_>) -> Result<Option<usize>> {
        if row.point.is_none() {
            return Ok(None);
        }
        let signature = &self.schema[row.table];
        if let Some(column) = signature.columns.iter().position(is_point) {
            return Ok(Some(column));
        }
        let name = &signature.name;
        let message = format!("`{name}` has no column of type `Point`, so it cannot be an effect");
        let error = self.error(row.span, message);
        Err(error.help(format!("write it as a header: `{name} {{ … }}`")))
    }
}
