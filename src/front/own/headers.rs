//! Lowers the headers of a body.

use ownlog_datalog::data::{InputRow, TableId};
use ownlog_text::Result;

use super::functions::Parameters;
use super::keywords::{HEADERS, HeaderWord};
use super::lowerer::{BareRow, Lowerer};
use crate::facts::schema::{
    DeclaredAt, KnownPlaceholderSubset, Loan, ParameterIndex, Place, Placeholder, UniversalRegion,
};
use crate::front::body::{LEFT_OUT, Property};
use crate::front::source_map::{Mention, Role, Site};
use crate::ir::{self, Header, Name};

pub fn lower(lowerer: &mut Lowerer<'_>, body: &ir::Body) -> Result<()> {
    for header in &body.headers {
        lower_header(lowerer, header)?;
    }
    let Parameters { listed, with_mode } = Parameters::of(body, lowerer.schema);
    let Some(listed) = listed else {
        return Ok(());
    };
    // An empty list has no row, by which the validator could tell that there is one.
    if listed.is_empty()
        && let Some((name, _)) = with_mode.first()
    {
        return Err(lowerer.error(name.span, format!("`{}` {LEFT_OUT}", name.text)));
    }
    // These come last, so that a label prefers the header which gives the mode.
    for name in listed {
        let place = lowerer.place(name)?;
        mention(lowerer, place, name, Role::Definition);
    }
    Ok(())
}

fn lower_header(lowerer: &mut Lowerer<'_>, header: &Header) -> Result<()> {
    match HeaderWord::of(header, lowerer.schema) {
        Some(HeaderWord::Params) => {
            for name in single_names(lowerer, header)? {
                let place = lowerer.place(name)?;
                let row = lowerer.next_row(ParameterIndex::TABLE);
                lowerer.spans.insert(row, name.span);
                let added = lowerer.builder.parameter(place);
                added.map_err(|misuse| lowerer.misused(name, misuse))?;
                let site = lowerer.symbol(&lowerer.program.source.at(name.span).to_string());
                lowerer.builder.facts.add(DeclaredAt { root: place, site });
            }
        }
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
    let row = lowerer.next_row(property.table());
    lowerer.spans.insert(row, name.span);
    let added = lowerer.builder.property(place, property);
    added.map_err(|misuse| lowerer.misused(name, misuse))?;
    let role = match property {
        Property::MoveOnly => Role::MoveOnly,
        Property::HasDeinit => Role::Deinit,
        Property::Enum => Role::Other,
        Property::Owned | Property::Borrowed | Property::Inout => Role::Definition,
    };
    mention(lowerer, place, name, role);
    Ok(())
}

fn mention(lowerer: &mut Lowerer<'_>, place: Place, name: &Name, role: Role) {
    let span = name.span;
    lowerer.map.mentions.push(Mention {
        point: None,
        place,
        role,
        operand: None,
        site: Site { file: 0, span },
    });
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
