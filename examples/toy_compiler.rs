//! A compiler for a toy language that leaves ownership to `ownlog::compiler`.
//!
//! ```text
//! cargo run --example toy_compiler [FILE]
//! ```
//!
//! A program has one statement a line:
//!
//! | Line | Meaning |
//! | --- | --- |
//! | `y = f a &b` | Calls `f`, which takes `a` and only looks at `b`. The `y =` is optional |
//! | `unique x` | `x` may not be copied |
//! | `if` … `else` … `end`, `while` … `end` | Control flow. It has no conditions |
//!
//! The output is labelled blocks, with a `clone` for each copy and a `drop` for each destroy.

use std::fmt::Write;

use anyhow::{Result, bail};
use ownlog::compiler::{
    Analyser, Block, Body, Effect, Fault, Moment, Ownership, Place, Property, Statement,
};

const SAMPLE: &str = "\
unique file
file = open
text = read &file
while
    send text
end
if
    close file
end
";

struct Call<'s> {
    line: usize,
    result: Option<Place>,
    function: &'s str,
    /// Each a `Use` or a `Consume`.
    arguments: Vec<Effect<Place>>,
}

#[derive(Default)]
struct BasicBlock<'s> {
    calls: Vec<Call<'s>>,
    successors: Vec<Block>,
}

/// A [`Place`] is an index into `variables`, and a [`Block`] one into `blocks`.
#[derive(Default)]
struct Function<'s> {
    variables: Vec<&'s str>,
    unique: Vec<Place>,
    blocks: Vec<BasicBlock<'s>>,
}

/// A construct that waits for its `end`, with the block that has an edge to what follows it.
enum Open {
    Then(Block),
    Else(Block),
    While(Block),
}

impl<'s> Function<'s> {
    fn parse(source: &'s str) -> Result<Self> {
        let mut function = Self::default();
        let mut open = Vec::new();
        let mut current = function.block_after(&[]);
        for (line, text) in (1..).zip(source.lines()) {
            let words: Vec<&str> = text.split_whitespace().collect();
            match words[..] {
                [] => {}
                ["unique", name] => {
                    let place = function.variable(name);
                    function.unique.push(place);
                }
                ["if"] => {
                    open.push(Open::Then(current));
                    current = function.block_after(&[current]);
                }
                ["else"] => {
                    let Some(Open::Then(test)) = open.pop() else {
                        bail!("line {line}: `else` without `if`")
                    };
                    open.push(Open::Else(current));
                    current = function.block_after(&[test]);
                }
                ["while"] => {
                    let test = function.block_after(&[current]);
                    open.push(Open::While(test));
                    current = function.block_after(&[test]);
                }
                ["end"] => match open.pop() {
                    Some(construct) => current = function.end(construct, current),
                    None => bail!("line {line}: nothing to end"),
                },
                [result, "=", name, ref arguments @ ..] => {
                    function.call(current, line, Some(result), name, arguments);
                }
                [name, ref arguments @ ..] => function.call(current, line, None, name, arguments),
            }
        }
        if !open.is_empty() {
            bail!("an `end` is missing");
        }
        Ok(function)
    }

    /// Closes a construct whose last block is `last`, and gives the block that follows it.
    fn end(&mut self, construct: Open, last: Block) -> Block {
        match construct {
            Open::Then(other) | Open::Else(other) => self.block_after(&[other, last]),
            Open::While(test) => {
                self.blocks[last.0 as usize].successors.push(test);
                self.block_after(&[test])
            }
        }
    }

    fn variable(&mut self, name: &'s str) -> Place {
        if let Some(index) = self.variables.iter().position(|&other| other == name) {
            return Place(index as u32);
        }
        self.variables.push(name);
        Place(self.variables.len() as u32 - 1)
    }

    fn block_after(&mut self, predecessors: &[Block]) -> Block {
        let new = Block(self.blocks.len() as u32);
        self.blocks.push(BasicBlock::default());
        for block in predecessors {
            self.blocks[block.0 as usize].successors.push(new);
        }
        new
    }

    fn call(
        &mut self,
        block: Block,
        line: usize,
        result: Option<&'s str>,
        function: &'s str,
        words: &[&'s str],
    ) {
        let mut arguments = Vec::new();
        for word in words {
            arguments.push(match word.strip_prefix('&') {
                Some(name) => Effect::Use(self.variable(name)),
                None => Effect::Consume(self.variable(word)),
            });
        }
        let result = result.map(|name| self.variable(name));
        self.blocks[block.0 as usize].calls.push(Call {
            line,
            result,
            function,
            arguments,
        });
    }

    fn name(&self, place: Place) -> &'s str {
        self.variables[place.0 as usize]
    }

    /// All that ownlog needs to know.
    fn body(&self) -> Body {
        let mut body = Body::new();
        for &place in &self.unique {
            body.declare(place, Property::MoveOnly);
        }
        for (id, block) in (0..).zip(&self.blocks) {
            let mut builder = body.block(Block(id));
            for call in &block.calls {
                let mut effects = call.arguments.clone();
                if let Some(result) = call.result {
                    effects.push(Effect::Def(result));
                }
                builder.statement(&effects);
            }
            builder.goto(&block.successors);
        }
        body
    }

