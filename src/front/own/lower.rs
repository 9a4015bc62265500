//! Lowers a parsed body to facts.

use std::fmt::Write;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::polonius::Liveness;
use crate::facts::{Column, Database, Kind, Schema, TableId, Value};
use crate::front::ownership::{Effect, Lowering, Misuse, Property, Tables, operands};
use crate::front::source_map::{Mention, Site, SourceMap};
use crate::front::{Body, consistency};
use crate::ir::{self, Name, Span, Terminator};
use crate::text::{Error, Problem, Result, Source, counted};

const PROPERTIES: [(&str, Property, &str); 5] = [
    ("move_only", Property::MoveOnly, "move_only"),
    ("has_deinit", Property::HasDeinit, "deinit"),
    ("owned", Property::Owned, "definition"),
    ("borrowed", Property::Borrowed, "definition"),
    ("inout", Property::Inout, "definition"),
];
const OTHER_HEADERS: [&str; 3] = ["fields", "placeholders", "known_subsets"];
const EFFECTS: [&str; 8] = [
    "def",
    "use",
    "consume",
    "borrow",
    "copy",
    "destroy",
    "outlives",
    "origin_live_on_entry",
];

/// The position of a point's statement among all those of its body, counting one for an empty block.
/// The points are the first symbols, in that order, each Start before its Mid.
pub fn statement_index(point: Value) -> usize {
    point as usize / 2
}

pub fn lower(source: &Arc<Source>, body: &ir::Body, schema: &Arc<Schema>) -> Result<Body> {
    let mut facts = Database::new(schema);
    let mut map = SourceMap::default();
    map.files.push(Arc::clone(source));
    let mut text = String::new();
    let mut add_points = |block: &Name, statements: &[ir::Statement]| {
        let first = facts.symbols.len() as Value;
        for index in 0..statements.len().max(1) {
            let statement = statements.get(index);
            for (half, effects) in [
                ("Start", statement.map(|statement| &statement.at_start)),
                ("Mid", statement.map(|statement| &statement.at_mid)),
            ] {
                text.clear();
                let _ = write!(text, "{half}({}[{index}])", block.text);
                let of_effects = effects.and_then(|effects| {
                    Some(Span {
                        start: effects.first()?.span.start,
                        end: effects.last()?.span.end,
                    })
                });
                let span = of_effects
                    .or(statement.map(|statement| statement.span))
                    .unwrap_or(block.span);
                map.set_point(facts.symbols.intern(&text), Site { file: 0, span });
            }
        }
        first
    };

    let mut first_points: FxHashMap<&str, Value> = FxHashMap::default();
    for block in &body.blocks {
        if first_points
            .insert(&block.name.text, add_points(&block.name, &block.statements))
            .is_some()
        {
            return Err(Error::at(
                source.at(block.name.span),
                format!("the block `{}` is defined twice", block.name.text),
            ));
        }
    }
    let (mut warnings, mut undefined) = (Vec::new(), Vec::new());
    for target in body.blocks.iter().flat_map(targets) {
        first_points.entry(&target.text).or_insert_with(|| {
            warnings.push(Problem::at(
                source.at(target.span),
                format!(
                    "the block `{}` is not defined: it is taken to be empty, and to return",
                    target.text
                ),
            ));
            undefined.push(add_points(target, &[]));
            undefined[undefined.len() - 1]
        });
    }

    let points = facts.symbols.len() as Value;
    let tables = Tables::of(schema);
    let mut lowerer = Lowerer {
        source,
        schema,
        out: Lowering::new(facts, tables, 0),
        map,
        liveness: Liveness::default(),
        points,
    };
    lowerer.references(body);
    body.headers
        .iter()
        .try_for_each(|header| lowerer.header(header))?;
    let nothing = [ir::Statement {
        at_start: Vec::new(),
        at_mid: Vec::new(),
        span: Span::default(),
    }];
    for block in &body.blocks {
        let mut start = first_points[block.name.text.as_str()];
        for (index, statement) in if block.statements.is_empty() {
            &nothing[..]
        } else {
            &block.statements
        }
        .iter()
        .enumerate()
        {
            if index > 0 {
                lowerer.out.facts.push(tables.cfg_edge, &[start - 1, start]);
            }
            lowerer.statement(statement, start, (&block.name.text, index))?;
            start += 2;
        }
        for target in targets(block) {
            lowerer.out.facts.push(
                tables.cfg_edge,
                &[start - 1, first_points[target.text.as_str()]],
            );
        }
        if block.terminator == Terminator::Unreachable {
            lowerer.out.facts.push(tables.dead_end, &[start - 1]);
        }
    }
    undefined
        .into_iter()
        .try_for_each(|start| lowerer.statement(&nothing[0], start, ("", 0)))?;

    let mut facts = lowerer.out.finish();
    lowerer.liveness.lower(&mut facts, &tables);
    if let Some(header) = body
        .headers
        .iter()
        .find(|header| header.name.text == "child_path")
    {
        consistency::check_fields(&facts, &tables)
            .map_err(|fault| Error::at(source.at(header.name.span), fault.cause))?;
    }
    Ok(Body {
        name: body.name.as_ref().map(|name| name.text.clone()),
        map: lowerer.map,
        warnings,
        ..Body::unnamed(facts)
    })
}

