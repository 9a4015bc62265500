//! Looks into the text of types: brackets, generic arguments, and the conventions of functions.

use smallvec::SmallVec;

/// The offset after the string that opens at `at`, if it ends on its line.
pub fn string_end(text: &str, mut at: usize) -> Option<usize> {
    loop {
        at += 1;
        match text.as_bytes().get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 1,
            b'\n' => return None,
            _ => {}
        }
    }
}

/// The offset after the bracket that closes the one at `at`, if that is on the same line.
pub fn closing(text: &str, mut at: usize) -> Option<usize> {
    let (bytes, mut depth) = (text.as_bytes(), 0_usize);
    loop {
        match bytes.get(at)? {
            b'(' | b'<' | b'[' | b'{' => depth += 1,
            b'-' if bytes.get(at + 1) == Some(&b'>') => at += 1,
            b')' | b'>' | b']' | b'}' if depth <= 1 => return Some(at + 1),
            b')' | b'>' | b']' | b'}' => depth -= 1,
            b'"' => at = string_end(text, at)? - 1,
            b'\n' => return None,
            _ => {}
        }
        at += 1;
    }
}

/// The parts of a list, between the commas that are outside brackets.
pub fn elements(mut list: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut at = 0;
        while let Some(byte) = list.as_bytes().get(at).filter(|&&byte| byte != b',') {
            let opens = matches!(byte, b'(' | b'<' | b'[' | b'{');
            at = if opens {
                closing(list, at).unwrap_or(list.len())
            } else {
                at + 1
            };
        }
        let element = list[..at].trim();
        list = list.get(at + 1..).unwrap_or_default();
        (!element.is_empty()).then_some(element)
    })
}

/// The type of what is at an address, or else the type itself.
pub fn object(ty: &str) -> &str {
    ty.trim_start_matches('*')
}

/// Whether it is a copyable type under `borrowing` or `consuming`, which forbid implicit copies.
pub fn is_wrapped(ty: &str) -> bool {
    object(ty).starts_with("@moveOnly ")
}

/// The last name in `Outer<A>.Inner<B>`, and its generic arguments.
pub fn nominal(ty: &str) -> (&str, &str) {
    let (mut rest, mut arguments) = (ty, "");
    while let Some(open) = rest.find('<') {
        let Some(end) = closing(rest, open) else {
            break;
        };
        if end == rest.len() {
            (arguments, rest) = (
                rest.get(open + 1..end - 1).unwrap_or_default(),
                &rest[..open],
            );
            break;
        }
        rest = &rest[end..];
    }
    (rest.rsplit('.').next().unwrap_or(rest), arguments)
}

/// The elements of a tuple or an optional, which are copyable just if those are.
pub fn components(ty: &str) -> Option<impl Iterator<Item = &str>> {
    let list = match nominal(ty) {
        _ if ty.starts_with('(') && closing(ty, 0) == Some(ty.len()) => ty.get(1..ty.len() - 1)?,
        _ if ty.ends_with(['?', '!']) => &ty[..ty.len() - 1],
        ("Optional", wrapped) => wrapped,
        _ => return None,
    };
    Some(
        elements(list).map(|element| match element.split_once(": ") {
            Some((label, ty)) if !label.contains(['(', '<', '[']) => ty,
            _ => element,
        }),
    )
}

/// Whether the type is known to need no copy and no destroy.
pub fn is_trivial(ty: &str) -> bool {
    let ty = object(ty);
    let is_sized = |stem| {
        ty.strip_prefix(stem)
            .is_some_and(|bits: &str| bits.bytes().all(|b| b.is_ascii_digit()))
    };
    ["Int", "UInt", "Float", "Builtin.Int", "Builtin.FPIEEE"]
        .into_iter()
        .any(is_sized)
        || matches!(
            ty,
            "Bool" | "Double" | "()" | "Builtin.Word" | "Builtin.RawPointer" | "OpaquePointer"
        )
        || ty.starts_with("@thin ")
        || ty.starts_with("@thick ")
        || (ty.starts_with("Unsafe") && nominal(ty).0.ends_with("Pointer"))
}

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

/// A parameter or a result, with its type.
pub type Passed<'s> = (Convention, &'s str);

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
        let (mut signature, mut at) = (Self::default(), 0);
        // Attributes can have arguments, which follow them without a space.
        let parameters = loop {
            match ty.as_bytes().get(at)? {
                b'(' if at == 0 || ty.as_bytes()[at - 1] == b' ' => break at..closing(ty, at)?,
                b'<' if signature.generics.is_empty() => {
                    let end = closing(ty, at)?;
                    (signature.generics, at) = (ty.get(at + 1..end - 1)?, end);
                }
                b'(' | b'<' => at = closing(ty, at)?,
                _ => at += 1,
            }
        };
        signature.consumes_callee = ty[..parameters.start].contains("@callee_owned");
        let results = ty[parameters.end..]
            .trim_start()
            .strip_prefix("->")?
            .trim_start();
        let list = if results.starts_with('(') {
            results.get(1..closing(results, 0)? - 1)?
        } else {
            results
        };
        for result in elements(list) {
            match (result.strip_prefix("@yields "), passed(result)) {
                (Some(yielded), _) => signature.yields.push(passed(yielded)),
                (_, indirect @ (Convention::Out | Convention::ErrorOut, _)) => {
                    signature.arguments.push(indirect)
                }
                (_, (convention, _)) => signature.returns_owned |= convention == Convention::Owned,
            }
        }
        signature
            .arguments
            .extend(elements(ty.get(parameters.start + 1..parameters.end - 1)?).map(passed));
        Some(signature)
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
            _ if attribute.starts_with("sil_")
                || matches!(attribute, "noDerivative" | "isolated") =>
            {
                rest = after;
                continue;
            }
            _ => break,
        };
        return (convention, after);
    }
    (Convention::Plain, text)
}