    fn describe(&self, fault: Fault) -> String {
        let line = |at: Statement| self.blocks[at.block.0 as usize].calls[at.index].line;
        match fault {
            Fault::MoveOnly { at, place, kind } => format!(
                "line {}: `{}` is unique, but would need a copy ({kind:?})",
                line(at),
                self.name(place)
            ),
            Fault::NoValue { at, leaf } => {
                format!("line {}: `{}` may have no value", line(at), self.name(leaf))
            }
            other => format!("{other:?}"),
        }
    }
}

/// Writes a function out, with the copies and destroys that ownlog has found for it.
struct Emitter<'a> {
    function: &'a Function<'a>,
    ownership: &'a Ownership,
}

impl Emitter<'_> {
    fn code(&self) -> Result<String> {
        let mut out = String::new();
        for (id, block) in (0..).map(Block).zip(&self.function.blocks) {
            writeln!(out, "L{}:", id.0)?;
            for (index, call) in block.calls.iter().enumerate() {
                let code = self.call(call, Statement { block: id, index });
                writeln!(out, "    {}", code.trim_end())?;
            }
            writeln!(out, "    {}", self.terminator(id, &block.successors))?;
        }
        Ok(out)
    }

    fn call(&self, call: &Call<'_>, at: Statement) -> String {
        let mut arguments = Vec::new();
        for (operand, &effect) in call.arguments.iter().enumerate() {
            let (prefix, place) = match effect {
                Effect::Use(place) => ("&", place),
                Effect::Consume(place) if self.is_copied(at, operand) => ("clone ", place),
                Effect::Consume(place) => ("", place),
                _ => unreachable!("an argument is a use or a consume"),
            };
            arguments.push(format!("{prefix}{}", self.function.name(place)));
        }
        let value = format!("{}({})", call.function, arguments.join(", "));
        let after_use = self.drops(Moment::AfterUse(at));
        let code = match call.result.map(|place| self.function.name(place)) {
            None => format!("{value}; {after_use}"),
            Some(result) if after_use.is_empty() => format!("{result} = {value}; "),
            // In `x = f &x` the old value dies between the call and the store.
            Some(result) => format!("%t = {value}; {after_use}{result} = %t; "),
        };
        code + &self.drops(Moment::AfterDef(at))
    }

    fn terminator(&self, from: Block, successors: &[Block]) -> String {
        let jump =
            |to: Block| format!("{}goto L{};", self.drops(Moment::OnEdge { from, to }), to.0);
        match *successors {
            [] => "return;".to_owned(),
            [only] => jump(only),
            [first, second, ..] => {
                format!("if ? {{ {} }} else {{ {} }}", jump(first), jump(second))
            }
        }
    }

    fn is_copied(&self, at: Statement, operand: usize) -> bool {
        let mut copies = self.ownership.copies.iter();
        copies.any(|copy| copy.at == at && copy.operand == operand)
    }

    fn drops(&self, moment: Moment) -> String {
        let mut code = String::new();
        for destroy in &self.ownership.destroys {
            if destroy.moment == moment {
                code += &format!("drop {}; ", self.function.name(destroy.place));
            }
        }
        code
    }
}

/// A real compiler keeps one analyser for all its functions.
fn compile(analyser: &mut Analyser, source: &str) -> Result<String> {
    let function = Function::parse(source)?;
    let ownership = analyser.analyse(&function.body())?;
    if !ownership.errors.is_empty() {
        let errors = ownership.errors.iter();
        let lines: Vec<String> = errors.map(|&fault| function.describe(fault)).collect();
        bail!(lines.join("\n"));
    }
    let emitter = Emitter {
        function: &function,
        ownership: &ownership,
    };
    emitter.code()
}

fn main() -> Result<()> {
    let source = match std::env::args_os().nth(1) {
        Some(path) => std::fs::read_to_string(path)?,
        None => SAMPLE.to_owned(),
    };
    print!("{}", compile(&mut Analyser::new(), &source)?);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sample_gets_its_clones_and_drops() {
        let expected = "\
L0:
    file = open();
    text = read(&file);
    goto L1;
L1:
    if ? { goto L2; } else { drop text; goto L3; }
L2:
    send(clone text);
    goto L1;
L3:
    if ? { goto L4; } else { drop file; goto L5; }
L4:
    close(file);
    goto L5;
L5:
    return;
";
        assert_eq!(compile(&mut Analyser::new(), SAMPLE).unwrap(), expected);
    }

    #[test]
    fn an_old_value_is_dropped_before_it_is_replaced() {
        let code = compile(&mut Analyser::new(), "x = new\nx = grow &x").unwrap();
        assert!(
            code.contains("%t = grow(&x); drop x; x = %t; drop x;\n"),
            "{code}"
        );
    }

    #[test]
    fn errors_name_their_lines() {
        let error =
            compile(&mut Analyser::new(), "unique f\nf = open\nclose f\nread &f").unwrap_err();
        let expected = "line 3: `f` is unique, but would need a copy (UsedAfterConsume)\n\
                        line 4: `f` may have no value";
        assert_eq!(error.to_string(), expected);
    }
}
