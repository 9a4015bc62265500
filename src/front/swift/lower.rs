//! Turns the effects of one function into facts and a source map.
//!
//! A point is an instruction that has an effect, a terminator, or the entry of a block that defines
//! something. `bb1[2]` is the third instruction of `bb1`, and `bb1[entry]` comes before the first.

use std::fmt::Write;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::declarations::Declarations;
use super::effects::{Action, Effect, Effects, Moment};
use super::hazards::hazards;
use super::operands::{Op, Role};
use super::places::{Keeper, PlaceId, Places, REST, Storage};
use super::sites::Files;
use super::syntax::{Function, InstructionId};
use super::types;
use super::values::Values;
use crate::facts::{Database, Schema, TableId, Value};
use crate::front::ownership::Tables;
use crate::front::source_map::{Mention, Site, SourceMap};
use crate::text::syntax::Fault;

/// What the functions of one file share.
pub struct Context<'c, 's> {
    pub declarations: &'c Declarations<'s>,
    pub files: &'c Files<'s>,
    pub schema: &'c Arc<Schema>,
    pub tables: Tables,
}

pub fn lower<'s>(
    function: &Function<'s>,
    context: &Context<'_, 's>,
) -> Result<(Database, SourceMap), Fault> {
    let mut values = Values::of(function, context.declarations)?;
    let mut effects = Effects::of(function, &values, context.declarations);
    let hazards = hazards(function, &values, &effects);
    if !hazards.is_empty() {
        hazards
            .into_iter()
            .for_each(|copy| values.owns[copy] = true);
        effects = Effects::of(function, &values, context.declarations);
    }
    let Effects {
        places, mut list, ..
    } = effects;
    let mut lowering = Lowering {
        function,
        values: &values,
        context,
        symbols: Vec::new(),
        places,
        facts: Database::new(context.schema),
        map: SourceMap::default(),
    };
    lowering.map.files.clone_from(&context.files.sources);
    lowering.complete_places(&mut list);
    lowering.points(list);
    lowering.existing_copies();
    Ok((lowering.facts, lowering.map))
}

struct Lowering<'f, 's> {
    function: &'f Function<'s>,
    values: &'f Values<'s>,
    context: &'f Context<'f, 's>,
    places: Places<'s>,
    /// The symbol of each place, once its root has had an effect.
    symbols: Vec<Option<Value>>,
    facts: Database,
    map: SourceMap,
}

impl Lowering<'_, '_> {
    /// Adds a row to a relation of `rules/parts/swift.dl`, if the rules have it.
    fn push_extra(&mut self, relation: &str, row: &[Value]) {
        let schema = self.context.schema;
        if let Some(table) = schema
            .find(relation)
            .filter(|&table| schema[table].columns.len() == row.len())
        {
            self.facts.push(table, row);
        }
    }

    /// Gives each place a field for what its named fields leave out, or takes that away if it is the only one.
    fn complete_places(&mut self, effects: &mut Vec<Effect>) {
        let places = &mut self.places;
        for place in 0..places.0.len() {
            let named = places[place]
                .fields
                .iter()
                .filter(|&&field| places[field].name != REST)
                .count();
            let declared = self.context.declarations.fields(places[place].struct_name);
            let ty = types::object(self.values.origins[places[place].value].ty);
            let all = types::components(ty)
                .filter(|_| places[place].parent.is_none())
                .map(Iterator::count);
            if named == 0 {
                places[place].fields.clear();
            } else if let Some(fields) = declared {
                for &(name, ty) in fields {
                    places.field(
                        place,
                        if types::is_trivial(ty) { REST } else { name }.into(),
                    );
                }
            } else if all != Some(named) {
                places.field(place, REST.into());
            }
        }
        let mut is_defined = vec![false; places.0.len()];
        for effect in effects.iter_mut() {
            if let Some(parent) = places[effect.place]
                .parent
                .filter(|&parent| places[parent].fields.is_empty())
            {
                effect.place = parent;
            }
            is_defined[effect.place] |= effect.action == Action::Def;
        }
        // Memory that is filled in pieces, or through a pointer, has the rest of its value from the start.
        let touched: FxHashSet<PlaceId> = effects
            .iter()
            .map(|effect| places[effect.place].root)
            .collect();
        for (place, own) in places.0.iter().enumerate() {
            let is_leaf =
                own.fields.is_empty() && own.parent.is_none_or(|it| !places[it].fields.is_empty());
            let start = self.function.values[own.value].definition;
            if is_leaf
                && own.storage == Storage::Local
                && touched.contains(&own.root)
                && !places.outwards(place).any(|it| is_defined[it])
            {
                let moment = start.map_or(Moment::Enter(0), Moment::At);
                effects.push(Effect {
                    moment,
                    action: Action::Def,
                    place,
                    value: own.value,
                });
            }
        }
        self.symbols = vec![None; places.0.len()];
    }

