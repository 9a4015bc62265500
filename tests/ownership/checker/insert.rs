//! Writes copy and destroy rows into the program that they describe.

use crate::program::{Block, Effect, Exit, Program, Statement};
use crate::rows::{PLACEMENTS, Rows, select, show};

pub fn insert(program: &Program, rows: &Rows) -> Result<Program, String> {
    let mut unplaced = Unplaced(select(rows, &PLACEMENTS));
    let entry = &program.blocks[0].name;
    let mut blocks = Vec::from_iter(unplaced.edge("Entry", entry, "Entry"));
    for block in &program.blocks {
        let mid = |index| format!("Mid({}[{index}])", block.name);
        let mut statements = Vec::new();
        for index in 0..=block.last() {
            let statement = block.statements.get(index).cloned().unwrap_or_default();
            statements.extend(unplaced.statement(&mid(index), statement));
        }
        let edges: Vec<Block> = (block.targets().iter())
            .filter_map(|to| unplaced.edge(&mid(block.last()), to, &block.name))
            .collect();
        let mut exit = block.exit.clone();
        if let Exit::Goto(targets) = &mut exit {
            for target in targets {
                if let Some(edge) = edges.iter().find(|edge| edge.targets().contains(target)) {
                    target.clone_from(&edge.name);
                }
            }
        }
        blocks.push(Block {
            name: block.name.clone(),
            statements,
            exit,
        });
        blocks.extend(edges);
    }
    if !unplaced.0.is_empty() {
        return Err(show("no place for ", &unplaced.0));
    }
    Ok(Program {
        headers: program.headers.clone(),
        blocks,
    })
}

/// The rows that are still to be written.
struct Unplaced(Rows);

impl Unplaced {
    fn statement(&mut self, mid: &str, mut statement: Statement) -> Vec<Statement> {
        let mut operand = 0;
        for effect in &mut statement {
            match effect {
                Effect::Use(places) => operand += places.len(),
                Effect::Consume(operands) => {
                    for consumed in operands {
                        let row = [
                            "copy_required",
                            mid,
                            &consumed.place.0,
                            &operand.to_string(),
                        ];
                        consumed.copied = self.0.remove(&row.map(str::to_owned)[..]);
                        operand += 1;
                    }
                }
                _ => {}
            }
        }
        let mut statements = match self.destroy(&["destroy_after_use", mid]) {
            None => vec![statement],
            Some(destroy) => {
                let is_def = |effect: &Effect| matches!(effect, Effect::Def(_));
                let (defs, operands): (Statement, _) = statement.into_iter().partition(is_def);
                let defs = (!defs.is_empty()).then_some(defs);
                [operands, destroy].into_iter().chain(defs).collect()
            }
        };
        statements.extend(self.destroy(&["destroy_after_def", mid]));
        statements
    }

    /// The block that splits an edge, if anything dies there.
    fn edge(&mut self, from: &str, to: &str, from_block: &str) -> Option<Block> {
        let destroy = self.destroy(&["destroy_on_edge", from, &format!("Start({to}[0])")])?;
        Some(Block {
            name: format!("{from_block}_to_{to}"),
            statements: vec![destroy],
            exit: Exit::Goto(vec![to.to_owned()]),
        })
    }

    /// The statement for the rows that are `position` and then a place.
    fn destroy(&mut self, position: &[&str]) -> Option<Statement> {
        let mut places = Vec::new();
        self.0.retain(|row| match row.split_last() {
            Some((place, columns)) if columns == position => {
                places.push(place.as_str().into());
                false
            }
            _ => true,
        });
        (!places.is_empty()).then(|| vec![Effect::Destroy(places)])
    }
}
