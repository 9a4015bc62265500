//! Looks into the text of types: their brackets, names and generic arguments.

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
    let bytes = text.as_bytes();
    let mut depth = 0_usize;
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
        let end = element_end(list);
        let element = list[..end].trim();
        list = list.get(end + 1..).unwrap_or_default();
        if element.is_empty() {
            None
        } else {
            Some(element)
        }
    })
}

fn element_end(list: &str) -> usize {
    let mut at = 0;
    loop {
        match list.as_bytes().get(at) {
            None | Some(b',') => return at,
            Some(b'(' | b'<' | b'[' | b'{') => at = closing(list, at).unwrap_or(list.len()),
            Some(_) => at += 1,
        }
    }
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
pub struct Nominal<'s> {
    pub name: &'s str,
    /// What stands between the brackets, if there are any.
    pub arguments: &'s str,
}

pub fn nominal(ty: &str) -> Nominal<'_> {
    let mut rest = ty;
    let mut arguments = "";
    while let Some(open) = rest.find('<')
        && let Some(end) = closing(rest, open)
    {
        if end == rest.len() {
            arguments = rest.get(open + 1..end - 1).unwrap_or_default();
            rest = &rest[..open];
            break;
        }
        rest = &rest[end..];
    }
    let name = rest.rsplit('.').next().unwrap_or(rest);
    Nominal { name, arguments }
}

/// The elements of a tuple or an optional, which are copyable just if those are.
pub fn components(ty: &str) -> Option<impl Iterator<Item = &str>> {
    let is_tuple = ty.starts_with('(') && closing(ty, 0) == Some(ty.len());
    let list = if is_tuple {
        ty.get(1..ty.len() - 1)?
    } else if let Some(wrapped) = ty.strip_suffix(['?', '!']) {
        wrapped
    } else if let Nominal {
        name: "Optional",
        arguments,
    } = nominal(ty)
    {
        arguments
    } else {
        return None;
    };
    Some(elements(list).map(without_label))
}

fn without_label(element: &str) -> &str {
    match element.split_once(": ") {
        Some((label, ty)) if !label.contains(['(', '<', '[']) => ty,
        _ => element,
    }
}

/// Whether `ty` is a generic parameter that may be noncopyable under these requirements.
pub fn is_suppressed(ty: &str, generics: &str) -> bool {
    generics
        .match_indices(" : ~Copyable")
        .any(|(at, _)| generics[..at].rsplit(' ').next() == Some(ty))
}

/// The types whose names may go on with a number of bits.
const NUMBERS: [&str; 5] = ["Int", "UInt", "Float", "Builtin.Int", "Builtin.FPIEEE"];

/// Whether the type is known to need no copy and no destroy.
pub fn is_trivial(ty: &str) -> bool {
    let ty = object(ty);
    let is_sized = |stem: &&str| {
        let bits = ty.strip_prefix(stem);
        bits.is_some_and(|bits| bits.bytes().all(|byte| byte.is_ascii_digit()))
    };
    NUMBERS.iter().any(is_sized)
        || matches!(
            ty,
            "Bool" | "Double" | "()" | "Builtin.Word" | "Builtin.RawPointer" | "OpaquePointer"
        )
        || ty.starts_with("@thin ")
        || ty.starts_with("@thick ")
        || (ty.starts_with("Unsafe") && nominal(ty).name.ends_with("Pointer"))
}
