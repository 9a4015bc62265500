//! Cuts a failing program down to one that a person can read.

use crate::module::Module;
use crate::program::{Effect, Exit, Header, Program};

/// Deletes one piece at a time for as long as `fails` holds. No deletion makes an input error.
pub fn shrink(mut program: Program, mut fails: impl FnMut(&Program) -> bool) -> Program {
    while let Some(smaller) = deletions(&program).into_iter().find(&mut fails) {
        program = smaller;
    }
    program
}

/// The same for a module. Here a deletion can make an input error, which `fails` must refuse.
pub fn shrink_module(mut module: Module, mut fails: impl FnMut(&Module) -> bool) -> Module {
    loop {
        let before = module.clone();
        for index in (0..module.functions.len()).rev() {
            let mut without = module.clone();
            without.functions.remove(index);
            if fails(&without) {
                module = without;
                continue;
            }
            let body = module.functions[index].body.clone();
            module.functions[index].body = shrink(body, |smaller| {
                let mut changed = module.clone();
                changed.functions[index].body = smaller.clone();
                fails(&changed)
            });
        }
        if module == before {
            return module;
        }
    }
}

fn deletions(program: &Program) -> Vec<Program> {
    let mut smaller = Vec::new();
    let mut edit = |change: &dyn Fn(&mut Program)| {
        let mut copy = program.clone();
        change(&mut copy);
        tidy(&mut copy);
        smaller.push(copy);
    };
    for b in 1..program.blocks.len() {
        edit(&|p| bypass(p, b));
    }
    for (b, block) in program.blocks.iter().enumerate() {
        for t in 0..block.targets().len() {
            edit(&|p| {
                if let Exit::Goto(targets) = &mut p.blocks[b].exit {
                    targets.remove(t);
                }
            });
        }
        for (s, statement) in block.statements.iter().enumerate() {
            edit(&|p| drop(p.blocks[b].statements.remove(s)));
            for (e, effect) in statement.iter().enumerate() {
                for index in 0..effect.places().len().max(1) {
                    edit(&|p| remove_place(&mut p.blocks[b].statements[s], e, index));
                }
            }
        }
    }
    for (h, (header, places)) in program.headers.iter().enumerate() {
        // Calls must keep their number of arguments.
        if *header == Header::Params && program.blocks.is_empty() {
            continue;
        }
        for index in 0..places.len() {
            edit(&|p| drop(p.headers[h].1.remove(index)));
        }
    }
    smaller
}

/// Removes a block. Those that went to it go to its targets instead.
fn bypass(program: &mut Program, index: usize) {
    let removed = program.blocks.remove(index);
    for block in &mut program.blocks {
        if let Exit::Goto(targets) = &mut block.exit
            && targets.contains(&removed.name)
        {
            targets.extend_from_slice(removed.targets());
            targets.retain(|target| *target != removed.name);
        }
    }
}

fn remove_place(statement: &mut Vec<Effect>, effect: usize, index: usize) {
    match &mut statement[effect] {
        Effect::Def(places) | Effect::Use(places) | Effect::End(places) if places.len() > 1 => {
            drop(places.remove(index));
        }
        Effect::Consume(operands) if operands.len() > 1 => drop(operands.remove(index)),
        _ => drop(statement.remove(effect)),
    }
}

fn tidy(program: &mut Program) {
    program.headers.retain(|(_, places)| !places.is_empty());
    for block in &mut program.blocks {
        if block.exit == Exit::Goto(Vec::new()) {
            block.exit = Exit::Return;
        }
    }
}
