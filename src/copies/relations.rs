//! The relations through which rules give their verdicts on copies.

use ownlog_datalog::data::Kind::{self, Number, Symbol};
use ownlog_datalog::language::{Program, RelationId};
use ownlog_text::{Error, Result};

/// A relation as `rules/copies.dl` declares it.
pub struct Expected {
    pub name: &'static str,
    columns: &'static str,
    kinds: &'static [Kind],
}

pub const NEEDLESS: Expected = Expected {
    name: "needless_copy",
    columns: "point, place, reason",
    kinds: &[Symbol; 3],
};
pub const WRITTEN: Expected = Expected {
    name: "written_copy",
    columns: "point, place",
    kinds: &[Symbol; 2],
};
pub const REQUIRED: Expected = Expected {
    name: "required_copy",
    columns: "point, place",
    kinds: &[Symbol; 2],
};
pub const FIXABLE: Expected = Expected {
    name: "fixable_copy",
    columns: "point, place, cure",
    kinds: &[Symbol; 3],
};
pub const SAVED_BY: Expected = Expected {
    name: "saved_by",
    columns: "point, place, callee, index, site",
    kinds: &[Symbol, Symbol, Symbol, Number, Symbol],
};

pub struct Relations {
    pub needless: RelationId,
    pub written: RelationId,
    /// Only if the required copies are to be worded.
    pub required: Option<RelationId>,
    /// Without it, no copy is fixable.
    pub fixable: Option<RelationId>,
    /// Without it, the copies for one parameter are reported one by one.
    pub saved_by: Option<RelationId>,
}

impl Relations {
    pub fn of(program: &Program) -> Result<Self> {
        Ok(Self {
            needless: NEEDLESS.require(program, "the verdicts")?,
            written: WRITTEN.require(program, "the count of the copies")?,
            required: None,
            fixable: FIXABLE.find(program)?,
            saved_by: SAVED_BY.find(program)?,
        })
    }

    pub fn all(&self) -> Vec<RelationId> {
        let mut all = vec![self.needless, self.written];
        all.extend(
            [self.required, self.fixable, self.saved_by]
                .iter()
                .flatten(),
        );
        all
    }
}

impl Expected {
    /// `purpose` is what cannot be had without it.
    pub fn require(&self, program: &Program, purpose: &str) -> Result<RelationId> {
        self.find(program)?.ok_or_else(|| {
            let Self { name, columns, .. } = self;
            let cause = format!("these rules have no `{name}({columns})`, which gives {purpose}");
            Error::new(cause).help("start them with `.include \"copies.dl\"`")
        })
    }

    fn find(&self, program: &Program) -> Result<Option<RelationId>> {
        let Some(id) = program.find(self.name) else {
            return Ok(None);
        };
        let columns = &program[id].signature.columns;
        if !columns.iter().map(|column| &column.kind).eq(self.kinds) {
            let Self { name, columns, .. } = self;
            let cause = format!("`{name}` must have the columns `{columns}`, as in `copies`");
            return Err(Error::at(program[id].location.clone(), cause));
        }
        Ok(Some(id))
    }
}
