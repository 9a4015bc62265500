//! The facts, the source map and the derived rows of one body.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use ownlog_datalog::data::{Database, InputRow, Kind, Symbols, Table, TypedRow, Value};
use ownlog_datalog::engine::{Evaluation, Query, RuleCost, Work};
use ownlog_datalog::language::{Program, RelationId};
use ownlog_text::{Location, Result};

use super::typed::relation_of;
use crate::facts::Rows;
use crate::facts::schema::{BodyName, Point, is_point};
use crate::front::Body;
use crate::front::source_map::SourceMap;
use crate::rules::RuleSet;
use crate::whole::{Link, Standing};

/// One body under one rule set. A relation is derived when it is first asked for.
pub struct Results<'r> {
    rules: &'r RuleSet,
    pub(super) evaluation: Evaluation<'r>,
    map: SourceMap,
    name: Option<String>,
    /// What the rules call the body.
    pub(super) function_name: String,
    /// Whether its `body_name` was added here.
    has_added_name: bool,
    pub(super) standing: Standing,
    /// What is gathered from its program, unless that cannot be anything.
    pub(super) link: Option<Arc<Link>>,
    /// Whether it has all that is gathered, and not just what its own rules can use.
    pub(super) sees_program: bool,
}

/// What there is before anything is derived.
impl<'r> Results<'r> {
    pub fn new(rules: &'r RuleSet, mut body: Body) -> Result<Self> {
        body.facts.database.conform(&rules.schema)?;
        let has_added_name = rules.wants_body_name && !body.is_program() && body.add_name();
        let function_name = body.function_name().to_owned();
        let link = match &body.standing {
            Standing::Member(whole) | Standing::Program(whole) => whole.link_for(rules)?,
            Standing::Alone if body.is_gathered_by(rules) => {
                let link = Link::of_one(rules, &body.facts.database, &function_name)?;
                Some(Arc::new(link))
            }
            Standing::Alone => None,
        };
        let mut results = Self {
            rules,
            evaluation: Evaluation::new(&rules.engine, body.facts.database, rules.budget),
            map: body.map,
            name: body.name,
            function_name,
            has_added_name,
            standing: body.standing,
            link,
            sees_program: false,
        };
        if !matches!(results.standing, Standing::Member(_)) {
            results.see_program()?;
        } else if let Some(link) = &results.link {
            link.hand_to(&mut results.evaluation, &results.function_name)?;
        }
        Ok(results)
    }

    pub fn rules(&self) -> &'r RuleSet {
        self.rules
    }

    pub fn program(&self) -> &'r Program {
        self.rules.datalog()
    }

    pub fn facts(&self) -> &Database {
        self.evaluation.facts()
    }

    /// The name of the body within its file.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn map(&self) -> &SourceMap {
        &self.map
    }

    /// The relation that has rows of `R`, unless the rules lack it or give it other columns.
    pub fn find<R: TypedRow>(&self) -> Option<RelationId> {
        relation_of::<R>(self.program()).ok()
    }

    /// The facts that a relation starts from, if it is an input.
    pub fn given(&self, relation: RelationId) -> Option<&Table> {
        self.evaluation.given(relation)
    }

    /// The value of each constant of the program.
    pub fn constants(&self) -> &[Value] {
        self.evaluation.constants()
    }

    /// For reading rows to compare with, which may have names that the body lacks.
    pub fn symbols_mut(&mut self) -> &mut Symbols {
        self.evaluation.symbols_mut()
    }

    /// Gives the facts and the source map back.
    pub fn into_body(self) -> Body {
        let mut facts = self.evaluation.into_facts();
        if self.has_added_name {
            facts.tables[BodyName::TABLE].clear();
        }
        Body {
            name: self.name,
            name_by_path: Some(self.function_name),
            map: self.map,
            standing: self.standing,
            ..Body::unnamed(facts)
        }
    }
}

