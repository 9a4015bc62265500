//! The types of the programs that are written both in Rust and as `.own`.

use crate::program::{Header, Place, Program};

#[derive(PartialEq)]
pub enum Shape {
    /// A struct, or a variant with its fields.
    Plain,
    /// A struct with a `Drop` that prints.
    Printing,
    Enum,
}

pub struct Type {
    pub name: &'static str,
    pub shape: Shape,
    /// Fields or variants, in the order of their declaration.
    pub parts: Parts,
}

type Parts = &'static [(&'static str, &'static Type)];

const fn of(name: &'static str, shape: Shape, parts: Parts) -> Type {
    Type { name, shape, parts }
}

// The fields are not in alphabetical order, so that an order by name is noticed.
const LEAF: Type = of("Leaf", Shape::Printing, &[]);
const PAIR: Type = of("Pair", Shape::Plain, &[("b", &LEAF), ("a", &LEAF)]);
const WHOLE: Type = of("Whole", Shape::Printing, &[("a", &LEAF), ("b", &LEAF)]);
const NEST: Type = of(
    "Nest",
    Shape::Plain,
    &[("p", &PAIR), ("w", &WHOLE), ("c", &LEAF)],
);
const CHOICE: Type = of(
    "Choice",
    Shape::Enum,
    &[
        ("One", &of("Choice::One", Shape::Plain, &[("v", &LEAF)])),
        (
            "Two",
            &of("Choice::Two", Shape::Plain, &[("v", &LEAF), ("p", &PAIR)]),
        ),
        ("Nil", &of("Choice::Nil", Shape::Plain, &[])),
    ],
);
const OUTER: Type = of(
    "Outer",
    Shape::Enum,
    &[
        (
            "In",
            &of("Outer::In", Shape::Plain, &[("e", &CHOICE), ("d", &LEAF)]),
        ),
        ("Out", &of("Outer::Out", Shape::Plain, &[("w", &WHOLE)])),
    ],
);
const MIXED: Type = of("Mixed", Shape::Plain, &[("e", &CHOICE), ("d", &LEAF)]);

pub const TYPES: [&Type; 7] = [&LEAF, &PAIR, &WHOLE, &NEST, &CHOICE, &OUTER, &MIXED];
/// The prelude defines it.
pub const GUARD: &Type = &of("Guard", Shape::Printing, &[]);

/// A place that Rust can name without a `match`.
#[derive(Clone)]
pub struct Part {
    pub place: Place,
    pub of: &'static Type,
    /// Whether no struct around it has a `Drop`.
    pub can_move: bool,
}

impl Type {
    pub fn parts_at(&'static self, place: &Place) -> Vec<Part> {
        let mut parts = vec![Part {
            place: place.clone(),
            of: self,
            can_move: true,
        }];
        for (name, field) in self.parts.iter().filter(|_| self.shape != Shape::Enum) {
            for mut part in field.parts_at(&place.field(name)) {
                part.can_move &= self.shape == Shape::Plain;
                parts.push(part);
            }
        }
        parts
    }

    /// Writes the headers of a place. Its fields are first mentioned in the order of their
    /// declaration, which is the order in which Rust drops them.
    pub fn declare(&self, place: &Place, program: &mut Program) {
        match self.shape {
            Shape::Plain => {}
            Shape::Printing => program.declare(Header::HasDeinit, place.clone()),
            Shape::Enum => program.declare(Header::Enum, place.clone()),
        }
        if self.parts.is_empty() {
            program.declare(Header::MoveOnly, place.clone());
        }
        for (name, part) in self.parts {
            part.declare(&place.field(name), program);
        }
    }

    /// The type in Rust, with its `New` and its `Drop`.
    pub fn definition(&self) -> String {
        let name = self.name;
        let (item, new) = if self.shape == Shape::Enum {
            let (mut variants, mut arms) = (String::new(), String::new());
            for (index, (variant, fields)) in self.parts.iter().enumerate() {
                variants += &format!("{variant} {}, ", fields.fields());
                arms += &format!(
                    "{index} => {}, ",
                    fields.constructor(&format!(".{variant}"))
                );
            }
            let count = self.parts.len();
            let new = format!("match choose({count}) {{ {arms} _ => unreachable!() }}");
            (format!("enum {name} {{ {variants} }}"), new)
        } else {
            (
                format!("struct {name} {}", self.fields()),
                self.constructor(""),
            )
        };
        let mut text =
            format!("{item}\nimpl New for {name} {{ fn new(place: &str) -> Self {{ {new} }} }}\n");
        if self.shape == Shape::Printing {
            text +=
                &format!("impl Drop for {name} {{ fn drop(&mut self) {{ log(&self.place) }} }}\n");
        }
        text
    }

    fn fields(&self) -> String {
        let mut fields = Vec::from_iter(
            self.parts
                .iter()
                .map(|(name, of)| format!("{name}: {}", of.name)),
        );
        fields.extend((self.shape == Shape::Printing).then(|| "place: String".to_owned()));
        format!("{{ {} }}", fields.join(", "))
    }

    fn constructor(&self, variant: &str) -> String {
        let field = |(name, _): &(&str, _)| {
            format!(r#"{name}: new(&format!("{{place}}{variant}.{name}"))"#)
        };
        let mut fields = Vec::from_iter(self.parts.iter().map(field));
        fields.extend((self.shape == Shape::Printing).then(|| "place: place.into()".to_owned()));
        format!("{} {{ {} }}", self.name, fields.join(", "))
    }
}
