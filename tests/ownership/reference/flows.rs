//! Where the loans of each variable go, statement by statement.

use std::collections::BTreeSet;

use super::body::Body;
use crate::program::Place;

/// Within one statement, the target gets the loans that the source had before it.
pub struct Flow<'a> {
    pub source: &'a str,
    pub target: &'a str,
    pub is_def: bool,
}

/// Those of one statement.
pub struct Flows<'a> {
    pub each: Vec<Flow<'a>>,
    /// The holders that its arguments may refer to.
    pub read: Vec<&'a str>,
}

pub fn flows<'a>(body: &Body<'a>) -> Vec<Flows<'a>> {
    // What each variable refers to, anywhere in the body, and what it can change.
    let (mut borrows, mut writable, mut lent) = (Vec::new(), Vec::new(), Vec::new());
    for node in &body.nodes {
        borrows.extend(
            node.borrows
                .iter()
                .map(|(from, to)| (from.root(), to.root())),
        );
        for (from, to) in node.borrows.iter().chain(&node.holds) {
            if !body.is_shared_reference(from) && !body.is_shared_reference(to) {
                writable.push((from.root(), to.root()));
                // `holds` of a holder gives what that can change, and not the holder itself.
                if body.references.contains(from) || body.references.contains(to) {
                    lent.push((from.root(), to.root()));
                }
            }
        }
    }
    let mut all = Vec::new();
    for node in &body.nodes {
        let (mut flows, mut read) = (Vec::new(), Vec::new());
        let mut flow = |source, target, is_def| {
            flows.push(Flow {
                source,
                target,
                is_def,
            })
        };
        for &(reference, target) in &node.borrows {
            flow(target.root(), reference.root(), false);
        }
        for &(holder, source) in &node.holds {
            flow(source.root(), holder.root(), true);
        }
        for part in node.defs.iter().filter(|place| place.0 != place.root()) {
            flow(part.root(), part.root(), true);
        }
        for gain in &node.gains {
            let mut sources = BTreeSet::from([gain.source.root()]);
            if body.references.contains(gain.source) {
                sources = chain(gain.source.root(), &borrows);
                sources.retain(|source| !body.references.contains(&Place::from(*source)));
            }
            // The call reads them, whether or not it keeps their loans.
            read.extend(&sources);
            if !gain.may_be_kept {
                continue;
            }
            let reached = chain(gain.target.root(), &writable);
            let beyond = lent.iter().filter(|(from, _)| reached.contains(from));
            let targets = beyond.map(|&(_, to)| to).chain([gain.target.root()]);
            for target in targets {
                for &source in &sources {
                    flow(source, target, false);
                    for (holder, _) in node.holds.iter().filter(|(_, from)| from.0 == target) {
                        flow(source, holder.root(), true);
                    }
                }
            }
        }
        all.push(Flows { each: flows, read });
    }
    all
}

/// The variable, and all that a chain of these links leads to from it.
pub fn chain<'a>(variable: &'a str, links: &[(&'a str, &'a str)]) -> BTreeSet<&'a str> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![variable]);
    while let Some(variable) = pending.pop() {
        if found.insert(variable) {
            let onward = links.iter().filter(|(from, _)| *from == variable);
            pending.extend(onward.map(|&(_, to)| to));
        }
    }
    found
}
