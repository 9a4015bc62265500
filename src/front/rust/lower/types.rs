//! The types of one body, each with one spelling and one symbol.

use std::ops::Index;

use index_vec::IndexVec;
use itertools::Itertools;
use ownlog_datalog::data::Database;
use rustc_hash::FxHashMap;

use super::package::Home;
use super::paths::{Item, Paths};
use crate::facts::schema::{DropType, OwnType, RustType, TypeArgument, TypeHead};
use crate::front::rust::mir::syntax::Type;
use crate::front::rust::mir::text::{is_plain_path, split, without_lifetimes};
use crate::front::rust::mir::{Local, Mir, type_of};

index_vec::define_index_type! {
    pub struct TypeId = u32;
}

/// How the types start that are functions, once they have no lifetimes.
const FUNCTIONS: [&str; 3] = ["fn(", "unsafe ", "extern "];

pub struct Types<'p, 't> {
    pub paths: Paths<'p, 't>,
    all: IndexVec<TypeId, Known>,
    by_symbol: FxHashMap<RustType, TypeId>,
    /// Those that are written with whole paths, by their text in the dump.
    by_text: FxHashMap<&'t str, Option<TypeId>>,
}

pub struct Known {
    pub symbol: RustType,
    pub text: String,
    pub head: String,
    pub arguments: Vec<TypeId>,
    pub is_own: bool,
    pub has_drop: bool,
}

/// A signature leaves out as much of a path as it can. All else has whole paths.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Whole,
    Short,
}

impl<'p, 't> Types<'p, 't> {
    /// The types with whole paths come first, as they say what the short ones mean.
    pub fn of(mir: &Mir<'t>, home: Home<'p>, facts: &mut Database) -> Self {
        let mut types = Self {
            paths: Paths::of(mir, home),
            all: IndexVec::new(),
            by_symbol: FxHashMap::default(),
            by_text: FxHashMap::default(),
        };
        for &local in mir.locals.keys().sorted() {
            if !mir.is_parameter(local) {
                types.of_local(mir, local, facts);
            }
        }
        for mention in mir.statements().flat_map(|it| &it.mentions) {
            for written in &mention.field_types {
                types.of_field(written, facts);
            }
        }
        types
    }

    pub fn of_local(
        &mut self,
        mir: &Mir<'t>,
        local: Local,
        facts: &mut Database,
    ) -> Option<TypeId> {
        let written = mir.locals.get(&local)?.written_type;
        if mir.is_parameter(local) {
            return self.add(&type_of(written)?, Spelling::Short, facts);
        }
        self.of_field(written, facts)
    }

    pub fn of_field(&mut self, written: &'t str, facts: &mut Database) -> Option<TypeId> {
        if let Some(&known) = self.by_text.get(written) {
            return known;
        }
        let id = type_of(written).and_then(|it| self.add(&it, Spelling::Whole, facts));
        self.by_text.insert(written, id);
        id
    }

    /// Nothing for a lifetime.
    fn add(
        &mut self,
        parsed: &Type<'t>,
        spelling: Spelling,
        facts: &mut Database,
    ) -> Option<TypeId> {
        let (start, head, target) = match parsed {
            Type::Lifetime(_) => return None,
            Type::Other { written, inner } => {
                return self.add_other(written, inner, spelling, facts);
            }
            Type::Reference {
                is_mutable: false,
                target,
                ..
            } => ("&", "&", target),
            Type::Reference { target, .. } => ("&mut ", "&mut", target),
            Type::Pointer {
                is_mutable: false,
                target,
            } => ("*const ", "*", target),
            Type::Pointer { target, .. } => ("*mut ", "*", target),
        };
        let target = self.add(target, spelling, facts)?;
        let text = format!("{start}{}", self[target].text);
        Some(self.intern(text, &built_in(head), vec![target], facts))
    }

