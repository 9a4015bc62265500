//! How the text of a copy's operand leads to what is copied.
//!
//! The compiler borrows and dereferences a receiver as it sees fit. The MIR shows each such step, so
//! they are followed back from the call until the operand itself is reached.

use std::collections::VecDeque;

use ownlog_text::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Text;
use crate::front::rust::lower::{Call, Lowered};
use crate::front::rust::mir::{Local, Place, Projection, Statement, StatementKind};
use crate::front::rust::written::outline::syntax::{Form, Operand, Root};

#[derive(Clone, Copy, PartialEq)]
pub enum Pointer {
    Shared,
    Mutable,
    Box,
    /// A raw one, or a type with a `Deref`.
    Other,
}

/// What is copied is the operand with a `*` for each pointer.
pub struct Original {
    pub operand: Operand,
    /// The operand's own is first.
    pub pointers: Vec<Pointer>,
    /// Whether it is only a view of the copy's type, as a `str` is.
    pub is_view: bool,
    /// Whether more references and boxes may come first. A closure that borrows `*r` calls that `r`.
    pub may_hide_pointers: bool,
    /// Whether it is reached from a temporary that has to be dropped.
    pub needs_temporary: bool,
}

/// What is looked up in a body more than once.
pub struct Index<'a, 'l, 'm, 't> {
    body: &'a Lowered<'l, 'm, 't>,
    text: Text<'a>,
    /// Nothing for a temporary that has several.
    definitions: FxHashMap<Local, Option<&'m Statement<'t>>>,
    calls: FxHashMap<Local, &'a Call<'m, 't>>,
    captures: FxHashSet<&'m Place<'t>>,
    /// The references by which guards see what their patterns bind.
    guard_references: FxHashSet<Local>,
    /// The expressions whose temporaries are dropped.
    dropped: FxHashSet<Span>,
}

/// What has been followed so far: the copied place is `place` behind the pointers.
struct Trail<'t> {
    place: Place<'t>,
    pointers: VecDeque<Pointer>,
    is_view: bool,
}

impl<'a, 'l, 'm, 't> Index<'a, 'l, 'm, 't> {
    pub fn of(body: &'a Lowered<'l, 'm, 't>, text: Text<'a>) -> Self {
        let mut index = Self {
            body,
            text,
            definitions: FxHashMap::default(),
            calls: body
                .calls
                .iter()
                .map(|it| (it.destination.local, it))
                .collect(),
            captures: FxHashSet::default(),
            guard_references: FxHashSet::default(),
            dropped: FxHashSet::default(),
        };
        for statement in body.mir.statements() {
            if let Some(target) = statement.target().filter(|it| it.is_whole_local()) {
                let known = index.definitions.entry(target.local);
                known.and_modify(|it| *it = None).or_insert(Some(statement));
            } else if statement.kind == StatementKind::Drop {
                let locals = statement.mentions.iter().map(|it| it.place.local);
                let spans = locals.filter_map(|local| body.mir.locals.get(&local)?.span);
                index.dropped.extend(spans.filter_map(|it| text.span(it)));
            }
        }
        let mut declared = FxHashSet::default();
        for variable in &body.mir.variables {
            let local = variable.place.local;
            index.definitions.remove(&local);
            if !variable.place.is_whole_local() {
                index.captures.insert(&variable.place);
            } else if !declared.insert((variable.name, variable.span)) {
                index.guard_references.insert(local);
            }
        }
        index
    }

