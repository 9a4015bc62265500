//! The statements that define, move and match values.

use super::generate::{Role, Writer};
use super::types::{Part, Shape, Type};
use crate::program::{Effect, Place};

/// A pattern with one hole, `@`.
struct Pattern {
    text: String,
    /// The variants that it tests, from the outside in.
    variants: Vec<Place>,
    hole: Option<Part>,
}

fn consume(place: &Place) -> Effect {
    Effect::Consume(vec![place.clone().into()])
}

fn def(place: &Place) -> Effect {
    Effect::Def(vec![place.clone()])
}

impl Writer {
    fn parts(&self) -> Vec<Part> {
        let values = self
            .in_scope
            .iter()
            .filter(|variable| variable.role == Role::Value);
        values
            .flat_map(|variable| variable.of.parts_at(&variable.place))
            .collect()
    }

    pub fn has_value(&self, place: &Place) -> bool {
        !self.moved.iter().any(|moved| moved.overlaps(place))
    }

    /// One that has a value, and passes the test.
    pub fn part(&mut self, test: impl Fn(&Part) -> bool) -> Option<Part> {
        let mut parts = self.parts();
        parts.retain(|part| self.has_value(&part.place) && test(part));
        let variable = self.dice.pick(&self.in_scope)?;
        if parts
            .iter()
            .any(|part| variable.place.contains(&part.place))
        {
            parts.retain(|part| variable.place.contains(&part.place));
        }
        self.dice.pick(&parts)
    }

    pub fn statement(&mut self) {
        for _ in 0..5 {
            let written = if self.has_loans && self.dice.chance(78) {
                self.loan_statement()
            } else {
                self.value_statement()
            };
            if written.is_some() {
                return;
            }
        }
    }

    /// None if nothing in scope suits the statement that it has drawn.
    fn value_statement(&mut self) -> Option<()> {
        match self.dice.below(20) {
            0..4 => drop(self.new_value()),
            4 => {
                let of = self.any_type();
                let new = self.declare(of, Role::Value);
                self.write(&format!("let mut {new}: {};", of.name), Vec::new());
                self.in_scope.last_mut()?.is_late = true;
                self.moved.insert(new);
            }
            5..10 => {
                let Part { place, .. } = self.part(|part| part.can_move)?;
                self.write(&format!("take({place});"), vec![consume(&place)]);
                self.moved.insert(place);
            }
            10..12 => {
                let part = self.part(|part| part.can_move)?;
                self.rebind(&part.place.0, &part);
                self.moved.insert(part.place);
            }
            12..14 => {
                let Part { place, .. } = self.part(|_| true)?;
                self.write(&format!("look(&{place});"), vec![Effect::Use(vec![place])]);
            }
            14 => {
                let Part { place, .. } = self.part(|part| part.can_move)?;
                let rust = format!(r#"{place} = {{ take({place}); new("{place}") }};"#);
                self.write(&rust, vec![consume(&place), def(&place)]);
            }
            _ => {
                let part = self.dice.pick(&self.parts())?;
                self.assign(&part.place);
            }
        }
        Some(())
    }

    pub fn new_value(&mut self) -> Place {
        let of = self.any_type();
        let new = self.declare(of, Role::Value);
        let rust = format!(r#"let mut {new}: {} = new("{new}");"#, of.name);
        self.write(&rust, vec![def(&new)]);
        new
    }

    /// Moves `part`, which Rust calls `name`, into a new variable.
    fn rebind(&mut self, name: &str, part: &Part) {
        let new = self.declare(part.of, Role::Value);
        let rust = format!(
            r#"let mut {new}: {} = {{ take({name}); new("{new}") }};"#,
            part.of.name
        );
        self.write(&rust, vec![consume(&part.place), def(&new)]);
    }

    /// Rust refuses to assign to a field of what has no value, so then this defines more.
    fn assign(&mut self, place: &Place) {
        let outermost = place.prefixes().find(|outer| self.moved.contains(outer));
        let place = outermost.unwrap_or_else(|| place.clone());
        self.write(&format!(r#"{place} = new("{place}");"#), vec![def(&place)]);
        self.moved.retain(|moved| !place.contains(moved));
    }

    /// Gives a value to a place that was moved, if it has none yet.
    pub fn restore(&mut self, place: &Place) {
        let variable = self
            .in_scope
            .iter()
            .find(|variable| variable.place == *place);
        match variable.map(|variable| variable.role) {
            _ if self.has_value(place) => {}
            Some(Role::Lock | Role::Watch) => self.renew_guard(place),
            _ => self.assign(place),
        }
    }

    /// Writes a `match`, if it finds an enum.
    pub fn matches(&mut self, size: usize) -> bool {
        let Some(subject) = self.part(|part| part.of.shape == Shape::Enum) else {
            return false;
        };
        let patterns = self.patterns(subject.of, &subject.place);
        self.rust += &format!("match {} {{ ", subject.place);
        self.arms(patterns.len(), size, |writer, index| {
            writer.open_arm(&subject, &patterns[index])
        });
        true
    }

    fn open_arm(&mut self, subject: &Part, pattern: &Pattern) {
        let action = self.dice.below(8);
        let binding = ["ref mut hole", "ref hole", "_"]
            .get(action)
            .unwrap_or(&"hole");
        self.rust += &format!("{} => {{ ", pattern.text.replace('@', binding));
        for variant in &pattern.variants {
            self.builder.push(vec![Effect::case(variant.clone())]);
        }
        let Some(part @ Part { place, .. }) = &pattern.hole else {
            return;
        };
        match action {
            0 => return self.write(&format!(r#"*hole = new("{place}");"#), vec![def(place)]),
            1 => return self.write("look(hole);", vec![Effect::Use(vec![place.clone()])]),
            2 => return,
            3..5 => self.write("take(hole);", vec![consume(place)]),
            _ => self.rebind("hole", part),
        }
        self.moved.insert(subject.place.clone());
    }

    /// Patterns that cover all the values of a type, and do not overlap.
    fn patterns(&mut self, of: &'static Type, place: &Place) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        if of.shape == Shape::Enum {
            for (name, fields) in of.parts {
                for mut pattern in self.patterns(fields, &place.field(name)) {
                    pattern.variants.insert(0, place.field(name));
                    patterns.push(pattern);
                }
            }
            return patterns;
        }
        let Some((name, field)) = self.dice.pick(of.parts) else {
            return vec![Pattern {
                text: format!("{} {{ .. }}", of.name),
                variants: Vec::new(),
                hole: None,
            }];
        };
        let place = place.field(name);
        if field.shape != Shape::Printing && self.dice.chance(65) {
            patterns = self.patterns(field, &place);
        } else {
            patterns.push(Pattern {
                text: "@".to_owned(),
                variants: Vec::new(),
                hole: Some(Part {
                    place,
                    of: field,
                    can_move: true,
                }),
            });
        }
        for pattern in &mut patterns {
            pattern.text = format!("{} {{ {name}: {}, .. }}", of.name, pattern.text);
        }
        patterns
    }
}