/// What is derived.
impl Results<'_> {
    pub fn count(&mut self, relation: RelationId) -> Result<usize> {
        self.prepare_for(relation)?;
        self.evaluation.count(relation)
    }

    /// The rows of a relation, without duplicates, in the order of their values.
    pub fn table(&mut self, relation: RelationId) -> Result<Table> {
        self.prepare_for(relation)?;
        self.evaluation.table(relation)
    }

    /// Some of the rows of a relation that has been counted.
    pub fn piece(&self, relation: RelationId, range: Range<usize>) -> Table {
        self.evaluation.piece(relation, range)
    }

    /// The rows of a relation, with what it takes to show them.
    pub fn rows(&mut self, relation: RelationId) -> Result<Rows<'_>> {
        let table = self.table(relation)?;
        let signature = &self.program()[relation].signature;
        Ok(Rows::new(signature, table, &self.facts().symbols))
    }

    /// As `rows`, for a caller that will hold their text, with `frame` more bytes on each line.
    /// The text is charged to `work` before it is made.
    pub fn rows_to_show(
        &mut self,
        relation: &str,
        frame: usize,
        work: &mut Work,
    ) -> Result<Rows<'_>> {
        let rows = self.rows(self.program().require(relation)?)?;
        work.hold(rows.bytes_as_text(frame))?;
        Ok(rows)
    }

    /// The typed rows of one of the results of the default rules.
    pub fn read<R: TypedRow>(&mut self) -> Result<Vec<R>> {
        let id = relation_of::<R>(self.program())?;
        Ok(self.table(id)?.rows().map(R::from_values).collect())
    }

    /// The distinct answers of a conjunctive query.
    pub fn query(&mut self, query: &Query<'_>) -> Result<Table> {
        self.evaluation.query(query)
    }

    /// Opens a span of work, such as wording a report, that the body's budget covers.
    pub fn start_work(&self) -> Work {
        self.evaluation.start_work()
    }

    /// Fails if the body's time is up.
    pub fn check_time(&self) -> Result<()> {
        self.evaluation.check_time()
    }

    /// From now on, records what each rule costs.
    pub fn start_profile(&mut self) {
        self.evaluation.start_profile();
    }

    /// What has been recorded, for each rule.
    pub fn costs(&self) -> Vec<RuleCost> {
        self.evaluation.costs()
    }
}

/// How values and rows are shown.
impl Results<'_> {
    /// What a person calls a value.
    pub fn display(&self, kind: Kind, value: Value) -> Cow<'_, str> {
        match (kind, self.map.names.get(&value)) {
            (Kind::Symbol, Some(name)) => Cow::Borrowed(name),
            _ => self.facts().symbols.show(kind, value),
        }
    }

    /// From now on, [`Self::display`] calls each symbol what `name` does, if that has a word for it.
    pub fn name_symbols(&mut self, name: impl Fn(Value) -> Option<String>) {
        for symbol in 0..self.facts().symbols.len() as Value {
            self.map.names.extend(name(symbol).map(|it| (symbol, it)));
        }
    }

    /// The name of a point.
    pub fn name_of(&self, point: Point) -> &str {
        self.facts().symbols.name(point.0)
    }

    /// A row as `relation(a, b)`.
    pub fn show_row(&self, relation: RelationId, row: &[Value]) -> String {
        let signature = &self.program()[relation].signature;
        let symbols = &self.facts().symbols;
        let cells = signature.columns.iter().zip(row);
        let texts = cells.map(|(column, &value)| symbols.show(column.kind, value));
        format!("{}({})", signature.name, texts.format(", "))
    }

    /// The points of a row, in the order of its columns.
    pub fn points_of(&self, relation: RelationId, row: &[Value]) -> impl Iterator<Item = Point> {
        let columns = &self.program()[relation].signature.columns;
        let cells = columns.iter().zip(row);
        cells
            .filter(|(column, _)| is_point(column))
            .map(|(_, &value)| Point(value))
    }

    /// The source of the first of a row's points that has any.
    pub fn locate_row(&self, relation: RelationId, row: &[Value]) -> Option<Location> {
        self.points_of(relation, row)
            .find_map(|point| self.map.point(point))
    }
}
