//! Runs the stages of a plan, with one leapjoin for each.
//!
//! The rows of a stage go on to the next a chunk at a time, so a rule takes little memory beyond
//! what it derives.

use std::sync::atomic::Ordering::Relaxed;

use super::execution::Execution;
use super::frog::{Bag, Bindings, leapjoin, sort_and_dedup};
use super::index::gallop;
use super::leapers::{Partial, StageLeapers};
use super::plan::{Aggregation, Stage};
use super::row::Row;
use super::sink::Lane;
use super::tuning::UNSORTED_CHUNKS;
use crate::data::Value;
use crate::language::Aggregator;

/// Takes `bindings` through `stages`, and the rows that come out into `lane`.
pub fn run<R: Row>(
    execution: &Execution<'_, '_, R>,
    stages: &[Stage],
    bindings: Bindings<'_, R>,
    lane: &mut Lane<R>,
) {
    let Some((stage, later)) = stages.split_first() else {
        return;
    };
    if bindings.rows().is_empty() || execution.is_halted() {
        return;
    }
    let aggregated = match &stage.aggregation {
        Some(aggregation) => aggregate(execution, aggregation, bindings.rows()),
        None => Vec::new(),
    };
    let leapers = StageLeapers::new(execution, stage, &aggregated);
    let chunk_rows = execution.context.engine.tuning.chunk_rows;
    let from_proposal = &stage.output.from_proposal[..];
    let computed = &stage.output.computed[..];
    let mut chunk = Bag::new(Vec::with_capacity(
        chunk_rows.min(2 * bindings.rows().len()),
    ));
    let mut previous = None;
    leapjoin(
        bindings,
        leapers,
        Partial::BLANK,
        |binding, partial, row| {
            let mut output =
                execution.copy_runs(partial.output, from_proposal, row, partial.key_len);
            if !computed.is_empty() {
                let proposal = row.skip(partial.key_len, execution.layout);
                output = execution.compute(output, computed, binding, proposal);
            }
            if previous == Some(output) {
                return;
            }
            previous = Some(output);
            chunk.push(output);
            if chunk.len() == chunk_rows {
                pass_on(execution, stage, later, &mut chunk, lane);
                execution.spend(0);
            }
        },
    );
    pass_on(execution, stage, later, &mut chunk, lane);
}

/// Empties a chunk of the rows of `stage` into the later stages, or into `lane` if there are none.
#[inline(never)]
fn pass_on<R: Row>(
    execution: &Execution<'_, '_, R>,
    stage: &Stage,
    later: &[Stage],
    chunk: &mut Bag<R>,
    lane: &mut Lane<R>,
) {
    // What was computed after a halt is not to be trusted.
    if execution.is_halted() {
        chunk.clear();
        return;
    }
    if later.is_empty() {
        execution.count_derived(chunk.len());
        let context = execution.context;
        let tuning = &context.engine.tuning;
        if let Err(overrun) = lane.append(chunk, execution.layout, tuning, context.meter) {
            execution.stop(overrun);
        }
    } else {
        execution.count_passed_on(chunk.len());
        if stage.projects {
            drop_duplicates(execution, later, chunk);
        }
        run(execution, later, chunk.as_bindings(), lane);
    }
    chunk.clear();
}

/// Duplicates would multiply from stage to stage. Before the last stage they cost less, and there
/// are often too few to pay for the sort, so it is skipped for a while whenever it found few.
fn drop_duplicates<R: Row>(execution: &Execution<'_, '_, R>, later: &[Stage], chunk: &mut Vec<R>) {
    if later.len() > 1 {
        return sort_and_dedup(chunk);
    }
    let to_skip = &execution.unsorted_chunks;
    let count_down = |left: u8| left.checked_sub(1);
    if to_skip.fetch_update(Relaxed, Relaxed, count_down).is_ok() {
        return;
    }
    let before = chunk.len();
    sort_and_dedup(chunk);
    if before - chunk.len() < before / 8 {
        to_skip.store(UNSORTED_CHUNKS, Relaxed);
    }
}

/// Sorted rows of each group of `bindings` with its result.
fn aggregate<R: Row>(
    execution: &Execution<'_, '_, R>,
    aggregation: &Aggregation,
    bindings: &[R],
) -> Vec<R> {
    let layout = execution.layout;
    let group_len = aggregation.group.len;
    let group_of = |&binding: &R| execution.pack(&aggregation.group, binding, R::EMPTY);
    let mut groups = Bag::new(bindings.iter().map(group_of).collect());
    sort_and_dedup(&mut groups);

    let mut lane = Lane::new(aggregation.match_len);
    run(
        execution,
        &aggregation.stages,
        groups.as_bindings(),
        &mut lane,
    );
    let mut results = Vec::new();
    if execution.is_halted() {
        return results;
    }
    let all_matches = match lane.take(execution.context.meter) {
        Ok(matches) => matches,
        Err(overrun) => {
            execution.stop(overrun);
            return results;
        }
    };
    let mut rest = &all_matches[..];
    for &group in groups.iter() {
        let last = group.ceiling(group_len, layout);
        let (matches, later) = rest.split_at(gallop(rest, |row| row <= last));
        rest = later;
        let targets = matches.iter().map(|row| row.get(group_len, layout) as i32);
        if let Some(result) = fold(aggregation.aggregator, targets) {
            results.push(execution.with_value(group, group_len, result as Value));
        }
    }
    results
}

/// None for the least or the greatest of nothing.
fn fold(aggregator: Aggregator, targets: impl ExactSizeIterator<Item = i32>) -> Option<i32> {
    match aggregator {
        Aggregator::Count => Some(targets.len() as i32),
        Aggregator::Sum => Some(targets.fold(0, i32::wrapping_add)),
        Aggregator::Min => targets.min(),
        Aggregator::Max => targets.max(),
    }
}
