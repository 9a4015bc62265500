//! A `.own` file as a program.

use std::path::Path;
use std::sync::Arc;

use ownlog_text::{Result, Source};
use rayon::prelude::*;

use crate::facts::schema::{ABOUT_CALLS, AssumeCopyable, BUILTIN};
use crate::front::{Body, own};
use crate::ir;
use crate::rules::RuleSet;
use crate::whole::{Contributions, Pass, Whole, each_index};

/// A file that is parsed. A body is lowered again for each pass, as its facts are much larger.
pub struct OwnFile<'r> {
    source: Arc<Source>,
    program: own::Program<'r>,
    bodies: Vec<ir::Body>,
    assume_copyable: bool,
}

impl<'r> OwnFile<'r> {
    pub fn parse(source: &Arc<Source>, rules: &'r RuleSet, assume_copyable: bool) -> Result<Self> {
        let (program, bodies) = own::read(source, rules)?;
        Ok(Self {
            source: Arc::clone(source),
            program,
            bodies,
            assume_copyable,
        })
    }

    /// The program of its bodies, if it has several, with what these rules gather from them.
    pub fn link(&self, rule_sets: &[&RuleSet]) -> Result<Option<Arc<Whole>>> {
        if self.bodies.len() == 1 {
            return Ok(None);
        }
        let source = Arc::clone(&self.source);
        let assume_copyable = self.assume_copyable;
        // This runs within the caller's work on one body, so it stays on that thread.
        let reread = move |pass: &Pass<'_>| -> Contributions {
            let file = match OwnFile::parse(&source, pass.rules(), assume_copyable) {
                Ok(file) => file,
                Err(error) => return vec![Err(error)],
            };
            let bodies = 0..file.bodies.len();
            bodies
                .map(|index| file.lower(index)?.contribute(pass))
                .collect()
        };
        let whole = Whole::new(self.bodies.iter().any(has_calls)).reread_by(reread);
        for rules in rule_sets {
            whole.gather(rules, |pass| {
                each_index(self.bodies.len(), |index| {
                    self.lower(index)?.contribute(pass)
                })
            })?;
        }
        Ok(Some(Arc::new(whole)))
    }

    /// Each of its bodies, as a part of `whole`.
    pub fn bodies(&self, whole: Option<&Arc<Whole>>) -> Result<Vec<Body>> {
        let indexes = 0..self.bodies.len();
        indexes.map(|index| self.member(index, whole)).collect()
    }

    /// Calls `work` with each of those and their number, on all cores.
    pub fn each<T: Send>(
        &self,
        whole: Option<&Arc<Whole>>,
        work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        let count = self.bodies.len();
        let indexes = (0..count).into_par_iter();
        indexes
            .map(|index| work(self.member(index, whole), count))
            .collect()
    }

    fn member(&self, index: usize, whole: Option<&Arc<Whole>>) -> Result<Body> {
        let body = self.lower(index)?;
        Ok(match whole {
            Some(whole) => body.within(whole),
            None => body,
        })
    }

    fn lower(&self, index: usize) -> Result<Body> {
        let mut body = self.program.lower(&self.bodies[index])?;
        if self.assume_copyable {
            body.facts.database.add(AssumeCopyable {});
        }
        if body.name.is_none() {
            let stem = Path::new(self.source.name()).file_stem();
            body.name_by_path = stem.map(|stem| stem.to_string_lossy().into_owned());
        }
        Ok(body)
    }
}

/// Whether a header or an effect may give it a row of [`ABOUT_CALLS`].
fn has_calls(body: &ir::Body) -> bool {
    let is_about_calls = |word: &ir::Name| {
        let mut relations = ABOUT_CALLS.iter().map(|&table| &BUILTIN[table].name);
        matches!(word.text.as_str(), "params" | "call") || relations.any(|it| *it == word.text)
    };
    let statements = body.blocks.iter().flat_map(|block| &block.statements);
    let mut effects = statements.flat_map(|it| it.at_start.iter().chain(&it.at_mid));
    body.headers
        .iter()
        .any(|header| is_about_calls(&header.name))
        || effects.any(|effect| is_about_calls(&effect.name))
}
