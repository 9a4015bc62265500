//! Functions that call each other, and their results.

use std::ops::Index;

use ownlog_text::{Error, Result};
use rustc_hash::FxHashMap;

use super::body::Body;
use super::results::Ownership;
use crate::front::body::{Function, Mode};

/// Functions that may call each other, in any order and recursively.
///
/// ```
/// use ownlog::compiler::Effect::{Argument, Call};
/// use ownlog::compiler::{Analyser, Block, Body, Function, Mode, Module, Place};
///
/// let (store, relay, x) = (Function(1), Function(2), Place(0));
/// let mut body = Body::new();
/// body.parameter(x, None);
/// body.block(Block(0)).statement(&[Call(store), Argument(x)]);
///
/// let mut module = Module::new();
/// module.declare(store, &[Mode::Owned]);
/// module.define(relay, body);
///
/// let results = Analyser::new().analyse_module(&module)?;
/// assert_eq!(results[relay].modes, [Mode::Owned]);
/// # Ok::<(), ownlog::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub(super) bodies: Vec<(Function, Body)>,
    /// For each function, the written mode of each parameter.
    signatures: FxHashMap<Function, Vec<Option<Mode>>>,
    pub(super) names: FxHashMap<Function, String>,
    /// The first function that was added a second time.
    repeated: Option<Function>,
}

/// A function whose body is being analysed, and the module in which its calls are looked up.
#[derive(Clone, Copy)]
pub(super) struct Caller<'m> {
    pub module: &'m Module,
    pub function: Function,
}

impl Caller<'_> {
    /// Says which function an error is in, unless it points into the source.
    pub fn blame(self, error: Error) -> Error {
        match error.problems()[0].location() {
            Some(_) => error,
            None => error.in_body(&self.module.title(self.function)),
        }
    }
}

impl Module {
    /// A module with no function yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a function with its body. It takes the body's [parameters](Body::parameter).
    pub fn define(&mut self, function: Function, body: Body) {
        self.add_signature(function, body.written_modes());
        self.bodies.push((function, body));
    }

    /// Adds a function whose body is elsewhere, with the mode of each parameter.
    pub fn declare(&mut self, function: Function, modes: &[Mode]) {
        self.add_signature(function, modes.iter().copied().map(Some).collect());
    }

    /// Says what messages call `function`. Otherwise it is `Function(7)`.
    pub fn name(&mut self, function: Function, name: &str) {
        self.names.insert(function, name.to_owned());
    }

    fn add_signature(&mut self, function: Function, modes: Vec<Option<Mode>>) {
        if self.signatures.insert(function, modes).is_some() {
            self.repeated.get_or_insert(function);
        }
    }

    pub(super) fn signature(&self, function: Function) -> Option<&[Option<Mode>]> {
        self.signatures.get(&function).map(Vec::as_slice)
    }

    pub(super) fn title(&self, function: Function) -> String {
        let name = self.names.get(&function).cloned();
        name.unwrap_or_else(|| format!("{function:?}"))
    }

    /// A function as the subject of a sentence.
    pub(super) fn quoted(&self, function: Function) -> String {
        match self.names.get(&function) {
            Some(name) => format!("`{name}`"),
            None => self.title(function),
        }
    }

    pub(super) fn refuse_repeats(&self) -> Result<()> {
        let Some(function) = self.repeated else {
            return Ok(());
        };
        let subject = self.quoted(function);
        Err(Error::new(format!(
            "{subject} is defined or declared twice"
        )))
    }
}

/// The results for a [`Module`]. To index it with a function that it does not define panics.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ModuleOwnership {
    functions: Vec<(Function, Ownership)>,
    positions: FxHashMap<Function, usize>,
    of_module: Ownership,
}

impl ModuleOwnership {
    pub(super) fn new(functions: Vec<(Function, Ownership)>, of_module: Ownership) -> Self {
        let ids = functions.iter().map(|&(function, _)| function);
        Self {
            positions: ids.zip(0..).collect(),
            functions,
            of_module,
        }
    }

    /// The results for a function, unless it has no body.
    pub fn get(&self, function: Function) -> Option<&Ownership> {
        Some(&self.functions[*self.positions.get(&function)?].1)
    }

    /// Each function that has a body, in the order in which they were defined.
    pub fn iter(&self) -> impl Iterator<Item = (Function, &Ownership)> {
        self.functions.iter().map(|(function, it)| (*function, it))
    }

    /// The errors that belong to no one body. Only rules of your own find any.
    pub fn of_module(&self) -> &Ownership {
        &self.of_module
    }

    /// Whether anything is wrong, in a function or [in the module](Self::of_module).
    pub fn has_errors(&self) -> bool {
        self.all().any(|ownership| !ownership.errors.is_empty())
    }

    /// All the mistakes in the style of rustc, with or without colour.
    pub fn render(&self, colour: bool) -> String {
        self.all().map(|it| it.render(colour)).collect()
    }

    fn all(&self) -> impl Iterator<Item = &Ownership> {
        self.iter().map(|(_, it)| it).chain([&self.of_module])
    }
}

impl Index<Function> for ModuleOwnership {
    type Output = Ownership;

    fn index(&self, function: Function) -> &Ownership {
        self.get(function)
            .unwrap_or_else(|| panic!("{function:?} has no body in the module"))
    }
}
