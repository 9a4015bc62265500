//! Reading one fact directory for polonius-engine, allocating only for names not seen before.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use polonius_engine::{AllFacts, Atom, FactTypes};
use rustc_hash::FxHashMap;

/// As narrow as the indices that rustc gives to Polonius.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u32);

impl From<usize> for Id {
    fn from(index: usize) -> Id {
        Id(index as u32)
    }
}

impl From<Id> for usize {
    fn from(id: Id) -> usize {
        id.index()
    }
}

impl Atom for Id {
    fn index(self) -> usize {
        self.0 as usize
    }
}

impl FactTypes for Id {
    type Origin = Id;
    type Loan = Id;
    type Point = Id;
    type Variable = Id;
    type Path = Id;
}

/// Looks fields up as they are written, so that only new ones are unquoted.
#[derive(Default)]
pub struct Interner {
    ids: FxHashMap<Box<[u8]>, Id>,
    names: Vec<String>,
}

impl Interner {
    pub fn name(&self, id: Id) -> &str {
        &self.names[id.index()]
    }

    fn intern(&mut self, field: &[u8]) -> Id {
        if let Some(&id) = self.ids.get(field) {
            return id;
        }
        let id = Id::from(self.names.len());
        let text = String::from_utf8_lossy(field);
        self.names.push(text.trim_matches('"').replace("\\'", "'"));
        self.ids.insert(field.into(), id);
        id
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Origin,
    Loan,
    Point,
    Variable,
    Path,
}

#[derive(Default)]
pub struct Names {
    pub origins: Interner,
    pub loans: Interner,
    pub points: Interner,
    pub paths: Interner,
    variables: Interner,
}

impl Names {
    fn of(&mut self, kind: Kind) -> &mut Interner {
        match kind {
            Kind::Origin => &mut self.origins,
            Kind::Loan => &mut self.loans,
            Kind::Point => &mut self.points,
            Kind::Variable => &mut self.variables,
            Kind::Path => &mut self.paths,
        }
    }
}

pub fn body(directory: &Path) -> Result<(AllFacts<Id>, Names)> {
    use Kind::{Loan as L, Origin as O, Path as M, Point as P, Variable as V};

    let mut r = Reader {
        directory,
        names: Names::default(),
    };
    let universal: Vec<(Id,)> = r.read("universal_region", [O])?;
    let facts = AllFacts {
        // First, so that points are numbered in program order, which suits Polonius' joins.
        cfg_edge: r.read("cfg_edge", [P, P])?,
        child_path: r.read("child_path", [M, M])?,
        drop_of_var_derefs_origin: r.read("drop_of_var_derefs_origin", [V, O])?,
        known_placeholder_subset: r.read("known_placeholder_subset", [O, O])?,
        loan_invalidated_at: r.read("loan_invalidated_at", [P, L])?,
        loan_issued_at: r.read("loan_issued_at", [O, L, P])?,
        loan_killed_at: r.read("loan_killed_at", [L, P])?,
        path_accessed_at_base: r.read("path_accessed_at_base", [M, P])?,
        path_assigned_at_base: r.read("path_assigned_at_base", [M, P])?,
        path_is_var: r.read("path_is_var", [M, V])?,
        path_moved_at_base: r.read("path_moved_at_base", [M, P])?,
        placeholder: r.read("placeholder", [O, L])?,
        subset_base: r.read("subset_base", [O, O, P])?,
        universal_region: universal.into_iter().map(|(origin,)| origin).collect(),
        use_of_var_derefs_origin: r.read("use_of_var_derefs_origin", [V, O])?,
        var_defined_at: r.read("var_defined_at", [V, P])?,
        var_dropped_at: r.read("var_dropped_at", [V, P])?,
        var_used_at: r.read("var_used_at", [V, P])?,
    };
    Ok((facts, r.names))
}

struct Reader<'a> {
    directory: &'a Path,
    names: Names,
}

impl Reader<'_> {
    /// A relation with no file is empty.
    fn read<const N: usize, Row: From<[Id; N]>>(
        &mut self,
        relation: &str,
        kinds: [Kind; N],
    ) -> Result<Vec<Row>> {
        let path = self.directory.join(format!("{relation}.facts"));
        let file = match File::open(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            file => file.with_context(|| format!("cannot open {}", path.display()))?,
        };
        let mut reader = BufReader::with_capacity(1 << 16, file);
        let (mut rows, mut line) = (Vec::new(), Vec::new());
        while reader.read_until(b'\n', &mut line)? > 0 {
            let mut fields = line.trim_ascii_end().split(|&byte| byte == b'\t');
            let mut row = [Id::default(); N];
            let mut filled = 0;
            for (kind, field) in kinds.into_iter().zip(&mut fields) {
                row[filled] = self.names.of(kind).intern(field);
                filled += 1;
            }
            ensure!(
                filled == N && fields.next().is_none(),
                "{}:{}: expected {N} columns",
                path.display(),
                rows.len() + 1,
            );
            rows.push(row.into());
            line.clear();
        }
        Ok(rows)
    }
}
