//! The names of the standard library.
//!
//! rustc shortens a path to one name only if nothing else in sight has it. The standard library is
//! always in sight, so one of its names that stands alone is its own.

use crate::front::rust::mir::text::last_name;

const CRATES: [&str; 3] = ["std", "core", "alloc"];

const PRIMITIVES: &str =
    "bool char str f16 f32 f64 f128 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

/// Modules, with some of their types. Any other is known from the whole paths in a body.
const TYPES: [(&str, &str); 16] = [
    ("borrow", "Cow"),
    ("boxed", "Box"),
    ("cell", "Cell OnceCell RefCell UnsafeCell"),
    (
        "collections",
        "BTreeMap BTreeSet BinaryHeap HashMap HashSet LinkedList VecDeque",
    ),
    ("ffi", "CStr CString OsStr OsString"),
    ("fmt", "Arguments Formatter"),
    ("marker", "PhantomData"),
    ("option", "Option"),
    ("path", "Path PathBuf"),
    ("pin", "Pin"),
    ("rc", "Rc"),
    ("result", "Result"),
    ("string", "String"),
    ("sync", "Arc"),
    ("time", "Duration"),
    ("vec", "Vec"),
];

const TRAITS: &str = "Add AddAssign Any AsMut AsRef BitAnd BitAndAssign BitOr BitOrAssign BitXor \
    BitXorAssign Borrow BorrowMut BufRead BuildHasher Clone Debug Default Deref DerefMut Display \
    Div DivAssign DoubleEndedIterator Drop Eq ExactSizeIterator Extend Fn FnMut FnOnce From \
    FromIterator FromResidual FromStr Future Hash Hasher Index IndexMut Into IntoFuture \
    IntoIterator Iterator Mul MulAssign Neg Not Ord PartialEq PartialOrd Rem RemAssign Seek Shl \
    ShlAssign Shr ShrAssign Sub SubAssign ToOwned ToString Try TryFrom TryInto";

/// The path as `std` has it, if it is a primitive type or starts in the standard library.
pub fn whole_path(path: &str) -> Option<String> {
    let Some((first, rest)) = path.split_once("::") else {
        return is_among(PRIMITIVES, path).then(|| path.to_owned());
    };
    if !CRATES.contains(&first) {
        return None;
    }
    let is_detour = rest.starts_with("prelude::") || rest.starts_with("collections::");
    let usual = is_detour.then(|| type_named(last_name(rest))).flatten();
    Some(usual.unwrap_or_else(|| format!("std::{rest}")))
}

pub fn type_named(name: &str) -> Option<String> {
    let (module, _) = TYPES.iter().find(|(_, names)| is_among(names, name))?;
    Some(format!("std::{module}::{name}"))
}

pub fn is_trait(name: &str) -> bool {
    is_among(TRAITS, name)
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}
