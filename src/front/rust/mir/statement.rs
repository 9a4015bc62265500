//! What a statement of MIR does, and to which places.

use super::lexer::Token::{self, Ampersand, Arrow, Colon, Equal, Greater, Lifetime, Word};
use super::parse;
use super::place::Place;
use super::span::SourceSpan;
use super::syntax::{FieldTypes, Item};

index_vec::define_index_type! {
    /// The number in `bb3`.
    pub struct BlockId = u32;
    DISPLAY_FORMAT = "bb{}";
}

/// A statement, or the terminator of a block.
#[derive(Debug)]
pub struct Statement<'t> {
    pub kind: StatementKind,
    /// As the dump writes it.
    pub code: &'t str,
    pub span: Option<SourceSpan<'t>>,
    /// Where a call names its function: for a method, only the method's name.
    pub callee_span: Option<SourceSpan<'t>>,
    /// Every place in it, from left to right.
    pub mentions: Vec<Mention<'t>>,
    /// The blocks that it can go on to. The first is where it goes when all is well.
    pub successors: Vec<BlockId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StatementKind {
    /// An assignment or a call.
    Assign,
    /// It only names a place, as in `let _ = x`.
    Mention,
    /// The start or the end of a local's storage.
    Storage,
    Drop,
    /// A choice between blocks, by a value.
    Branch,
    /// An `.await` or a `yield`.
    Yield,
    /// The body returns, or unwinds out.
    Exit,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Write,
    Move,
    SharedBorrow,
    /// What keeps a match guard from changing the place that is matched.
    GuardBorrow,
    MutableBorrow,
    RawMutableBorrow,
    RawSharedBorrow,
    /// Its storage begins or ends, or it is dropped.
    Storage,
    Read,
}

#[derive(Debug)]
pub struct Mention<'t> {
    pub place: Place<'t>,
    pub access: Access,
    pub field_types: FieldTypes<'t>,
    /// The field that it fills, if the statement builds a struct.
    pub fills: Option<&'t str>,
}

impl<'t> Mention<'t> {
    /// The type of the last field in the place.
    pub fn field_type(&self) -> Option<&'t str> {
        self.field_types.last().copied()
    }
}

impl<'t> Statement<'t> {
    /// `code` is without its `;`.
    pub fn parse(code: &'t str, span: Option<SourceSpan<'t>>) -> Option<Self> {
        let items = parse::items(code)?;
        let kind = kind_of(&items);
        let mut statement = Self {
            kind,
            code,
            span,
            callee_span: None,
            mentions: Vec::new(),
            successors: successors(&items),
        };
        statement.add_mentions(&items);
        if let (Some(Item::Place(_)), Some(target)) =
            (items.first(), statement.mentions.first_mut())
        {
            target.access = Access::Write;
        }
        Some(statement)
    }

    /// An `asm!`, from the text after its template: `out(reg) _1, options()) -> [return: bb1]`.
    pub fn parse_asm(rest: &'t str, span: Option<SourceSpan<'t>>) -> Option<Self> {
        let (operands, targets) = rest.split_at(rest.rfind(" -> ").unwrap_or(rest.len()));
        let mut statement = Self::parse(operands.strip_suffix(')')?, span)?;
        statement.successors = successors(&parse::items(targets)?);
        Some(statement)
    }