fn targets(block: &ir::Block) -> &[Name] {
    if let Terminator::Goto(targets) = &block.terminator {
        targets
    } else {
        &[]
    }
}

fn is_origin(name: &Name) -> bool {
    name.text.starts_with('\'')
}

struct Lowerer<'a> {
    source: &'a Arc<Source>,
    schema: &'a Schema,
    out: Lowering,
    map: SourceMap,
    liveness: Liveness,
    /// The symbols below this are the points.
    points: Value,
}

/// An ownership effect on one place, with the name to blame and the span to mark.
type Written<'a> = (Effect<Value>, &'a Name, Span);

impl Lowerer<'_> {
    fn error(&self, span: Span, message: impl Into<String>) -> Error {
        Error::at(self.source.at(span), message)
    }

    fn misused(&self, name: &Name, misuse: &Misuse) -> Error {
        self.error(name.span, format!("`{}` {misuse}", name.text))
    }

    fn references(&mut self, body: &ir::Body) {
        let effects = body
            .blocks
            .iter()
            .flat_map(|block| &block.statements)
            .flat_map(|statement| &statement.at_mid);
        for first in effects
            .filter(|effect| effect.name.text == "borrow")
            .filter_map(|effect| effect.arguments.first())
        {
            let variable = self.out.facts.symbols.intern(&first.value.text);
            self.out.reference(variable);
        }
    }

    /// A place, with each place that it lies in.
    fn place(&mut self, name: &Name) -> Result<Value> {
        if !name
            .text
            .starts_with(|c: char| !c.is_ascii_digit() && !"'-".contains(c))
            || self.source.at(name.span).text().starts_with('"')
        {
            return Err(self.error(
                name.span,
                format!(
                    "expected a place, found `{}`",
                    self.source.at(name.span).text()
                ),
            ));
        }
        let mut parent = None;
        for end in name
            .text
            .match_indices('.')
            .map(|(at, _)| at)
            .chain([name.text.len()])
        {
            let place = self.out.facts.symbols.intern(&name.text[..end]);
            if let Some(parent) = parent.replace(place) {
                self.out
                    .field(parent, place)
                    .map_err(|misuse| self.misused(name, &misuse))?;
            }
        }
        Ok(parent.unwrap_or_default())
    }

    fn origin(&mut self, name: &Name) -> Result<Value> {
        if !is_origin(name) {
            return Err(self.error(
                name.span,
                format!("expected an origin such as `'a`, found `{}`", name.text),
            ));
        }
        Ok(self.out.facts.symbols.intern(&name.text))
    }

    fn value(&mut self, column: &Column, name: &Name) -> Result<Value> {
        match column.type_name.as_str() {
            "Origin" => self.origin(name),
            "Place" | "Path" => self.place(name),
            "Variable" if is_origin(name) => Err(self.error(
                name.span,
                format!("expected a variable, found the origin `{}`", name.text),
            )),
            "Point" => self
                .out
                .facts
                .symbols
                .find(name.text.as_bytes())
                .filter(|&point| point < self.points)
                .ok_or_else(|| {
                    self.error(
                        name.span,
                        format!("`{}` is not a point of this body", name.text),
                    )
                    .help(r#"a point is written like "Mid(B0[0])""#)
                }),
            _ if column.kind == Kind::Symbol => Ok(self.out.facts.symbols.intern(&name.text)),
            _ => self
                .out
                .facts
                .symbols
                .parse(column.kind, &name.text)
                .map_err(|error| self.error(name.span, error.problems()[0].message())),
        }
    }

    /// Adds a row of any input relation. An effect's statement supplies the first point.
    fn row<'n>(
        &mut self,
        table: TableId,
        names: impl ExactSizeIterator<Item = &'n Name>,
        point: Option<Value>,
        span: Span,
    ) -> Result<()> {
        let signature = &self.schema[table];
        let supplied = point.and(
            signature
                .columns
                .iter()
                .position(crate::facts::schema::is_point),
        );
        if point.is_some() && supplied.is_none() {
            let error = self.error(
                span,
                format!(
                    "`{}` has no column of type `Point`, so it cannot be an effect",
                    signature.name
                ),
            );
            return Err(error.help(format!(
                "write it as a header: `{} {{ … }}`",
                signature.name
            )));
        }
        let expected = signature.columns.len() - usize::from(supplied.is_some());
        if names.len() != expected {
            let error = self.error(
                span,
                format!(
                    "expected {}, found {}",
                    counted(expected, "argument"),
                    names.len()
                ),
            );
            return Err(error.help(format!("the relation is `{signature}`")));
        }
        let written = signature
            .columns
            .iter()
            .enumerate()
            .filter(|&(index, _)| Some(index) != supplied);
        let mut row: Vec<Value> = written
            .zip(names)
            .map(|((_, column), name)| self.value(column, name))
            .collect::<Result<_>>()?;
        if let Some((column, point)) = supplied.zip(point) {
            row.insert(column, point);
        }
        self.out.facts.push(table, &row);
        Ok(())
    }

    fn table(&self, name: &Name, what: &str, keywords: &[&str]) -> Result<TableId> {
        self.schema.find(&name.text).ok_or_else(|| {
            let error = self.error(
                name.span,
                format!(
                    "unknown {what} `{}`: the rules declare no such input relation",
                    name.text
                ),
            );
            error.suggest(
                &name.text,
                keywords.iter().copied().chain(self.schema.names()),
            )
        })
    }

    fn header(&mut self, header: &ir::Header) -> Result<()> {
        let word = header.name.text.as_str();
        let property = PROPERTIES.iter().find(|(name, ..)| *name == word);
        if property.is_none() && !matches!(word, "fields" | "placeholders") {
            let table = if word == "known_subsets" {
                self.schema.find("known_placeholder_subset").unwrap()
            } else {
                self.table(&header.name, "header", &OTHER_HEADERS)?
            };
            let span = |row: &[Name]| row.first().unwrap_or(&header.name).span;
            return header
                .rows
                .iter()
                .try_for_each(|row| self.row(table, row.iter(), None, span(row)));
        }
        for row in &header.rows {
            let [name] = row.as_slice() else {
                return Err(self.error(
                    row.first().unwrap_or(&header.name).span,
                    format!("`{word}` lists single names"),
                ));
            };
            if word == "placeholders" {
                let origin = self.origin(name)?;
                self.out
                    .facts
                    .push(self.out.tables.universal_region, &[origin]);
                self.out
                    .facts
                    .push(self.out.tables.placeholder, &[origin, origin]);
                continue;
            }
            let place = self.place(name)?;
            if let Some(&(_, property, role)) = property {
                self.out
                    .property(place, property)
                    .map_err(|misuse| self.misused(name, &misuse))?;
                self.map.mentions.push(Mention {
                    point: None,
                    place,
                    role,
                    operand: None,
                    site: Site {
                        file: 0,
                        span: name.span,
                    },
                });
            }
        }
        Ok(())
    }

    fn statement(
        &mut self,
        statement: &ir::Statement,
        start: Value,
        (block, index): (&str, usize),
    ) -> Result<()> {
        let mid = start + 1;
        let mut written: Vec<Written<'_>> = Vec::new();
        for effect in &statement.at_start {
            self.effect(effect, start, &mut written)?;
            if !written.is_empty() {
                return Err(self
                    .error(effect.span, "an ownership effect cannot stand before a `/`")
                    .help("it happens at the statement's Mid: move it after the `/`"));
            }
        }
        statement
            .at_mid
            .iter()
            .try_for_each(|effect| self.effect(effect, mid, &mut written))?;

        let effects: Vec<Effect<Value>> = written.iter().map(|&(effect, ..)| effect).collect();
        let new_loan = |facts: &mut Database, reference: Value| {
            facts.symbols.intern(&format!(
                "{}@{block}[{index}]",
                facts.symbols.name(reference)
            ))
        };
        self.out
            .statement([start, mid], &effects, new_loan)
            .map_err(|(at, misuse)| self.misused(written[at].1, &misuse))?;
        for (&(effect, _, span), operand) in written.iter().zip(operands(&effects)) {
            let (place, role) = match effect {
                Effect::Def(place) => (place, "definition"),
                Effect::Use(place) => (place, "use"),
                Effect::Consume(place) | Effect::Destroy(place) => (place, "consume"),
                Effect::Copy(place) => (place, "copy"),
                Effect::Borrow { place, .. } => (place, "loan"),
            };
            self.map.mentions.push(Mention {
                point: Some(mid),
                place,
                role,
                operand,
                site: Site { file: 0, span },
            });
        }
        Ok(())
    }

    /// Adds an effect's facts, or leaves it in `written` if it is an ownership effect.
    fn effect<'e>(
        &mut self,
        effect: &'e ir::Effect,
        point: Value,
        written: &mut Vec<Written<'e>>,
    ) -> Result<()> {
        let word = effect.name.text.as_str();
        if let Some(copy) = effect
            .arguments
            .iter()
            .find(|argument| argument.is_copy && word != "consume")
        {
            return Err(self.error(
                copy.value.span,
                "`copy(…)` can only be an argument of `consume`",
            ));
        }
        let names = effect.arguments.iter().map(|argument| &argument.value);
        let of_place: fn(Value) -> Effect<Value> = match (word, effect.arguments.as_slice()) {
            ("def" | "consume" | "copy" | "destroy", []) => {
                return Err(self.error(effect.span, format!("`{word}` needs at least one place")));
            }
            ("def", _) => Effect::Def,
            ("use", _) => Effect::Use,
            ("consume", _) => Effect::Consume,
            ("copy", _) => Effect::Copy,
            ("destroy", _) => Effect::Destroy,
            ("borrow", [reference, place]) => {
                let borrow = Effect::Borrow {
                    reference: self.place(&reference.value)?,
                    place: self.place(&place.value)?,
                };
                written.push((borrow, &reference.value, effect.span));
                return Ok(());
            }
            ("borrow", _) => {
                return Err(self.error(
                    effect.span,
                    "`borrow` takes a reference and a place: `borrow(r, x)`",
                ));
            }
            ("outlives", _) => {
                return self.row(self.out.tables.subset_base, names, Some(point), effect.span);
            }
            ("origin_live_on_entry", _) if self.schema.find(word).is_none() => {
                let origins: Vec<Value> =
                    names.map(|name| self.origin(name)).collect::<Result<_>>()?;
                // What is live on entry to the Mid of a statement is live on entry to its Start.
                self.liveness.live.extend(
                    origins
                        .into_iter()
                        .flat_map(|origin| [[origin, point & !1], [origin, point]]),
                );
                return Ok(());
            }
            _ => {
                return self.row(
                    self.table(&effect.name, "effect", &EFFECTS)?,
                    names,
                    Some(point),
                    effect.span,
                );
            }
        };
        for ir::Argument {
            value: name,
            is_copy,
        } in &effect.arguments
        {
            if word == "use" && is_origin(name) {
                let origin = self.origin(name)?;
                self.liveness.used.push([origin, point]);
            } else {
                let span = if effect.arguments.len() == 1 {
                    effect.span
                } else {
                    name.span
                };
                written.push((
                    if *is_copy { Effect::Copy } else { of_place }(self.place(name)?),
                    name,
                    span,
                ));
            }
        }
        Ok(())
    }
}
