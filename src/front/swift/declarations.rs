//! What a file tells about its types and closures: from declarations if it has them, and from the
//! bodies of its functions in any case.

use rustc_hash::{FxHashMap, FxHashSet};

use super::operands::Op;
use super::syntax::{Attribute, Function};
use super::types::{self, components, elements, nominal, object};

/// Copyable types of the standard library that are not trivial.
const COPYABLE: [&str; 8] = [
    "String",
    "Substring",
    "Character",
    "Array",
    "Dictionary",
    "Set",
    "Any",
    "AnyObject",
];
/// Noncopyable types of the standard library.
const NONCOPYABLE: [&str; 2] = ["Atomic", "Mutex"];
/// How far into a type its copyability is followed.
const NESTING: usize = 32;

/// Types go by their last name, as fields do in instructions.
#[derive(Default)]
pub struct Declarations<'s> {
    noncopyable: FxHashSet<&'s str>,
    copyable: FxHashSet<&'s str>,
    /// Some variable of it has no mark.
    unmarked: FxHashSet<&'s str>,
    /// Copyable just if its generic arguments are.
    conditional: FxHashSet<&'s str>,
    with_deinit: FxHashSet<&'s str>,
    /// The stored properties of each declared struct, with their types.
    fields: FxHashMap<&'s str, Vec<(&'s str, &'s str)>>,
    /// Fields, as `Type.field`, that have a getter which copies them.
    copied_fields: FxHashSet<&'s str>,
    /// The `inout` arguments that a function assigns before anything else.
    overwritten: FxHashSet<(&'s str, usize)>,
    /// The names of global variables and properties, by the symbols of their storage and of their accessors.
    properties: FxHashMap<&'s str, &'s str>,
}

/// The type and the field in `Outer.Type.field`.
pub fn split_member(member: &str) -> (&str, &str) {
    let mut names = member.split('!').next().unwrap_or(member).rsplit('.');
    let field = names.next().unwrap_or_default();
    (names.next().unwrap_or_default(), field.trim_matches('`'))
}

