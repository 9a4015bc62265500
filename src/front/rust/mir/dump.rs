//! Cuts the dump of one body into its declarations and statements.
//!
//! The dump is meant for people, so its lines are known by their shape. The caller checks the
//! result against the facts.

use index_vec::IndexVec;
use logos::Logos;
use ownlog_text::{Error, Result};
use rustc_hash::FxHashMap;

use super::lexer::Token;
use super::parse;
use super::place::{Local, Place};
use super::span::SourceSpan;
use super::statement::{BlockId, Statement};
use super::syntax::{Item, Type, WrittenPlace};

/// What can follow the template of an `asm!`, which is printed with its own quotes and line breaks.
const ASM_OPERANDS: [&str; 9] = [
    "in(",
    "out(",
    "lateout(",
    "inout(",
    "inlateout(",
    "const ",
    "sym_",
    "label ",
    "options(",
];

/// What stands for the dot in the name of a captured field.
const FIELD_MARK: &str = "__";

#[derive(Default)]
pub struct Mir<'t> {
    /// Its whole path within its crate, such as `parse::<impl at a.rs:2:1: 2:9>::next`.
    pub path: &'t str,
    /// A function's path as its callers write it, which leaves out what is not needed.
    pub short_path: &'t str,
    /// Whether it is the value of a constant or a static, and not a function or a closure.
    pub is_constant: bool,
    pub parameter_count: usize,
    pub locals: FxHashMap<Local, Declaration<'t>>,
    pub variables: Vec<Variable<'t>>,
    pub blocks: IndexVec<BlockId, Vec<Statement<'t>>>,
    /// For each block, whether only a panic leads to it.
    pub is_cleanup: IndexVec<BlockId, bool>,
    /// What only a dump from the end of borrow checking has.
    pub regions: Regions<'t>,
}

pub struct Declaration<'t> {
    /// The type as the dump writes it.
    pub written_type: &'t str,
    pub span: Option<SourceSpan<'t>>,
}

/// A user's name for a local, or for what a closure captures.
pub struct Variable<'t> {
    pub name: &'t str,
    pub place: Place<'t>,
    pub span: Option<SourceSpan<'t>>,
}

#[derive(Default)]
pub struct Regions<'t> {
    /// Every subset that rustc has found, wherever it holds.
    pub constraints: Vec<Outlives<'t>>,
    /// What a closure asks its parent to ensure.
    pub requirements: Vec<Outlives<'t>>,
    /// The origins that stand for every lifetime of a `for<'a>`, or arise within it and outlive
    /// that.
    pub higher_ranked: Vec<&'t str>,
}

pub struct Outlives<'t> {
    pub longer: &'t str,
    pub shorter: &'t str,
}

impl<'t> Variable<'t> {
    /// What the user calls it. A closure that captures `x.a` calls that `x__a`.
    pub fn written_name(&self) -> String {
        if self.place.is_whole_local() {
            self.name.to_owned()
        } else {
            self.name.replace(FIELD_MARK, ".")
        }
    }

    /// The `x` of such a name.
    pub fn root_name(&self) -> &'t str {
        let parts = self.name.split_once(FIELD_MARK);
        parts.map_or(self.name, |(root, _)| root)
    }
}

impl<'t> Declaration<'t> {
    pub fn parsed_type(&self) -> Option<Type<'t>> {
        parse::type_of(self.written_type)
    }

    /// Whether an `impl Trait` or a `<T as Trait>::Name` is written in its type.
    pub fn has_abstract_type(&self) -> bool {
        let mut tokens = Token::lexer(self.written_type);
        tokens.any(|token| matches!(token, Ok(Token::Word("impl" | "as"))))
    }
}

