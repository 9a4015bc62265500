//! Builds through the library what a `.own` program says.

use ownlog::compiler::{
    Analyser, Block, Body, Effect, Function, Mode, Module, Ownership, Place, Property, Statement,
};
use ownlog::ir;

/// Gives names ids that are neither small nor in order, as a compiler's may be.
#[derive(Default)]
pub struct Names(Vec<String>);

impl Names {
    pub fn id(&mut self, name: &str) -> u32 {
        if !self.0.iter().any(|other| other == name) {
            self.0.push(name.to_owned());
        }
        let index = self.0.iter().position(|other| other == name).unwrap();
        u32::MAX - 1000 * index as u32
    }

    pub fn name(&self, id: u32) -> &str {
        &self.0[(u32::MAX - id) as usize / 1000]
    }

    /// Such as `B[2]`.
    pub fn statement(&self, statement: Statement) -> String {
        format!("{}[{}]", self.name(statement.block.0), statement.index)
    }

    pub fn function(&mut self, program: &ir::Body) -> Function {
        Function(self.id(program.name.as_ref().map_or("", |name| &name.text)))
    }

    fn place(&mut self, name: &str, body: &mut Body) -> Place {
        let place = Place(self.id(name));
        body.name(place, name);
        if let Some((outer, _)) = name.rsplit_once('.') {
            let outer = self.place(outer, body);
            body.field(outer, place);
        }
        place
    }

    fn add_effect(
        &mut self,
        written: &ir::Effect,
        body: &mut Body,
        effects: &mut Vec<Effect<Place>>,
    ) {
        let word = written.name.text.as_str();
        let mut arguments = &written.arguments[..];
        match word {
            "at" => return,
            "borrow" | "borrow_mut" | "holds" => {
                let [first, second] = [0, 1].map(|it| self.place(&arguments[it].value.text, body));
                #[rustfmt::skip]
                effects.push(match word {
                    "borrow" => Effect::Borrow { reference: first, place: second },
                    "borrow_mut" => Effect::BorrowMut { reference: first, place: second },
                    _ => Effect::Holds { holder: first, source: second },
                });
                return;
            }
            "call" => {
                effects.push(Effect::Call(Function(self.id(&arguments[0].value.text))));
                arguments = &arguments[1..];
            }
            _ => {}
        }
        for argument in arguments {
            let effect = match (word, argument.is_copy) {
                ("call", true) => Effect::CopiedArgument,
                ("call", false) => Effect::Argument,
                (_, true) | ("copy", _) => Effect::Copy,
                ("def", _) => Effect::Def,
                ("use", _) => Effect::Use,
                ("consume", _) => Effect::Consume,
                ("destroy", _) => Effect::Destroy,
                ("end", _) => Effect::End,
                ("destroy_if_held", _) => Effect::DestroyIfHeld,
                ("case", _) => Effect::Case,
                _ => panic!("no such effect: {word}"),
            };
            effects.push(effect(self.place(&argument.value.text, body)));
        }
    }

    fn body(&mut self, program: &ir::Body) -> Body {
        let mut body = Body::new();
        for header in &program.headers {
            for row in &header.rows {
                let place = self.place(&row[0].text, &mut body);
                match header.name.text.as_str() {
                    "fields" => {}
                    "params" => body.parameter(place, None),
                    "move_only" => body.declare(place, Property::MoveOnly),
                    "has_deinit" => body.declare(place, Property::HasDeinit),
                    "enum" => body.declare(place, Property::Enum),
                    mode => body.declare(place, Mode::named(mode).unwrap().into()),
                }
            }
        }
        for block in &program.blocks {
            let mut statements = Vec::new();
            for statement in &block.statements {
                let effects = statements.push_mut(Vec::new());
                for effect in &statement.at_mid {
                    self.add_effect(effect, &mut body, effects);
                }
            }
            let targets = block.targets().iter();
            let targets: Vec<Block> = targets.map(|it| Block(self.id(&it.text))).collect();
            let mut builder = body.block(Block(self.id(&block.name.text)));
            for effects in statements {
                builder.statement(&effects);
            }
            match block.terminator {
                ir::Terminator::Unreachable => builder.unreachable(),
                _ => builder.goto(&targets),
            }
        }
        body
    }

    pub fn module(&mut self, input: &ir::Input) -> Module {
        let mut module = Module::new();
        for program in &input.bodies {
            let function = self.function(program);
            if program.blocks.is_empty() {
                module.declare(function, &declared_modes(program));
            } else {
                module.define(function, self.body(program));
            }
        }
        module
    }
}

fn declared_modes(program: &ir::Body) -> Vec<Mode> {
    let mut parameters = Vec::new();
    let mut modes = Vec::new();
    for header in &program.headers {
        for row in &header.rows {
            if header.name.text == "params" {
                parameters.push(&row[0].text);
            }
            modes.extend(Mode::named(&header.name.text).map(|mode| (&row[0].text, mode)));
        }
    }
    let mode_of = |name| modes.iter().find(|&&(other, _)| other == name).unwrap().1;
    parameters.into_iter().map(mode_of).collect()
}

/// The last function of a program, as the library takes it.
pub fn body_of(text: &str) -> Body {
    let input = ownlog::parse_input(text).unwrap();
    Names::default().body(input.bodies.last().unwrap())
}

/// The results for the last function of a program.
pub fn analysed(text: &str) -> (Ownership, Names) {
    let input = ownlog::parse_input(text).unwrap();
    let mut names = Names::default();
    let results = Analyser::new().analyse_module(&names.module(&input));
    let last = names.function(input.bodies.last().unwrap());
    (results.unwrap()[last].clone(), names)
}
