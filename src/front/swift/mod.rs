//! Swift: from ownership SIL, as it stands before the compiler's move-only checker, to facts.
//!
//! [`split`] cuts the text into functions, which are parsed into [`syntax`] on all cores. Then, for each
//! function, [`operands`] says what its instructions do, [`values`] which of its copies can be looked
//! through, [`effects`] what happens to which of its [`places`], and [`lower`] writes that down as facts.

mod annotation;
mod compiler;
mod declarations;
mod effects;
mod hazards;
pub mod lexer;
mod lower;
mod operands;
mod places;
mod sites;
mod split;
pub mod syntax;
mod types;
mod values;

use std::path::Path;
use std::sync::Arc;

pub use annotation::{files_to_annotate, named_places};
use declarations::Declarations;
use operands::{Op, Role};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sites::Files;
use split::Outline;
use syntax::{Function, Ownership};

use super::Body;
use super::source_map::Overview;
use crate::facts::Schema;
use crate::text::{Error, Result, Source};

/// The compiler puts this on the original of a closure that it has specialised, and checks only the copy.
const SUPERSEDED: &str = r#"_semantics "sil.optimizer.moveonly.diagnostic.ignore""#;

/// Calls `work` with each function of a `.sil` file and the number of them, on all cores.
pub fn each_sil_body<T: Send>(
    path: &Path,
    schema: &Arc<Schema>,
    work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
) -> Result<Vec<Result<T>>> {
    let source = crate::files::read::read_source(path)?;
    let module = Module::parse(&source, &[]);
    module
        .require_stage()
        .map_err(|error| error.in_file(path))?;
    let files = Files::find(&source, module.functions.iter().flatten());
    Ok(module.each_body(&files, schema, |_, body, count| work(body, count)))
}

/// The same for a `.swift` file, which the `swiftc` on the PATH turns into SIL.
pub fn each_swift_body<T: Send>(
    path: &Path,
    schema: &Arc<Schema>,
    work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
) -> Result<Vec<Result<T>>> {
    let swift = crate::files::read::read_source(path)?;
    let compiled = compiler::compile(path, &swift)?;
    let source = Source::new(format!("{} (as SIL)", swift.name()), compiled.sil);
    let module = Module::parse(&source, &split::outline(&compiled.silgen).declarations);
    if module.functions.is_empty() {
        return Err(compiled
            .rejection
            .unwrap_or_else(|| Error::new("no body here: swiftc gave no function").in_file(path)));
    }
    let files = Files::compiled(&source, &swift, compiler::FILE_NAME);
    let mut results = module.each_body(&files, schema, |index, mut body, count| {
        if let (0, Ok(body)) = (index, &mut body) {
            body.warnings.clone_from(&compiled.warnings);
        }
        work(body, count)
    });
    results.extend(compiled.rejection.map(Err));
    Ok(results)
}

/// An instruction's function, its text, and whether it ends the lifetime of each operand that is owned.
type OperandOwnership = (String, String, Vec<Option<bool>>);

/// What the table says of each instruction in a SIL text, to be compared with the compiler's own.
pub fn sil_operand_ownership(text: &str) -> Result<Vec<OperandOwnership>> {
    let source = Source::new("<input>", text);
    let module = Module::parse(&source, &[]);
    let mut rows = Vec::new();
    for function in &module.functions {
        let function = function.as_ref().map_err(Error::clone)?;
        let values = values::Values::of(function, &module.declarations)
            .map_err(|it| it.into_error(&source))?;
        for instruction in function
            .instructions
            .iter()
            .filter(|instruction| instruction.op != Op::Raw)
        {
            let ends = instruction.operand_range().map(|at| {
                let value = function.operands[at];
                (values.origins[value].ownership == Ownership::Owned
                    && values.fates[value].is_substantial)
                    .then(|| {
                        matches!(
                            values.roles[at],
                            Role::Consume | Role::Forward | Role::Destroy
                        )
                    })
            });
            rows.push((
                function.name.to_owned(),
                text[instruction.span.range()].to_owned(),
                ends.collect(),
            ));
        }
    }
    Ok(rows)
}

struct Module<'s> {
    source: &'s Arc<Source>,
    functions: Vec<Result<Function<'s>>>,
    declarations: Declarations<'s>,
    is_dump: bool,
    is_raw_stage: bool,
}

