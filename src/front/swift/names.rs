//! Reads the names in SIL: members of types, and mangled symbols.

/// The last two names of `Outer.Type.field`.
#[derive(Clone, Copy)]
pub struct Member<'s> {
    /// Empty if there is only one name, as for an element of a tuple.
    pub owner: &'s str,
    pub field: &'s str,
}

impl<'s> Member<'s> {
    /// The text may go on with a suffix such as `!enumelt`.
    pub fn parse(text: &'s str) -> Self {
        let path = text.split_once('!').map_or(text, |(path, _)| path);
        let mut names = path.rsplit('.');
        let field = names.next().unwrap_or_default().trim_matches('`');
        let owner = names.next().unwrap_or_default();
        Self { owner, field }
    }
}

pub fn is_deinit(symbol: &str) -> bool {
    symbol.ends_with("fD")
}

pub fn is_getter(symbol: &str) -> bool {
    symbol.ends_with("vg")
}

/// Whether it is the function that gives the address of a global variable.
pub fn is_global_addressor(symbol: &str) -> bool {
    symbol.ends_with("vau")
}

pub fn is_defer(symbol: &str) -> bool {
    symbol.contains("$defer")
}

/// The last of the plain names that a mangled symbol starts with: `x` in `$s1m5OwnerC1xSivg`.
pub fn last_name(symbol: &str) -> Option<&str> {
    let mut rest = symbol.strip_prefix("$s")?;
    let mut last = None;
    // Each name follows its length. A letter after it says that it is a class, a struct or an enum.
    while rest.starts_with(|c| matches!(c, '1'..='9')) {
        let (length, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let (name, after) = after.split_at_checked(length.parse().ok()?)?;
        last = Some(name);
        rest = after.strip_prefix(['C', 'V', 'O']).unwrap_or(after);
    }
    last
}