    /// Where an instruction is in the Swift source. One that has no location goes by a neighbour's.
    fn site(&self, id: InstructionId) -> Site {
        const NEIGHBOURS: usize = 16;
        let instructions = &self.function.instructions;
        let nearby = instructions[..=id]
            .iter()
            .rev()
            .take(NEIGHBOURS)
            .chain(instructions[id..].iter().take(NEIGHBOURS));
        (nearby
            .filter_map(|instruction| instruction.loc)
            .find_map(|loc| self.context.files.site(loc)))
        .unwrap_or(Site {
            file: 0,
            span: instructions[id].span,
        })
    }

    /// Where the source names the operand of an effect: at the copy or the borrow that fetches it.
    fn operand_site(&self, effect: &Effect, id: InstructionId) -> Option<Site> {
        let line = self.function.instructions[id].loc?.line;
        let fetch = self.function.definition(effect.value)?;
        let fetches = matches!(
            fetch.op,
            Op::Copy | Op::Load | Op::Borrow | Op::LoadBorrow | Op::StoreBorrow | Op::Extract
        );
        self.context.files.site(
            fetch
                .loc
                .filter(|loc| fetches && loc.line == line && effect.action != Action::Def)?,
        )
    }

    fn symbol(&mut self, place: PlaceId) -> Value {
        if self.symbols[place].is_none() {
            self.declare_root(self.places[place].root);
        }
        self.symbols[place].unwrap_or_default()
    }

    fn declare_root(&mut self, root: PlaceId) {
        let (tables, own) = (self.context.tables, &self.places[root]);
        let (storage, register) = (own.storage, self.function.values[own.value].name);
        let start = own
            .declaration
            .or(self.function.values[own.value].definition)
            .unwrap_or(0);
        let shown = if own.name.is_empty() {
            register.to_owned()
        } else {
            own.name.to_string()
        };
        // A variable goes by its own name where it can, and anything else by its register too.
        let is_free =
            |name: &str| self.facts.symbols.find(name.as_bytes()).is_none() && name != "Entry";
        let mut name = match own.declaration {
            Some(_) if is_free(&shown) => shown.clone(),
            _ => format!("{}{register}", own.name),
        };
        while !is_free(&name) {
            name.push('\'');
        }
        let is_variable = own.declaration.is_some();
        let symbol = self.declare(root, &name, &shown);
        if is_variable {
            self.push_extra("swift_variable", &[symbol]);
        }
        let site = self.site(start);
        self.map.mentions.push(Mention {
            point: None,
            place: symbol,
            role: "definition",
            operand: None,
            site,
        });
        match storage {
            Storage::Local => self.push_extra("set_before_use", &[symbol]),
            Storage::OwnedParameter => self.facts.push(tables.owned, &[symbol]),
            Storage::Inout => self.facts.push(tables.inout, &[symbol]),
            Storage::Kept(keeper) => {
                self.facts.push(tables.borrowed, &[symbol]);
                if keeper != Keeper::Caller {
                    let keeper = self.facts.symbols.intern(keeper.word());
                    self.push_extra("kept_by", &[symbol, keeper]);
                }
            }
        }
    }

    fn declare(&mut self, place: PlaceId, name: &str, shown: &str) -> Value {
        let (tables, symbol) = (self.context.tables, self.facts.symbols.intern(name));
        self.symbols[place] = Some(symbol);
        if name != shown {
            self.map.names.insert(symbol, shown.to_owned());
        }
        let own = &self.places[place];
        if own.is_move_only {
            self.facts.push(tables.move_only, &[symbol]);
        }
        let has_lost_deinit = own.parent.is_none()
            && self
                .function
                .definition(own.value)
                .is_some_and(|it| it.op == Op::DropDeinit);
        if !own.fields.is_empty()
            && !has_lost_deinit
            && self.context.declarations.has_deinit(own.struct_name)
        {
            self.facts.push(tables.has_deinit, &[symbol]);
        }
        for field in own.fields.clone() {
            let step = &self.places[field].name;
            let shown = if step == REST {
                shown.to_owned()
            } else {
                format!("{shown}.{step}")
            };
            let child = self.declare(field, &format!("{name}.{step}"), &shown);
            self.facts.push(tables.child_path, &[child, symbol]);
        }
        symbol
    }

