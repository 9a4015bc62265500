//! Lowers the headers of a body.

use ownlog_datalog::data::{InputRow, TableId};
use ownlog_text::Result;

use super::keywords::{HEADERS, HeaderWord};
use super::lowerer::{BareRow, Lowerer};
use crate::facts::schema::{KnownPlaceholderSubset, Loan, Placeholder, UniversalRegion};
use crate::front::body::Property;
use crate::front::source_map::{Mention, Role, Site};
use crate::ir::{Header, Name};

pub fn lower(lowerer: &mut Lowerer<'_>, header: &Header) -> Result<()> {
    match HeaderWord::of(header) {
        Some(HeaderWord::Property(property)) => {
            for name in single_names(lowerer, header)? {
                declare(lowerer, name, property)?;
            }
        }
        Some(HeaderWord::Fields) => {
            for name in single_names(lowerer, header)? {
                lowerer.place(name)?;
            }
        }
        Some(HeaderWord::Placeholders) => {
            for name in single_names(lowerer, header)? {
                let origin = lowerer.origin(name)?;
                let loan = Loan(origin.0);
                lowerer.builder.facts.add(UniversalRegion { origin });
                lowerer.builder.facts.add(Placeholder { origin, loan });
            }
        }
        Some(HeaderWord::KnownSubsets) => {
            bare_rows(lowerer, header, KnownPlaceholderSubset::TABLE)?;
        }
        None => {
            let table = lowerer.table(&header.name, "header", &HEADERS.map(|(text, _)| text))?;
            bare_rows(lowerer, header, table)?;
        }
    }
    Ok(())
}

fn single_names<'h>(lowerer: &Lowerer<'_>, header: &'h Header) -> Result<Vec<&'h Name>> {
    let mut names = Vec::with_capacity(header.rows.len());
    for row in &header.rows {
        let [name] = row.as_slice() else {
            let message = format!("`{}` lists single names", header.name.text);
            return Err(lowerer.error(row.first().unwrap_or(&header.name).span, message));
        };
        names.push(name);
    }
    Ok(names)
}

fn declare(lowerer: &mut Lowerer<'_>, name: &Name, property: Property) -> Result<()> {
    let place = lowerer.place(name)?;
    let span = name.span;
    let row = lowerer.next_row(property.table());
    lowerer.spans.insert(row, span);
    let added = lowerer.builder.property(place, property);
    added.map_err(|misuse| lowerer.misused(name, misuse))?;
    lowerer.map.mentions.push(Mention {
        point: None,
        place,
        role: match property {
            Property::MoveOnly => Role::MoveOnly,
            Property::HasDeinit => Role::Deinit,
            Property::Enum => Role::Other,
            Property::Owned | Property::Borrowed | Property::Inout => Role::Definition,
        },
        operand: None,
        site: Site { file: 0, span },
    });
    Ok(())
}

fn bare_rows(lowerer: &mut Lowerer<'_>, header: &Header, table: TableId) -> Result<()> {
    for row in &header.rows {
        lowerer.add_bare_row(&BareRow {
            table,
            relation: &header.name,
            arguments: row.iter().collect(),
            point: None,
            span: row.first().unwrap_or(&header.name).span,
        })?;
    }
    Ok(())
}