    fn add_other(
        &mut self,
        written: &'t str,
        inner: &[Type<'t>],
        spelling: Spelling,
        facts: &mut Database,
    ) -> Option<TypeId> {
        if written.starts_with('(') {
            return self.add_tuple(written, inner, spelling, facts);
        }
        if let Some(within) = written.strip_prefix('[') {
            let element = self.add(inner.first()?, spelling, facts)?;
            let (text, head) = match split(within, ";")[..] {
                [_, length] => (format!("[{}; {length}", self[element].text), "array"),
                _ => (format!("[{}]", self[element].text), "slice"),
            };
            return Some(self.intern(text, &built_in(head), vec![element], facts));
        }
        let Some(path) = path_of(written) else {
            let text = without_lifetimes(written);
            let item = item_without_path(&text);
            return Some(self.intern(text, &item, Vec::new(), facts));
        };
        let item = match spelling {
            Spelling::Whole => self.paths.learn(path),
            Spelling::Short => self.paths.of_short(path),
        };
        let mut text = match item {
            Item::Opaque => path.to_owned(),
            _ => item.head(self.paths.home),
        };
        let (list, arguments) = self.add_list(inner, spelling, facts);
        if !list.is_empty() {
            text = format!("{text}<{list}>");
        }
        Some(self.intern(text, &item, arguments, facts))
    }

    /// Parentheses also go around a `dyn` that has several bounds.
    fn add_tuple(
        &mut self,
        written: &str,
        inner: &[Type<'t>],
        spelling: Spelling,
        facts: &mut Database,
    ) -> Option<TypeId> {
        let end = if written.ends_with(",)") { ",)" } else { ")" };
        if let ([only], ")") = (inner, end) {
            return self.add(only, spelling, facts);
        }
        let (list, fields) = self.add_list(inner, spelling, facts);
        Some(self.intern(format!("({list}{end}"), &built_in("tuple"), fields, facts))
    }

    /// The text of the list, and the types in it. A constant is only in the text.
    fn add_list(
        &mut self,
        list: &[Type<'t>],
        spelling: Spelling,
        facts: &mut Database,
    ) -> (String, Vec<TypeId>) {
        let mut texts = Vec::new();
        let mut types = Vec::new();
        for parsed in list {
            if let Type::Other { written, .. } = parsed
                && is_constant(written)
            {
                texts.push((*written).to_owned());
            } else if let Some(id) = self.add(parsed, spelling, facts) {
                texts.push(self[id].text.clone());
                types.push(id);
            }
        }
        (texts.join(", "), types)
    }

    fn intern(
        &mut self,
        text: String,
        item: &Item,
        arguments: Vec<TypeId>,
        facts: &mut Database,
    ) -> TypeId {
        let symbol = RustType(facts.symbols.intern(&text));
        if let Some(&id) = self.by_symbol.get(&symbol) {
            return id;
        }
        let home = self.paths.home;
        let known = Known {
            symbol,
            text,
            head: item.head(home),
            arguments,
            is_own: matches!(item, Item::Own(..)),
            has_drop: matches!(item, Item::Own(krate, path) if home.at(*krate).has_drop(path)),
        };
        self.add_facts(&known, facts);
        let id = self.all.push(known);
        self.by_symbol.insert(symbol, id);
        id
    }

    fn add_facts(&self, known: &Known, facts: &mut Database) {
        let r#type = known.symbol;
        let head = facts.symbols.intern(&known.head);
        facts.add(TypeHead { r#type, head });
        for (index, &id) in (0..).zip(&known.arguments) {
            facts.add(TypeArgument {
                r#type,
                index,
                argument: self[id].symbol,
            });
        }
        if known.is_own {
            facts.add(OwnType { r#type });
        }
        if known.has_drop {
            facts.add(DropType { r#type });
        }
    }
}

impl Index<TypeId> for Types<'_, '_> {
    type Output = Known;

    fn index(&self, id: TypeId) -> &Known {
        &self.all[id]
    }
}

fn built_in(head: &str) -> Item {
    Item::Standard(head.to_owned())
}

/// The `a::B` of `a::B<C>`. A `for<'a>` and the associated type `B<C>::D` have none.
fn path_of(written: &str) -> Option<&str> {
    let path = written.split('<').next()?;
    let is_whole = path.len() == written.len() || (written.ends_with('>') && !path.ends_with(':'));
    (is_plain_path(path) && is_whole && path != "for").then_some(path)
}

fn item_without_path(text: &str) -> Item {
    if text == "!" {
        built_in(text)
    } else if FUNCTIONS.iter().any(|start| text.starts_with(start)) {
        built_in("fn")
    } else if text.starts_with('{') && !text.starts_with("{async fn") {
        built_in("closure")
    } else {
        Item::Opaque
    }
}

fn is_constant(written: &str) -> bool {
    written.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '\'' | '"'))
        || matches!(written, "true" | "false")
}
