//! The order in which relations are gathered, and which rows of the program each body is handed.

use std::collections::BTreeMap;

use index_vec::{IndexVec, index_vec};
use ownlog_datalog::data::{InputRow, Kind, TableId};
use ownlog_datalog::engine::Engine;
use ownlog_datalog::language::{Atom, Literal, Operator, Program, RelationId, Term};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::gathering::Gathering;
use crate::facts::schema::BodyName;

/// The passes over the bodies of a program.
#[derive(Debug)]
pub struct Stages {
    /// Each needs only the results of those before it.
    pub gathering: Vec<Stage>,
    /// What the analysis of a body reads, once all is gathered.
    pub last_needs: Vec<Need>,
}

/// One pass that gathers.
#[derive(Debug, Default)]
pub struct Stage {
    pub gathers: Vec<Gather>,
    /// What their sources read.
    pub needs: Vec<Need>,
}

/// A `//@ gather`.
#[derive(Clone, Copy, Debug)]
pub struct Gather {
    pub result: RelationId,
    pub source: RelationId,
}

/// A relation of the program that a body's rules read.
#[derive(Debug)]
pub struct Need {
    pub relation: RelationId,
    /// A row that matches none of these can take no part in any rule. With none, every row can.
    pub keys: Option<Vec<Key>>,
}

/// A row matches if its `column` holds a symbol that the body has in `input_column` of `input`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub column: usize,
    pub input: TableId,
    pub input_column: usize,
}

impl Stages {
    pub fn of(engine: &Engine, gathering: &Gathering) -> Self {
        let program = &engine.program;
        let needs_of = |roots: Vec<RelationId>| {
            let finder = NeedFinder {
                engine,
                gathering,
                keys: BTreeMap::new(),
            };
            finder.find(roots)
        };
        let mut stages: Vec<Stage> = Vec::new();
        for (result, depth) in depths(program).into_iter_enumerated() {
            if let Some(source) = program[result].gathered_from {
                stages.resize_with(stages.len().max(depth), Stage::default);
                stages[depth - 1].gathers.push(Gather { result, source });
            }
        }
        for stage in &mut stages {
            stage.needs = needs_of(stage.gathers.iter().map(|it| it.source).collect());
        }
        let is_a_bodys = |&id: &RelationId| !gathering.belongs_to_program(id);
        let mut roots: Vec<RelationId> = program.relations.indices().filter(is_a_bodys).collect();
        for template in &program.templates {
            if is_a_bodys(&template.subject) {
                roots.extend(template.reads());
            }
        }
        Self {
            gathering: stages,
            last_needs: needs_of(roots),
        }
    }
}

/// For each relation, how many stages of gathering its rows wait for. The gatherings of one cycle
/// share a stage, so they are all empty while their sources are derived.
fn depths(program: &Program) -> IndexVec<RelationId, usize> {
    let reads = |id: RelationId| program.dependencies(id).chain(program[id].gathered_from);
    let mut graph: DiGraph<RelationId, ()> = DiGraph::new();
    for id in program.relations.indices() {
        graph.add_node(id);
    }
    for id in program.relations.indices() {
        for read in reads(id) {
            graph.add_edge(NodeIndex::new(id.index()), NodeIndex::new(read.index()), ());
        }
    }
    let mut depths = index_vec![0; program.relations.len()];
    for cycle in kosaraju_scc(&graph) {
        let members = || cycle.iter().map(|&node| graph[node]);
        let earlier = members().flat_map(reads).map(|read| depths[read]).max();
        let gathers = members().any(|id| program[id].gathered_from.is_some());
        for id in members() {
            depths[id] = earlier.unwrap_or(0) + usize::from(gathers);
        }
    }
    depths
}

/// Follows a body's rules down to the relations of the program.
struct NeedFinder<'a> {
    engine: &'a Engine,
    gathering: &'a Gathering,
    keys: BTreeMap<RelationId, Option<Vec<Key>>>,
}

impl<'a> NeedFinder<'a> {
    fn find(mut self, mut pending: Vec<RelationId>) -> Vec<Need> {
        let program = &self.engine.program;
        for &root in &pending {
            self.note(root, None);
        }
        let mut is_seen = index_vec![false; program.relations.len()];
        while let Some(id) = pending.pop() {
            if is_seen[id] || self.gathering.belongs_to_program(id) {
                continue;
            }
            is_seen[id] = true;
            pending.extend(program.dependencies(id));
            for operand in program[id].operator.iter().flat_map(Operator::operands) {
                self.note(operand, None);
            }
            for &rule in &program[id].rules {
                self.visit(&program[rule].body, &[]);
            }
        }
        let needs = self.keys.into_iter();
        needs
            .map(|(relation, keys)| Need { relation, keys })
            .collect()
    }

    /// `around` has the positive atoms of the bodies that this one is an aggregate in.
    fn visit(&mut self, body: &'a [Literal], around: &[&'a Atom]) {
        let mut positive = around.to_vec();
        for literal in body {
            if let Literal::Atom(atom) = literal {
                positive.push(atom);
            }
        }
        for literal in body {
            match literal {
                Literal::Atom(atom) | Literal::Negated(atom) => {
                    if self.gathering.belongs_to_program(atom.relation) {
                        self.note(atom.relation, self.key(atom, &positive));
                    }
                }
                Literal::Aggregate(aggregate) => self.visit(&aggregate.body, &positive),
                Literal::Compare(..) => {}
            }
        }
    }

    /// A column of `atom` whose values must be in the facts. `body_name` leaves the fewest rows.
    fn key(&self, atom: &Atom, positive: &[&Atom]) -> Option<Key> {
        let program = &self.engine.program;
        let columns = &program[atom.relation].signature.columns;
        let mut keys = Vec::new();
        for other in positive {
            let relation = &program[other.relation];
            let is_derived = !relation.rules.is_empty() || relation.operator.is_some();
            let Some(input) = self.engine.input(other.relation).filter(|_| !is_derived) else {
                continue;
            };
            for (column, term) in atom.terms.iter().enumerate() {
                if matches!(term, Term::Variable(_))
                    && columns[column].kind == Kind::Symbol
                    && let Some(input_column) = other.terms.iter().position(|it| it == term)
                {
                    keys.push(Key {
                        column,
                        input,
                        input_column,
                    });
                }
            }
        }
        keys.into_iter()
            .min_by_key(|key| key.input != BodyName::TABLE)
    }

    fn note(&mut self, relation: RelationId, key: Option<Key>) {
        if !self.gathering.belongs_to_program(relation) {
            return;
        }
        let known = self.keys.entry(relation).or_insert(Some(Vec::new()));
        match (known.as_mut(), key) {
            (Some(keys), Some(key)) if keys.contains(&key) => {}
            (Some(keys), Some(key)) => keys.push(key),
            _ => *known = None,
        }
    }
}
