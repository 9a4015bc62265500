//! Several functions, and how their calls pass operands.

use std::collections::BTreeMap;

use crate::program::{Effect, Header, Place, Program};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: String,
    pub body: Program,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module {
    pub functions: Vec<Function>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub place: Place,
    /// One of [`Header::MODES`].
    pub mode: Header,
    pub is_inferred: bool,
    /// The callee may store the argument, or a copy of it, in an `inout` parameter.
    pub may_be_kept: bool,
}

/// The parameters of each function.
pub type Signatures = BTreeMap<String, Vec<Parameter>>;

impl Module {
    /// The functions that are no declarations.
    pub fn bodies(&self) -> impl Iterator<Item = &Function> {
        let functions = self.functions.iter();
        functions.filter(|function| !function.body.blocks.is_empty())
    }

    /// A parameter with no written mode is `borrowed`, unless `is_owned` says so of it.
    pub fn signatures(&self, is_owned: impl Fn(&str, &Place) -> bool) -> Signatures {
        let mut signatures = Signatures::new();
        for Function { name, body } in &self.functions {
            let mut parameters = Vec::new();
            for place in body.declared(Header::Params) {
                let is_written = |&mode: &Header| body.declared(mode).any(|other| other == place);
                let written = Header::MODES.into_iter().find(is_written);
                let mode = match written {
                    Some(mode) => mode,
                    None if is_owned(name, place) => Header::Owned,
                    None => Header::Borrowed,
                };
                parameters.push(Parameter {
                    place: place.clone(),
                    mode,
                    is_inferred: written.is_none(),
                    may_be_kept: mode != Header::Borrowed,
                });
            }
            signatures.insert(name.clone(), parameters);
        }
        while let Some((name, index)) = self.newly_kept(&signatures) {
            signatures.get_mut(name).expect("a function")[index].may_be_kept = true;
        }
        signatures
    }

    /// A `borrowed` parameter, not yet marked, of which its function can keep a copy.
    fn newly_kept(&self, signatures: &Signatures) -> Option<(&str, usize)> {
        for Function { name, body } in self.bodies() {
            if body.declared(Header::Inout).next().is_none() {
                continue;
            }
            let operands = body
                .statements()
                .flat_map(|effects| operands(effects, signatures));
            for operand in operands.filter(|operand| operand.may_be_kept) {
                let is_new = |p: &Parameter| !p.may_be_kept && p.place.contains(operand.place);
                if let Some(index) = signatures[name].iter().position(is_new) {
                    return Some((name, index));
                }
            }
        }
        None
    }
}

impl Function {
    /// The body, with its inferred modes written as headers.
    pub fn with_modes(&self, signatures: &Signatures) -> Program {
        let mut body = self.body.clone();
        for parameter in signatures[&self.name].iter().filter(|p| p.is_inferred) {
            let places = vec![parameter.place.clone()];
            body.headers.push((parameter.mode, places));
        }
        body
    }
}

pub struct Operand<'a> {
    pub place: &'a Place,
    /// A use is `borrowed`, and a consume `owned`.
    pub mode: Header,
    pub copied: bool,
    may_be_kept: bool,
}

/// The operands of a statement, in the order of their numbers.
pub fn operands<'a>(statement: &'a [Effect], signatures: &Signatures) -> Vec<Operand<'a>> {
    let mut operands = Vec::new();
    let mut push = |place, mode, copied, may_be_kept| {
        operands.push(Operand {
            place,
            mode,
            copied,
            may_be_kept,
        })
    };
    for effect in statement {
        match effect {
            Effect::Use(places) => {
                for place in places {
                    push(place, Header::Borrowed, false, false);
                }
            }
            Effect::Consume(consumed) => {
                for operand in consumed {
                    push(&operand.place, Header::Owned, operand.copied, true);
                }
            }
            Effect::Call { callee, arguments } => {
                for (argument, parameter) in arguments.iter().zip(&signatures[callee]) {
                    push(
                        &argument.place,
                        parameter.mode,
                        argument.copied,
                        parameter.may_be_kept,
                    );
                }
            }
            _ => {}
        }
    }
    operands
}

/// An `inout` argument, and another of the same call.
pub struct Gain<'a> {
    pub target: &'a Place,
    pub source: &'a Place,
    /// The callee may store the source in the target.
    pub may_be_kept: bool,
}

pub fn gains<'a>(statement: &'a [Effect], signatures: &Signatures) -> Vec<Gain<'a>> {
    let mut gains = Vec::new();
    for effect in statement {
        let Effect::Call { callee, arguments } = effect else {
            continue;
        };
        let parameters = &signatures[callee];
        for (into, target) in arguments.iter().enumerate() {
            for (from, source) in arguments.iter().enumerate() {
                if from != into && parameters[into].mode == Header::Inout {
                    let (target, source) = (&target.place, &source.place);
                    let may_be_kept = parameters[from].may_be_kept;
                    gains.push(Gain {
                        target,
                        source,
                        may_be_kept,
                    });
                }
            }
        }
    }
    gains
}
