//! Checks that annotating added only copies and destroys. Otherwise an empty body would be a right
//! answer for every program.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use crate::print::commas;
use crate::program::{Block, Effect, Header, Program};

/// Whether `annotated`, with its copies, destroys and new blocks erased, is `original`.
pub fn gives(annotated: &Program, original: &Program) -> Result<(), String> {
    // More `fields` are harmless, since the machine takes its leaves from the original.
    for header in Header::all().filter(|&header| header != Header::Fields) {
        if BTreeSet::from_iter(annotated.declared(header)) != original.declared(header).collect() {
            return Err(format!("the header {} changed", header.keyword()));
        }
    }
    let resolve = |name| past_new_blocks(annotated, original, name);
    if resolve(&annotated.blocks[0].name) != Some(&original.blocks[0].name) {
        return Err("the entry changed".to_owned());
    }
    for before in &original.blocks {
        let same = annotated.block_index(&before.name).is_some_and(|index| {
            let after = &annotated.blocks[index];
            let targets: BTreeSet<_> = after.targets().iter().map(resolve).collect();
            moments(&without_new_references(after, original)) == moments(before)
                && discriminant(&after.exit) == discriminant(&before.exit)
                && targets == before.targets().iter().map(Some).collect()
        });
        if !same {
            return Err(format!("block {} changed", before.name));
        }
    }
    Ok(())
}

/// To split a statement that sets a reference and gives its old loans to a holder, `annotate` first
/// copies it to a new one.
pub fn sets_new_reference(effect: &Effect, original: &Program) -> bool {
    match effect {
        Effect::Borrow { reference, .. } | Effect::BorrowMut { reference, .. } => {
            original.named_places().all(|place| place != reference)
        }
        _ => false,
    }
}

fn without_new_references(block: &Block, original: &Program) -> Block {
    let mut block = block.clone();
    let mut copied = BTreeMap::new();
    for statement in &mut block.statements {
        for effect in statement.extract_if(.., |effect| sets_new_reference(effect, original)) {
            copied.insert(effect.places()[0].clone(), effect.places()[1].clone());
        }
        for effect in statement {
            if let Effect::Holds { source, .. } = effect {
                *source = copied.get(source).unwrap_or(source).clone();
            }
        }
    }
    block
}

/// The original block that `name` is or leads to. A new block may only destroy and go on.
fn past_new_blocks<'a>(
    annotated: &'a Program,
    original: &Program,
    name: &'a String,
) -> Option<&'a String> {
    if original.block_index(name).is_some() {
        return Some(name);
    }
    let block = &annotated.blocks[annotated.block_index(name)?];
    match block.targets() {
        [target] if moments(block).is_empty() => original.block_index(target).map(|_| target),
        _ => None,
    }
}

/// The effects of a block, grouped by what happens at once. Splitting a statement between its
/// operands and its `def`s does not change this.
fn moments(block: &Block) -> Vec<Vec<String>> {
    let mut moments = Vec::new();
    for statement in &block.statements {
        let (mut operands, mut defs) = (Vec::new(), Vec::new());
        for effect in statement {
            let each = |name: &'static str| {
                effect
                    .places()
                    .into_iter()
                    .map(move |place| format!("{name}({place})"))
            };
            match effect {
                Effect::Def(_) => defs.extend(each("def")),
                Effect::Use(_) => operands.extend(each("use")),
                Effect::Consume(_) => operands.extend(each("consume")),
                Effect::Call { callee, .. } => {
                    operands.push(format!("call({callee}, {})", commas(&effect.places())));
                }
                Effect::Holds { .. } => defs.push(effect.to_string()),
                Effect::Borrow { .. } | Effect::BorrowMut { .. } | Effect::Case { .. } => {
                    operands.push(effect.to_string());
                }
                Effect::End(_) | Effect::Destroy(_) | Effect::DestroyIfHeld(_) => {}
            }
        }
        operands.sort();
        defs.sort();
        moments.extend([operands, defs]);
    }
    moments.retain(|moment| !moment.is_empty());
    moments
}
