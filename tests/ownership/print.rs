//! Programs as their source.

use std::fmt::{self, Display, Formatter};

use crate::module::Module;
use crate::program::{Consumed, Effect, Exit, Place, Program};

pub fn commas(items: &[impl Display]) -> String {
    let items: Vec<String> = items.iter().map(ToString::to_string).collect();
    items.join(", ")
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Display for Consumed {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.copied {
            write!(f, "copy({})", self.place)
        } else {
            self.place.fmt(f)
        }
    }
}

impl Display for Effect {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Effect::Def(places) => write!(f, "def({})", commas(places)),
            Effect::Use(places) => write!(f, "use({})", commas(places)),
            Effect::Consume(operands) => write!(f, "consume({})", commas(operands)),
            Effect::Borrow { reference, target } => write!(f, "borrow({reference}, {target})"),
            Effect::BorrowMut { reference, target } => {
                write!(f, "borrow_mut({reference}, {target})")
            }
            Effect::Holds { holder, source } => write!(f, "holds({holder}, {source})"),
            Effect::Case { variant, .. } => write!(f, "case({variant})"),
            Effect::Call { callee, arguments } if arguments.is_empty() => {
                write!(f, "call({callee})")
            }
            Effect::Call { callee, arguments } => {
                write!(f, "call({callee}, {})", commas(arguments))
            }
            Effect::End(places) => write!(f, "end({})", commas(places)),
            Effect::Destroy(places) => write!(f, "destroy({})", commas(places)),
            Effect::DestroyIfHeld(places) => write!(f, "destroy_if_held({})", commas(places)),
        }
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (header, places) in &self.headers {
            writeln!(f, "{} {{ {} }}", header.keyword(), commas(places))?;
        }
        for block in &self.blocks {
            write!(f, "block {} {{", block.name)?;
            for statement in &block.statements {
                write!(f, " {};", commas(statement))?;
            }
            match &block.exit {
                Exit::Goto(targets) => write!(f, " goto {};", commas(targets))?,
                Exit::Unreachable => write!(f, " unreachable;")?,
                Exit::Return => {}
            }
            writeln!(f, " }}")?;
        }
        Ok(())
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for function in &self.functions {
            writeln!(f, "fn {} {{\n{}}}", function.name, function.body)?;
        }
        Ok(())
    }
}