impl<'t> Mir<'t> {
    pub fn parse(text: &'t str) -> Result<Self> {
        let mut mir = Self::default();
        let mut lines = Lines(text);
        while let Some(line) = lines.next() {
            if let Some(note) = line.strip_prefix('|') {
                mir.regions.read(note.trim_start());
            } else if let Some(title) = line.strip_prefix("// MIR for `") {
                mir.path = title.rsplit_once('`').map_or(title, |(path, _)| path);
            } else if !line.is_empty() && !line.starts_with("//") {
                mir.read_header(line);
                break;
            }
        }
        while let Some(line) = lines.next() {
            if line == "}" {
                break;
            } else if line.starts_with("    bb") {
                mir.is_cleanup.push(line.contains(" (cleanup)"));
                mir.blocks.push(read_block(&mut lines)?);
            } else {
                mir.read_declaration(line.trim_start());
            }
        }
        Ok(mir)
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement<'t>> {
        self.blocks.iter().flatten()
    }

    /// The declaration of `_0`.
    pub fn result(&self) -> Option<&Declaration<'t>> {
        self.locals.get(&Local::new(0))
    }

    /// The declaration of `_1`, if that is a parameter. In a closure it is the closure itself.
    pub fn first_parameter(&self) -> Option<&Declaration<'t>> {
        let first = Local::new(1);
        self.locals.get(&first).filter(|_| self.is_parameter(first))
    }

    pub fn is_parameter(&self, local: Local) -> bool {
        (1..=self.parameter_count).contains(&local.index())
    }

    /// The parameters that it may have to drop, unless it is a closure. `is_dropped` says whether
    /// some statement has this text.
    pub fn owned_parameters(&self, is_dropped: impl Fn(&str) -> bool) -> Vec<Local> {
        if self.path.ends_with('}') {
            return Vec::new();
        }
        let parameters = (1..=self.parameter_count).map(Local::new);
        parameters
            .filter(|local| is_dropped(&format!("drop({local})")))
            .collect()
    }

    /// The span in `&{closure@src/lib.rs:4:13: 4:15}`, the type of a closure's first parameter.
    pub fn closure_header(&self) -> Option<SourceSpan<'t>> {
        let (before, rest) = self.first_parameter()?.written_type.split_once('{')?;
        if before.contains('<') {
            return None;
        }
        SourceSpan::parse(rest.split_once('@')?.1.strip_suffix('}')?)
    }

    /// The header of the `impl` that it is an item of, or else the name of the derive.
    pub fn impl_span(&self) -> Option<SourceSpan<'t>> {
        let (parent, _) = self.path.rsplit_once("::")?;
        let (_, span) = parent.strip_suffix('>')?.rsplit_once("<impl at ")?;
        SourceSpan::parse(span)
    }

    fn read_header(&mut self, line: &'t str) {
        self.is_constant = !line.starts_with("fn ");
        let start = line.find("(_1: ").or_else(|| line.find("() -> "));
        let Some(start) = start.filter(|_| !self.is_constant) else {
            return;
        };
        self.short_path = &line["fn ".len()..start];
        let types = parse::parameters(line[start..].trim_end_matches('{')).unwrap_or_default();
        self.parameter_count = types.len();
        for (index, written_type) in types.into_iter().enumerate() {
            let declaration = Declaration {
                written_type,
                span: None,
            };
            self.locals.insert(Local::new(index + 1), declaration);
        }
    }

    fn read_declaration(&mut self, line: &'t str) -> Option<()> {
        let (code, comment) = line.split_once(" // ").unwrap_or((line, ""));
        let code = code.trim_end().strip_suffix(';')?;
        let span = span_in(comment);
        if let Some(binding) = code.strip_prefix("debug ") {
            let (name, place) = binding.split_once(" => ")?;
            let Item::Place(WrittenPlace { place, .. }) = parse::items(place)?.pop()? else {
                return None;
            };
            if place.is_whole_local() && self.is_parameter(place.local) {
                self.locals.get_mut(&place.local)?.span = span;
            }
            self.variables.push(Variable { name, place, span });
            return Some(());
        }
        let (_, declared) = code.strip_prefix("let ")?.split_once('_')?;
        let (number, rest) = declared.split_once(": ")?;
        let written_type = rest.split(" as UserTypeProjection").next()?;
        let local = Local::from_raw(number.parse().ok()?);
        self.locals
            .insert(local, Declaration { written_type, span });
        Some(())
    }
}

