//! From the text of a callee to its owner, and to its body if the package has that.

use itertools::Itertools;

use super::declarations::join;
use super::impls::Impl;
use super::package::{Body, Crate, Home};
use super::paths::{Item, Paths};
use crate::front::rust::mir::Mir;
use crate::front::rust::mir::text::{is_plain_path, last_name, split};
use crate::front::rust::source::Sites;

pub struct Callee<'t> {
    pub method: &'t str,
    parent: Parent<'t>,
}

/// What comes before the method's name.
enum Parent<'t> {
    /// `<String as Clone>::clone`
    Trait(String),
    /// `slice::<impl [u8]>::to_vec`, for an `impl` in another module than its type's.
    Impl { module: String, of_type: &'t str },
    /// `Vec::<u8>::len`, `std::mem::drop`, or with an empty path `helper`.
    Path(String),
}

pub struct Owner {
    /// As `mir_callee` has it.
    pub name: String,
    /// The name of the body that is called.
    pub target: Option<String>,
}

impl<'t> Callee<'t> {
    pub fn parse(text: &'t str) -> Option<Self> {
        let mut segments = split(text, "::");
        if segments.last()?.starts_with('<') {
            segments.pop();
        }
        let method = segments.pop().filter(|it| is_plain_path(it))?;
        let within = segments
            .last()
            .and_then(|it| it.strip_prefix('<')?.strip_suffix('>'));
        let parent = match within.map(|it| split(it, "as")).as_deref() {
            Some([_, of_trait]) => Parent::Trait(path_of(of_trait).to_owned()),
            Some([of_type]) if is_impl(&segments) => Parent::Impl {
                module: plain(&segments),
                of_type: of_type.strip_prefix("impl ").unwrap_or(of_type),
            },
            _ => Parent::Path(plain(&segments)),
        };
        Some(Self { method, parent })
    }

    pub fn resolve(&self, paths: &Paths<'_, '_>) -> Owner {
        let (item, module) = match &self.parent {
            Parent::Trait(path) => (paths.of_trait(path), None),
            Parent::Impl { module, of_type } => (item_of(of_type, paths), Some(module.as_str())),
            Parent::Path(path) => match self.free_function(path, paths.home) {
                Some(owner) => return owner,
                None if path.is_empty() => (Item::Unknown(String::new()), None),
                None => (paths.of_short(path), None),
            },
        };
        let target = match &item {
            Item::Own(krate, path) if !matches!(self.parent, Parent::Trait(_)) => {
                self.method_of(path, module, paths.home.at(*krate))
            }
            _ => None,
        };
        let name = match item {
            Item::Standard(path) => last_name(&path).to_owned(),
            other => other.head(paths.home),
        };
        Owner { name, target }
    }

    /// A function is called by the same text as its own dump has for it, and from another crate by
    /// that text after the name of its own.
    fn free_function(&self, module: &str, home: Home<'_>) -> Option<Owner> {
        let called = join(module, self.method);
        let own = home
            .with_twin()
            .find_map(|it| self.only_body(it, |mir| mir.short_path == called));
        let (krate, body) = own.or_else(|| {
            let mut found = home.libraries().filter_map(|library| {
                let inner = called.strip_prefix(&library.own().name);
                let path = inner.and_then(|it| it.strip_prefix("::"));
                self.only_body(library, |mir| match path {
                    Some(path) => library
                        .declarations()
                        .meanings(path)
                        .iter()
                        .any(|it| it == mir.path),
                    None => mir.short_path == called && is_public(mir, home),
                })
            });
            found.next()
        })?;
        let path = body.heading()?.signature()?.path;
        let module = path.rsplit_once("::").map_or("", |(module, _)| module);
        Some(Owner {
            name: join(&krate.qualifier, module),
            target: Some(krate.body_name(&body.name)),
        })
    }

    /// The method of an inherent `impl` for the type, in `module` or else in the type's own.
    fn method_of(&self, of_type: &str, module: Option<&str>, home: Home<'_>) -> Option<String> {
        let types_module = of_type.rsplit_once("::").map_or("", |(module, _)| module);
        let is_it = |mir: &Mir<'_>| {
            let is_in_module = match module {
                Some(module) => {
                    let in_crate = module.strip_prefix(&home.own().name);
                    module_of_impl(mir.short_path) == Some(module)
                        || module_of_impl(mir.path) == in_crate.map(|it| it.trim_start_matches(':'))
                }
                None => module_of_impl(mir.path) == Some(types_module),
            };
            let header = || Impl::of(mir, home.files);
            is_in_module && header().is_some_and(|it| it.is_inherent_for(last_name(of_type)))
        };
        let (krate, body) = home.with_twin().find_map(|it| self.only_body(it, is_it))?;
        Some(krate.body_name(&body.name))
    }

    fn only_body<'p>(
        &self,
        home: Home<'p>,
        is_it: impl Fn(&Mir<'_>) -> bool,
    ) -> Option<(&'p Crate, &'p Body)> {
        let fits = |body: &&Body| {
            let signature = body.heading().and_then(|it| it.signature());
            signature.is_some_and(|mir| is_it(&mir))
        };
        let namesakes = home.own().bodies_called(self.method).iter();
        Some((home.own(), namesakes.filter(fits).exactly_one().ok()?))
    }
}

/// Whether the last segment is `<impl Type>` or `<dyn Trait>`. The arguments of a type can look the
/// same, as in `Vec::<impl Fn()>`, but rustc's own types and modules differ in their capitals.
fn is_impl(segments: &[&str]) -> bool {
    match segments {
        [_] => true,
        [.., before, last] => last.starts_with("<impl ") && !before.starts_with(char::is_uppercase),
        [] => false,
    }
}

/// The path without its arguments.
fn plain(segments: &[&str]) -> String {
    segments.iter().filter(|it| !it.starts_with('<')).join("::")
}

fn path_of(written: &str) -> &str {
    written.split(['<', '(']).next().unwrap_or(written)
}

fn item_of(of_type: &str, paths: &Paths<'_, '_>) -> Item {
    let built_in = match of_type.chars().next() {
        Some('[') if split(&of_type[1..], ";").len() > 1 => "array",
        Some('[') => "slice",
        Some('*') => "*",
        _ if is_plain_path(path_of(of_type)) => return paths.of_short(path_of(of_type)),
        _ => return Item::Opaque,
    };
    Item::Standard(built_in.to_owned())
}

fn module_of_impl(path: &str) -> Option<&str> {
    let (module, _) = path.rsplit_once("<impl at ")?;
    Some(module.trim_end_matches(':'))
}

/// Another crate cannot call it otherwise, so a call by that name would be of some other function.
fn is_public(mir: &Mir<'_>, home: Home<'_>) -> bool {
    let mut sites = Sites::new(home.files);
    let Some(site) = mir.result().and_then(|it| sites.site(it.span?)) else {
        return false;
    };
    let passage = sites.passage(site);
    let mut before = passage.before();
    let name = last_name(mir.path);
    let is_named =
        (before.by_ref().tuple_windows()).any(|(word, keyword)| word == name && keyword == "fn");
    is_named && before.find(|word| !matches!(*word, "const" | "async" | "unsafe")) == Some("pub")
}
