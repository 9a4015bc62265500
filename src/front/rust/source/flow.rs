//! One walk through the blocks of a body, depth first.

use index_vec::{IndexVec, index_vec};

use crate::front::rust::mir::{BlockId, Mir};

pub struct Flow {
    /// The block from which the walk came to each. The way back leads through all its dominators.
    pub parents: IndexVec<BlockId, Option<BlockId>>,
    pub loop_edges: Vec<Edge>,
}

/// From the end of a loop back to its start.
pub struct Edge {
    pub from: BlockId,
    pub to: BlockId,
}

#[derive(Clone, Copy)]
enum Visit {
    NotYet,
    Begun,
    Done,
}

impl Flow {
    pub fn of(mir: &Mir<'_>) -> Self {
        let mut flow = Self {
            parents: index_vec![None; mir.blocks.len()],
            loop_edges: Vec::new(),
        };
        let successors = |block: BlockId| {
            let terminator = mir.blocks[block].last();
            terminator.into_iter().flat_map(|it| &it.successors)
        };
        let mut visits = index_vec![Visit::NotYet; mir.blocks.len()];
        let mut stack = Vec::new();
        if let Some(entry) = mir.blocks.indices().next() {
            visits[entry] = Visit::Begun;
            stack.push((entry, successors(entry)));
        }
        while let Some((block, onwards)) = stack.last_mut() {
            let from = *block;
            let Some(&to) = onwards.next() else {
                visits[from] = Visit::Done;
                stack.pop();
                continue;
            };
            match visits.get(to) {
                Some(Visit::NotYet) => {
                    visits[to] = Visit::Begun;
                    flow.parents[to] = Some(from);
                    stack.push((to, successors(to)));
                }
                Some(Visit::Begun) => flow.loop_edges.push(Edge { from, to }),
                Some(Visit::Done) | None => {}
            }
        }
        flow
    }
}