impl<'t> Regions<'t> {
    /// Only the lines before the body, for a dump whose body is known already.
    pub fn parse(text: &'t str) -> Self {
        let mut regions = Self::default();
        for note in text.lines().filter_map(|line| line.strip_prefix("| ")) {
            regions.read(note);
        }
        regions
    }

    fn read(&mut self, note: &'t str) {
        if let Some(bound) = note.strip_prefix("where ")
            && let Some((longer, shorter)) = bound.split_once(": ")
        {
            self.requirements.push(Outlives { longer, shorter });
        }
        if let Some((bound, _)) = note.split_once(" due to ")
            && let Some((longer, shorter)) = bound.split_once(": ")
        {
            self.constraints.push(Outlives { longer, shorter });
        }
        // A region with its universe and its value, as in `'?64 | U3 | {bb0[1], !3_0}`. A `for<'a>`
        // opens a universe, and `!3_0` is its lifetime.
        if let Some((origin, rest)) = note.split_once(" | U")
            && let Some((universe, value)) = rest.split_once(' ')
            && value.contains(&format!("!{universe}_"))
        {
            self.higher_ranked.push(origin.trim_end());
        }
    }
}

/// The span in a comment such as `scope 0 at src/lib.rs:3:16: 3:17`.
fn span_in(comment: &str) -> Option<SourceSpan<'_>> {
    SourceSpan::parse(comment.split_once(" at ")?.1)
}

fn read_block<'t>(lines: &mut Lines<'t>) -> Result<Vec<Statement<'t>>> {
    let mut statements: Vec<Statement<'t>> = Vec::new();
    // The span of the first constant of the last statement. A call's first is its function.
    let mut first_constant = None;
    while let Some(line) = lines.next().map(str::trim_start) {
        if line == "}" {
            break;
        } else if line.is_empty() || line.starts_with("//") {
            first_constant = first_constant.or(line.strip_prefix("// + span: "));
            continue;
        }
        first_constant = None;
        let (code, comment) = line.rsplit_once(" // scope ").unwrap_or((line, ""));
        let code = code.trim_end().trim_end_matches(';');
        let parsed = match asm_operands(code) {
            Some(operands) => Statement::parse_asm(operands, span_in(comment)),
            None => Statement::parse(code, span_in(comment)),
        };
        let unreadable = || Error::new(format!("a statement has an unknown form: `{code}`"));
        statements.push(parsed.ok_or_else(unreadable)?);
    }
    if let Some(terminator) = statements.last_mut() {
        terminator.callee_span = first_constant.and_then(SourceSpan::parse);
    }
    Ok(statements)
}

/// What follows the template, if `code` is an `asm!`.
fn asm_operands(code: &str) -> Option<&str> {
    let rest = code.strip_prefix("asm!(")?;
    let mut candidates = rest
        .match_indices("\", ")
        .map(|(at, end)| &rest[at + end.len()..]);
    candidates.find(|text| ASM_OPERANDS.iter().any(|start| text.starts_with(start)))
}

/// The lines of a dump. An `asm!` counts as one.
struct Lines<'t>(&'t str);

impl<'t> Lines<'t> {
    fn next(&mut self) -> Option<&'t str> {
        let text = self.0;
        let template = match asm_operands(text.trim_start_matches(' ')) {
            Some(operands) => text.len() - operands.len(),
            None => 0,
        };
        let end = template + memchr::memchr(b'\n', &text.as_bytes()[template..])?;
        self.0 = &text[end + 1..];
        Some(text[..end].trim_end_matches('\r'))
    }
}