/// The last of the plain names that a mangled symbol starts with: `x` in `$s1m5OwnerC1xSivg`.
fn last_name(symbol: &str) -> Option<&str> {
    let (mut rest, mut last) = (symbol.strip_prefix("$s")?, None);
    while rest.starts_with(|c| matches!(c, '1'..='9')) {
        let (length, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let (name, after) = after.split_at_checked(length.parse().ok()?)?;
        (last, rest) = (
            Some(name),
            after.strip_prefix(['C', 'V', 'O']).unwrap_or(after),
        );
    }
    last
}

/// Whether `ty` is a generic parameter that may be noncopyable under these requirements.
fn is_suppressed(ty: &str, generics: &str) -> bool {
    generics
        .match_indices(" : ~Copyable")
        .any(|(at, _)| generics[..at].rsplit(' ').next() == Some(ty))
}

impl<'s> Declarations<'s> {
    /// Reads the declarations that `-emit-silgen` prints. Other lines mean nothing.
    pub fn read(&mut self, lines: &[&'s str]) {
        // For each open brace, the struct or enum that it belongs to.
        let mut open: Vec<Option<&'s str>> = Vec::new();
        for &line in lines {
            let head = line.split('{').next().unwrap_or(line);
            let after = |keyword: &str| {
                let (at, _) = head
                    .match_indices(keyword)
                    .find(|&(at, _)| at == 0 || head[..at].ends_with(' '))?;
                Some(head[at + keyword.len()..].trim())
            };
            let owner = open.last().copied().flatten();
            if line.starts_with(|c: char| c.is_ascii_digit() || c == '|') {
                // The compiler's diagnostics quote the program.
            } else if line.starts_with('}') {
                open.pop();
            } else if line.ends_with('{') {
                let keywords = ["struct ", "enum ", "class ", "actor ", "extension "];
                let found = keywords
                    .into_iter()
                    .find_map(|keyword| Some((keyword, after(keyword)?)));
                open.push(found.and_then(|(keyword, rest)| self.declare(keyword, rest)));
            } else if let Some(owner) = owner {
                if head.split_whitespace().any(|word| word == "deinit") {
                    self.with_deinit.insert(owner);
                } else if head.contains("@_hasStorage") && after("static ").is_none() {
                    let field = after("var ")
                        .or(after("let "))
                        .and_then(|rest| rest.split_once(": "));
                    self.fields.entry(owner).or_default().extend(field);
                }
            }
        }
    }

    fn declare(&mut self, keyword: &str, rest: &'s str) -> Option<&'s str> {
        let end = rest.find([' ', '<', ':']).unwrap_or(rest.len());
        let name = nominal(&rest[..end]).0;
        let generics_end = if rest[end..].starts_with('<') {
            types::closing(rest, end)?
        } else {
            end
        };
        let inherited = rest[generics_end..]
            .split(" where ")
            .next()
            .unwrap_or_default();
        let inherits = |protocol| {
            inherited
                .split([' ', ',', ':'])
                .any(|word| word == protocol)
        };
        match keyword {
            "extension " if inherits("Copyable") => self.conditional.insert(name),
            "extension " => false,
            _ if inherits("~Copyable") => self.noncopyable.insert(name),
            _ => self.copyable.insert(name),
        };
        matches!(keyword, "struct " | "enum ").then_some(name)
    }

    /// Adds what the body of a function shows. The compiler marks each noncopyable variable, and no other.
    pub fn observe(&mut self, function: &Function<'s>) {
        let generics = types::Signature::parse(function.signature)
            .unwrap_or_default()
            .generics;
        let is_getter =
            function.name.ends_with("vg") && function.attributes.contains(&"transparent");
        let type_of = |value: usize| {
            let mut origins = std::iter::successors(Some(value), |&value| {
                let same = |op| matches!(op, Op::Mark | Op::Copy | Op::SameAddress | Op::Load);
                function
                    .operands(function.definition(value).filter(|it| same(it.op))?)
                    .first()
                    .copied()
            })
            .take(NESTING);
            object(
                origins
                    .find_map(|value| Some(function.type_of(value)).filter(|ty| !ty.is_empty()))
                    .unwrap_or(""),
            )
        };
        for instruction in &function.instructions {
            let Some(&operand) = function.operands(instruction).first() else {
                continue;
            };
            match instruction.op {
                Op::Mark => {
                    let ty = type_of(operand);
                    let name = nominal(ty).0;
                    let is_generic = is_suppressed(ty, generics) || ty.starts_with(['τ', '@']);
                    if !is_generic && components(ty).is_none() && !ty.is_empty() {
                        self.noncopyable.insert(name);
                    }
                }
                Op::DropDeinit => drop(self.with_deinit.insert(nominal(type_of(operand)).0)),
                Op::Debug
                    if function
                        .definition(operand)
                        .is_none_or(|it| it.op == Op::Move) =>
                {
                    let ty = function.type_of(operand);
                    if !ty.starts_with('*') && nominal(ty).1.is_empty() {
                        self.unmarked.insert(nominal(ty).0);
                    }
                }
                Op::Extract if is_getter => drop(self.copied_fields.insert(instruction.subject)),
                _ => {}
            }
        }
        if function.signature.contains("@inout_aliasable") {
            self.observe_captures(function);
        }
        if let Some(name) = function
            .title
            .and_then(|title| title.strip_suffix(".unsafeMutableAddressor"))
        {
            let storage = function
                .instructions
                .iter()
                .rfind(|instruction| instruction.op == Op::Global);
            let symbols = storage
                .map(|global| global.subject)
                .into_iter()
                .chain([function.name]);
            self.properties.extend(symbols.map(|symbol| (symbol, name)));
        } else if let Some((name, "read" | "modify")) =
            function.title.and_then(|title| title.rsplit_once('.'))
        {
            self.properties.insert(function.name, split_member(name).1);
        }
    }

    /// Finds the captured variables that a `defer` gives a new value without reading the old.
    fn observe_captures(&mut self, function: &Function<'s>) {
        let entry = &function.blocks[0];
        for (index, &argument) in entry.arguments.iter().enumerate() {
            let mut address = argument;
            for instruction in &function.instructions[entry.instructions.clone()] {
                let Some(at) = function
                    .operands(instruction)
                    .iter()
                    .position(|&it| it == address)
                else {
                    continue;
                };
                match (instruction.op, function.results(instruction)) {
                    (Op::Debug, _) => continue,
                    (Op::SameAddress, &[access]) => {
                        address = access;
                        continue;
                    }
                    (Op::Store | Op::CopyAddress, _)
                        if at == 1 && !instruction.has(Attribute::Trivial) =>
                    {
                        self.overwritten.insert((function.name, index));
                    }
                    _ => {}
                }
                break;
            }
        }
    }

    /// Joins two sets of observations.
    pub fn merge(mut self, other: Self) -> Self {
        self.noncopyable.extend(other.noncopyable);
        self.unmarked.extend(other.unmarked);
        self.with_deinit.extend(other.with_deinit);
        self.copied_fields.extend(other.copied_fields);
        self.overwritten.extend(other.overwritten);
        self.properties.extend(other.properties);
        self
    }

    /// Whether `ty` is noncopyable in a function with these generic requirements, if that is known.
    pub fn is_noncopyable(&self, ty: &str, generics: &str) -> Option<bool> {
        self.is_noncopyable_within(object(ty), generics, NESTING)
    }

    fn is_noncopyable_within(&self, ty: &str, generics: &str, depth: usize) -> Option<bool> {
        let depth = depth.checked_sub(1).filter(|_| !ty.is_empty())?;
        let any = |parts: &mut dyn Iterator<Item = &str>| {
            let each = parts.map(|part| self.is_noncopyable_within(part, generics, depth));
            each.max_by_key(|answer| answer.map_or(1, |yes| 2 * u8::from(yes)))
                .unwrap_or(Some(false))
        };
        let (name, arguments) = nominal(ty);
        let is_parameter = || generics.split([' ', ',']).any(|word| word == ty);
        if types::is_wrapped(ty) || is_suppressed(ty, generics) {
            Some(true)
        } else if let Some(mut parts) = components(ty) {
            any(&mut parts)
        } else if ty.starts_with("any ") {
            Some(ty.contains("~Copyable"))
        } else if ty.starts_with(['@', '[', '(', '{']) || is_parameter() {
            Some(false)
        } else if self.conditional.contains(name) {
            any(&mut elements(arguments))
        } else if self.noncopyable.contains(name) {
            // Nested types can share a name.
            (!self.copyable.contains(name)).then_some(true)
        } else if self.copyable.contains(name)
            || self.unmarked.contains(name)
            || COPYABLE.contains(&name)
            || types::is_trivial(ty)
        {
            Some(false)
        } else {
            NONCOPYABLE.contains(&name).then_some(true)
        }
    }

    /// Whether a field of a noncopyable value is noncopyable too. `member` is as in an instruction.
    pub fn is_noncopyable_field(&self, member: &str, ty: &str, generics: &str) -> bool {
        let is_declared = self.fields.contains_key(split_member(member).0);
        self.is_noncopyable(ty, generics)
            .unwrap_or(!is_declared && !self.copied_fields.contains(member))
    }

    pub fn has_deinit(&self, name: &str) -> bool {
        self.with_deinit.contains(name)
    }

    /// The stored properties of a struct and their types, if it is declared.
    pub fn fields(&self, name: &str) -> Option<&[(&'s str, &'s str)]> {
        self.fields.get(name).map(Vec::as_slice)
    }

    pub fn field_type(&self, member: &str) -> Option<&'s str> {
        let (owner, field) = split_member(member);
        self.fields(owner)?
            .iter()
            .find(|(name, _)| *name == field)
            .map(|&(_, ty)| ty)
    }

    pub fn overwrites(&self, function: &str, argument: usize) -> bool {
        self.overwritten.contains(&(function, argument))
    }

    pub fn property(&self, symbol: &'s str) -> Option<&'s str> {
        self.properties
            .get(symbol)
            .copied()
            .or_else(|| last_name(symbol))
    }
}