    /// The place of the loan that it issues.
    pub fn borrowed(&self) -> Option<&Mention<'t>> {
        self.mentions.iter().find(|mention| {
            matches!(
                mention.access,
                Access::SharedBorrow | Access::GuardBorrow | Access::MutableBorrow
            )
        })
    }

    /// Whether it makes a closure or an `async` block. Its operands are then what that captures.
    pub fn builds_closure(&self) -> bool {
        let value = self.code.split_once(" = ").map(|(_, value)| value);
        self.kind == StatementKind::Assign && value.is_some_and(|value| value.starts_with('{'))
    }

    /// The place that it assigns.
    pub fn target(&self) -> Option<&Place<'t>> {
        let first = self.mentions.first()?;
        (first.access == Access::Write).then_some(&first.place)
    }

    fn add_mentions(&mut self, items: &[Item<'t>]) {
        for (at, item) in items.iter().enumerate() {
            match item {
                Item::Place(written) => self.mentions.push(Mention {
                    place: written.place.clone(),
                    field_types: written.field_types.clone(),
                    fills: field_after(&items[..at]),
                    access: self.access_after(&items[..at]),
                }),
                Item::Group(inner) => self.add_mentions(inner),
                Item::Token(_) => {}
            }
        }
    }

    /// What happens to a place that follows these items.
    fn access_after(&self, before: &[Item<'_>]) -> Access {
        use Item::{Group, Token};
        match before {
            _ if matches!(self.kind, StatementKind::Storage | StatementKind::Drop) => {
                Access::Storage
            }
            [.., Token(Word("move"))] => Access::Move,
            [.., Token(Word("raw")), Token(Word("mut"))] => Access::RawMutableBorrow,
            [.., Token(Word("raw")), Token(Word("const"))] => Access::RawSharedBorrow,
            [.., Token(Word("mut"))] => Access::MutableBorrow,
            [.., Token(Word("fake")), Token(Word("shallow"))] => Access::GuardBorrow,
            [.., Token(Ampersand | Lifetime | Word("fake"))] => Access::SharedBorrow,
            // The outputs of `asm!`.
            [.., Token(Word("out" | "lateout")), Group(_)] | [.., Token(Equal), Token(Greater)] => {
                Access::Write
            }
            _ => Access::Read,
        }
    }
}

/// The `name` in `name: move`.
fn field_after<'t>(before: &[Item<'t>]) -> Option<&'t str> {
    use Item::Token;
    match before {
        [
            ..,
            Token(Word(name)),
            Token(Colon),
            Token(Word("move" | "copy")),
        ] => Some(name),
        _ => None,
    }
}

fn kind_of(items: &[Item<'_>]) -> StatementKind {
    match items {
        [
            Item::Place(_),
            Item::Token(Equal),
            Item::Token(Word("yield")),
            ..,
        ] => StatementKind::Yield,
        [Item::Place(_), ..] => StatementKind::Assign,
        [Item::Token(Word(word)), ..] => match *word {
            "PlaceMention" => StatementKind::Mention,
            "StorageLive" | "StorageDead" => StatementKind::Storage,
            "switchInt" => StatementKind::Branch,
            "drop" => StatementKind::Drop,
            "return" | "resume" | "coroutine_drop" => StatementKind::Exit,
            _ => StatementKind::Other,
        },
        _ => StatementKind::Other,
    }
}

/// The blocks in `-> bb1` or `-> [return: bb1, unwind: bb2]`.
fn successors(items: &[Item<'_>]) -> Vec<BlockId> {
    let targets = match items {
        [.., Item::Token(Arrow), Item::Group(targets)] => targets,
        [.., Item::Token(Arrow), target] => std::slice::from_ref(target),
        _ => return Vec::new(),
    };
    targets.iter().filter_map(block_named).collect()
}

fn block_named(item: &Item<'_>) -> Option<BlockId> {
    let Item::Token(Token::Word(word)) = item else {
        return None;
    };
    Some(BlockId::from_raw(word.strip_prefix("bb")?.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::Access::*;
    use super::*;

    #[test]
    fn each_place_has_its_access() {
        let cases: [(&str, &[(usize, Access)]); 10] = [
            (
                "(_1.0: u8) = Add(copy _2, move _3)",
                &[(1, Write), (2, Read), (3, Move)],
            ),
            ("_1 = &'?3 mut (*_2)", &[(1, Write), (2, MutableBorrow)]),
            ("_1 = &'?3 (*_2)[_4]", &[(1, Write), (2, SharedBorrow)]),
            ("_1 = &_2", &[(1, Write), (2, SharedBorrow)]),
            ("_1 = &'?3 fake shallow _2", &[(1, Write), (2, GuardBorrow)]),
            ("_1 = &raw mut (*_2)", &[(1, Write), (2, RawMutableBorrow)]),
            ("_1 = &raw const (fake) (*_2)", &[(1, Write), (2, Read)]),
            (
                "_1 = S { _0: move _2, s: const \"move _9\" }",
                &[(1, Write), (2, Move)],
            ),
            ("drop((*_1)) -> [return: bb1, unwind: bb2]", &[(1, Storage)]),
            (
                "out(reg) _1, inout(reg) move _2 => _3",
                &[(1, Write), (2, Move), (3, Write)],
            ),
        ];
        for (code, expected) in cases {
            let mentions = Statement::parse(code, None).expect(code).mentions;
            let found: Vec<_> = mentions
                .iter()
                .map(|it| (it.place.local.index(), it.access))
                .collect();
            assert_eq!(found, expected, "{code}");
        }
    }
}
