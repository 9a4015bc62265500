//! The conventions of a function type: who owns what is passed in and out.

use std::ops::Range;

use smallvec::SmallVec;

use super::types::{closing, elements};

/// How a value passes into or out of a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// Trivial, or unowned.
    Plain,
    Owned,
    Guaranteed,
    In,
    InGuaranteed,
    Inout,
    /// The callee initialises this address when it returns.
    Out,
    /// The callee initialises this address when it throws.
    ErrorOut,
}

/// A parameter or a result.
#[derive(Clone, Copy, Debug)]
pub struct Passed<'s> {
    pub convention: Convention,
    pub ty: &'s str,
}

/// The conventions of a function type.
#[derive(Debug, Default)]
pub struct Signature<'s> {
    /// One for each argument of a call: the indirect results, and then the parameters.
    pub arguments: SmallVec<[Passed<'s>; 6]>,
    pub yields: SmallVec<[Passed<'s>; 1]>,
    pub returns_owned: bool,
    /// Whether a call consumes the function value itself.
    pub consumes_callee: bool,
    /// The generic parameters and their requirements.
    pub generics: &'s str,
}

impl<'s> Signature<'s> {
    pub fn parse(ty: &'s str) -> Option<Self> {
        let mut signature = Self::default();
        let parameters = signature.read_head(ty)?;
        signature.consumes_callee = ty[..parameters.start].contains("@callee_owned");
        let results = ty[parameters.end..].trim_start().strip_prefix("->")?;
        signature.read_results(results.trim_start())?;
        for parameter in elements(ty.get(parameters.start + 1..parameters.end - 1)?) {
            signature.arguments.push(passed(parameter));
        }
        Some(signature)
    }

    /// Reads up to the list of parameters, and gives its range, brackets included.
    fn read_head(&mut self, ty: &'s str) -> Option<Range<usize>> {
        let bytes = ty.as_bytes();
        let mut at = 0;
        loop {
            match bytes.get(at)? {
                // The arguments of an attribute follow it without a space.
                b'(' if at == 0 || bytes[at - 1] == b' ' => return Some(at..closing(ty, at)?),
                b'<' if self.generics.is_empty() => {
                    let end = closing(ty, at)?;
                    self.generics = ty.get(at + 1..end - 1)?;
                    at = end;
                }
                b'(' | b'<' => at = closing(ty, at)?,
                _ => at += 1,
            }
        }
    }

    fn read_results(&mut self, results: &'s str) -> Option<()> {
        let list = if results.starts_with('(') {
            results.get(1..closing(results, 0)? - 1)?
        } else {
            results
        };
        for text in elements(list) {
            if let Some(yielded) = text.strip_prefix("@yields ") {
                self.yields.push(passed(yielded));
                continue;
            }
            let result = passed(text);
            match result.convention {
                Convention::Out | Convention::ErrorOut => self.arguments.push(result),
                Convention::Owned => self.returns_owned = true,
                _ => {}
            }
        }
        Some(())
    }
}

fn passed(text: &str) -> Passed<'_> {
    let mut rest = text;
    while let Some((attribute, after)) =
        rest.strip_prefix('@').and_then(|rest| rest.split_once(' '))
    {
        let convention = match attribute {
            "owned" | "autoreleased" => Convention::Owned,
            "guaranteed" => Convention::Guaranteed,
            "in" | "in_cxx" | "pack_owned" => Convention::In,
            "in_guaranteed" | "in_constant" | "pack_guaranteed" => Convention::InGuaranteed,
            "inout" | "inout_aliasable" | "pack_inout" => Convention::Inout,
            "out" | "pack_out" => Convention::Out,
            "error_indirect" => Convention::ErrorOut,
            _ if precedes_convention(attribute) => {
                rest = after;
                continue;
            }
            _ => break,
        };
        return Passed {
            convention,
            ty: after,
        };
    }
    Passed {
        convention: Convention::Plain,
        ty: text,
    }
}

fn precedes_convention(attribute: &str) -> bool {
    attribute.starts_with("sil_") || matches!(attribute, "noDerivative" | "isolated")
}
