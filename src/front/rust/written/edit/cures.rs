//! What stands for a copy once it is moved or borrowed.

use ownlog_text::Span;
use rustc_hash::FxHashSet;

use super::original::{Original, Pointer};
use super::text::{Edit, replace};
use crate::front::rust::tokens::SourceFile;
use crate::front::rust::written::COPYING_METHODS;
use crate::front::rust::written::outline::syntax::{
    CopyText, Expression, Form, Operand, Root, Slot, Variable,
};

/// Methods that a reference or a box has too, and that would hide those of what it points to.
const OF_POINTERS: [&str; 9] = [
    "as_ref",
    "borrow",
    "cmp",
    "deref",
    "eq",
    "fmt",
    "hash",
    "partial_cmp",
    "type_id",
];

pub struct Editor<'a> {
    pub file: &'a SourceFile,
    /// Where each call of a method that is no trait's ends.
    pub inherent_calls: &'a FxHashSet<u32>,
}

impl Editor<'_> {
    pub fn moved(&self, copy: &CopyText, original: &Original) -> Option<Vec<Edit>> {
        let is_owned = original.pointers.iter().all(|&it| it == Pointer::Box);
        if !is_owned || original.is_view || original.may_hide_pointers {
            return None;
        }
        let is_whole = original.pointers.is_empty()
            && matches!(
                original.operand.form,
                Form::Macro | Form::Tight | Form::Loose
            );
        let slot = &copy.expression.setting.slot;
        if original.needs_temporary && !is_whole && may_be_borrowed_by_let(slot) {
            return None;
        }
        self.put_place(original, &copy.expression)
    }

    pub fn borrowed(&self, copy: &CopyText, original: &Original) -> Option<Vec<Edit>> {
        let slot = &copy.expression.setting.slot;
        let may_extend =
            matches!(slot, Slot::Initializer | Slot::Matched) || may_be_borrowed_by_let(slot);
        if original.needs_temporary && may_extend {
            return None;
        }
        match &copy.variable {
            Some(variable) => self.borrow_variable(variable, copy, original),
            None => self.read_in_place(original, &copy.expression),
        }
    }

    /// The variable becomes a reference, and each use of it a use of what that points to.
    fn borrow_variable(
        &self,
        variable: &Variable,
        copy: &CopyText,
        original: &Original,
    ) -> Option<Vec<Edit>> {
        let mut edits = Vec::new();
        if let Some(start) = variable.annotation {
            if original.is_view {
                return None;
            }
            edits.push(Edit {
                span: Span { start, end: start },
                snippet: "&".to_owned(),
            });
        }
        edits.extend(self.put_reference(original, &copy.expression)?);
        for usage in &variable.uses {
            let through_variable = Original {
                operand: Operand {
                    span: usage.span,
                    form: Form::Name,
                    is_parenthesized: false,
                    root: Root::Name,
                },
                pointers: vec![Pointer::Shared],
                needs_temporary: false,
                ..*original
            };
            edits.extend(self.read_in_place(&through_variable, usage)?);
        }
        Some(edits)
    }

    /// Anywhere else the value would be moved, so the original could not stand there.
    fn read_in_place(&self, original: &Original, at: &Expression) -> Option<Vec<Edit>> {
        match at.setting.slot {
            Slot::Matched
            | Slot::Compared
            | Slot::Formatted
            | Slot::Borrowed(_)
            | Slot::Dereferenced(_)
            | Slot::Viewed(_)
            | Slot::Receiver { .. }
            | Slot::Projected
            | Slot::Called => self.put_place(original, at),
            _ => None,
        }
    }

    /// Writes the original in the place of the expression.
    fn put_place(&self, original: &Original, at: &Expression) -> Option<Vec<Edit>> {
        let slot = &at.setting.slot;
        match slot {
            Slot::Borrowed(around) => return self.put_borrowed(original, &at.within(around)),
            Slot::Viewed(around) if original.is_view => {
                return self.put_view(original, &at.within(around));
            }
            Slot::Dereferenced(around) if original.is_view => {
                return self.put_place(&original.as_the_view(), &at.within(around));
            }
            _ => {}
        }
        if self.sees_through(slot, original) {
            return replace(self.file, at, "", &original.operand);
        }
        let is_receiver = matches!(slot, Slot::Receiver { .. });
        // The edit of the copy that follows would leave the parentheses of `(*x)` behind.
        let leaves_parentheses = !original.pointers.is_empty() && is_copied(slot);
        if original.may_hide_pointers || (original.is_view && !is_receiver) || leaves_parentheses {
            return None;
        }
        let stars = "*".repeat(original.pointers.len());
        replace(self.file, at, &stars, &original.operand)
    }

    /// In the place of `&copy`.
    fn put_borrowed(&self, original: &Original, at: &Expression) -> Option<Vec<Edit>> {
        let slot = &at.setting.slot;
        if original.may_hide_pointers && !matches!(slot, Slot::Formatted) {
            return None;
        }
        if original.is_view && (slot.is_postfix() || matches!(slot, Slot::Owner)) {
            return None;
        }
        self.put_reference(original, at)
    }

    /// In the place of `copy.as_str()`.
    fn put_view(&self, original: &Original, at: &Expression) -> Option<Vec<Edit>> {
        self.put_borrowed(&original.as_the_view(), at)
    }

    fn put_reference(&self, original: &Original, at: &Expression) -> Option<Vec<Edit>> {
        let count = original.pointers.len();
        // `r` is a place where `&*r` is a value, and a method or a borrow might change the place.
        let takes_value = !matches!(at.setting.slot, Slot::Borrowed(_) | Slot::Receiver { .. });
        let operator = if takes_value && original.pointers.last() == Some(&Pointer::Shared) {
            "*".repeat(count - 1)
        } else {
            format!("&{}", "*".repeat(count))
        };
        replace(self.file, at, &operator, &original.operand)
    }

    /// Whether the slot makes the same of a value behind its pointers as of the value itself.
    fn sees_through(&self, slot: &Slot, original: &Original) -> bool {
        let pointers = &original.pointers[..];
        let is_plain = !original.may_hide_pointers && matches!(pointers, [] | [Pointer::Shared]);
        if pointers.contains(&Pointer::Other) {
            return false;
        }
        match slot {
            Slot::Projected | Slot::Formatted | Slot::Viewed(_) => true,
            // The search for a method tries the same receivers first on `&T` as on `T`.
            Slot::Receiver { .. } if is_plain => true,
            Slot::Receiver { method, end } => {
                self.inherent_calls.contains(end)
                    && !OF_POINTERS.contains(&method.as_str())
                    && !is_copied(slot)
            }
            _ => false,
        }
    }
}

impl Original {
    /// For a place in the text that asks for the view, and not for its owner.
    fn as_the_view(&self) -> Self {
        Self {
            pointers: self.pointers.clone(),
            is_view: false,
            ..*self
        }
    }
}

fn is_copied(slot: &Slot) -> bool {
    matches!(slot, Slot::Receiver { method, .. } if COPYING_METHODS.contains(&method.as_str()))
}

/// `let y = &make().name;` would keep all that `make` gives to the end of the block.
fn may_be_borrowed_by_let(slot: &Slot) -> bool {
    match slot {
        Slot::Borrowed(around) => !matches!(
            around.setting.slot,
            Slot::Argument | Slot::Owner | Slot::Compared | Slot::Formatted | Slot::Head
        ),
        Slot::Projected | Slot::Dereferenced(_) | Slot::Viewed(_) => true,
        _ => false,
    }
}
