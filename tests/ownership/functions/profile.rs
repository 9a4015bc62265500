//! The kinds of module that the generator makes.

/// What a statement is mainly for.
#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Use,
    Consume,
    Def,
    End,
    Destroy,
    Borrow,
    UseReference,
    Hold,
    Call,
}

/// Counts are upper bounds and chances are percentages.
pub struct Profile {
    pub name: &'static str,
    pub functions: usize,
    pub parameters: usize,
    pub locals: usize,
    /// How many statements a body has, roughly.
    pub length: usize,
    /// How deep fields nest.
    pub depth: usize,
    /// The chance that a place with fields is an enum.
    pub enums: u8,
    /// The chance that a variable has a scope.
    pub scoped: u8,
    /// The chance that a place is declared move-only.
    pub move_only: u8,
    /// The chance that a parameter has a written mode.
    pub written_modes: u8,
    /// With their weights.
    pub actions: &'static [(Action, usize)],
}

use Action::{Borrow, Call, Consume, Def, Destroy, End, Hold, Use, UseReference};

const SCOPES: Profile = Profile {
    name: "scopes",
    functions: 2,
    parameters: 2,
    locals: 3,
    length: 16,
    depth: 2,
    enums: 0,
    scoped: 80,
    move_only: 10,
    written_modes: 60,
    actions: &[
        (Use, 3),
        (Consume, 8),
        (Def, 5),
        (End, 1),
        (Destroy, 1),
        (Call, 2),
    ],
};

const ENUMS: Profile = Profile {
    name: "enums",
    locals: 2,
    depth: 3,
    enums: 70,
    scoped: 50,
    move_only: 4,
    actions: &[
        (Use, 5),
        (Consume, 10),
        (Def, 5),
        (Destroy, 1),
        (Borrow, 2),
        (UseReference, 2),
        (Call, 2),
    ],
    ..SCOPES
};

const LOANS: Profile = Profile {
    name: "loans",
    locals: 4,
    length: 20,
    depth: 1,
    scoped: 45,
    actions: &[
        (Use, 5),
        (Consume, 4),
        (Def, 2),
        (End, 1),
        (Borrow, 8),
        (UseReference, 5),
        (Hold, 8),
        (Call, 4),
    ],
    ..SCOPES
};

const CALLS: Profile = Profile {
    name: "calls",
    functions: 5,
    parameters: 3,
    locals: 2,
    length: 6,
    depth: 1,
    scoped: 10,
    written_modes: 30,
    actions: &[
        (Use, 5),
        (Consume, 2),
        (Def, 1),
        (Borrow, 1),
        (UseReference, 1),
        (Hold, 2),
        (Call, 14),
    ],
    ..SCOPES
};

const EVERYTHING: Profile = Profile {
    name: "everything",
    functions: 3,
    parameters: 3,
    locals: 4,
    length: 18,
    enums: 40,
    scoped: 45,
    move_only: 6,
    written_modes: 50,
    actions: &[
        (Use, 8),
        (Consume, 10),
        (Def, 6),
        (End, 1),
        (Destroy, 1),
        (Borrow, 8),
        (UseReference, 6),
        (Hold, 8),
        (Call, 10),
    ],
    ..SCOPES
};

pub const PROFILES: [&Profile; 5] = [&SCOPES, &ENUMS, &LOANS, &CALLS, &EVERYTHING];
