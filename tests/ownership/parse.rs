//! Reads an annotated program without the engine's parser.

use crate::module::{Function, Module};
use crate::program::{Block, Consumed, Effect, Exit, Header, Place, Program, Statement};

const PUNCTUATION: &str = "{}(),;/";

type Parsed<T> = Result<T, String>;

pub fn parse(text: &str) -> Parsed<Program> {
    let mut parser = Parser::new(text)?;
    let program = parser.program()?;
    match parser.tokens.last() {
        None => Ok(program),
        Some(token) => Err(format!("expected a block, found `{token}`")),
    }
}

pub fn parse_module(text: &str) -> Parsed<Module> {
    let mut parser = Parser::new(text)?;
    let mut functions = Vec::new();
    while !parser.tokens.is_empty() {
        parser.expect("fn")?;
        let name = parser.name()?.to_owned();
        parser.expect("{")?;
        let body = parser.program()?;
        parser.expect("}")?;
        functions.push(Function { name, body });
    }
    Ok(Module { functions })
}

fn tokens(text: &str) -> Parsed<Vec<&str>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        if rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, after)| after);
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").ok_or("a comment is not closed")?.1;
        } else {
            let end = rest.find(|c: char| c.is_whitespace() || PUNCTUATION.contains(c));
            let (token, after) = rest.split_at(end.unwrap_or(rest.len()).max(1));
            tokens.push(token);
            rest = after;
        }
        rest = rest.trim_start();
    }
    Ok(tokens)
}

struct Parser<'a> {
    /// The next token is the last.
    tokens: Vec<&'a str>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Parsed<Self> {
        let mut tokens = tokens(text)?;
        tokens.reverse();
        Ok(Parser { tokens })
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| *next == token).is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        match self.tokens.pop() {
            Some(found) if found == token => Ok(()),
            found => Err(format!("expected `{token}`, found {found:?}")),
        }
    }

    fn name(&mut self) -> Parsed<&'a str> {
        match self.tokens.pop() {
            Some(name) if !PUNCTUATION.contains(name) => Ok(name),
            found => Err(format!("expected a name, found {found:?}")),
        }
    }

    fn place(&mut self) -> Parsed<Place> {
        self.name().map(Place::from)
    }

    /// Items separated by commas, up to and including `close`.
    fn list<T>(&mut self, close: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                self.expect(close)?;
                break;
            }
        }
        Ok(items)
    }

    fn program(&mut self) -> Parsed<Program> {
        let mut program = Program::default();
        while let Some(header) = Header::all().find(|h| self.eat(h.keyword())) {
            self.expect("{")?;
            program.headers.push((header, self.list("}", Self::place)?));
        }
        while self.eat("block") {
            let block = self.block()?;
            if program.block_index(&block.name).is_some() {
                return Err(format!("block {} is defined twice", block.name));
            }
            program.blocks.push(block);
        }
        let mut targets = program.blocks.iter().flat_map(Block::targets);
        match targets.find(|target| program.block_index(target).is_none()) {
            Some(target) => Err(format!("block {target} is not defined")),
            None => Ok(program),
        }
    }

    fn block(&mut self) -> Parsed<Block> {
        let name = self.name()?.to_owned();
        self.expect("{")?;
        let mut statements: Vec<Statement> = Vec::new();
        let exit = loop {
            if self.eat("goto") {
                break Exit::Goto(self.list(";", |parser| parser.name().map(str::to_owned))?);
            } else if self.eat("unreachable") {
                self.expect(";")?;
                break Exit::Unreachable;
            } else if self.tokens.last() == Some(&"}") {
                break Exit::Return;
            }
            statements.push(self.list(";", Self::effect)?);
        };
        self.expect("}")?;
        Ok(Block {
            name,
            statements,
            exit,
        })
    }

    fn effect(&mut self) -> Parsed<Effect> {
        let name = self.name()?;
        self.expect("(")?;
        if name == "consume" {
            return self.list(")", Self::consumed).map(Effect::Consume);
        }
        if name == "call" {
            let callee = self.name()?.to_owned();
            self.eat(",");
            let arguments = self.list(")", Self::consumed)?;
            return Ok(Effect::Call { callee, arguments });
        }
        let places = self.list(")", Self::place)?;
        match (name, &places[..]) {
            ("def", _) => Ok(Effect::Def(places)),
            ("use", _) => Ok(Effect::Use(places)),
            ("destroy", _) => Ok(Effect::Destroy(places)),
            ("borrow", [reference, target]) => Ok(Effect::Borrow {
                reference: reference.clone(),
                target: target.clone(),
            }),
            ("borrow_mut", [reference, target]) => Ok(Effect::BorrowMut {
                reference: reference.clone(),
                target: target.clone(),
            }),
            ("holds", [holder, source]) => Ok(Effect::Holds {
                holder: holder.clone(),
                source: source.clone(),
            }),
            ("case", [variant]) => Ok(Effect::case(variant.clone())),
            ("end", _) => Ok(Effect::End(places)),
            ("destroy_if_held", _) => Ok(Effect::DestroyIfHeld(places)),
            _ => Err(format!("no effect `{name}` takes {} places", places.len())),
        }
    }

    fn consumed(&mut self) -> Parsed<Consumed> {
        let mut place = self.place()?;
        let copied = place.0 == "copy" && self.eat("(");
        if copied {
            place = self.place()?;
            self.expect(")")?;
        }
        Ok(Consumed { place, copied })
    }
}
