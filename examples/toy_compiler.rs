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
//! | `if` … `else` … `end`, `while` … `end` | Control flow, on conditions that the language leaves out |
//!
//! The output is labelled blocks, with a `clone` for each copy and a `drop` for each destroy.

use std::fmt::Write;

use anyhow::{Context, Result, bail};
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
        let (mut function, mut open) = (Self::default(), Vec::new());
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
                ["end"] => match open
                    .pop()
                    .with_context(|| format!("line {line}: nothing to end"))?
                {
                    Open::Then(other) | Open::Else(other) => {
                        current = function.block_after(&[other, current])
                    }
                    Open::While(test) => {
                        function.blocks[current.0 as usize].successors.push(test);
                        current = function.block_after(&[test]);
                    }
                },
                [result, "=", name, ref arguments @ ..] => {
                    function.call(current, line, Some(result), name, arguments)
                }
                [name, ref arguments @ ..] => function.call(current, line, None, name, arguments),
            }
        }
        if !open.is_empty() {
            bail!("an `end` is missing");
        }
        Ok(function)
    }

    fn variable(&mut self, name: &'s str) -> Place {
        let index = self
            .variables
            .iter()
            .position(|&other| other == name)
            .unwrap_or_else(|| {
                self.variables.push(name);
                self.variables.len() - 1
            });
        Place(index as u32)
    }

    fn block_after(&mut self, predecessors: &[Block]) -> Block {
        let new = Block(self.blocks.len() as u32);
        self.blocks.push(BasicBlock::default());
        predecessors
            .iter()
            .for_each(|block| self.blocks[block.0 as usize].successors.push(new));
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
        let argument = |word: &&'s str| match word.strip_prefix('&') {
            Some(name) => Effect::Use(self.variable(name)),
            None => Effect::Consume(self.variable(word)),
        };
        let arguments = words.iter().map(argument).collect();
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
        self.unique
            .iter()
            .for_each(|&place| body.declare(place, Property::MoveOnly));
        for (id, block) in (0..).zip(&self.blocks) {
            let mut builder = body.block(Block(id));
            for call in &block.calls {
                let effects: Vec<_> = call
                    .arguments
                    .iter()
                    .copied()
                    .chain(call.result.map(Effect::Def))
                    .collect();
                builder.statement(&effects);
            }
            builder.goto(&block.successors);
        }
        body
    }

    fn describe(&self, fault: Fault) -> String {
        let line = |at: Statement| self.blocks[at.block.0 as usize].calls[at.index].line;
        match fault {
            Fault::MoveOnly { at, place, kind } => {
                format!(
                    "line {}: `{}` is unique, but would need a copy ({kind:?})",
                    line(at),
                    self.name(place)
                )
            }
            Fault::NoValue { at, leaf } => {
                format!("line {}: `{}` may have no value", line(at), self.name(leaf))
            }
            other => format!("{other:?}"),
        }
    }

    fn emit(&self, ownership: &Ownership) -> Result<String> {
        let drops = |moment: Moment| -> String {
            let destroys = ownership
                .destroys
                .iter()
                .filter(|destroy| destroy.moment == moment);
            destroys
                .map(|destroy| format!("drop {}; ", self.name(destroy.place)))
                .collect()
        };
        let mut out = String::new();
        for (from, block) in (0..).map(Block).zip(&self.blocks) {
            writeln!(out, "L{}:", from.0)?;
            for (index, call) in block.calls.iter().enumerate() {
                let at = Statement { block: from, index };
                let is_copied = |operand| {
                    ownership
                        .copies
                        .iter()
                        .any(|copy| (copy.at, copy.operand) == (at, operand))
                };
                let arguments =
                    call.arguments
                        .iter()
                        .enumerate()
                        .map(|(operand, &effect)| match effect {
                            Effect::Consume(place) if is_copied(operand) => {
                                format!("clone {}", self.name(place))
                            }
                            Effect::Consume(place) => self.name(place).to_owned(),
                            Effect::Use(place) => format!("&{}", self.name(place)),
                            _ => unreachable!("an argument is a use or a consume"),
                        });
                let mut code = format!(
                    "{}({}); ",
                    call.function,
                    arguments.collect::<Vec<_>>().join(", ")
                );
                // In `x = f &x` the old value dies between the call and the store.
                match (
                    call.result.map(|place| self.name(place)),
                    drops(Moment::AfterUse(at)),
                ) {
                    (None, dropped) => code += &dropped,
                    (Some(result), dropped) if dropped.is_empty() => {
                        code = format!("{result} = {code}")
                    }
                    (Some(result), dropped) => {
                        code = format!("%t = {code}{dropped}{result} = %t; ")
                    }
                }
                writeln!(
                    out,
                    "    {}",
                    (code + &drops(Moment::AfterDef(at))).trim_end()
                )?;
            }
            let jump =
                |&to: &Block| format!("{}goto L{};", drops(Moment::OnEdge { from, to }), to.0);
            match &block.successors[..] {
                [] => writeln!(out, "    return;")?,
                [only] => writeln!(out, "    {}", jump(only))?,
                [first, second, ..] => writeln!(
                    out,
                    "    if ? {{ {} }} else {{ {} }}",
                    jump(first),
                    jump(second)
                )?,
            }
        }
        Ok(out)
    }
}

/// A real compiler keeps one analyser for all its functions.
fn compile(analyser: &mut Analyser, source: &str) -> Result<String> {
    let function = Function::parse(source)?;
    let ownership = analyser.analyse(&function.body())?;
    if !ownership.errors.is_empty() {
        bail!(
            ownership
                .errors
                .iter()
                .map(|&fault| function.describe(fault))
                .collect::<Vec<_>>()
                .join("\n")
        );
    }
    function.emit(&ownership)
}

fn main() -> Result<()> {
    let source = std::env::args_os()
        .nth(1)
        .map_or(Ok(SAMPLE.to_owned()), std::fs::read_to_string)?;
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
        let expected = "line 3: `f` is unique, but would need a copy (UsedAfterConsume)\nline 4: `f` may have no value";
        assert_eq!(error.to_string(), expected);
    }
}
