//! From text to syntax, by recursive descent.

use std::sync::Arc;

use ownlog::Result;
use ownlog::compiler::{Mode, Source};

use super::syntax::{
    Access, Arm, Block, Expression, File, Form, FunctionItem, Members, Operator, Parameter,
    Pattern, Start, Statement, TypeItem, Typed,
};
use super::tokens::{Kind, Tokens};

pub fn parse(source: &Arc<Source>) -> Result<File<'_>> {
    let tokens = &mut Tokens::new(source)?;
    let mut file = File::default();
    while tokens.peek().kind != Kind::End {
        if tokens.eat("fn") {
            file.functions.push(function(tokens)?);
        } else {
            file.types.push(type_item(tokens)?);
        }
    }
    Ok(file)
}

fn type_item<'s>(tokens: &mut Tokens<'s>) -> Result<TypeItem<'s>> {
    let is_unique = tokens.eat("unique");
    let is_enum = tokens.eat("enum");
    if !is_enum && !tokens.eat("struct") {
        return Err(tokens.error("expected `fn`, `struct` or `enum`"));
    }
    let name = tokens.name()?;
    tokens.expect("{")?;
    let members = if is_enum {
        Members::Variants(tokens.list("}", pattern)?)
    } else {
        Members::Fields(tokens.list("}", typed)?)
    };
    Ok(TypeItem {
        name,
        is_unique,
        members,
    })
}

fn typed<'s>(tokens: &mut Tokens<'s>) -> Result<Typed<'s>> {
    let name = tokens.name()?;
    tokens.expect(":")?;
    let ty = tokens.name()?;
    Ok(Typed { name, ty })
}

fn pattern<'s>(tokens: &mut Tokens<'s>) -> Result<Pattern<'s>> {
    let variant = tokens.name()?;
    let mut fields = Vec::new();
    if tokens.eat("(") {
        fields = tokens.list(")", Tokens::name)?;
    }
    Ok(Pattern { variant, fields })
}

fn function<'s>(tokens: &mut Tokens<'s>) -> Result<FunctionItem<'s>> {
    let name = tokens.name()?;
    tokens.expect("(")?;
    let parameters = tokens.list(")", parameter)?;
    let mut result = None;
    if tokens.eat("->") {
        result = Some(tokens.name()?);
    }
    Ok(FunctionItem {
        name,
        parameters,
        result,
        body: block(tokens)?,
    })
}

fn parameter<'s>(tokens: &mut Tokens<'s>) -> Result<Parameter<'s>> {
    let mode = Mode::named(tokens.peek().text);
    if mode.is_some() {
        tokens.name()?;
    }
    let typed = typed(tokens)?;
    Ok(Parameter { mode, typed })
}

fn block<'s>(tokens: &mut Tokens<'s>) -> Result<Block<'s>> {
    tokens.expect("{")?;
    let mut statements = Vec::new();
    while !tokens.eat("}") {
        statements.push(statement(tokens)?);
    }
    Ok(Block {
        statements,
        closing_brace: tokens.previous(),
    })
}

fn statement<'s>(tokens: &mut Tokens<'s>) -> Result<Statement<'s>> {
    if tokens.peek().text == "{" {
        return Ok(Statement::Block(block(tokens)?));
    }
    if tokens.eat("while") {
        return Ok(Statement::While(expression(tokens)?, block(tokens)?));
    }
    if tokens.eat("if") {
        let condition = expression(tokens)?;
        let then = block(tokens)?;
        let mut otherwise = None;
        if tokens.eat("else") {
            otherwise = Some(block(tokens)?);
        }
        return Ok(Statement::If(condition, then, otherwise));
    }
    if tokens.eat("match") {
        let subject = expression(tokens)?;
        tokens.expect("{")?;
        let mut arms = Vec::new();
        while !tokens.eat("}") {
            let pattern = pattern(tokens)?;
            tokens.expect("=>")?;
            let body = block(tokens)?;
            arms.push(Arm { pattern, body });
        }
        return Ok(Statement::Match(subject, arms));
    }
    let statement = simple_statement(tokens)?;
    tokens.expect(";")?;
    Ok(statement)
}

/// One that a `;` follows.
fn simple_statement<'s>(tokens: &mut Tokens<'s>) -> Result<Statement<'s>> {
    let span = tokens.peek().span;
    if tokens.eat("break") {
        return Ok(Statement::Break(span));
    }
    if tokens.eat("continue") {
        return Ok(Statement::Continue(span));
    }
    if tokens.eat("return") {
        if tokens.peek().text == ";" {
            return Ok(Statement::Return(span, None));
        }
        return Ok(Statement::Return(span, Some(expression(tokens)?)));
    }
    let is_scoped = tokens.eat("scoped");
    if is_scoped || tokens.eat("let") {
        let name = tokens.name()?;
        let start = if tokens.eat(":") {
            Start::OnlyType(tokens.name()?)
        } else {
            tokens.expect("=")?;
            Start::Value(expression(tokens)?)
        };
        return Ok(Statement::Let {
            name,
            is_scoped,
            start,
        });
    }
    let first = expression(tokens)?;
    if tokens.eat("=") {
        return Ok(Statement::Assign(first, expression(tokens)?));
    }
    Ok(Statement::Evaluate(first))
}

fn expression<'s>(tokens: &mut Tokens<'s>) -> Result<Expression<'s>> {
    chain(tokens, [Operator::Less, Operator::Equal], |tokens| {
        chain(tokens, [Operator::Add, Operator::Subtract], atom)
    })
}

/// Operands with any of `operators` between them, which group to the left.
fn chain<'s>(
    tokens: &mut Tokens<'s>,
    operators: [Operator; 2],
    operand: fn(&mut Tokens<'s>) -> Result<Expression<'s>>,
) -> Result<Expression<'s>> {
    let mut left = operand(tokens)?;
    while let Some(operator) = operators.into_iter().find(|it| tokens.eat(it.sign())) {
        let right = operand(tokens)?;
        left = Expression {
            span: left.span.to(right.span),
            form: Form::Binary(operator, Box::new([left, right])),
        };
    }
    Ok(left)
}

fn atom<'s>(tokens: &mut Tokens<'s>) -> Result<Expression<'s>> {
    let first = tokens.peek();
    let form = match first.kind {
        Kind::Number => {
            let number = first.text.parse();
            let number = number.map_err(|_| tokens.error("this number is too large"))?;
            tokens.eat_kind(Kind::Number);
            Form::Int(number)
        }
        Kind::Text => {
            tokens.eat_kind(Kind::Text);
            Form::Text(first.text.trim_matches('"'))
        }
        Kind::Word => path_or_call(tokens)?,
        _ if tokens.eat("&") => {
            let access = if tokens.eat("mut") {
                Access::Exclusive
            } else {
                Access::Shared
            };
            Form::Borrow(access, Box::new(atom(tokens)?))
        }
        _ => return Err(tokens.error("expected an expression")),
    };
    let span = first.span.to(tokens.previous());
    Ok(Expression { form, span })
}

fn path_or_call<'s>(tokens: &mut Tokens<'s>) -> Result<Form<'s>> {
    let name = tokens.name()?;
    if tokens.eat("(") {
        return Ok(Form::Call(name, tokens.list(")", expression)?));
    }
    let mut fields = Vec::new();
    while tokens.eat(".") {
        fields.push(tokens.name()?);
    }
    Ok(Form::Path(name, fields))
}