    pub fn original(&self, call: &Call<'m, 't>, operands: &[Operand]) -> Option<Original> {
        let receiver = (*call.arguments.first()?)?;
        let owner = self.body.type_of(call.destination)?;
        let mut trail = Trail {
            place: receiver.clone(),
            pointers: VecDeque::from([Pointer::Shared]),
            is_view: !self.points_to(receiver, owner),
        };
        let (mut operand, mut inner_operands) = operands.split_first()?;
        loop {
            self.take_off_dereferences(&mut trail);
            let Some(statement) = self.definition(&trail.place) else {
                break;
            };
            // What lies within the operand's text is its own business. What is done to a macro's
            // value has the span of the macro's rules.
            let span = statement.span.and_then(|it| self.text.span(it));
            if operand.form != Form::Macro && !span.is_some_and(|it| contains(it, operand.span)) {
                break;
            }
            let Some(inner) = self.calls.get(&trail.place.local) else {
                if follow_assignment(statement, &mut trail)? {
                    continue;
                }
                break;
            };
            let Some(&Some(argument)) = inner.arguments.first() else {
                break;
            };
            let reaches_owner = trail.is_view && self.points_to(argument, owner);
            if inner.owner != "Deref" {
                let Some(next) = inner_operands.split_first().filter(|_| reaches_owner) else {
                    break;
                };
                (operand, inner_operands) = next;
            }
            trail.pointers.pop_front()?;
            if reaches_owner {
                trail.is_view = false;
            } else {
                trail.pointers.push_front(Pointer::Other);
            }
            trail.pointers.push_front(Pointer::Shared);
            trail.place = argument.clone();
        }
        if self.is_reference_to_operand(&trail.place, operand.form) {
            trail.pointers.pop_front()?;
        }
        let needs_temporary = match operand.root {
            Root::Name => false,
            Root::Macro => true,
            Root::Value(span) => self.dropped.contains(&span),
        };
        Some(Original {
            operand: *operand,
            pointers: trail.pointers.into(),
            is_view: trail.is_view,
            may_hide_pointers: trail.place.projections.last() == Some(&Projection::Deref),
            needs_temporary,
        })
    }

    fn definition(&self, place: &Place<'t>) -> Option<&'m Statement<'t>> {
        (*self.definitions.get(&place.local)?).filter(|_| place.is_whole_local())
    }

    fn points_to(&self, reference: &Place<'t>, target: &str) -> bool {
        let written = self.body.type_of(reference);
        written.and_then(|it| it.strip_prefix('&')) == Some(target)
    }

    /// That by which a closure reaches what it borrows stays, as the text does not have it.
    fn take_off_dereferences(&self, trail: &mut Trail<'t>) {
        while trail.place.projections.last() == Some(&Projection::Deref)
            && !self.captures.contains(&trail.place)
        {
            trail.place.projections.pop();
            trail
                .pointers
                .push_front(match self.body.type_of(&trail.place) {
                    Some(it) if it.starts_with("&mut ") => Pointer::Mutable,
                    Some(it) if it.starts_with('&') => Pointer::Shared,
                    Some(it) if it.starts_with("std::boxed::Box<") => Pointer::Box,
                    _ => Pointer::Other,
                });
        }
    }

    /// MIR has a static, an overloaded index and a guard's variable only behind a reference.
    fn is_reference_to_operand(&self, place: &Place<'t>, form: Form) -> bool {
        let is_static =
            |it: &Statement<'_>| it.code.contains("{alloc") || it.code.contains("/*tls*/");
        match form {
            _ if !place.is_whole_local() => false,
            Form::Index => true,
            Form::Name => {
                self.guard_references.contains(&place.local)
                    || self.definition(place).is_some_and(is_static)
            }
            _ => false,
        }
    }
}

/// Whether the trail goes on to the statement's source. Nothing if it cannot be followed.
fn follow_assignment<'t>(statement: &Statement<'t>, trail: &mut Trail<'t>) -> Option<bool> {
    let (_, value) = statement.code.split_once(" = ")?;
    if value.contains("promoted[") || value.contains("(PointerCoercion(") {
        return None;
    }
    if let Some(borrowed) = statement.borrowed() {
        trail.pointers.pop_front()?;
        trail.place = borrowed.place.clone();
        return Some(true);
    }
    let is_use = value.starts_with("copy ") || value.starts_with("move ");
    let Some(source) = statement.mentions.get(1).filter(|_| is_use) else {
        return Some(false);
    };
    trail.place = source.place.clone();
    Some(true)
}

fn contains(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