    fn points(&mut self, mut effects: Vec<Effect>) {
        let (function, tables) = (self.function, self.context.tables);
        effects.sort_by_key(|effect| effect.moment);
        let between = |from: Moment, to: Moment| {
            &effects[effects.partition_point(|it| it.moment < from)
                ..effects.partition_point(|it| it.moment <= to)]
        };
        let mut ends = vec![None; function.blocks.len()];
        let mut name = String::new();
        // A parameter that nothing touches must still be destroyed.
        for place in 0..self.places.0.len() {
            if self.places[place].storage == Storage::OwnedParameter
                && self.places[place].parent.is_none()
            {
                self.symbol(place);
            }
        }
        let mut order = self.values.order.clone();
        order.sort_unstable();
        for index in order {
            let block = &function.blocks[index];
            let (start, last) = (block.instructions.start, block.instructions.end - 1);
            let entering = between(Moment::Enter(index), Moment::Enter(index));
            let within = between(Moment::At(start), Moment::At(last));
            let has_terminator = within
                .last()
                .is_some_and(|effect| effect.moment == Moment::At(last));
            let steps = (index == 0 || !entering.is_empty())
                .then_some((Moment::Enter(index), entering))
                .into_iter()
                .chain(
                    within
                        .chunk_by(|a, b| a.moment == b.moment)
                        .map(|effects| (effects[0].moment, effects)),
                )
                .chain((!has_terminator).then_some((Moment::At(last), &[][..])));
            for (moment, effects) in steps {
                name.clear();
                let (id, _) = match moment {
                    Moment::Enter(_) => (start, write!(name, "{}[entry]", block.label)),
                    Moment::At(id) => (id, write!(name, "{}[{}]", block.label, id - start)),
                };
                let (point, site) = (self.facts.symbols.intern(&name), self.site(id));
                self.map.set_point(point, site);
                match &mut ends[index] {
                    Some((_, previous)) => self.facts.push(
                        tables.cfg_edge,
                        &[std::mem::replace(previous, point), point],
                    ),
                    none => *none = Some((point, point)),
                }
                self.statement(point, id, effects);
            }
        }
        for (index, (block, own)) in function.blocks.iter().zip(&ends).enumerate() {
            let Some((first, last)) = *own else { continue };
            if index == 0 {
                self.facts.push(tables.entry, &[first]);
            }
            if function.instructions[block.instructions.end - 1].op == Op::Unreachable {
                self.facts.push(tables.dead_end, &[last]);
            }
            for (next, _) in block.successors.iter().filter_map(|&(to, _)| ends[to]) {
                self.facts.push(tables.cfg_edge, &[last, next]);
            }
        }
    }

    fn statement(&mut self, point: Value, id: InstructionId, effects: &[Effect]) {
        let tables = self.context.tables;
        for (operand, effect) in (0..).zip(effects) {
            let place = self.symbol(effect.place);
            let (table, role): (TableId, _) = match effect.action {
                Action::Def => (tables.def_at, "definition"),
                Action::Use | Action::Modify | Action::Replace => (tables.use_at, "use"),
                Action::Consume => (tables.consume_at, "consume"),
                Action::End => (tables.destroy_at, "consume"),
                Action::Discard => {
                    self.push_extra("discarded_at", &[place, point]);
                    continue;
                }
            };
            let operand = (role == "consume").then_some(operand);
            let row = [place, point, operand.unwrap_or_default()];
            self.facts
                .push(table, &row[..2 + usize::from(operand.is_some())]);
            match effect.action {
                Action::Replace => self.push_extra("field_assigned_at", &[place, point]),
                Action::End => self.push_extra("consume_operator_at", &[place, point]),
                _ => {}
            }
            // A variable's first value is shown at its name.
            let own = &self.places[effect.place];
            let line = |id: InstructionId| self.function.instructions[id].loc.map(|loc| loc.line);
            let declaration = own.declaration.filter(|&it| {
                effect.action == Action::Def && line(it).is_some() && line(it) == line(id)
            });
            if let Some(site) = declaration
                .map(|it| self.site(it))
                .or_else(|| self.operand_site(effect, id))
            {
                self.map.mentions.push(Mention {
                    point: Some(point),
                    place,
                    role,
                    operand,
                    site,
                });
            }
        }
    }

    /// The copies of copyable values that the SIL makes without being asked to.
    fn existing_copies(&mut self) {
        let (function, values) = (self.function, self.values);
        for block in values.order.iter().map(|&block| &function.blocks[block]) {
            for (index, instruction) in function.instructions[block.instructions.clone()]
                .iter()
                .enumerate()
            {
                let source = instruction.operand_range().start;
                if matches!(instruction.op, Op::Copy | Op::Load | Op::CopyAddress)
                    && values.roles[source] == Role::Derive
                {
                    let is_marked = function
                        .results(instruction)
                        .iter()
                        .any(|&it| values.fates[it].is_marked);
                    let origin = values.origins[function.operands[source]];
                    if !origin.is_noncopyable && !is_marked && !types::is_trivial(origin.ty) {
                        let name = self
                            .facts
                            .symbols
                            .intern(&format!("{}[{index}]", block.label));
                        self.push_extra("copy_in_sil", &[name]);
                    }
                }
            }
        }
    }
}
