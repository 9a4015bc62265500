//! Any Datalog program, with Soufflé's files.

mod input;
mod output;
mod plan;
mod text;

use std::path::Path;

use ownlog_text::{Problem, Result};

use crate::analysis::Analysis;
use crate::facts::Facts;
use crate::rules::RuleSet;

/// A Datalog program that reads `NAME.facts` and writes `NAME.csv`, as Soufflé does.
#[derive(Debug)]
pub struct Datalog {
    /// The program.
    pub rules: RuleSet,
}

impl Datalog {
    /// Reads and checks a program.
    pub fn load(path: &Path) -> Result<Self> {
        let rules = RuleSet::standalone(path)?;
        Ok(Self { rules })
    }

    /// Reads the inputs that some output depends on. For a program that declares the whole schema
    /// of the built-in rules, `directory` is a fact directory like any other.
    pub fn read(&self, directory: &Path) -> Result<Facts> {
        self.read_and_warn(directory, &mut Vec::new())
    }

    /// As [`read`](Self::read), and adds to `warnings` what was probably meant otherwise.
    pub fn read_and_warn(&self, directory: &Path, warnings: &mut Vec<Problem>) -> Result<Facts> {
        input::read(&self.rules, directory, warnings)
    }

    /// Derives every output, then writes them into `outputs`, and gives what goes to standard
    /// output: the sizes that `.printsize` asks for, and then the outputs that lead there. All do
    /// if `outputs` is `-`.
    ///
    /// Nothing is written if an output would replace another, the program, or a file that it reads
    /// from `inputs`.
    pub fn write(
        &self,
        analysis: &mut Analysis<'_>,
        inputs: &Path,
        outputs: &Path,
    ) -> Result<Vec<u8>> {
        self.write_and_warn(analysis, inputs, outputs, &mut Vec::new())
    }

    /// As [`write`](Self::write), and adds to `warnings` the files that cannot be read back.
    pub fn write_and_warn(
        &self,
        analysis: &mut Analysis<'_>,
        inputs: &Path,
        outputs: &Path,
        warnings: &mut Vec<Problem>,
    ) -> Result<Vec<u8>> {
        let plan = plan::Plan::new(&self.rules, inputs, outputs)?;
        output::write(&plan, &self.rules, analysis, warnings)
    }
}
