//! The inputs of the section "Rust's MIR, statement by statement" in `rules/schema.dl`.
//!
//! `places`, `accesses`, `calls` and `cases` translate one body. `types` and `paths` give each type
//! one spelling, for which they ask `package` about the other bodies and the declarations.

mod accesses;
mod calls;
mod cases;
mod declarations;
mod functions;
mod impls;
mod package;
mod paths;
mod places;
mod standard;
mod targets;
mod types;

use ownlog_datalog::data::{Database, InputRow, TableId};

pub use calls::Call;
pub use impls::Impl;
pub use package::{Crate, Home, Package};

use super::facts::{Borrow, Matched};
use super::files::Files;
use super::mir::{Mir, Place};
use super::points::Points;
use super::source::{Sites, name_places};
use crate::facts::schema::{self, ClosureParent, Function, MirLoan, PointLine, UnwindEdge};
use places::Places;
use types::Types;

/// What [`add_statements`] fills from the MIR and the source alone.
pub const STATEMENT_TABLES: &[TableId] = &[
    schema::MirLocal::TABLE,
    schema::MirParameter::TABLE,
    schema::MirPart::TABLE,
    schema::MirAccess::TABLE,
    schema::MirAssign::TABLE,
    schema::MirCase::TABLE,
    schema::MirCall::TABLE,
    schema::MirArgument::TABLE,
    schema::MirCallee::TABLE,
    schema::MirTarget::TABLE,
    schema::UnwindEdge::TABLE,
    schema::ClosureParent::TABLE,
    schema::PointLine::TABLE,
    schema::FromMacro::TABLE,
    schema::PlaceType::TABLE,
    schema::TypeHead::TABLE,
    schema::TypeArgument::TABLE,
    schema::OwnType::TABLE,
    schema::DropType::TABLE,
    schema::BehindReference::TABLE,
    schema::WithinDropType::TABLE,
    schema::Implements::TABLE,
    schema::CopyCall::TABLE,
    schema::CopyKeptAt::TABLE,
    schema::DeclaredAt::TABLE,
    schema::HasCfg::TABLE,
    schema::HasUnsafe::TABLE,
    schema::CopyEdit::TABLE,
];

/// A body whose places have their symbols and their types.
pub struct Lowered<'l, 'm, 't> {
    pub mir: &'m Mir<'t>,
    pub calls: Vec<Call<'m, 't>>,
    places: Places<'t>,
    types: Types<'l, 't>,
}

/// `name` is rustc's for the body, and `home` its crate.
pub fn add_statements<'l, 'm, 't>(
    name: &str,
    home: Home<'l>,
    mir: &'m Mir<'t>,
    points: &Points<'m, 't>,
    facts: &mut Database,
    sites: &mut Sites<'_>,
) -> Lowered<'l, 'm, 't> {
    let mut types = Types::of(mir, home, facts);
    let places = Places::add(mir, &mut types, facts);
    accesses::add(points, &places, facts);
    cases::add(points, &places, facts);
    let calls = calls::add(points, &places, &types.paths, facts);
    impls::add_implements(mir, home.files, &mut types, facts);
    add_unwind_edges(mir, points, facts);
    add_lines(points, home.files, facts);
    if let Some((parent, last)) = name.rsplit_once('-')
        && last.starts_with("{closure#")
    {
        let function = Function(facts.symbols.intern(&home.own().body_name(parent)));
        facts.add(ClosureParent { function });
    }
    let lowered = Lowered {
        mir,
        calls,
        places,
        types,
    };
    home.written().add_facts(&lowered, points, facts, sites);
    lowered
}

impl<'t> Lowered<'_, '_, 't> {
    /// Each local has one, and each place that a statement names.
    pub fn symbol(&self, place: &Place<'t>) -> Option<schema::Place> {
        self.places.symbol(place)
    }

    /// With no lifetimes, and with whole paths.
    pub fn type_of(&self, place: &Place<'t>) -> Option<&str> {
        Some(&self.types[self.places.get(place)?.of_type?].text)
    }

    /// Each place, after those that it lies within.
    pub fn places(&self) -> impl Iterator<Item = (&Place<'t>, schema::Place)> {
        self.places.all()
    }
}

/// For a body that has rustc's facts, and a source map to be read by people.
pub fn add_to_matched(
    name: &str,
    home: Home<'_>,
    body: &Matched<'_, '_>,
    facts: &mut Database,
    sites: &mut Sites<'_>,
) {
    let lowered = add_statements(name, home, body.mir, &body.points, facts, sites);
    for Borrow { loan, borrowed, .. } in body.loans(facts) {
        if let Some(place) = lowered.symbol(&borrowed.place) {
            facts.add(MirLoan { loan, place });
        }
    }
    name_places(&lowered, sites);
}

fn add_unwind_edges(mir: &Mir<'_>, points: &Points<'_, '_>, facts: &mut Database) {
    for (block, steps) in points.blocks.iter_enumerated() {
        let Some(last) = steps.last().filter(|_| !mir.is_cleanup[block]) else {
            continue;
        };
        for &next in &last.statement.successors {
            if mir.is_cleanup.get(next) == Some(&true)
                && let Some(first) = points.blocks[next].first()
            {
                facts.add(UnwindEdge {
                    from: last.mid,
                    to: first.start,
                });
            }
        }
    }
}

fn add_lines(points: &Points<'_, '_>, files: &Files, facts: &mut Database) {
    let mut last = None;
    for step in points.steps() {
        let Some(span) = step.statement.span else {
            continue;
        };
        let file = match last {
            Some((name, file)) if name == span.file => file,
            _ => facts.symbols.intern(&files.shown_name(span.file)),
        };
        last = Some((span.file, file));
        facts.add(PointLine {
            point: step.mid,
            file,
            line: span.start.line as i32,
        });
    }
}
