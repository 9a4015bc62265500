//! The types of places.

use crate::front::rust::mir::{Mention, Mir, Place, Projection};

/// A type as the dump writes it.
#[derive(Clone, Copy)]
pub struct WrittenType<'t> {
    pub text: &'t str,
    /// A signature leaves out the path of a type whose name is unique. All else has whole paths.
    pub is_from_signature: bool,
}

impl<'t> WrittenType<'t> {
    /// Nothing for an element of an array, or for what is behind a reference.
    pub fn of(mention: &Mention<'t>, mir: &Mir<'t>) -> Option<Self> {
        Self::of_place(&mention.place, mention.field_type(), mir)
    }

    /// `field_type` is that of the last field in the place, if it has any.
    pub fn of_place(place: &Place<'t>, field_type: Option<&'t str>, mir: &Mir<'t>) -> Option<Self> {
        let mut text = match field_type {
            Some(text) => text,
            None => mir.locals.get(&place.local)?.written_type,
        };
        let outwards = place.projections.iter().rev();
        for projection in outwards.take_while(|it| !matches!(it, Projection::Field(_))) {
            let (path, content) = text.strip_suffix('>')?.split_once('<')?;
            if *projection != Projection::Deref || !matches!(path, "Box" | "std::boxed::Box") {
                return None;
            }
            text = content;
        }
        Some(Self {
            text,
            is_from_signature: field_type.is_none() && mir.is_parameter(place.local),
        })
    }
}
