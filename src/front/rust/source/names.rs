//! The user's names for places, whose fields MIR only numbers.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::sites::Sites;
use super::spelling;
use super::variables::Variables;
use crate::front::rust::mir::{Access, Mention, Mir, Place, Projection, Statement, Variable};
use crate::front::rust::tokens::is_name;

pub struct Names<'v, 'm, 't> {
    variables: &'v Variables<'m, 't>,
    /// The name of each field that some statement spells out, by the place that it ends.
    fields: FxHashMap<Place<'t>, String>,
}

impl<'v, 'm, 't> Names<'v, 'm, 't> {
    pub fn learn(mir: &Mir<'t>, variables: &'v Variables<'m, 't>, sites: &mut Sites<'_>) -> Self {
        let mut names = Self {
            variables,
            fields: FxHashMap::default(),
        };
        for statement in mir.statements() {
            for mention in &statement.mentions {
                if mention.access != Access::Storage {
                    names.learn_from(statement, mention, sites);
                }
            }
        }
        names
    }

    /// The closure's own dump has the names of the fields that it captures.
    pub fn learn_capture(&mut self, place: &Place<'t>, captured: &str) {
        let Some(variable) = self.variables.around(place) else {
            return;
        };
        let fields = captured.rsplit('.');
        for (depth, name) in field_depths(variable, place).into_iter().rev().zip(fields) {
            self.fields.insert(place.prefix(depth + 1), name.to_owned());
        }
    }

    fn learn_from(
        &mut self,
        statement: &Statement<'t>,
        mention: &Mention<'t>,
        sites: &mut Sites<'_>,
    ) -> Option<()> {
        let place = &mention.place;
        let variable = self.variables.around(place)?;
        let depths = field_depths(variable, place);
        let innermost = place.prefix(depths.last()? + 1);
        if self.fields.contains_key(&innermost) {
            return None;
        }
        // Only the `..base` of a struct fills a field straight from another.
        if let Some(field) = mention.fills.filter(|_| !statement.builds_closure()) {
            self.fields.insert(innermost, field.to_owned());
            return Some(());
        }
        let site = sites.site(statement.span?)?;
        let passage = sites.passage(site);
        let words = passage.words().collect_vec();
        if let Some(chain) = spelling::field_chain(&words, &variable.written_name(), depths.len()) {
            for (depth, name) in depths.iter().zip(chain) {
                self.fields.insert(place.prefix(depth + 1), name.to_owned());
            }
        } else if self.variables.is_bound_by(statement) {
            let field = spelling::field_of_binding(&passage)?;
            self.fields.insert(innermost, field.to_owned());
        }
        Some(())
    }

    /// Nothing for a place in a temporary.
    pub fn of(&self, place: &Place<'t>) -> Option<String> {
        let variable = self.variables.around(place)?;
        let mut name = variable.written_name();
        for depth in variable.place.depth()..place.depth() {
            let mut onwards = place.projections[depth..].iter();
            let only_derefs_follow = onwards.all(|it| *it == Projection::Deref);
            name = match place.projections[depth] {
                Projection::Field(number) => match self.fields.get(&place.prefix(depth + 1)) {
                    Some(field) => format!("{name}.{field}"),
                    None => format!("{name}.{number}"),
                },
                Projection::Element(offset) => format!("{name}[{offset}]"),
                Projection::Index(_) | Projection::Elements { .. } | Projection::FromEnd => {
                    name + "[..]"
                }
                Projection::Cast(variant) if is_name(variant) => {
                    format!("({name} as {variant})")
                }
                Projection::Deref if only_derefs_follow => format!("*{name}"),
                Projection::Deref | Projection::Cast(_) => name,
            };
        }
        Some(name)
    }
}

/// The depths at which a place goes into a field, from its variable on.
fn field_depths(variable: &Variable<'_>, place: &Place<'_>) -> Vec<usize> {
    let is_field = |&depth: &usize| matches!(place.projections[depth], Projection::Field(_));
    let depths = variable.place.depth()..place.depth();
    depths.filter(is_field).collect()
}
