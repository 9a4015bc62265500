//! The entries of `grammar/mir.lalrpop`. Each gives nothing for text that it cannot read.

use super::lexer::Tokens;
use super::syntax::{Item, Type};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    grammar,
    "/mir.rs"
);

pub fn items(text: &str) -> Option<Vec<Item<'_>>> {
    grammar::ItemsParser::new()
        .parse(text, Tokens::new(text))
        .ok()
}

pub fn type_of(text: &str) -> Option<Type<'_>> {
    grammar::TypeParser::new()
        .parse(text, Tokens::new(text))
        .ok()
}

/// The types in `(_1: A, _2: B) -> C`.
pub fn parameters(text: &str) -> Option<Vec<&str>> {
    grammar::ParametersParser::new()
        .parse(text, Tokens::new(text))
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::front::rust::mir::place::{Local, Place, Projection::*};

    fn places(text: &str) -> Vec<Place<'_>> {
        let items = items(text).expect(text).into_iter();
        let place = |item| match item {
            Item::Place(written) => Some(written.place),
            _ => None,
        };
        items.filter_map(place).collect()
    }

    #[test]
    fn a_type_within_a_place_may_hold_any_text() {
        let types = [
            "C<')'>",
            "fn(u8) -> [u8; 2]",
            "{closure@it's (odd/a}.rs:4:13: 4:15}",
            "S<\"(\">",
            "typenum::_1",
        ];
        for written in types {
            let text = format!("(((*_1) as Some).0: {written})[_2]");
            let projections = vec![Deref, Cast("Some"), Field(0), Index(Local::new(2))];
            let local = Local::new(1);
            assert_eq!(places(&text), [Place { local, projections }]);
        }
    }

    #[test]
    fn elements_of_patterns() {
        let cases = [
            ("_3[1 of 4]", Element(1)),
            ("_3[1..3]", Elements { from: 1, to: 3 }),
            ("_3[-1 of 2]", FromEnd),
            ("_3[1:-1]", FromEnd),
            ("_3[1:]", FromEnd),
            ("_3[:-1]", FromEnd),
        ];
        for (text, projection) in cases {
            assert_eq!(places(text)[0].projections, [projection]);
        }
    }

    #[test]
    fn lifetimes_know_whether_they_are_behind_a_mutable_reference() {
        let text = "(&'?1 mut Vec<&'?2 u8>, Box<dyn Fn(*mut S<'?3>) -> &'?4 u8 + '?5>)";
        let found: Vec<_> = (type_of(text).unwrap().lifetimes().iter())
            .map(|it| (it.lifetime, it.is_behind_mutable))
            .collect();
        let expected = [
            ("'?1", false),
            ("'?2", true),
            ("'?3", true),
            ("'?4", false),
            ("'?5", false),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn parameters_end_at_their_own_commas() {
        let text = "(_1: (C<','>, u8), _2: fn(u8, u8) -> u8) -> fn(u8) -> u8";
        assert_eq!(
            parameters(text).unwrap(),
            ["(C<','>, u8)", "fn(u8, u8) -> u8"]
        );
    }
}
