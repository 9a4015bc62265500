//! Any Datalog program, with Soufflé's files.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use crate::analysis::{Analysis, Loader, Rows, RuleSet};
use crate::datalog::Relation;
use crate::facts::Facts;
use crate::files::write::write_file;
use crate::front::directory::souffle::{self, Format};
use crate::front::discover::{Input, InputKind};
use crate::rules::io::{self, File};
use crate::text::{Error, Result};

/// An output is formatted in pieces of this many rows, this many at a time, on all cores.
const PIECE_ROWS: usize = 1 << 13;
const PIECES_AT_ONCE: usize = 16;

/// A Datalog program that reads `NAME.facts` and writes `NAME.csv`, as Soufflé does.
#[derive(Debug)]
pub struct Datalog {
    /// The program.
    pub rules: RuleSet,
}

fn path_of(directory: &Path, relation: &Relation, file: &File, extension: &str) -> PathBuf {
    directory.join(
        file.name
            .clone()
            .unwrap_or_else(|| format!("{}.{extension}", relation.name())),
    )
}

fn format_of(file: &File) -> Format<'_> {
    Format {
        delimiter: file.delimiter.as_deref().unwrap_or("\t"),
        headers: file.headers,
    }
}

impl Datalog {
    /// Reads and checks a program.
    pub fn load(path: &Path) -> Result<Self> {
        Ok(Self {
            rules: RuleSet::standalone(path)?,
        })
    }

    /// Reads the inputs that some output depends on. For a program that declares the whole schema of
    /// the built-in rules, `directory` is a fact directory like any other.
    pub fn read(&self, directory: &Path) -> Result<Facts> {
        if self.rules.declares_schema() {
            let input = Input::new(directory.to_owned(), InputKind::Facts, 0);
            return Ok(Loader::new(&self.rules).bodies(&input)?.remove(0).facts);
        }
        let (engine, mut facts) = (&self.rules.engine, self.rules.facts());
        let results = engine
            .program
            .relations()
            .filter(|(_, relation)| relation.is_asked_for());
        let is_needed = engine.program.needed_for(results.map(|(id, _)| id));
        for (id, relation) in engine.program.relations().filter(|(id, _)| is_needed[*id]) {
            for (file, table) in io::inputs(relation)?
                .iter()
                .cartesian_product(engine.input(id))
            {
                let path = path_of(directory, relation, file, "facts");
                souffle::read(
                    &path,
                    format_of(file),
                    &relation.signature,
                    &mut facts.database.symbols,
                    &mut facts.database.tables[table],
                )?;
            }
        }
        Ok(facts)
    }

    /// Derives every output, then writes them into `outputs`, and gives what goes to standard output:
    /// the sizes that `.printsize` asks for, and the rows themselves if `outputs` is `-`.
    pub fn write(
        &self,
        analysis: &mut Analysis<'_>,
        inputs: &Path,
        outputs: &Path,
    ) -> Result<Vec<u8>> {
        let program = &self.rules.engine.program;
        let mut read = Vec::new();
        for relation in &program.relations {
            for file in &io::inputs(relation)? {
                read.extend(path_of(inputs, relation, file, "facts").canonicalize());
            }
        }
        let mut printed = Vec::new();
        for (id, relation) in program
            .relations()
            .filter(|(_, relation)| relation.is_asked_for())
        {
            let count = analysis.results.count(id)?;
            if !relation.print_sizes.is_empty() {
                printed.extend(format!("{}\t{count}\n", relation.name()).bytes());
            }
            let files = io::outputs(relation)?;
            let mut paths = files
                .iter()
                .map(|file| path_of(outputs, relation, file, "csv"));
            if let Some(path) =
                paths.find(|path| path.canonicalize().is_ok_and(|real| read.contains(&real)))
            {
                return Err(Error::new(format!(
                    "the output `{}` would overwrite this input",
                    relation.name()
                ))
                .in_file(&path));
            }
        }
        for (id, relation) in program.relations() {
            for file in &io::outputs(relation)? {
                let (Format { delimiter, headers }, count) =
                    (format_of(file), analysis.results.count(id)?);
                let titles = relation
                    .signature
                    .columns
                    .iter()
                    .map(|column| &column.name)
                    .join(delimiter)
                    + "\n";
                let format = |start: usize| {
                    let (evaluation, mut text) = (&analysis.results, Vec::new());
                    let rows = Rows::new(
                        &relation.signature,
                        evaluation.piece(id, start..count.min(start + PIECE_ROWS)),
                        &evaluation.facts().symbols,
                    );
                    rows.write(
                        &mut text,
                        [
                            if relation.arity() == 0 { "()" } else { "" },
                            delimiter,
                            "\n",
                        ],
                        None,
                    );
                    text
                };
                let starts: Vec<usize> = (0..count).step_by(PIECE_ROWS).collect();
                let pieces = starts.chunks(PIECES_AT_ONCE).flat_map(|starts| {
                    starts
                        .par_iter()
                        .map(|&start| format(start))
                        .collect::<Vec<_>>()
                });
                if file.stdout || outputs == Path::new("-") {
                    printed.extend(
                        format!(
                            "---------------\n{}\n{titles}===============\n",
                            relation.name()
                        )
                        .bytes(),
                    );
                    printed.extend(pieces.flatten().chain(*b"===============\n"));
                } else {
                    write_file(
                        &path_of(outputs, relation, file, "csv"),
                        headers
                            .then(|| titles.into_bytes())
                            .into_iter()
                            .chain(pieces),
                    )?;
                }
            }
        }
        Ok(printed)
    }
}
