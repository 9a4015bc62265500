//! Fills the source map of one body.

use itertools::Itertools;
use ownlog_datalog::data::Database;

use super::background::Background;
use super::captures::{find_captures, narrow_closures};
use super::details::Details;
use super::lifetimes::name_lifetimes;
use super::names::Names;
use super::sites::Sites;
use super::spelling;
use super::statements::locate_points;
use super::variables::Variables;
use crate::facts::Nesting;
use crate::facts::schema::{ChildPath, Place as Path, UnnamedLoan};
use crate::front::rust::compile::Rejection;
use crate::front::rust::facts::{Borrow, Matched, variable_of};
use crate::front::rust::mir::{Statement, Variable};
use crate::front::source_map::{Mention, Role};

/// Only a crate that rustc rejects has a `background`. `rejections` are those of this body.
pub fn describe(
    body: &Matched<'_, '_>,
    background: Option<&Background>,
    rejections: &[Rejection],
    facts: &mut Database,
    sites: &mut Sites<'_>,
) {
    let variables = Variables::of(body.mir);
    locate_points(body, &variables, sites);
    narrow_closures(body, sites);
    let mut names = Names::learn(body.mir, &variables, sites);
    if let Some(background) = background {
        let captures = find_captures(body, background, sites);
        for capture in &captures {
            names.learn_capture(&capture.mention.place, capture.name);
        }
        let details = Details {
            body,
            variables: &variables,
            captures: captures.into_iter().into_group_map_by(|it| it.step.mid),
        };
        details.add(background, rejections, facts, sites);
    }
    for (path, place) in body.paths.known() {
        if let Some(name) = names.of(place) {
            sites.map.names.insert(path.0, name);
        }
        if let Some(variable) = variables.around(place).filter(|it| it.place == *place) {
            declare(path, variable, facts, sites);
        }
    }
    name_remaining_paths(facts, sites);
    name_loans(body, &names, facts, sites);
    name_lifetimes(body.mir, &variables, facts, sites);
}

fn declare(path: Path, variable: &Variable<'_>, facts: &Database, sites: &mut Sites<'_>) {
    let Some(site) = variable.span.and_then(|span| sites.site(span)) else {
        return;
    };
    sites.map.mentions.push(Mention {
        point: None,
        place: path,
        role: Role::Definition,
        operand: None,
        site,
    });
    if variable.place.is_whole_local()
        && let Some(local) = variable_of(facts, variable.place.local)
    {
        sites.map.names.insert(local.0, variable.name.to_owned());
    }
}

/// A path that no statement moves or assigns has no known place. It goes by the one around it.
fn name_remaining_paths(facts: &Database, sites: &mut Sites<'_>) {
    let names = &mut sites.map.names;
    let nesting = Nesting::of(facts);
    for ChildPath { child, .. } in facts.rows() {
        if let Some(name) = nesting.outwards(child).find_map(|path| names.get(&path.0)) {
            names.insert(child.0, name.clone());
        }
    }
}

fn name_loans<'t>(
    body: &Matched<'_, 't>,
    names: &Names<'_, '_, 't>,
    facts: &mut Database,
    sites: &mut Sites<'_>,
) {
    for Borrow {
        loan,
        statement,
        borrowed,
    } in body.loans(facts)
    {
        let name = names.of(&borrowed.place);
        let name = name.or_else(|| expression(statement, sites));
        if name.is_none() {
            facts.add(UnnamedLoan { loan });
        }
        let name = name.unwrap_or_else(|| "a temporary".to_owned());
        sites.map.names.insert(loan.0, name);
    }
}

fn expression(statement: &Statement<'_>, sites: &mut Sites<'_>) -> Option<String> {
    let site = sites.site(statement.span?)?;
    spelling::short_expression(&sites.passage(site)).map(str::to_owned)
}
