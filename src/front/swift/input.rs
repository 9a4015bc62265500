//! The bodies of a `.sil` or a `.swift` file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ownlog_datalog::data::Schema;
use ownlog_text::{Error, Result, Source};

use super::compiler::{self, Compiled};
use super::module::Module;
use super::parse::outline;
use super::sites::Files;
use crate::files::read::read_source;
use crate::front::Body;

/// The functions of one file, which can be lowered any number of times.
pub struct Bodies {
    path: PathBuf,
    sil: Arc<Source>,
    /// For a `.swift` file, its text and all else that swiftc made of it.
    swift: Option<(Arc<Source>, Compiled)>,
}

impl Bodies {
    pub fn of_sil(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            sil: read_source(path)?,
            swift: None,
        })
    }

    /// The `swiftc` on the PATH turns the file into SIL.
    pub fn of_swift(path: &Path) -> Result<Self> {
        let swift = read_source(path)?;
        let mut compiled = compiler::compile(path, &swift)?;
        let sil = std::mem::take(&mut compiled.sil);
        Ok(Self {
            path: path.to_owned(),
            sil: Source::new(format!("{} (as SIL)", swift.name()), sil),
            swift: Some((swift, compiled)),
        })
    }

    /// Calls `work` with each function and the number of them, on all cores.
    pub fn each<T: Send>(
        &self,
        schema: &Arc<Schema>,
        work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        match &self.swift {
            Some((swift, compiled)) => self.each_compiled(swift, compiled, schema, work),
            None => self.each_written(schema, work),
        }
    }

    fn each_written<T: Send>(
        &self,
        schema: &Arc<Schema>,
        work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        let module = Module::parse(&self.sil, &[]);
        if let Some(problem) = module.wrong_stage() {
            let command = compiler::COMMAND;
            let help = format!("check the `.swift` file, or get its SIL with `{command}`");
            return vec![Err(Error::new(problem).help(help).in_file(&self.path))];
        }
        let files = Files::find(&self.sil, module.functions.iter().flatten());
        let count = module.functions.len();
        module.each_body(&files, schema, |_, body| work(body, count))
    }

    fn each_compiled<T: Send>(
        &self,
        swift: &Arc<Source>,
        compiled: &Compiled,
        schema: &Arc<Schema>,
        work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
    ) -> Vec<Result<T>> {
        let module = Module::parse(&self.sil, &outline(&compiled.silgen).declarations);
        if module.functions.is_empty() {
            let nothing = Error::new("no body here: swiftc gave no function").in_file(&self.path);
            return vec![Err(compiled.rejection.clone().unwrap_or(nothing))];
        }
        let files = Files::compiled(&self.sil, swift, compiler::FILE_NAME);
        let count = module.functions.len();
        let mut results = module.each_body(&files, schema, |index, mut body| {
            // The warnings are about the whole file, so only its first body has them.
            if index == 0
                && let Ok(body) = &mut body
            {
                body.warnings.clone_from(&compiled.warnings);
            }
            work(body, count)
        });
        results.extend(compiled.rejection.clone().map(Err));
        results
    }
}
