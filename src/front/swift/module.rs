//! All the functions of one SIL text, and what they tell about each other.

use std::sync::Arc;

use ownlog_datalog::data::Schema;
use ownlog_text::syntax::Fault;
use ownlog_text::{Error, Result, Source};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::declarations::Declarations;
use super::lower::{Context, lower};
use super::opcodes::Op;
use super::parse::{outline, parse_function};
use super::sites::Files;
use super::syntax::Function;
use crate::front::Body;
use crate::front::source_map::Overview;

/// The compiler puts this on the original of a closure that it has specialised, and checks only the
/// copy.
const SUPERSEDED: &str = r#"_semantics "sil.optimizer.moveonly.diagnostic.ignore""#;

pub struct Module<'s> {
    source: &'s Arc<Source>,
    /// A function that does not parse stands here as its error.
    pub functions: Vec<Result<Function<'s>>>,
    pub declarations: Declarations<'s>,
    is_dump: bool,
    is_raw_stage: bool,
}

impl<'s> Module<'s> {
    /// If `printed_apart` has any lines, they are read for declarations in place of the text's own.
    pub fn parse(source: &'s Arc<Source>, printed_apart: &[&'s str]) -> Self {
        let outline = outline(source.text());
        let pieces = outline.functions.par_iter();
        let mut functions: Vec<_> = pieces.map(|piece| parse_function(source, piece)).collect();

        let mut declarations = observe_all(&functions);
        if printed_apart.is_empty() {
            declarations.read(&outline.declarations);
        } else {
            declarations.read(printed_apart);
        }

        functions.retain(|function| !function.as_ref().is_ok_and(|it| it.has(SUPERSEDED)));
        for fault in outline.unfinished {
            functions.push(Err(fault.into_error(source)));
        }
        Self {
            source,
            functions,
            declarations,
            is_dump: outline.is_dump,
            is_raw_stage: outline.is_raw_stage,
        }
    }

    /// What is wrong with SIL from too early or too late in the compiler.
    pub fn wrong_stage(&self) -> Option<&'static str> {
        if self.functions.is_empty() {
            return Some("no body here: expected at least one SIL function");
        }
        let parsed = || self.functions.iter().flatten();
        if !self.is_dump && parsed().any(|function| self.is_raw(function)) {
            return Some("this is raw SILGen, in which variables are not resolved yet");
        }
        if parsed().next().is_some() && !parsed().any(Function::has_ownership) {
            return Some("this SIL has no ownership: no function in it is marked `[ossa]`");
        }
        None
    }

    fn is_raw(&self, function: &Function<'_>) -> bool {
        let instructions = || function.instructions.iter();
        if instructions().any(|it| it.op == Op::Raw) {
            return true;
        }
        // Later, only a variable that a closure captures is still in a box.
        self.is_raw_stage
            && instructions().any(|it| it.opcode == "alloc_box" && !it.subject.is_empty())
            && !instructions().any(|it| it.op == Op::PartialApply)
    }

    /// Calls `work` with the index and the body of each function, on all cores.
    pub fn each_body<T: Send>(
        &self,
        files: &Files<'s>,
        schema: &Arc<Schema>,
        work: impl Fn(usize, Result<Body>) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        let context = Context {
            declarations: &self.declarations,
            files,
            schema,
        };
        let occurrences = self.occurrences();
        let functions = self.functions.par_iter().enumerate();
        functions
            .map(|(index, function)| match function {
                Ok(function) => work(index, self.body(function, occurrences[index], &context)),
                Err(error) => work(index, Err(error.clone())),
            })
            .collect()
    }

    /// For each function, which one of its name it is, counted from 1. A dump has a function once
    /// for each time that the pass ran on it.
    fn occurrences(&self) -> Vec<usize> {
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        let mut occurrences = vec![1; self.functions.len()];
        for (index, function) in self.functions.iter().enumerate() {
            if let Ok(function) = function {
                let count = counts.entry(function.name).or_default();
                *count += 1;
                occurrences[index] = *count;
            }
        }
        occurrences
    }

    fn body(
        &self,
        function: &Function<'s>,
        occurrence: usize,
        context: &Context<'_, 's>,
    ) -> Result<Body> {
        let refuse = |fault| self.not_analysed(function, fault);
        require_known(function).map_err(refuse)?;
        let (facts, mut map) = lower(function, context).map_err(refuse)?;
        map.title = Some(function.title.unwrap_or(function.name).to_owned());
        // Most of the destroys in SIL are of temporaries. `annotate` shows those of variables.
        map.overview = Overview::CopyCounts;
        let name = match occurrence {
            1 => function.name.to_owned(),
            _ => format!("{}#{occurrence}", function.name),
        };
        Ok(Body {
            name: Some(name),
            map,
            ..Body::unnamed(facts)
        })
    }

    fn not_analysed(&self, function: &Function<'_>, fault: Fault) -> Error {
        let name = function.name;
        let subject = match function.title {
            Some(title) if title != name => format!("`{name}` ({title})"),
            _ => format!("`{name}`"),
        };
        let message = format!("{subject} is not analysed: {}", fault.message);
        Error::at(self.source.at(fault.span), message)
    }
}

fn observe_all<'s>(functions: &[Result<Function<'s>>]) -> Declarations<'s> {
    let parsed = functions.par_iter().flatten();
    parsed
        .fold(Declarations::default, |mut declarations, function| {
            declarations.observe(function);
            declarations
        })
        .reduce(Declarations::default, Declarations::merge)
}

/// Refuses a function unless the ownership of all its instructions is known.
fn require_known(function: &Function<'_>) -> Result<(), Fault> {
    if !function.has_ownership() {
        return Err(Fault::new(function.span, "it is not marked `[ossa]`"));
    }
    for instruction in &function.instructions {
        let opcode = instruction.opcode;
        let cause = match instruction.op {
            Op::Raw => format!("`{opcode}` belongs to raw SILGen"),
            Op::Unknown => format!("the ownership of the instruction `{opcode}` is unknown"),
            _ => continue,
        };
        return Err(Fault::new(instruction.span, cause));
    }
    Ok(())
}
