//! `--fix` on modules whose operands are copied at random.

use super::judge::is_accepted;
use super::{for_samples, is_a_full_run};
use crate::engine::{fix_copies, module_rows};
use crate::module::Module;
use crate::program::Effect;
use crate::rows::{compare, select};
use crate::written_copies::Snapshots;

/// The text of the module with some operands copied, and with snapshots. It may have errors.
fn with_copies(module: &Module, seed: u64) -> String {
    let mut module = module.clone();
    let mut snapshots = Snapshots::new(seed);
    let mut random = fastrand::Rng::with_seed(seed);
    for function in &mut module.functions {
        let blocks = function.body.blocks.iter_mut();
        for effect in blocks.flat_map(|block| &mut block.statements).flatten() {
            if let Effect::Consume(arguments) | Effect::Call { arguments, .. } = effect {
                arguments
                    .iter_mut()
                    .for_each(|it| it.copied = random.u8(..4) == 0);
            }
        }
        if random.bool() {
            snapshots.add_to(&mut function.body);
        }
    }
    snapshots.write_into(module.to_string())
}

#[test]
fn no_fix_brings_an_error_or_another_copy() {
    let mut removed = 0;
    for_samples(3, |module, rows| {
        if !is_accepted(rows) {
            return Ok(());
        }
        for seed in 0..2 {
            let text = with_copies(module, seed);
            let Some(before) = module_rows("default", &text).ok().filter(is_accepted) else {
                continue;
            };
            let fixed = fix_copies(&text).map_err(|fault| format!("fault: {fault}\n{text}"))?;
            removed += text.matches("copy(").count() - fixed.matches("copy(").count();
            let stable = ["copy_required", "parameter_mode"];
            for (name, after) in module_rows("default", &fixed)? {
                compare(&select(&before[&name], &stable), &select(&after, &stable))
                    .map_err(|rows| format!("other rows: in {name}\n{rows}\n{text}\n{fixed}"))?;
            }
        }
        Ok(())
    });
    assert!(removed >= 100 || !is_a_full_run(), "{removed}");
}
