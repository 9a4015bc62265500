//! Writes a program's copies and destroys into its text. All else stays as it is, comments too.

mod edges;
mod editor;
mod insertions;
mod statements;

use std::sync::Arc;

use editor::Editor;
use insertions::Insertions;
use ownlog_datalog::data::TypedRow;
use ownlog_text::{Error, Result, Source};
use rustc_hash::FxHashMap;

use crate::facts::schema::{CfgEdge, ConsumeAt, CopyAt, DefAt, DestroyAt, Entry, UseAt};
use crate::front::own::{self, Blocks};
use crate::ir;
use crate::query::Results;

/// With these, a copy or a destroy can fall on an operand or an edge that the text does not have.
const BARE_FACTS: [&str; 7] = [
    CfgEdge::NAME,
    Entry::NAME,
    DefAt::NAME,
    UseAt::NAME,
    ConsumeAt::NAME,
    CopyAt::NAME,
    DestroyAt::NAME,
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
    refuse_bare_facts(source, body)?;
    let (blocks, layout) = Blocks::of(source, body, results.symbols_mut())?;
    let mut insertions = Insertions::of(results, &layout)?;
    // Where both start a block, the destroys of the edge into it come first.
    edges::write(editor, body, &blocks, &layout, &mut insertions);
    for block in &body.blocks {
        let points = layout.statements(blocks.id(&block.name));
        statements::write(editor, block, points, &mut insertions);
    }
    match insertions.left_over() {
        None => Ok(()),
        Some(cause) => {
            let error = Error::new(cause).in_file(source.name().as_ref());
            Err(error.help("`ownlog check` shows the place"))
        }
    }
}

fn refuse_bare_facts(source: &Arc<Source>, body: &ir::Body) -> Result<()> {
    let statements = body.blocks.iter().flat_map(|block| &block.statements);
    let effects = statements.flat_map(|it| it.at_start.iter().chain(&it.at_mid));
    let headers = body.headers.iter().map(|header| &header.name);
    for name in headers.chain(effects.map(|effect| &effect.name)) {
        if BARE_FACTS.contains(&name.text.as_str()) {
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
