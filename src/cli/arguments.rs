//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::loading::{Limits, Reading, Rules};

/// Ownership analysis in Datalog: copies, destroys, move-only errors and loans.
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Example:
  ownlog check facts/diamond/move-only.own

Exit status: 0 if nothing is wrong, 1 for errors in the analysed code or a mismatch, \
2 for bad input or usage."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// How many threads to use [default: one for each core]
    #[arg(short, long, global = true, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Analyse files, fact directories, or trees that hold them
    #[command(after_help = "Examples:\n  \
                      ownlog check program.own\n  \
                      ownlog check --rules polonius --format tsv nll-facts/")]
    Check(Check),
    /// Find the copies that a program does not need, and remove them
    #[command(after_help = "Examples:\n  \
                      ownlog copies .\n  \
                      ownlog copies --fix src/main.rs program.own\n\n\
                      Exit status: 0 if no copy is needless, 1 if one is left, 2 for bad input, \
                      for code that does not compile, or for a fix that was refused or taken back.")]
    Copies(Copies),
    /// Print a program with its copies and destroys in place
    #[command(after_help = "Example:\n  ownlog annotate program.own")]
    Annotate(Annotate),
    /// Compare results with expected fact files
    #[command(after_help = "Examples:\n  ownlog test --bless cases/\n  ownlog test cases/")]
    Test(Test),
    /// Export input facts
    #[command(after_help = "Example:\n  ownlog facts program.own -o program-facts/")]
    Facts(Export),
    /// Run any Datalog program, with Soufflé's flags and files
    #[command(after_help = "Example:\n  ownlog run closure.dl -F inputs/ -D results/")]
    Run(Run),
    /// List the rule sets, or print one as a single file that runs as it is
    #[command(after_help = "Example:\n  ownlog rules default > mine.dl")]
    Rules {
        /// The rule set to print
        name: Option<String>,
    },
    /// Say why a row was derived, or why not
    #[command(after_help = "Example:\n  ownlog explain program.own 'copy_required(_, x, _)'")]
    Explain(Explain),
    /// Show where two rule sets disagree
    #[command(after_help = "Example:\n  ownlog diff --rules default --rules mine.dl corpus/")]
    Diff(Diff),
    /// Shrink a body's facts while a row, an error or a disagreement remains
    #[command(after_help = "Examples:\n  \
                      ownlog reduce nll-facts/main 'errors(_, bw3)' -o small/\n  \
                      ownlog reduce --rules default --rules mine.dl nll-facts/main")]
    Reduce(Reduce),
    /// Draw the control-flow graph with the results on it
    #[command(after_help = "Examples:\n  \
                      ownlog graph program.own -o program.html\n  \
                      ownlog graph src/lib.rs::parse -o parse.svg")]
    Graph(Graph),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  ownlog completions bash > \
                      ~/.local/share/bash-completion/completions/ownlog")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub batch: Batch,
    #[command(flatten)]
    pub rules: Rules,
    /// Give the rows of this relation instead of the outputs; may repeat
    #[arg(long, value_name = "RELATION")]
    pub show: Vec<String>,
    /// How to print the results
    #[arg(long, value_enum, default_value = "human")]
    pub format: Format,
    /// Show each diagnostic, also of a kind that a run of several bodies only counts
    #[arg(long)]
    pub details: bool,
    /// Also write RELATION.facts here, in a subdirectory for each body if there are several
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    /// Print the time, rounds, tuples and join order of each rule on standard error
    #[arg(long)]
    pub profile: bool,
}

#[derive(Args)]
pub struct Copies {
    /// Remove each needless copy where the program cannot tell the difference
    #[arg(long)]
    pub fix: bool,
    /// Also fix files that have uncommitted changes
    #[arg(long, requires = "fix")]
    pub allow_dirty: bool,
    /// Also fix files that are not under version control
    #[arg(long, requires = "fix")]
    pub allow_no_vcs: bool,
    /// Also show why each of the other copies is needed
    #[arg(long)]
    pub required: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value = "human")]
    pub format: CopiesFormat,
    /// A built-in rule set (see `ownlog rules`), or a rule file
    #[arg(long, value_name = "NAME|FILE.dl", default_value = "copies")]
    pub rules: PathBuf,
    #[command(flatten)]
    pub limits: Limits,
    #[command(flatten)]
    pub batch: Batch,
}

