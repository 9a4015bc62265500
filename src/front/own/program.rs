//! A file of functions, and what all its bodies need while they are lowered.

use std::path::Path;
use std::sync::Arc;

use ownlog_text::{Error, Result, Source};

use super::functions::{Functions, Parameters};
use super::kept::KeptLines;
use super::{lower, parse};
use crate::front::Body;
use crate::front::body::Unread;
use crate::front::positions::SourceFiles;
use crate::ir;
use crate::rules::RuleSet;

pub struct Program<'r> {
    pub(super) source: Arc<Source>,
    pub(super) rules: &'r RuleSet,
    pub(super) unread: Unread<'r>,
    pub(super) functions: Functions,
    pub(super) kept: KeptLines,
    /// Those that `at` names.
    pub(super) files: SourceFiles,
}

/// A program, and the bodies to [`lower`](Program::lower) with it. A declaration is no body.
pub fn read<'r>(source: &Arc<Source>, rules: &'r RuleSet) -> Result<(Program<'r>, Vec<ir::Body>)> {
    let functions = parse::functions(source)?;
    let directory = Path::new(source.name()).parent();
    let mut files = SourceFiles::new(directory.unwrap_or(Path::new("")));
    files.add(Arc::clone(source));
    let program = Program {
        source: Arc::clone(source),
        rules,
        unread: Unread::of(rules),
        functions: Functions::of(&functions, &rules.schema),
        kept: KeptLines::of(source),
        files,
    };
    let mut bodies = Vec::with_capacity(functions.len());
    for function in functions {
        if function.blocks.is_empty() {
            program.check_declaration(function)?;
        } else {
            bodies.push(function);
        }
    }
    Ok((program, bodies))
}

impl Program<'_> {
    pub fn lower(&self, body: &ir::Body) -> Result<Body> {
        lower::lower(self, body)
    }

    fn check_declaration(&self, mut declaration: ir::Body) -> Result<()> {
        // Its headers must be fit for a body, so they are tried with an empty one.
        if let Some(name) = &declaration.name {
            declaration.blocks.push(ir::Block {
                name: name.clone(),
                statements: Vec::new(),
                terminator: ir::Terminator::Return,
                span: name.span,
                inside: name.span,
            });
        }
        lower::check(self, &declaration)?;
        let parameters = Parameters::of(&declaration, &self.rules.schema);
        let modes = parameters.modes().unwrap_or_default();
        for (name, mode) in parameters.listed.into_iter().flatten().zip(modes) {
            if mode.is_none() {
                let message = format!(
                    "`{}` needs a mode: a function with no blocks has nothing to infer it from",
                    name.text
                );
                let error = Error::at(self.source.at(name.span), message);
                return Err(error.help("list it in `owned`, `borrowed` or `inout`"));
            }
        }
        Ok(())
    }
}
