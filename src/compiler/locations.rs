//! The locations that a compiler gave a body: as a source map, and for bad input.

use std::sync::Arc;

use ownlog_datalog::data::Value;
use ownlog_text::{Error, Location, Result, Source};
use rustc_hash::FxHashMap;

use super::body::{Body, Part, Place, Statement};
use super::ids::Ids;
use crate::facts::schema::Point;
use crate::front::body::{self, Effect, operands};
use crate::front::source_map::{Mention, Role, Site, SourceMap};

impl Body {
    /// Bad input, shown in the source if `part` has any, and otherwise named by its ids.
    pub(super) fn error_at(&self, part: Part, message: String) -> Error {
        let find = |wanted| self.locations.iter().rfind(|(part, _)| *part == wanted);
        let statement = match part {
            Part::Statement(statement) | Part::Effect(statement, _) => Some(statement),
            Part::Declaration(_) => None,
        };
        let found = find(part).or_else(|| find(Part::Statement(statement?)));
        match (found, statement) {
            (Some((_, location)), _) => Error::at(location.clone(), message),
            (None, Some(statement)) => Error::new(format!("{statement}: {message}")),
            (None, None) => Error::new(message),
        }
    }
}

/// `ids` must have the layout and the places of `body`.
pub fn source_map(body: &Body, ids: &Ids) -> Result<SourceMap> {
    let mut mapper = Mapper {
        body,
        ids,
        map: SourceMap::default(),
        files: FxHashMap::default(),
        operands: FxHashMap::default(),
    };
    for (part, location) in &body.locations {
        let site = mapper.site(location);
        match *part {
            Part::Statement(statement) => {
                let points = mapper.points(statement)?;
                mapper.map.set_point(points.start, site);
                mapper.map.set_point(points.mid, site);
            }
            Part::Effect(statement, index) => mapper.effect(statement, index, site)?,
            Part::Declaration(place) => mapper.mention(None, place, Role::Definition, None, site),
        }
    }
    Ok(mapper.map)
}

struct Mapper<'a> {
    body: &'a Body,
    ids: &'a Ids,
    map: SourceMap,
    /// The index in the map of each text, by its address.
    files: FxHashMap<*const Source, usize>,
    /// The operand number of each effect, counted once for a statement.
    operands: FxHashMap<Statement, Vec<Option<i32>>>,
}

impl Mapper<'_> {
    fn site(&mut self, Location { source, span }: &Location) -> Site {
        let file = *self.files.entry(Arc::as_ptr(source)).or_insert_with(|| {
            self.map.files.push(Arc::clone(source));
            self.map.files.len() - 1
        });
        Site { file, span: *span }
    }

    fn points(&self, statement: Statement) -> Result<body::Statement> {
        let missing = || Error::new(format!("{statement} has a location, but is not defined"));
        self.ids.points(statement).ok_or_else(missing)
    }

    fn effect(&mut self, statement: Statement, index: usize, site: Site) -> Result<()> {
        let points = self.points(statement)?;
        let block = &self.body.blocks[points.block.index()];
        let range = block.statements.get(statement.index).cloned();
        let effects = &self.body.effects[range.unwrap_or_default()];
        let Some(&effect) = effects.get(index) else {
            return Err(Error::new(format!(
                "{statement} has no effect {index} to locate"
            )));
        };
        let numbers = self.operands.entry(statement);
        let operand = numbers.or_insert_with(|| operands(effects).collect())[index];
        if let Some((place, role)) = mentioned(effect) {
            let operand = operand.map(|number| number as Value);
            self.mention(Some(points.mid), place, role, operand, site);
        }
        Ok(())
    }

    fn mention(
        &mut self,
        point: Option<Point>,
        place: Place,
        role: Role,
        operand: Option<Value>,
        site: Site,
    ) {
        if let Some(place) = self.ids.known_symbol(place) {
            self.map.mentions.push(Mention {
                point,
                place,
                role,
                operand,
                site,
            });
        }
    }
}

/// The place that a label would mark an effect for, and the role of such a label.
fn mentioned(effect: Effect<Place>) -> Option<(Place, Role)> {
    Some(match effect {
        Effect::Def(place) => (place, Role::Definition),
        Effect::Use(place) | Effect::Argument(place) | Effect::Case(place) => (place, Role::Use),
        Effect::Consume(place) | Effect::Destroy(place) => (place, Role::Consume),
        Effect::Copy(place) | Effect::CopiedArgument(place) => (place, Role::Copy),
        Effect::Borrow { place, .. } | Effect::BorrowMut { place, .. } => (place, Role::Loan),
        Effect::Holds { source, .. } => (source, Role::Loan),
        Effect::End(place) | Effect::DestroyIfHeld(place) => (place, Role::Other),
        Effect::Call(_) => return None,
    })
}
