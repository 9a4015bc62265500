//! The interpreter notices when the compiled code is broken on purpose.

use super::{SAMPLES, SCOPES, compiled};
use crate::toy_compiler::ir::{Instruction, Operation, Passing, Program};
use crate::toy_compiler::listing::listing;
use crate::toy_compiler::machine::run;
use crate::toy_compiler::memory::Failure;

/// The programs in which `change` has altered one instruction, or replaced it with several.
fn mutants(
    program: &Program,
    change: impl Fn(&Instruction) -> Option<Vec<Instruction>>,
) -> Vec<Program> {
    let mut mutants = Vec::new();
    for (f, function) in program.functions.iter().enumerate() {
        for (b, block) in function.blocks.iter().enumerate() {
            for (i, instruction) in block.instructions.iter().enumerate() {
                if let Some(replacement) = change(instruction) {
                    let mut mutant = program.clone();
                    mutant.functions[f].blocks[b]
                        .instructions
                        .splice(i..=i, replacement);
                    mutants.push(mutant);
                }
            }
        }
    }
    mutants
}

/// The failures of the mutants of all samples. One that does not fail must have changed nothing,
/// as when its instruction never runs.
fn failures(change: impl Fn(&Instruction) -> Option<Vec<Instruction>>) -> Vec<Failure> {
    let mut failures = Vec::new();
    for program in SAMPLES.map(compiled) {
        let right = run(&program);
        for mutant in mutants(&program, &change) {
            let wrong = run(&mutant);
            assert!(
                wrong.failure.is_some() || wrong == right,
                "{}",
                listing(&mutant)
            );
            failures.extend(wrong.failure);
        }
    }
    failures
}

#[track_caller]
fn assert_caught(failures: &[Failure], at_least: usize, usual: Failure) {
    let count = failures.iter().filter(|&&it| it == usual).count();
    assert!(count >= at_least, "{failures:?}");
}

fn is_destroy(instruction: &Instruction) -> bool {
    matches!(instruction.operation, Operation::Destroy { .. })
}

#[test]
fn a_dropped_destroy_is_caught() {
    let failures = failures(|it| is_destroy(it).then(Vec::new));
    assert_caught(&failures, 20, Failure::Leak);
    assert_caught(&failures, 1, Failure::Deadlock);
}

#[test]
fn a_doubled_destroy_is_caught() {
    let failures = failures(|it| is_destroy(it).then(|| vec![it.clone(), it.clone()]));
    assert_caught(&failures, 20, Failure::DoubleFree);
}

fn with_passing(instruction: &Instruction, old: Passing, new: Passing) -> Option<Vec<Instruction>> {
    let mut changed = instruction.clone();
    changed
        .operands
        .iter_mut()
        .find(|it| it.passing == old)?
        .passing = new;
    Some(vec![changed])
}

#[test]
fn a_dropped_copy_is_caught() {
    // Those of the letter, of the borrowed text, and of the pair under a reference.
    let failures = failures(|it| with_passing(it, Passing::Copy, Passing::Move));
    assert_eq!(failures.len(), 3);
    assert_caught(&failures, 2, Failure::UseAfterFree);
}

#[test]
fn a_needless_copy_is_caught() {
    let failures = failures(|it| with_passing(it, Passing::Move, Passing::Copy));
    assert_caught(&failures, 20, Failure::Leak);
    assert_caught(&failures, 1, Failure::UniqueValueCopied);
}

#[test]
fn a_wrong_flag_is_caught() {
    let program = compiled(SCOPES);
    let variables = &program.functions[0].variables;
    let failures_without = |flag: &str, value: i64| -> Vec<Failure> {
        let sets_flag = |it: &Instruction| {
            let target = it.target.as_ref().and_then(|it| variables.get(it.variable));
            it.operation == Operation::Int(value) && target.is_some_and(|it| it.name == flag)
        };
        let mutants = mutants(&program, |it| sets_flag(it).then(Vec::new));
        mutants.iter().filter_map(|it| run(it).failure).collect()
    };
    assert_eq!(failures_without("late?", 1), [Failure::Leak]);
    assert_eq!(failures_without("pair.left?", 1), [Failure::Leak]);
    assert_eq!(failures_without("pair.left?", 0), [Failure::DoubleFree]);
}

#[test]
fn a_destroy_that_ignores_its_condition_is_caught() {
    let failures = failures(|instruction| {
        let mut changed = instruction.clone();
        let Operation::Destroy {
            flag,
            if_variant_holds,
            ..
        } = &mut changed.operation
        else {
            return None;
        };
        *flag = None;
        *if_variant_holds = false;
        Some(vec![changed])
    });
    assert_caught(&failures, 2, Failure::DoubleFree);
    assert_caught(&failures, 1, Failure::WrongVariant);
}

#[test]
fn a_mutex_that_dies_before_its_guard_is_caught() {
    let mut program =
        compiled(r#"fn main() { let m = mutex("m"); let guard = lock(m); print(guard); }"#);
    assert_eq!(run(&program).failure, None);
    let code = &mut program.functions[0].blocks[0].instructions;
    let last = code.iter().rposition(is_destroy).unwrap();
    code.swap(last - 1, last);
    assert_eq!(run(&program).failure, Some(Failure::GuardOutlivesMutex));
}
