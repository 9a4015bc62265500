//! Groups relations that depend on each other, and refuses a cycle through a negation, an aggregate
//! or an operator.

use itertools::Itertools;
use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};

use super::program::{Operator, Program, RelationId, Stratum};
use ownlog_text::{Error, Location, Result};

pub fn stratify(program: &mut Program) -> Result<()> {
    let mut graph: DiGraph<(), ()> = DiGraph::new();
    for _ in &program.relations {
        graph.add_node(());
    }
    for (id, _) in program.relations() {
        graph.extend_with_edges(program.dependencies(id).map(|read| (id.raw(), read.raw())));
    }
    for component in kosaraju_scc(&graph) {
        let relations: Vec<RelationId> = component
            .iter()
            .map(|node| RelationId::new(node.index()))
            .sorted()
            .collect();
        for &relation in &relations {
            program.relations[relation].stratum = program.strata.next_idx();
        }
        program.strata.push(Stratum {
            relations,
            ..Stratum::default()
        });
    }
    for index in 0..program.relations.len() {
        let head = RelationId::new(index);
        let stratum = program[head].stratum;
        let cycle = |program: &Program, read: RelationId, location: &Location, through: &str| {
            let path = astar(
                &graph,
                NodeIndex::new(read.index()),
                |node| node.index() == index,
                |_| 1,
                |_| 0,
            )
            .map(|(_, path)| path);
            let names = path
                .into_iter()
                .flatten()
                .map(|node| program.relations[node.index()].name());
            let name = program[head].name();
            let message = format!(
                "`{name}` depends on itself through {through}: the cycle is {name} -> {}",
                names.format(" -> ")
            );
            Error::at(location.clone(), message).help(format!(
                "`{}` must be complete before it is read here",
                program[read].name()
            ))
        };
        if let Some(read) = program[head]
            .operator
            .iter()
            .flat_map(Operator::operands)
            .find(|&read| program[read].stratum == stratum)
        {
            return Err(cycle(program, read, &program[head].location, "an operator"));
        }
        for id in program[head].rules.clone() {
            let mut own = program[id]
                .reads
                .iter()
                .filter(|read| program[read.relation].stratum == stratum)
                .peekable();
            let is_recursive = own.peek().is_some();
            if let Some(read) = own.find(|read| !read.positive) {
                return Err(cycle(
                    program,
                    read.relation,
                    &program[id].location,
                    "a negation or an aggregate",
                ));
            }
            let stratum = &mut program.strata[stratum];
            if is_recursive {
                &mut stratum.recursive
            } else {
                &mut stratum.seeds
            }
            .push(id);
        }
    }
    Ok(())
}
