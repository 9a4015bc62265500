//! The functions of a file as their callers see them: a name, and the modes of the parameters.

use std::sync::OnceLock;

use ownlog_datalog::data::Schema;
use rustc_hash::FxHashMap;

use super::keywords::HeaderWord;
use crate::front::body::{Function, Mode};
use crate::ir;

/// How many names on each side of an unknown one are compared with it.
const NEIGHBOURS: usize = 25;

pub struct Functions {
    by_name: FxHashMap<String, Signature>,
    /// The names in the order of their first bytes, and of their last.
    sorted: OnceLock<[Vec<String>; 2]>,
}

pub struct Signature {
    pub id: Function,
    /// The written mode of each parameter. It is missing if there are some, in no known order.
    pub modes: Option<Vec<Option<Mode>>>,
}

impl Functions {
    /// What is wrong in a function's headers shows when that function is lowered.
    pub fn of(functions: &[ir::Body], schema: &Schema) -> Self {
        let mut by_name = FxHashMap::default();
        for (number, function) in (0..).zip(functions) {
            if let Some(name) = &function.name {
                let signature = Signature {
                    id: Function(number),
                    modes: Parameters::of(function, schema).modes(),
                };
                by_name.insert(name.text.clone(), signature);
            }
        }
        Self {
            by_name,
            sorted: OnceLock::new(),
        }
    }

    pub fn find(&self, name: &str) -> Option<&Signature> {
        self.by_name.get(name)
    }

    /// The names to suggest for the unknown `name`. A file may have as many such calls as functions,
    /// so these are only those near it in the alphabet, read from either end.
    pub fn candidates(&self, name: &str) -> impl Iterator<Item = &str> {
        let [forwards, backwards] = self.sorted.get_or_init(|| {
            let mut forwards: Vec<String> = self.by_name.keys().cloned().collect();
            let mut backwards = forwards.clone();
            forwards.sort_unstable();
            backwards.sort_unstable_by(|one, other| one.bytes().rev().cmp(other.bytes().rev()));
            [forwards, backwards]
        });
        let by_start = forwards.partition_point(|other| other.as_str() < name);
        let by_end = backwards.partition_point(|other| other.bytes().rev().lt(name.bytes().rev()));
        around(forwards, by_start).chain(around(backwards, by_end))
    }
}

fn around(names: &[String], middle: usize) -> impl Iterator<Item = &str> {
    let onwards = names[middle.saturating_sub(NEIGHBOURS)..].iter();
    onwards.take(2 * NEIGHBOURS).map(String::as_str)
}

/// What the headers of a function say of its parameters.
pub struct Parameters<'b> {
    /// Those of `params`, if it has that header.
    pub listed: Option<Vec<&'b ir::Name>>,
    /// Those of `owned`, `borrowed` and `inout`.
    pub with_mode: Vec<(&'b ir::Name, Mode)>,
}

impl<'b> Parameters<'b> {
    pub fn of(function: &'b ir::Body, schema: &Schema) -> Self {
        let mut listed: Option<Vec<&ir::Name>> = None;
        let mut with_mode = Vec::new();
        for header in &function.headers {
            let names = header.rows.iter().flatten();
            match HeaderWord::of(header, schema) {
                Some(HeaderWord::Params) => listed.get_or_insert_default().extend(names),
                Some(HeaderWord::Property(property)) => {
                    if let Some(mode) = property.mode() {
                        with_mode.extend(names.map(|name| (name, mode)));
                    }
                }
                _ => {}
            }
        }
        Self { listed, with_mode }
    }

    /// As [`Signature::modes`].
    pub fn modes(&self) -> Option<Vec<Option<Mode>>> {
        let Some(listed) = &self.listed else {
            return self.with_mode.is_empty().then(Vec::new);
        };
        let mut modes = FxHashMap::default();
        for &(name, mode) in &self.with_mode {
            modes.insert(&name.text, mode);
        }
        let in_order = listed.iter().map(|name| modes.get(&name.text).copied());
        Some(in_order.collect())
    }
}