impl<'s> Module<'s> {
    fn parse(source: &'s Arc<Source>, more_declarations: &[&'s str]) -> Self {
        let Outline {
            functions,
            declarations: lines,
            is_dump,
            is_raw_stage,
            unfinished,
        } = split::outline(source.text());
        let mut functions: Vec<_> = functions
            .par_iter()
            .map(|piece| Function::parse(source, piece))
            .collect();
        let observe = |mut declarations: Declarations<'s>, function: &Function<'s>| {
            declarations.observe(function);
            declarations
        };
        let mut declarations = (functions.par_iter().flatten())
            .fold(Declarations::default, observe)
            .reduce(Declarations::default, Declarations::merge);
        declarations.read(if more_declarations.is_empty() {
            &lines
        } else {
            more_declarations
        });
        functions.retain(|function| {
            !function
                .as_ref()
                .is_ok_and(|it| it.attributes.contains(&SUPERSEDED))
        });
        functions.extend(
            unfinished
                .into_iter()
                .map(|fault| Err(fault.into_error(source))),
        );
        Self {
            source,
            functions,
            declarations,
            is_dump,
            is_raw_stage,
        }
    }

    /// Refuses SIL from too early or too late in the compiler.
    fn require_stage(&self) -> Result<()> {
        let parsed = || self.functions.iter().flatten();
        let is_raw = |function: &Function<'_>| {
            let has = |holds: fn(&syntax::Instruction<'_>) -> bool| {
                function.instructions.iter().any(holds)
            };
            // Later, only a variable that is captured is still in a box.
            let has_box = || has(|it| it.opcode == "alloc_box" && !it.subject.is_empty());
            has(|it| it.op == Op::Raw)
                || (self.is_raw_stage && has_box() && !has(|it| it.op == Op::PartialApply))
        };
        let problem = if self.functions.is_empty() {
            "no body here: expected at least one SIL function"
        } else if !self.is_dump && parsed().any(is_raw) {
            "this is raw SILGen, in which variables are not resolved yet"
        } else if parsed().next().is_some()
            && !parsed().any(|function| function.attributes.contains(&"ossa"))
        {
            "this SIL has no ownership: no function in it is marked `[ossa]`"
        } else {
            return Ok(());
        };
        Err(Error::new(problem).help(format!(
            "check the `.swift` file, or get its SIL with `{}`",
            compiler::COMMAND
        )))
    }

    fn not_analysed(&self, function: &Function<'_>, span: crate::text::Span, cause: &str) -> Error {
        let title = function
            .title
            .filter(|&title| title != function.name)
            .map(|title| format!(" ({title})"));
        let message = format!(
            "`{}`{} is not analysed: {cause}",
            function.name,
            title.unwrap_or_default()
        );
        Error::at(self.source.at(span), message)
    }

    fn require_known(&self, function: &Function<'_>) -> Result<()> {
        let (span, cause) = match function
            .instructions
            .iter()
            .find(|it| matches!(it.op, Op::Unknown | Op::Raw))
        {
            _ if !function.attributes.contains(&"ossa") => {
                (function.span, "it is not marked `[ossa]`".to_owned())
            }
            Some(raw) if raw.op == Op::Raw => {
                (raw.span, format!("`{}` belongs to raw SILGen", raw.opcode))
            }
            Some(unknown) => (
                unknown.span,
                format!(
                    "the ownership of the instruction `{}` is unknown",
                    unknown.opcode
                ),
            ),
            None => return Ok(()),
        };
        Err(self.not_analysed(function, span, &cause))
    }

    fn each_body<T: Send>(
        &self,
        files: &Files<'s>,
        schema: &Arc<Schema>,
        work: impl Fn(usize, Result<Body>, usize) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        let context = lower::Context {
            declarations: &self.declarations,
            files,
            schema,
        };
        // A dump has a function once for each time that the pass ran on it.
        let mut seen: FxHashMap<&str, usize> = FxHashMap::default();
        let mut occurrence = |name| {
            *seen
                .entry(name)
                .and_modify(|count| *count += 1)
                .or_insert(1)
        };
        let occurrences: Vec<usize> = self
            .functions
            .iter()
            .map(|it| it.as_ref().map_or(1, |it| occurrence(it.name)))
            .collect();
        let body = |function: &Function<'s>, occurrence: usize| {
            self.require_known(function)?;
            let (facts, mut map) = lower::lower(function, &context)
                .map_err(|fault| self.not_analysed(function, fault.span, &fault.message))?;
            let name = if occurrence > 1 {
                format!("{}#{occurrence}", function.name)
            } else {
                function.name.to_owned()
            };
            map.title = Some(function.title.unwrap_or(function.name).to_owned());
            // Most of the destroys in SIL are of temporaries. `annotate` shows those of variables.
            map.overview = Overview::CopyCounts;
            Ok(Body {
                name: Some(name),
                map,
                ..Body::unnamed(facts)
            })
        };
        (self.functions.par_iter().zip(occurrences).enumerate())
            .map(|(index, (function, occurrence))| {
                let body = function
                    .as_ref()
                    .map_err(Error::clone)
                    .and_then(|it| body(it, occurrence));
                work(index, body, self.functions.len())
            })
            .collect()
    }
}
