//! Which types are known to be `Clone`. The dump has no traits, so this goes by evidence, and a
//! type for which there is none counts as one that is not.

use super::background::Background;
use super::types::WrittenType;
use crate::front::rust::mir::syntax::Type;
use crate::front::rust::mir::{type_of, without_origins};

const PRIMITIVES: [&str; 17] = [
    "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
    "u32", "u64", "u128", "usize",
];

/// The types of the standard library that are `Clone` whatever their arguments are.
const ALWAYS: [&str; 14] = [
    "borrow::Cow",
    "ffi::CString",
    "ffi::OsString",
    "marker::PhantomData",
    "path::PathBuf",
    "rc::Rc",
    "rc::Weak",
    "string::String",
    "sync::Arc",
    "sync::Weak",
    "sync::mpsc::Sender",
    "sync::mpsc::SyncSender",
    "time::Duration",
    "time::Instant",
];

/// Those that are `Clone` if their arguments are.
const CONTAINERS: [&str; 15] = [
    "boxed::Box",
    "cell::RefCell",
    "collections::BTreeMap",
    "collections::BTreeSet",
    "collections::BinaryHeap",
    "collections::HashMap",
    "collections::HashSet",
    "collections::LinkedList",
    "collections::VecDeque",
    "ops::Range",
    "ops::RangeInclusive",
    "option::Option",
    "result::Result",
    "vec::IntoIter",
    "vec::Vec",
];

pub struct Cloneable {
    /// Whole types, with no origins. They may be generic, so they hold in one body only.
    types: Vec<String>,
    /// The paths of the types that have a `clone`, which is taken to need one of each argument.
    containers: Vec<String>,
}

impl Cloneable {
    pub fn new(background: &Background) -> Self {
        let paths = background.cloned_types.iter().map(|it| path_of(it));
        Self {
            types: Vec::new(),
            containers: paths.map(str::to_owned).collect(),
        }
    }

    pub fn add(&mut self, written: WrittenType<'_>) {
        self.types.push(without_origins(written.text));
    }

    pub fn add_container(&mut self, written: WrittenType<'_>) {
        self.containers.push(path_of(written.text).to_owned());
    }

    pub fn contains(&self, written: WrittenType<'_>) -> bool {
        type_of(written.text).is_some_and(|parsed| self.has(&parsed, written.is_from_signature))
    }

    fn has(&self, parsed: &Type<'_>, may_lack_path: bool) -> bool {
        let (written, inner) = match parsed {
            Type::Lifetime(_) | Type::Pointer { .. } => return true,
            Type::Reference { is_mutable, .. } => return !is_mutable,
            Type::Other { written, inner } => (*written, inner),
        };
        let path = path_of(written);
        let is_short_for = |known: &str| may_lack_path && known.rsplit("::").next() == Some(path);
        let is_standard = |known: &&str| {
            let in_library = ["std::", "core::", "alloc::"].map(|root| path.strip_prefix(root));
            in_library.contains(&Some(known)) || is_short_for(known)
        };
        let is_length = written.starts_with(|c: char| c.is_ascii_digit());
        if is_length
            || PRIMITIVES.contains(&written)
            || ALWAYS.iter().any(is_standard)
            || self.types.contains(&without_origins(written))
        {
            return true;
        }
        let is_container = written.starts_with(['(', '['])
            || CONTAINERS.iter().any(is_standard)
            || self
                .containers
                .iter()
                .any(|it| it == path || is_short_for(it));
        is_container && inner.iter().all(|inner| self.has(inner, may_lack_path))
    }
}

/// What a moved value is, if no clone of it is known. `rules/schema.dl` has the words.
#[derive(Clone, Copy, PartialEq)]
pub enum Obstacle {
    /// A mutable one, as no other is moved.
    Reference,
    Closure,
    Other,
}

impl Obstacle {
    pub fn of(written: Option<WrittenType<'_>>) -> Self {
        match written.and_then(|it| type_of(it.text)) {
            Some(Type::Reference { .. }) => Self::Reference,
            Some(Type::Other { written, .. }) if written.starts_with("{closure") => Self::Closure,
            _ => Self::Other,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Closure => "closure",
            Self::Other => "other",
        }
    }
}

/// A type without its arguments.
fn path_of(written: &str) -> &str {
    written.split_once('<').map_or(written, |(path, _)| path)
}
