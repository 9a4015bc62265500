//! A body's straight runs of statements, and ways through them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::chains;
use crate::facts::{Database, Value};

/// The most chains that are drawn.
pub const NODES: usize = 40;

/// The chains of a body, cut into statements.
pub struct Shape {
    /// Each statement is a point, or a Start and its Mid.
    pub chains: Vec<Vec<Vec<Value>>>,
    /// For each point, its chain and its statement there.
    pub places: FxHashMap<Value, (usize, usize)>,
    /// The edges between chains, each with the two points.
    pub links: BTreeMap<(usize, usize), [Value; 2]>,
}

impl Shape {
    pub fn of(facts: &Database) -> Self {
        let edges = facts
            .table(facts.schema.find("cfg_edge").unwrap())
            .rows()
            .map(|edge| [edge[0], edge[1]]);
        let is_one_statement = |a: &Value, b: &Value| {
            facts
                .symbols
                .name(*a)
                .strip_prefix("Start(")
                .is_some_and(|rest| facts.symbols.name(*b).strip_prefix("Mid(") == Some(rest))
        };
        let rows = chains(edges.clone())
            .into_iter()
            .sorted_by_key(|&[.., position]| position)
            .collect_vec();
        let points = rows
            .chunk_by(|a, b| a[1] == b[1])
            .map(|chain| chain.iter().map(|&[point, ..]| point).collect_vec());
        let chains = points
            .map(|points| {
                points
                    .chunk_by(is_one_statement)
                    .map(<[Value]>::to_vec)
                    .collect_vec()
            })
            .sorted_by_key(|chain| chain[0][0])
            .collect_vec();
        let mut places = FxHashMap::default();
        for (index, chain) in chains.iter().enumerate() {
            places.extend(
                chain
                    .iter()
                    .enumerate()
                    .flat_map(|(at, points)| points.iter().map(move |&point| (point, (index, at)))),
            );
        }
        let links = edges
            .filter(|[_, to]| chains[places[to].0][0][0] == *to)
            .map(|[from, to]| ((places[&from].0, places[&to].0), [from, to]))
            .collect();
        Self {
            chains,
            places,
            links,
        }
    }

    fn successors(&self, chain: usize) -> impl Iterator<Item = usize> {
        self.links
            .range((chain, 0)..(chain + 1, 0))
            .map(|(&(_, to), _)| to)
    }

    /// The chains nearest to the points of `focus`, in the order of the body.
    pub fn near(&self, focus: &[Value]) -> BTreeSet<usize> {
        let neighbours = self
            .links
            .keys()
            .flat_map(|&(from, to)| [(from, to), (to, from)])
            .into_group_map();
        let (mut shown, mut queue) = (
            BTreeSet::new(),
            focus
                .iter()
                .map(|point| self.places[point].0)
                .collect::<VecDeque<_>>(),
        );
        let mut unconnected = 0..self.chains.len();
        while let Some(chain) = queue
            .pop_front()
            .or_else(|| unconnected.next())
            .filter(|_| shown.len() < NODES)
        {
            if shown.insert(chain) {
                queue.extend(neighbours.get(&chain).into_iter().flatten().take(NODES));
            }
        }
        shown
    }

    /// The points on a way from `from` to `to` that has the fewest chains, and at least one edge.
    pub fn path(&self, from: Value, to: Value) -> Vec<Value> {
        let points = |chain: usize| self.chains[chain].iter().flatten().copied();
        let (first, last) = (self.places[&from].0, self.places[&to].0);
        let mut path = points(first)
            .skip_while(|&point| point != from)
            .collect_vec();
        if !path[1..].contains(&to) {
            let (mut previous, mut queue) = (FxHashMap::default(), VecDeque::from([first]));
            while let Some(chain) = queue.pop_front().filter(|_| !previous.contains_key(&last)) {
                queue.extend(
                    self.successors(chain)
                        .filter(|&next| !previous.contains_key(&next))
                        .collect_vec()
                        .into_iter()
                        .inspect(|&next| {
                            previous.insert(next, chain);
                        }),
                );
            }
            let backwards =
                std::iter::successors(previous.contains_key(&last).then_some(last), |chain| {
                    Some(previous[chain]).filter(|&before| before != first)
                });
            path.extend(backwards.collect_vec().into_iter().rev().flat_map(points));
        }
        path.truncate(
            path[1..]
                .iter()
                .position(|&point| point == to)
                .map_or(0, |at| at + 2),
        );
        path
    }
}
