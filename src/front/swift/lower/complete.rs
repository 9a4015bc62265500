//! Adds the fields and the definitions that a function has without an instruction for them.

use rustc_hash::FxHashSet;

use crate::front::swift::declarations::{Declarations, Field};
use crate::front::swift::effects::{Action, Effect, Moment};
use crate::front::swift::places::{PlaceId, Places, REST, Storage};
use crate::front::swift::syntax::{ENTRY, Function};
use crate::front::swift::types;
use crate::front::swift::values::Values;

/// Gives each place fields for what its named ones leave out. A place with no named field has none,
/// and takes over the effects on its rest.
pub fn fields<'s>(
    places: &mut Places<'s>,
    effects: &mut [Effect],
    values: &Values<'s>,
    declarations: &Declarations<'s>,
) {
    for place in places.all.indices() {
        let fields = places[place].fields.iter();
        let named = fields.filter(|&&field| !places[field].is_rest()).count();
        if named == 0 {
            places[place].fields.clear();
        } else if let Some(declared) = declarations.fields(places[place].struct_name) {
            for &Field { name, ty } in declared {
                let name = if types::is_trivial(ty) { REST } else { name };
                places.field(place, name.into());
            }
        } else if component_count(places, place, values) != Some(named) {
            places.field(place, REST.into());
        }
    }
    for effect in effects {
        if let Some(parent) = dropped_from(places, effect.place) {
            effect.place = parent;
        }
    }
}

/// How many parts the type of `place` has. Only that of a root is known.
fn component_count(places: &Places<'_>, place: PlaceId, values: &Values<'_>) -> Option<usize> {
    if places[place].parent.is_some() {
        return None;
    }
    let ty = types::object(values.origins[places[place].value].ty);
    types::components(ty).map(Iterator::count)
}

/// The place that `field` was a field of, until that lost its fields.
fn dropped_from(places: &Places<'_>, field: PlaceId) -> Option<PlaceId> {
    let parent = places[field].parent;
    parent.filter(|&parent| places[parent].fields.is_empty())
}

/// Memory that is filled in pieces, or through a pointer, has the rest of its value from the start.
pub fn definitions(places: &Places<'_>, effects: &mut Vec<Effect>, function: &Function<'_>) {
    let mut defined: FxHashSet<PlaceId> = FxHashSet::default();
    let mut touched_roots: FxHashSet<PlaceId> = FxHashSet::default();
    for effect in effects.iter() {
        touched_roots.insert(places[effect.place].root);
        if effect.action == Action::Def {
            defined.insert(effect.place);
        }
    }
    for (place, own) in places.all.iter_enumerated() {
        let is_leaf = own.fields.is_empty() && dropped_from(places, place).is_none();
        if is_leaf
            && own.storage == Storage::Local
            && touched_roots.contains(&own.root)
            && !places.outwards(place).any(|outer| defined.contains(&outer))
        {
            let start = function.values[own.value].definition;
            effects.push(Effect {
                moment: start.map_or(Moment::Enter(ENTRY), Moment::At),
                action: Action::Def,
                place,
                value: own.value,
            });
        }
    }
}
