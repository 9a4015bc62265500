//! Gives places their names, their fields and their properties, each when it is first needed.

use index_vec::{IndexVec, index_vec};

use super::locate::Locator;
use crate::facts::schema::{self, KeptBy, SetBeforeUse, SwiftVariable};
use crate::front::body::{Builder, Property};
use crate::front::source_map::{Mention, Role, SourceMap};
use crate::front::swift::declarations::Declarations;
use crate::front::swift::opcodes::Op;
use crate::front::swift::places::{Keeper, Place, PlaceId, Places, Storage};
use crate::front::swift::syntax::ENTRY;

/// SIL has no references, and the builder refuses a field or a property only for a reference.
const NO_REFERENCES: &str = "no place of SIL is a reference";

/// The facts and the source map of one function while they are being made.
pub struct Declarer<'f, 's> {
    pub builder: Builder,
    pub map: SourceMap,
    pub locator: Locator<'f, 's>,
    pub places: &'f Places<'s>,
    declarations: &'f Declarations<'s>,
    /// The symbol of each place, once its root has had an effect.
    symbols: IndexVec<PlaceId, Option<schema::Place>>,
}

impl<'f, 's> Declarer<'f, 's> {
    pub fn new(
        builder: Builder,
        locator: Locator<'f, 's>,
        declarations: &'f Declarations<'s>,
        places: &'f Places<'s>,
    ) -> Self {
        let mut map = SourceMap::default();
        map.files.clone_from(&locator.files.sources);
        Self {
            builder,
            map,
            locator,
            places,
            declarations,
            symbols: index_vec![None; places.all.len()],
        }
    }

    /// These must be destroyed even if nothing touches them.
    pub fn owned_parameters(&mut self) {
        for (id, place) in self.places.all.iter_enumerated() {
            if place.storage == Storage::OwnedParameter && place.parent.is_none() {
                self.symbol(id);
            }
        }
    }

    /// A field that its parent has lost stands for the nearest place around it.
    pub fn symbol(&mut self, place: PlaceId) -> schema::Place {
        let root = self.places[place].root;
        let of_root = self.symbols[root].unwrap_or_else(|| self.declare_root(root));
        let mut around = self.places.outwards(place);
        around.find_map(|it| self.symbols[it]).unwrap_or(of_root)
    }

    fn declare_root(&mut self, root: PlaceId) -> schema::Place {
        let own = &self.places[root];
        let value = &self.locator.function.values[own.value];
        let shown = if own.name.is_empty() {
            value.name
        } else {
            &own.name
        };
        let name = self.free_name(own, shown, value.name);
        let place = self.declare(root, &name, shown);
        if own.declaration.is_some() {
            self.builder.facts.add(SwiftVariable { place });
        }
        let first = self.locator.function.blocks[ENTRY].first();
        let start = own.declaration.or(value.definition).unwrap_or(first);
        self.map.mentions.push(Mention {
            point: None,
            place,
            role: Role::Definition,
            operand: None,
            site: self.locator.instruction(start),
        });
        match own.storage {
            Storage::Local => self.builder.facts.add(SetBeforeUse { place }),
            Storage::OwnedParameter => self.property(place, Property::Owned),
            Storage::Inout => self.property(place, Property::Inout),
            Storage::Kept(Keeper::Caller) => self.property(place, Property::Borrowed),
            Storage::Kept(keeper) => {
                self.property(place, Property::Borrowed);
                let keeper = self.builder.facts.symbols.intern(keeper.word());
                self.builder.facts.add(KeptBy { place, keeper });
            }
        }
        place
    }

    /// A variable goes by its own name where it can, and anything else by its register too.
    fn free_name(&self, root: &Place<'_>, shown: &str, register: &str) -> String {
        let is_free = |name: &str| self.builder.facts.symbols.find(name.as_bytes()).is_none();
        if root.declaration.is_some() && is_free(shown) {
            return shown.to_owned();
        }
        let mut name = format!("{}{register}", root.name);
        while !is_free(&name) {
            name.push('\'');
        }
        name
    }

    /// `name` is for the facts, and `shown` for a person.
    fn declare(&mut self, id: PlaceId, name: &str, shown: &str) -> schema::Place {
        let place = schema::Place(self.builder.facts.symbols.intern(name));
        self.symbols[id] = Some(place);
        if name != shown {
            self.map.names.insert(place.0, shown.to_owned());
        }
        let own = &self.places[id];
        if own.is_move_only {
            self.property(place, Property::MoveOnly);
        }
        if !own.fields.is_empty() && self.has_deinit(own) {
            self.property(place, Property::HasDeinit);
        }
        for &field in &own.fields {
            let step = &self.places[field].name;
            let shown = if self.places[field].is_rest() {
                shown.to_owned()
            } else {
                format!("{shown}.{step}")
            };
            let child = self.declare(field, &format!("{name}.{step}"), &shown);
            self.builder.field(place, child).expect(NO_REFERENCES);
        }
        place
    }

    fn has_deinit(&self, place: &Place<'_>) -> bool {
        let definition = self.locator.function.definition(place.value);
        let is_dropped = definition.is_some_and(|it| it.op == Op::DropDeinit);
        let has_lost_it = place.parent.is_none() && is_dropped;
        !has_lost_it && self.declarations.has_deinit(place.struct_name)
    }

    fn property(&mut self, place: schema::Place, property: Property) {
        self.builder.property(place, property).expect(NO_REFERENCES);
    }
}
