//! Turns the effects of one function into facts and a source map.

mod complete;
mod copies;
mod declare;
mod locate;
mod statements;
mod steps;

use std::sync::Arc;

use declare::Declarer;
use locate::Locator;
use ownlog_datalog::data::{Database, Schema};
use ownlog_text::syntax::Fault;
use steps::Steps;

use super::declarations::Declarations;
use super::effects::Effects;
use super::hazards::hazards;
use super::sites::Files;
use super::syntax::Function;
use super::values::Values;
use crate::front::body::{Builder, validate};
use crate::front::source_map::SourceMap;

/// What the functions of one file share.
pub struct Context<'c, 's> {
    pub declarations: &'c Declarations<'s>,
    pub files: &'c Files<'s>,
    pub schema: &'c Arc<Schema>,
}

pub fn lower<'s>(
    function: &Function<'s>,
    context: &Context<'_, 's>,
) -> Result<(Database, SourceMap), Fault> {
    let Context {
        declarations,
        files,
        schema,
    } = *context;
    let mut values = Values::of(function, declarations)?;
    let mut effects = Effects::of(function, &values, declarations);
    let hazards = hazards(function, &values, &effects);
    if !hazards.is_empty() {
        for copy in hazards {
            values.owns[copy] = true;
        }
        effects = Effects::of(function, &values, declarations);
    }
    let mut places = effects.places;
    let mut effects = effects.list;
    complete::fields(&mut places, &mut effects, &values, declarations);
    complete::definitions(&places, &mut effects, function);
    effects.sort_by_key(|effect| effect.moment);

    let mut facts = Database::new(schema);
    let (steps, layout) = Steps::of(function, &values, &effects, &mut facts.symbols);
    let mut builder = Builder::new(facts, layout);
    steps.connect(function, &mut builder);
    let locator = Locator { function, files };
    let mut declarer = Declarer::new(builder, locator, declarations, &places);
    declarer.owned_parameters();
    for step in &steps.list {
        statements::lower(&mut declarer, step);
    }
    let mut facts = declarer.builder.finish().facts;
    copies::add_existing(function, &values, &mut facts);
    validate(&facts).map_err(|finding| Fault {
        span: function.span,
        message: finding.cause,
    })?;
    Ok((facts, declarer.map))
}
