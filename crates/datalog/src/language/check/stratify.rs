//! Groups relations that depend on each other, and refuses a cycle through a negation, an aggregate
//! or an operator.

use itertools::Itertools;
use ownlog_text::{Error, Location, Result};
use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::language::program::{Operator, Program, RelationId, Stratum};

/// A node for each relation, and an edge to each that it reads.
type Graph = DiGraph<(), ()>;

fn node(relation: RelationId) -> NodeIndex {
    NodeIndex::new(relation.index())
}

fn relation(node: &NodeIndex) -> RelationId {
    RelationId::new(node.index())
}

pub fn stratify(program: &mut Program) -> Result<()> {
    let graph = dependency_graph(program);
    for component in kosaraju_scc(&graph) {
        let mut relations = Vec::from_iter(component.iter().map(relation));
        relations.sort_unstable();
        for &relation in &relations {
            program.relations[relation].stratum = program.strata.next_idx();
        }
        program.strata.push(Stratum {
            relations,
            ..Stratum::default()
        });
    }
    for head in program.relations.indices() {
        refuse_bad_cycles(program, &graph, head)?;
        file_rules(program, head);
    }
    Ok(())
}

fn dependency_graph(program: &Program) -> Graph {
    let mut graph = Graph::with_capacity(program.relations.len(), program.rules.len());
    for _ in &program.relations {
        graph.add_node(());
    }
    for head in program.relations.indices() {
        for read in program.dependencies(head) {
            graph.add_edge(node(head), node(read), ());
        }
    }
    graph
}

/// Lists each rule of `head` in its stratum, as a seed or as recursive.
fn file_rules(program: &mut Program, head: RelationId) {
    let relations = &program.relations;
    let own = relations[head].stratum;
    for &rule in &relations[head].rules {
        let mut reads = program.rules[rule].reads.iter();
        if reads.any(|read| relations[read.relation].stratum == own) {
            program.strata[own].recursive.push(rule);
        } else {
            program.strata[own].seeds.push(rule);
        }
    }
}

fn refuse_bad_cycles(program: &Program, graph: &Graph, head: RelationId) -> Result<()> {
    let relation = &program[head];
    let refuse_if_cyclic = |read: RelationId, location: &Location, through: &str| {
        if program[read].stratum != relation.stratum {
            return Ok(());
        }
        let name = relation.name();
        let back = shortest_path(program, graph, read, head);
        let message =
            format!("`{name}` depends on itself through {through}: the cycle is {name} -> {back}");
        let read = program[read].name();
        let help = format!("`{read}` must be complete before it is read here");
        Err(Error::at(location.clone(), message).help(help))
    };
    for operand in relation.operator.iter().flat_map(Operator::operands) {
        refuse_if_cyclic(operand, &relation.location, "an operator")?;
    }
    for &rule in &relation.rules {
        let rule = &program[rule];
        for read in rule.reads.iter().filter(|read| !read.positive) {
            refuse_if_cyclic(read.relation, &rule.location, "a negation or an aggregate")?;
        }
    }
    Ok(())
}

/// The names on a shortest path between two relations of one stratum, as `a -> b -> c`.
fn shortest_path(program: &Program, graph: &Graph, from: RelationId, to: RelationId) -> String {
    let (_, path) = astar(graph, node(from), |at| at == node(to), |_| 1, |_| 0)
        .expect("the relations of a stratum reach each other");
    let mut names = path.iter().map(|node| program[relation(node)].name());
    names.join(" -> ")
}
