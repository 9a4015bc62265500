//! What one body's wording needs from the other bodies of its crate.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::files::read::read_lossy;
use crate::front::rust::dumps::Dump;
use crate::front::rust::mir::{Access, Mir, Position, Projection, SourceSpan, Variable};

#[derive(Default)]
pub struct Background {
    /// What each closure captures, in the order of its operands, by the file and the start of it.
    closures: FxHashMap<(String, Position), Vec<Captured>>,
    /// The types that a `clone` method of the crate returns. A derived one has a body too.
    pub cloned_types: Vec<String>,
}

/// A variable or a field, as the closure that captures it sees it.
pub struct Captured {
    /// Such as `user.name`.
    pub name: String,
    /// The start and the end of the statement that asks the most of it.
    pub usage: Option<(Position, Position)>,
}

impl Background {
    /// A dump that cannot be read is left out here, and reported with its own body.
    pub fn of(dumps: &[Dump]) -> Self {
        let parts: Vec<Self> = dumps.par_iter().filter_map(Self::of_body).collect();
        let mut all = Self::default();
        for part in parts {
            all.closures.extend(part.closures);
            all.cloned_types.extend(part.cloned_types);
        }
        all
    }

    fn of_body(dump: &Dump) -> Option<Self> {
        let last_name = dump.name.rsplit('-').next()?;
        let is_closure = last_name.starts_with("{closure#");
        if !is_closure && last_name != "clone" {
            return None;
        }
        let text = read_lossy(dump.mir.as_deref()?).ok()?;
        let mir = Mir::parse(&text).ok()?;
        let mut part = Self::default();
        if is_closure {
            let header = mir.closure_header()?;
            let key = (header.file.to_owned(), header.start);
            part.closures.insert(key, captured_by(&mir, header));
        } else {
            let result = mir.result()?;
            part.cloned_types.push(result.written_type.to_owned());
        }
        Some(part)
    }

    pub fn captured_by(&self, closure: SourceSpan<'_>) -> &[Captured] {
        let key = (closure.file.to_owned(), closure.start);
        self.closures.get(&key).map_or(&[], Vec::as_slice)
    }
}

/// The dump declares them in order, as the fields of the closure.
fn captured_by(mir: &Mir<'_>, header: SourceSpan<'_>) -> Vec<Captured> {
    let mut captured = Vec::new();
    for variable in &mir.variables {
        let mut projections = variable.place.projections.iter();
        if projections.any(|it| matches!(it, Projection::Field(_))) {
            captured.push(Captured {
                name: variable.written_name(),
                usage: usage(variable, mir, header).map(|span| (span.start, span.end)),
            });
        }
    }
    captured
}

/// What a use asks of a variable. The most decides how a closure captures it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Demand {
    Value,
    Change,
    Sight,
}

fn usage<'t>(
    variable: &Variable<'t>,
    mir: &Mir<'t>,
    header: SourceSpan<'_>,
) -> Option<SourceSpan<'t>> {
    let mut uses = Vec::new();
    for statement in mir.statements() {
        let is_within =
            |span: &SourceSpan<'_>| span.file == header.file && span.start >= header.end;
        let Some(span) = statement.span.filter(is_within) else {
            continue;
        };
        for mention in &statement.mentions {
            let demand = match mention.access {
                _ if !mention.place.lies_in(&variable.place) => continue,
                Access::Storage => continue,
                Access::Move => Demand::Value,
                Access::Write | Access::MutableBorrow | Access::RawMutableBorrow => Demand::Change,
                Access::SharedBorrow
                | Access::GuardBorrow
                | Access::RawSharedBorrow
                | Access::Read => Demand::Sight,
            };
            uses.push((demand, span));
        }
    }
    let most = uses
        .into_iter()
        .min_by_key(|&(demand, span)| (demand, span.start));
    most.map(|(_, span)| span)
}
