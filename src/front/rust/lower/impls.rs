//! What an `impl` is of. A dump has only the span of its header, so the source has to say.

use ownlog_datalog::data::Database;

use super::types::{TypeId, Types};
use crate::facts::schema::Implements;
use crate::front::rust::files::Files;
use crate::front::rust::mir::text::last_name;
use crate::front::rust::mir::{Local, Mir};
use crate::front::rust::source::Sites;
use crate::front::rust::tokens::{Passage, is_name};

#[derive(Debug, PartialEq)]
pub enum Impl {
    /// The last name of the type is missing if it has none, or a macro supplies it.
    Inherent {
        of_type: Option<String>,
    },
    Written {
        of_trait: String,
        of_type: Option<String>,
    },
    Derived {
        of_trait: String,
    },
}

impl Impl {
    /// Nothing if the body is in none, or a procedural macro or another crate's wrote the header.
    pub fn of(mir: &Mir<'_>, files: &Files) -> Option<Self> {
        let mut sites = Sites::new(files);
        let site = sites.site(mir.impl_span()?)?;
        let passage = sites.passage(site);
        let words = Vec::from_iter(passage.words());
        match words.as_slice() {
            ["impl", rest @ ..] | ["unsafe", "impl", rest @ ..] => Self::written(rest),
            _ if !is_in_derive(&passage) => None,
            ["core" | "std", .., name] | [":", ":", "core" | "std", .., name] => {
                let of_trait = (*name).to_owned();
                Some(Self::Derived { of_trait })
            }
            path => Some(Self::Derived {
                of_trait: path.concat(),
            }),
        }
    }

    /// From the words after `impl`.
    fn written(words: &[&str]) -> Option<Self> {
        let outer = without_arguments(words);
        let end = outer.iter().position(|&word| word == "where");
        let outer = &outer[..end.unwrap_or(outer.len())];
        let Some(at) = outer.iter().position(|&word| word == "for") else {
            let of_type = name_of_path(outer);
            return Some(Self::Inherent { of_type });
        };
        Some(Self::Written {
            of_trait: name_of_path(&outer[..at])?,
            of_type: name_of_path(&outer[at + 1..]),
        })
    }
}

fn is_in_derive(passage: &Passage<'_>) -> bool {
    let is_in_list = |word: &&str| is_name(word) || matches!(*word, "," | ":");
    let mut before = passage.before().skip_while(is_in_list);
    before.next() == Some("(") && before.next() == Some("derive")
}

/// The words that are not between `<` and `>`.
fn without_arguments<'w>(words: &[&'w str]) -> Vec<&'w str> {
    let mut outer = Vec::new();
    let mut depth = 0_usize;
    let mut last = "";
    for &word in words {
        match word {
            "<" => depth += 1,
            ">" if last != "-" => depth = depth.saturating_sub(1),
            _ if depth == 0 => outer.push(word),
            _ => {}
        }
        last = word;
    }
    outer
}

/// The last name, if the words are nothing but a path.
fn name_of_path(words: &[&str]) -> Option<String> {
    let is_path = words.iter().all(|&word| word == ":" || is_name(word));
    match words {
        [name] | [.., ":", name] if is_path => Some((*name).to_owned()),
        _ => None,
    }
}

/// The type is known only from the signature: it is that of `self`, or else that of the result.
pub fn add_implements<'t>(
    mir: &Mir<'t>,
    files: &Files,
    types: &mut Types<'_, 't>,
    facts: &mut Database,
) -> Option<()> {
    let header = Impl::of(mir, files)?;
    let id = type_of_self(mir, types, facts)?;
    let (of_trait, origin) = match header {
        Impl::Derived { of_trait } if types[id].is_own => (of_trait, "derived"),
        Impl::Written {
            of_trait,
            of_type: Some(name),
        } if last_name(&types[id].head) == name => (of_trait, "written"),
        _ => return None,
    };
    let row = Implements {
        r#trait: facts.symbols.intern(&of_trait),
        method: facts.symbols.intern(last_name(mir.path)),
        r#type: types[id].symbol,
        origin: facts.symbols.intern(origin),
    };
    facts.add(row);
    Some(())
}

fn type_of_self<'t>(
    mir: &Mir<'t>,
    types: &mut Types<'_, 't>,
    facts: &mut Database,
) -> Option<TypeId> {
    if mir.variables.first().is_none_or(|it| it.name != "self") {
        return types.of_local(mir, Local::new(0), facts);
    }
    let id = types.of_local(mir, Local::new(1), facts)?;
    match types[id].head.as_str() {
        "&" | "&mut" => types[id].arguments.first().copied(),
        _ => Some(id),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(text: &str) -> Option<Impl> {
        Impl::written(&Vec::from_iter(text.split(' ')))
    }

    #[test]
    fn a_header_names_its_trait_and_its_type() {
        let written = Impl::Written {
            of_trait: "Drop".to_owned(),
            of_type: Some("S".to_owned()),
        };
        let text = "< F : for < 'a > Fn ( ) - > u8 > ops : : Drop for a : : S < F > where F : Send";
        assert_eq!(header(text), Some(written));
        let inherent = |name: Option<&str>| {
            let of_type = name.map(str::to_owned);
            Some(Impl::Inherent { of_type })
        };
        assert_eq!(header("< T > S < T >"), inherent(Some("S")));
        assert_eq!(header("$ S"), inherent(None));
        assert_eq!(header("dyn S"), inherent(None));
        assert_eq!(header("$ T for S"), None);
    }
}
