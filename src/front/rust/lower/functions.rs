//! The functions of a crate that have one last name, as the headings of their dumps describe them.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::impls::Impl;
use crate::front::rust::files::Files;
use crate::front::rust::mir::text::last_name;
use crate::front::rust::mir::{Heading, Mir};
use crate::front::rust::source::Sites;

/// Their dumps are opened when the name is first asked about.
#[derive(Default)]
pub struct Namesakes {
    /// rustc's name for each, and its dump.
    bodies: Vec<(String, PathBuf)>,
    functions: OnceLock<Functions>,
}

#[derive(Default)]
pub struct Functions {
    /// Those that are in no `impl`, by their whole paths.
    pub by_path: FxHashMap<String, Function>,
    /// The same, by the paths that their own crate calls them by.
    pub by_short_path: FxHashMap<String, Function>,
    /// Those of inherent `impl`s, by the last name of the type.
    pub by_type: FxHashMap<String, Vec<Function>>,
    /// For each of the rest that takes nothing but a `&mut T`, the short path of `T`.
    pub changed_by_traits: Vec<String>,
}

#[derive(Clone)]
pub struct Function {
    /// rustc's name for it.
    pub body: String,
    /// The module that it is in, or its `impl` is.
    pub module: String,
    /// That module, as callers write it.
    pub short_module: String,
    pub is_public: bool,
}

impl Namesakes {
    pub fn add(&mut self, name: &str, dump: &Path) {
        self.bodies.push((name.to_owned(), dump.to_owned()));
    }

    pub fn functions(&self, files: &Files) -> &Functions {
        self.functions.get_or_init(|| {
            let mut functions = Functions::default();
            for (name, dump) in &self.bodies {
                let heading = Heading::read(dump);
                if let Some(mir) = heading.as_ref().and_then(Heading::signature) {
                    functions.add(name, &mir, files);
                }
            }
            functions
        })
    }
}

impl Functions {
    fn add(&mut self, body: &str, mir: &Mir<'_>, files: &Files) {
        let is_method = mir.impl_span().is_some();
        let module_of = |path: &str| {
            let start = path.rfind(if is_method { "<impl at " } else { "::" });
            path[..start.unwrap_or(0)].trim_end_matches(':').to_owned()
        };
        let function = Function {
            body: body.to_owned(),
            module: module_of(mir.path),
            short_module: module_of(mir.short_path),
            is_public: is_public(mir, files),
        };
        if !is_method {
            self.by_path.insert(mir.path.to_owned(), function.clone());
            self.by_short_path
                .insert(mir.short_path.to_owned(), function);
        } else if let Some(Impl::Inherent { of_type }) = Impl::of(mir, files) {
            if let Some(name) = of_type {
                self.by_type.entry(name).or_default().push(function);
            }
        } else if let Some(only) = mir.first_parameter().filter(|_| mir.parameter_count == 1) {
            self.changed_by_traits
                .extend(behind_mut(only.written_type).map(String::from));
        }
    }
}

/// The `a::S` of `&'?1 mut a::S<T>`.
fn behind_mut(written_type: &str) -> Option<&str> {
    let (_, target) = written_type.strip_prefix('&')?.split_once("mut ")?;
    target.split('<').next()
}

/// The result's span is the only one that every signature has, so the search goes back from there.
fn is_public(mir: &Mir<'_>, files: &Files) -> bool {
    let mut sites = Sites::new(files);
    let Some(site) = mir.result().and_then(|it| sites.site(it.span?)) else {
        return false;
    };
    let passage = sites.passage(site);
    let mut before = passage
        .before()
        .take_while(|&word| word != "{" && word != "}");
    let name = last_name(mir.path);
    let mut pairs = before.by_ref().tuple_windows();
    let is_named = pairs.any(|(word, keyword)| word == name && keyword == "fn");
    is_named && before.find(|word| !matches!(*word, "const" | "async" | "unsafe")) == Some("pub")
}
