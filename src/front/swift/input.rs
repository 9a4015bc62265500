//! The bodies of a `.sil` or a `.swift` file.

use std::path::Path;
use std::sync::Arc;

use ownlog_datalog::data::Schema;
use ownlog_text::{Error, Result, Source};

use super::compiler;
use super::module::Module;
use super::parse::outline;
use super::sites::Files;
use crate::files::read::read_source;
use crate::front::Body;

/// Calls `work` with each function of a `.sil` file and the number of them, on all cores.
pub fn each_sil_body<T: Send>(
    path: &Path,
    schema: &Arc<Schema>,
    work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
) -> Result<Vec<Result<T>>> {
    let source = read_source(path)?;
    let module = Module::parse(&source, &[]);
    if let Some(problem) = module.wrong_stage() {
        let command = compiler::COMMAND;
        let help = format!("check the `.swift` file, or get its SIL with `{command}`");
        return Err(Error::new(problem).help(help).in_file(path));
    }
    let files = Files::find(&source, module.functions.iter().flatten());
    let count = module.functions.len();
    Ok(module.each_body(&files, schema, |_, body| work(body, count)))
}

/// The same for a `.swift` file, which the `swiftc` on the PATH turns into SIL.
pub fn each_swift_body<T: Send>(
    path: &Path,
    schema: &Arc<Schema>,
    work: impl Fn(Result<Body>, usize) -> Result<T> + Sync,
) -> Result<Vec<Result<T>>> {
    let swift = read_source(path)?;
    let compiled = compiler::compile(path, &swift)?;
    let source = Source::new(format!("{} (as SIL)", swift.name()), compiled.sil);
    let module = Module::parse(&source, &outline(&compiled.silgen).declarations);
    if module.functions.is_empty() {
        let nothing = Error::new("no body here: swiftc gave no function").in_file(path);
        return Err(compiled.rejection.unwrap_or(nothing));
    }
    let files = Files::compiled(&source, &swift, compiler::FILE_NAME);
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
    if let Some(rejection) = compiled.rejection {
        results.push(Err(rejection));
    }
    Ok(results)
}
