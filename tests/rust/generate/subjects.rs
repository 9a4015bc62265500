//! The types whose places are moved, borrowed and assigned.

/// The variable `x` that a function is about.
pub struct Subject {
    pub ty: &'static str,
    /// The places that can be moved out of, and the others.
    pub movable: &'static [&'static str],
    pub fixed: &'static [&'static str],
    /// Statements that suit only this type.
    pub special: &'static [&'static str],
}

pub const SUBJECTS: [Subject; 10] = [
    Subject {
        ty: "String",
        movable: &["x"],
        fixed: &[],
        special: &[
            "println!(\"{x}\");",
            "assert_eq!(x, \"\");",
            "take(vec![x]);",
            "x.truncate(x.len());",
        ],
    },
    Subject {
        ty: "Pair",
        movable: &["x", "x.a", "x.b"],
        fixed: &["x.n"],
        special: &[
            "let Pair { a, .. } = x;",
            "take(Pair { a: new(), ..x });",
            "x.n += 1;",
            "take(x.n);",
        ],
    },
    Subject {
        ty: "Nest",
        movable: &["x", "x.p", "x.p.a", "x.s"],
        fixed: &["x.p.n", "x.p.b"],
        special: &[
            "let Nest { p: Pair { ref b, .. }, s } = x;",
            "both(&mut x.p.a, &x.s);",
        ],
    },
    Subject {
        ty: "Box<Pair>",
        movable: &["x", "(*x)", "x.a", "x.b"],
        fixed: &["x.n"],
        special: &["take(x.n);", "both(&mut x.a, &mut x.b);"],
    },
    Subject {
        ty: "(String, Box<String>, u8)",
        movable: &["x", "x.0", "x.1", "(*x.1)"],
        fixed: &["x.2"],
        special: &["let (a, _, n) = x;", "let (_, _, n) = x;"],
    },
    Subject {
        ty: "Shape",
        movable: &["x"],
        fixed: &[],
        special: &[
            "if let Shape::One(s) = x { take(s); }",
            "if let Shape::Two { n, .. } = x { take(n); }",
            "match x { Shape::Two { a, n } if n > 0 => take(a), _ => {} }",
            "match x { Shape::One(ref mut s) => s.clear(), _ => x = new() }",
            "if let Shape::One(s) = &x { x = new(); look(s); }",
            "take(matches!(x, Shape::Empty));",
        ],
    },
    Subject {
        ty: "[String; 3]",
        movable: &["x"],
        fixed: &["x[0]", "x[i]"],
        special: &[
            "let [a, ..] = x;",
            "let [.., z] = x;",
            "let [_, rest @ ..] = x;",
            "let [_, ref b, _] = x;",
            "let [ref front @ .., _] = x;",
            "let [a, rest @ ..] = x;",
            "let [front @ .., ref z] = x;",
        ],
    },
    Subject {
        ty: "Vec<u8>",
        movable: &["x"],
        fixed: &["x[i]"],
        special: &[
            "x.push(x.len() as u8);",
            "{ let e = &x[0]; x.push(*e); }",
            "x.push({ x.clear(); 0 });",
            "for e in &x { x.push(*e); }",
            "for e in x {}",
        ],
    },
    Subject {
        ty: "&mut Pair",
        movable: &["x"],
        fixed: &["(*x)", "x.a", "x.b", "x.n"],
        special: &[
            "std::mem::swap(&mut x.a, &mut x.b);",
            "both(&mut x.a, &x.a);",
        ],
    },
    Subject {
        ty: "&mut [String]",
        movable: &["x"],
        fixed: &["x[0]", "x[i]"],
        special: &[
            "if let [a, .., z] = x { both(a, z); }",
            "x.swap(0, x.len());",
            "take(x.len());",
        ],
    },
];
