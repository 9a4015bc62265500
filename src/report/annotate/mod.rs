//! Writes a program's copies, destroys and inferred modes into its text. All else stays as it is,
//! comments too.

mod edges;
mod editor;
mod effects;
mod insertions;
mod sequence;
mod split;
mod statements;

use std::sync::Arc;

use editor::Editor;
use insertions::Insertions;
use itertools::Itertools;
use ownlog_datalog::data::{InputRow, Schema, TableId};
use ownlog_text::{Error, Result, Source};
use rustc_hash::FxHashMap;

use crate::facts::schema::{
    ArgumentAt, CfgEdge, ConsumeAt, CopyAt, DefAt, DestroyAt, DestroyIfHeldAt, EndAt, Entry, UseAt,
};
use crate::front::body::Mode;
use crate::front::own::{self, Blocks};
use crate::ir;
use crate::query::Results;
use crate::query::ownership::inferred_modes;

/// With these, a copy or a destroy can fall on an operand or an edge that the text does not have.
const BARE_FACTS: [TableId; 10] = [
    CfgEdge::TABLE,
    Entry::TABLE,
    DefAt::TABLE,
    UseAt::TABLE,
    ConsumeAt::TABLE,
    CopyAt::TABLE,
    DestroyAt::TABLE,
    EndAt::TABLE,
    DestroyIfHeldAt::TABLE,
    ArgumentAt::TABLE,
];

/// The text of a `.own` file with `copy` and `destroy` written in. `analyses` are those of its
/// bodies. A body that has none stays as it is.
pub fn annotate(analyses: &mut [&mut Results<'_>]) -> Result<String> {
    let Some(source) = analyses.first().and_then(|it| it.map().files.first()) else {
        let message = "only an input that has source text can be annotated";
        return Err(Error::new(message));
    };
    let source = Arc::clone(source);
    let mut by_name = FxHashMap::default();
    for results in analyses {
        by_name.insert(results.name().map(str::to_owned), results);
    }
    let mut editor = Editor::new(source.text());
    for body in &own::bodies(&source)? {
        let name = body.name.as_ref().map(|name| name.text.clone());
        if let Some(results) = by_name.remove(&name) {
            annotate_body(&mut editor, &source, body, results)?;
        }
    }
    Ok(editor.finish())
}

fn annotate_body(
    editor: &mut Editor<'_>,
    source: &Arc<Source>,
    body: &ir::Body,
    results: &mut Results<'_>,
) -> Result<()> {
    let (Some(first), Some(last)) = (body.blocks.first(), body.blocks.last()) else {
        return Ok(());
    };
    refuse_bare_facts(source, body, &results.facts().schema)?;
    write_modes(editor, first, results)?;
    let (blocks, layout) = Blocks::of(source, body, results.symbols_mut())?;
    let mut insertions = Insertions::of(results, &layout)?;
    refuse_hidden_effects(source, &insertions, &results.facts().schema)?;
    // Where both start a block, the destroys of the edge into it come first.
    edges::write(editor, body, &blocks, &layout, &mut insertions);
    for block in &body.blocks {
        let points = layout.statements(blocks.id(&block.name));
        statements::write(editor, results.facts(), block, points, &mut insertions);
    }
    edges::write_missing_blocks(editor, last, &blocks, &layout, &mut insertions);
    match insertions.left_over() {
        None => Ok(()),
        Some(cause) => {
            let error = Error::new(cause).in_file(source.name().as_ref());
            Err(error.help("`ownlog check` shows the place"))
        }
    }
}

/// They become the last headers.
fn write_modes(
    editor: &mut Editor<'_>,
    first: &ir::Block,
    results: &mut Results<'_>,
) -> Result<()> {
    let inferred = inferred_modes(results)?;
    let symbols = &results.facts().symbols;
    for mode in Mode::ALL {
        let parameters = inferred.iter().filter(|it| it.mode == mode);
        let names = parameters.map(|it| symbols.name(it.parameter.0)).join(", ");
        if !names.is_empty() {
            editor.put_before(first.span.start, &format!("{} {{ {names} }}", mode.name()));
        }
    }
    Ok(())
}

fn refuse_bare_facts(source: &Arc<Source>, body: &ir::Body, schema: &Schema) -> Result<()> {
    let statements = body.blocks.iter().flat_map(|block| &block.statements);
    let effects = statements.flat_map(|it| it.at_start.iter().chain(&it.at_mid));
    let headers = body.headers.iter().map(|header| &header.name);
    for name in headers.chain(effects.map(|effect| &effect.name)) {
        let table = schema.find(&name.text);
        if table.is_some_and(|table| BARE_FACTS.contains(&table)) {
            let message = format!(
                "a program that gives `{}` as a bare fact cannot be annotated",
                name.text
            );
            let error = Error::at(source.at(name.span), message);
            return Err(error.help("write `def`, `use`, `consume`, `destroy` and `goto` instead"));
        }
    }
    Ok(())
}

/// An input of the user's hides the effect of its name, so the text would mean something else.
fn refuse_hidden_effects(source: &Source, insertions: &Insertions, schema: &Schema) -> Result<()> {
    let mut effects = insertions.effects().into_iter();
    let Some(hidden) = effects.find(|effect| schema.find(effect).is_some()) else {
        return Ok(());
    };
    let message =
        format!("`{hidden}` cannot be written in, as the rules have an input of that name");
    let error = Error::new(message).in_file(source.name().as_ref());
    Err(error.help("rename that input"))
}
