//! The user's names for places and lifetimes, which MIR only numbers.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::mir::{Statement, Variable};
use super::place::{Access, Place, Projection};
use super::sources::Mapper;
use super::spelling;

/// The name of each field that some statement of the body spells out, by the place that it ends.
pub struct Names<'t>(FxHashMap<Place<'t>, String>);

impl<'t> Names<'t> {
    pub fn learn(mapper: &mut Mapper<'_, 't>) -> Self {
        let mut names = Self(FxHashMap::default());
        for statement in mapper.mir.blocks.iter().flatten() {
            for mention in statement
                .mentions
                .iter()
                .filter(|mention| mention.access != Access::Storage)
            {
                names.learn_from(mapper, statement, &mention.place);
            }
        }
        names
    }

    fn learn_from(
        &mut self,
        mapper: &mut Mapper<'_, 't>,
        statement: &Statement<'t>,
        place: &Place<'t>,
    ) -> Option<()> {
        let variable = mapper.variable(place)?;
        let depths = variable.place.depth()..place.depth();
        let fields = depths
            .filter(|&depth| matches!(place.projections[depth], Projection::Field(_)))
            .collect_vec();
        let last = *fields
            .last()
            .filter(|&&last| !self.0.contains_key(&place.prefix(last + 1)))?;
        let site = mapper.site(statement.span)?;
        let [before, text, _] = mapper.text(site);
        if let Some(chain) = spelling::field_chain(text, &variable_name(variable), fields.len()) {
            self.0.extend(
                fields
                    .iter()
                    .zip(chain)
                    .map(|(depth, name)| (place.prefix(depth + 1), name.to_owned())),
            );
        } else if mapper.variable(&statement.mentions[0].place)?.span == statement.span {
            // The statement binds a variable of a pattern.
            self.0.insert(
                place.prefix(last + 1),
                spelling::field_of_binding(before, text)?.to_owned(),
            );
        }
        Some(())
    }

    pub fn of(&self, mapper: &Mapper<'_, 't>, place: &Place<'t>) -> Option<String> {
        let variable = mapper.variable(place)?;
        let mut name = variable_name(variable);
        for (depth, projection) in place
            .projections
            .iter()
            .enumerate()
            .skip(variable.place.depth())
        {
            match *projection {
                Projection::Field(number) => {
                    name = format!(
                        "{name}.{}",
                        self.0
                            .get(&place.prefix(depth + 1))
                            .map_or(number, String::as_str)
                    );
                }
                Projection::Index(index) => match index.split_once(" of ") {
                    Some((constant, _)) if !constant.starts_with('-') => {
                        name = format!("{name}[{constant}]")
                    }
                    _ => name += "[..]",
                },
                Projection::Cast(variant) if variant.chars().all(spelling::is_word) => {
                    name = format!("({name} as {variant})");
                }
                Projection::Deref
                    if place.projections[depth..]
                        .iter()
                        .all(|later| *later == Projection::Deref) =>
                {
                    name.insert(0, '*');
                }
                Projection::Deref | Projection::Cast(_) => {}
            }
        }
        Some(name)
    }
}

/// A closure that captures `x.a` calls it `x__a`.
fn variable_name(variable: &Variable<'_>) -> String {
    if variable.place.depth() > 0 {
        variable.name.replace("__", ".")
    } else {
        variable.name.to_owned()
    }
}

/// A lifetime is known by the parameter or the result in whose type it stands. The origins of a type
/// are numbered from left to right, so they pair up with its lifetimes unless some are hidden.
pub fn origin_name(mapper: &mut Mapper<'_, '_>, origin: &str) -> Option<String> {
    if origin == "'?0" {
        return Some("'static".to_owned());
    }
    let number = |origin: &str| origin.trim_start_matches("'?").parse::<usize>().ok();
    let (declared, mut unnamed) = (&mapper.mir.declared_origins, None);
    for &(_, inner, span) in declared.iter().filter(|(other, ..)| *other == origin) {
        let Some(site) = mapper.site(Some(span)) else {
            continue;
        };
        let [_, text, after] = mapper.text(site);
        // Each tie is listed both ways, and the caller's origins have the lower numbers.
        let ties = declared
            .iter()
            .filter(|&&(a, b, other)| other == span && number(a) < number(b));
        let inners = ties
            .map(|&(_, inner, _)| number(inner))
            .sorted()
            .dedup()
            .collect_vec();
        let lifetimes = spelling::lifetimes(spelling::annotated_type(after).unwrap_or(text));
        let position = inners.iter().position(|&other| other == number(inner));
        if let Some(name) = position
            .filter(|_| inners.len() == lifetimes.len())
            .and_then(|at| lifetimes[at])
        {
            return Some(name.to_owned());
        }
        unnamed = unnamed.or_else(|| Some(format!("'_ in {}", text.split_whitespace().join(" "))));
    }
    unnamed
}
