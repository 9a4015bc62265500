//! Tells ownlog what each instruction does to values, and where it is written.

use std::collections::HashMap;
use std::sync::Arc;

use ownlog::compiler::{self as own, Effect, Property, Source, Span};

use super::ir::{
    Builtin, Exit, Function, Instruction, Operand, Operation, Passing, Place, Program,
};
use super::syntax::Access;
use super::types::Type;

/// Functions, blocks and statements have the numbers that they have in the program.
pub struct Description {
    pub module: own::Module,
    /// For each function, the place that each number stands for. A variable has its own.
    pub places: Vec<Vec<Place>>,
}

pub fn describe(program: &Program, source: &Arc<Source>) -> Description {
    let mut module = own::Module::new();
    let mut places = Vec::new();
    for (id, function) in (0..).map(own::Function).zip(&program.functions) {
        let mut describer = Describer {
            program,
            function,
            source,
            body: own::Body::new(),
            places: Vec::new(),
            ids: HashMap::new(),
        };
        module.name(id, &function.name);
        if function.builtin.is_some() {
            let modes: Vec<own::Mode> = function.modes.iter().flatten().copied().collect();
            module.declare(id, &modes);
        } else {
            describer.variables();
            describer.blocks();
            module.define(id, describer.body);
        }
        places.push(describer.places);
    }
    Description { module, places }
}

struct Describer<'a> {
    program: &'a Program,
    function: &'a Function,
    source: &'a Arc<Source>,
    body: own::Body,
    places: Vec<Place>,
    ids: HashMap<Place, own::Place>,
}

/// The effects of one instruction, each with its source.
type Effects = Vec<(Effect<own::Place>, Span)>;

impl Describer<'_> {
    fn variables(&mut self) {
        for (index, variable) in self.function.variables.iter().enumerate() {
            let id = self.add(Place::whole(index));
            self.body
                .locate_declaration(id, self.source.at(variable.span));
            if let Some(&mode) = self.function.modes.get(index) {
                self.body.parameter(id, mode);
            }
        }
    }

    fn add(&mut self, place: Place) -> own::Place {
        let id = own::Place(self.places.len() as u32);
        let types = &self.program.types;
        self.body.name(id, &self.function.name_of(&place, types));
        if self.function.access(&place).is_none() {
            let definition = &types[self.function.type_of(&place, types)];
            if definition.is_unique {
                self.body.declare(id, Property::MoveOnly);
            }
            if definition.is_enum {
                self.body.declare(id, Property::Enum);
            }
        }
        self.ids.insert(place.clone(), id);
        self.places.push(place);
        id
    }

    /// Whatever lies behind a reference is that reference. A field brings all its siblings with
    /// it, because ownlog destroys only the fields that it has heard of.
    fn id(&mut self, place: &Place) -> own::Place {
        if self.function.access(place).is_some() {
            return self.ids[&Place::whole(place.variable)];
        }
        if !self.ids.contains_key(place) {
            let mut parent = place.clone();
            parent.path.pop();
            let parent_id = self.id(&parent);
            let types = &self.program.types;
            for index in 0..types[self.function.type_of(&parent, types)].fields.len() {
                let field = self.add(parent.field(index));
                self.body.field(parent_id, field);
            }
        }
        self.ids[place]
    }

    fn blocks(&mut self) {
        for (id, block) in (0..).map(own::Block).zip(&self.function.blocks) {
            let mut statements = Vec::new();
            for (index, instruction) in block.instructions.iter().enumerate() {
                let statement = own::Statement { block: id, index };
                let (effects, spans): (Vec<_>, Vec<_>) =
                    self.effects(instruction).into_iter().unzip();
                self.body
                    .locate(statement, self.source.at(instruction.span));
                for (index, span) in spans.into_iter().enumerate() {
                    self.body
                        .locate_effect(statement, index, self.source.at(span));
                }
                statements.push(effects);
            }
            let mut builder = self.body.block(id);
            for effects in statements {
                builder.statement(&effects);
            }
            let targets = block.exit.targets().iter();
            let targets: Vec<_> = targets.map(|&target| own::Block(target as u32)).collect();
            match block.exit {
                Exit::Return => {}
                _ if targets.is_empty() => builder.unreachable(),
                _ => builder.goto(&targets),
            }
        }
    }

    /// The operands keep their numbers, so that a copy names the operand that it is for.
    fn effects(&mut self, instruction: &Instruction) -> Effects {
        let span = instruction.span;
        let operands = &instruction.operands;
        let mut effects = Effects::new();
        match (&instruction.operation, &instruction.target) {
            (Operation::End(variables), _) => {
                for &variable in variables {
                    effects.push((Effect::End(self.id(&Place::whole(variable))), span));
                }
            }
            (&Operation::Borrow(access), Some(target)) => {
                let reference = self.id(target);
                let place = self.id(&operands[0].place);
                let borrow = match access {
                    Access::Shared => Effect::Borrow { reference, place },
                    Access::Exclusive => Effect::BorrowMut { reference, place },
                };
                return vec![(borrow, operands[0].span)];
            }
            (&Operation::Case(variant), _)
                if self.function.access(&operands[0].place).is_none() =>
            {
                let variant = self.id(&operands[0].place.field(variant));
                effects.push((Effect::Case(variant), span));
            }
            (&Operation::Call(callee), _) => {
                effects.push((Effect::Call(own::Function(callee as u32)), span));
                for operand in operands {
                    effects.push((Effect::Argument(self.id(&operand.place)), operand.span));
                }
            }
            _ => effects.extend(operands.iter().map(|it| (self.access(it), it.span))),
        }
        if let Some(target) = &instruction.target {
            let holder = self.id(target);
            effects.push((Effect::Def(holder), span));
            if self.passes_a_loan(instruction, target) {
                let source = self.id(&operands[0].place);
                effects.push((Effect::Holds { holder, source }, span));
            }
        }
        effects
    }

    fn access(&mut self, operand: &Operand) -> Effect<own::Place> {
        let place = self.id(&operand.place);
        match operand.passing {
            Passing::Move => Effect::Consume(place),
            Passing::Lend | Passing::Copy => Effect::Use(place),
        }
    }

    /// A guard gets its loan from the reference that `lock` is given, or from another guard.
    fn passes_a_loan(&self, instruction: &Instruction, target: &Place) -> bool {
        match instruction.operation {
            Operation::Call(callee) => {
                self.program.functions[callee].builtin == Some(Builtin::Lock)
            }
            _ => self.function.type_of(target, &self.program.types) == Type::GUARD,
        }
    }
}
