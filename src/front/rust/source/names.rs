//! The user's names for places, whose fields MIR only numbers.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::sites::{Excerpt, Sites};
use super::spelling;
use super::variables::Variables;
use crate::front::rust::mir::{Access, Mir, Place, Projection, Statement, Variable};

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
            for mention in statement
                .mentions
                .iter()
                .filter(|it| it.access != Access::Storage)
            {
                names.learn_from(statement, &mention.place, sites);
            }
        }
        names
    }

    fn learn_from(
        &mut self,
        statement: &Statement<'t>,
        place: &Place<'t>,
        sites: &mut Sites<'_>,
    ) -> Option<()> {
        let variable = self.variables.around(place)?;
        let is_field = |&depth: &usize| matches!(place.projections[depth], Projection::Field(_));
        let depths = (variable.place.depth()..place.depth())
            .filter(is_field)
            .collect_vec();
        let innermost = place.prefix(depths.last()? + 1);
        if self.fields.contains_key(&innermost) {
            return None;
        }
        let site = sites.site(statement.span?)?;
        let Excerpt { before, text, .. } = sites.excerpt(site);
        if let Some(chain) = spelling::field_chain(text, &variable_name(variable), depths.len()) {
            for (depth, name) in depths.iter().zip(chain) {
                self.fields.insert(place.prefix(depth + 1), name.to_owned());
            }
        } else if self.variables.around(&statement.mentions[0].place)?.span == statement.span {
            // The statement binds a variable of a pattern.
            self.fields.insert(
                innermost,
                spelling::field_of_binding(before, text)?.to_owned(),
            );
        }
        Some(())
    }

    /// Nothing for a place in a temporary.
    pub fn of(&self, place: &Place<'t>) -> Option<String> {
        let variable = self.variables.around(place)?;
        let mut name = variable_name(variable);
        for (depth, projection) in place
            .projections
            .iter()
            .enumerate()
            .skip(variable.place.depth())
        {
            let only_derefs_follow = || {
                place.projections[depth..]
                    .iter()
                    .all(|it| *it == Projection::Deref)
            };
            name = match projection {
                Projection::Field(number) => match self.fields.get(&place.prefix(depth + 1)) {
                    Some(field) => format!("{name}.{field}"),
                    None => format!("{name}.{number}"),
                },
                Projection::Element(offset) => format!("{name}[{offset}]"),
                Projection::Index(_) | Projection::Elements { .. } | Projection::FromEnd => {
                    name + "[..]"
                }
                Projection::Cast(variant) if variant.chars().all(spelling::is_word) => {
                    format!("({name} as {variant})")
                }
                Projection::Deref if only_derefs_follow() => format!("*{name}"),
                Projection::Deref | Projection::Cast(_) => name,
            };
        }
        Some(name)
    }
}

/// A closure that captures `x.a` calls it `x__a`.
fn variable_name(variable: &Variable<'_>) -> String {
    if variable.place.is_whole_local() {
        variable.name.to_owned()
    } else {
        variable.name.replace("__", ".")
    }
}
