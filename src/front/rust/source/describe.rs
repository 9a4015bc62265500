//! Fills the source map of one body.

use ownlog_datalog::data::Database;

use super::lifetimes::name_lifetimes;
use super::names::Names;
use super::sites::Sites;
use super::spelling;
use super::statements::locate_points;
use super::variables::Variables;
use crate::facts::schema::Place as Path;
use crate::front::rust::facts::{Borrow, Matched};
use crate::front::rust::mir::{Statement, Variable};
use crate::front::source_map::{Mention, Role};

pub fn describe(body: &Matched<'_, '_>, facts: &Database, sites: &mut Sites<'_>) {
    let variables = Variables::of(body.mir);
    locate_points(body, &variables, sites);
    let names = Names::learn(body.mir, &variables, sites);
    for (path, place) in body.paths.known() {
        if let Some(name) = names.of(place) {
            sites.map.names.insert(path.0, name);
        }
        if let Some(variable) = variables.around(place).filter(|it| it.place == *place) {
            declare(path, variable, facts, sites);
        }
    }
    for Borrow {
        loan,
        statement,
        borrowed,
    } in body.loans(facts)
    {
        let name = names
            .of(&borrowed.place)
            .or_else(|| expression(statement, sites));
        sites
            .map
            .names
            .insert(loan.0, name.unwrap_or_else(|| "a temporary".to_owned()));
    }
    name_lifetimes(body.mir, facts, sites);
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
        && let Some(local) = facts
            .symbols
            .find(variable.place.local.to_string().as_bytes())
    {
        sites.map.names.insert(local, variable.name.to_owned());
    }
}

fn expression(statement: &Statement<'_>, sites: &mut Sites<'_>) -> Option<String> {
    let site = sites.site(statement.span?)?;
    spelling::short_expression(sites.excerpt(site).text).map(str::to_owned)
}