#[derive(Args)]
pub struct Annotate {
    /// The program, or - for standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    pub batch: Batch,
    #[command(flatten)]
    pub rules: Rules,
    /// Write the expected files from the results, and remove and name stale ones
    #[arg(long)]
    pub bless: bool,
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    pub batch: Batch,
    #[command(flatten)]
    pub rules: Rules,
    /// Where to write, in a subdirectory for each body if there are several
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct Run {
    /// The program
    #[arg(value_name = "RULES.dl")]
    pub file: PathBuf,
    /// Where to read NAME.facts
    #[arg(short = 'F', long, value_name = "DIR", default_value = ".")]
    pub fact_dir: PathBuf,
    /// Where to write NAME.csv, or - for standard output
    #[arg(short = 'D', long, value_name = "DIR", default_value = ".")]
    pub output_dir: PathBuf,
    /// Print no warnings
    #[arg(short = 'w', long)]
    pub no_warn: bool,
    /// Print the time, rounds, tuples and join order of each rule on standard error
    #[arg(long)]
    pub profile: bool,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    pub single: Single,
    /// Such as 'errors(Mid(bb0[1]), _)', where _ matches anything
    pub row: String,
    #[command(flatten)]
    pub rules: Rules,
}

#[derive(Args)]
pub struct Diff {
    #[command(flatten)]
    pub batch: Batch,
    /// Give this twice: each a built-in rule set or a rule file
    #[arg(long, value_name = "NAME|FILE.dl", required = true)]
    pub rules: Vec<PathBuf>,
    /// Compare this relation instead of the outputs that both have; may repeat
    #[arg(long, value_name = "RELATION")]
    pub show: Vec<String>,
    /// How to print the differences. In tsv, the rule set that has the row follows BODY
    #[arg(long, value_enum, default_value = "human")]
    pub format: Format,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Reduce {
    #[command(flatten)]
    pub single: Single,
    /// The row to keep, where _ matches anything [default: the first relation with an error, or
    /// that differs]
    pub row: Option<String>,
    /// A built-in rule set or a rule file. Give it twice to keep a disagreement
    #[arg(long, value_name = "NAME|FILE.dl", default_value = "default")]
    pub rules: Vec<PathBuf>,
    /// Also write the result here, as a fact directory
    #[arg(short, long, value_name = "DIR")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
pub struct Graph {
    #[command(flatten)]
    pub single: Single,
    /// A .dot, .svg or .html file [default: DOT on standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// In a large body, show the part around this point [default: around the first findings]
    #[arg(long, value_name = "POINT")]
    pub around: Option<String>,
    #[command(flatten)]
    pub rules: Rules,
}

#[derive(Args)]
pub struct Single {
    /// A body, as `check` names it. Of several, the first that fits is taken
    #[arg(value_name = "PATH[::NAME]")]
    pub path: PathBuf,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// Diagnostics in the style of rustc
    Human,
    /// BODY, RELATION and the columns, one row a line
    Tsv,
    /// One object a line for each body
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum CopiesFormat {
    /// Diagnostics in the style of rustc
    Human,
    /// BODY, RELATION and the columns, one row a line
    Tsv,
    /// One object a line for each body
    Json,
    /// What `cargo check --message-format=json` prints, for editors
    CargoJson,
}

#[derive(Args)]
pub struct Batch {
    /// Files, FILE::NAME for one body, fact directories, trees that hold them, or - for a program
    /// on standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
    /// Name the N slowest bodies on standard error [default: 3 after a batch, in the human format]
    #[arg(long, value_name = "N")]
    pub slowest: Option<usize>,
}
