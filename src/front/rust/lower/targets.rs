//! From the text of a callee to its owner, and to its body if the package has that.

use itertools::Itertools;

use super::declarations::join;
use super::functions::Function;
use super::package::Home;
use super::paths::{Item, Paths};
use crate::front::rust::mir::text::{is_plain_path, last_name, split};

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
        let owner = |home: Home<'_>, function: &Function| Owner {
            name: join(&home.own().qualifier, &function.module),
            target: Some(home.own().body_name(&function.body)),
        };
        for home in home.with_twin() {
            let functions = home.functions_called(self.method);
            if let Some(function) = functions.and_then(|it| it.by_short_path.get(&called)) {
                return Some(owner(home, function));
            }
        }
        let in_library = |library| Some(owner(library, self.in_library(&called, library)?));
        home.libraries().find_map(in_library)
    }

    /// Only a public function can be called by its short path from another crate.
    fn in_library<'p>(&self, called: &str, library: Home<'p>) -> Option<&'p Function> {
        let functions = library.functions_called(self.method)?;
        let inner = called.strip_prefix(&library.own().name);
        let Some(path) = inner.and_then(|it| it.strip_prefix("::")) else {
            return functions
                .by_short_path
                .get(called)
                .filter(|it| it.is_public);
        };
        let meanings = library.declarations().meanings(path);
        meanings.iter().find_map(|it| functions.by_path.get(it))
    }

    /// The method of an inherent `impl` for the type, in `module` or else in the type's own.
    fn method_of(&self, of_type: &str, module: Option<&str>, home: Home<'_>) -> Option<String> {
        let (types_module, name) = of_type.rsplit_once("::").unwrap_or(("", of_type));
        let is_in_module = |method: &&Function| match module {
            Some(module) => {
                method.short_module == module || join(&home.own().name, &method.module) == module
            }
            None => method.module == types_module,
        };
        home.with_twin().find_map(|home| {
            let methods = home.functions_called(self.method)?.by_type.get(name)?;
            let method = methods.iter().filter(is_in_module).exactly_one().ok()?;
            Some(home.own().body_name(&method.body))
        })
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
