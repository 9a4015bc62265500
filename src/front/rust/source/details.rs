//! The facts that only the wording and the advice to clone need. `rules/schema.dl` says what each
//! means.

use std::collections::HashMap;

use ownlog_datalog::data::Database;
use rustc_hash::FxHashMap;

use super::background::Background;
use super::captures::Capture;
use super::cloneable::{Cloneable, Obstacle};
use super::clones::{Editor, Move};
use super::flow::{Edge, Flow};
use super::sites::Sites;
use super::types::WrittenType;
use super::variables::Variables;
use crate::facts::schema::{
    BranchAt, CapturedPath, CloneAt, Loan, LoanCapturedAt, LoanInvalidatedAt, LoanIssuedAt,
    LoanMovedAt, LoanRoot, LoopEdge, MovedType, NoCloneAt, PathCapturedAt, PathMovedAtBase,
    Place as Path, Point, UnnamedPath,
};
use crate::front::rust::compile::Rejection;
use crate::front::rust::facts::{Borrow, Matched};
use crate::front::rust::mir::{Access, Mention, Place, StatementKind, Variable, short_type};
use crate::front::source_map::Site;

pub struct Details<'a, 'm, 't> {
    pub body: &'a Matched<'m, 't>,
    pub variables: &'a Variables<'m, 't>,
    /// By the second point of the statement that moves or borrows.
    pub captures: HashMap<Point, Vec<Capture<'a, 'm, 't>>>,
}

impl<'a, 'm, 't> Details<'a, 'm, 't> {
    pub fn add(
        &self,
        background: &Background,
        rejections: &[Rejection],
        facts: &mut Database,
        sites: &mut Sites<'_>,
    ) {
        let flow = Flow::of(self.body.mir);
        self.add_turns(&flow, facts, sites);
        self.add_loans(facts, sites);
        self.add_paths(facts, sites);
        let moves = self.moves();
        let editor = Editor::new(self.body, self.variables, &flow, &moves);
        let cloneable = self.cloneable(background, rejections, sites);
        let mut moved_paths: FxHashMap<Point, Vec<Path>> = FxHashMap::default();
        for PathMovedAtBase { path, point } in facts.rows() {
            moved_paths.entry(point).or_default().push(path);
        }
        for moved in &moves {
            for &path in moved_paths.get(&moved.step.mid).into_iter().flatten() {
                let place = self.body.paths.place(path);
                if place.is_none_or(|place| moved.mention.place.lies_in(place)) {
                    self.add_move(path, moved, &editor, &cloneable, facts, sites);
                }
            }
        }
    }

    fn add_turns(&self, flow: &Flow, facts: &mut Database, sites: &mut Sites<'_>) {
        let blocks = &self.body.points.blocks;
        for &Edge { from, to } in &flow.loop_edges {
            if let (Some(last), Some(first)) = (blocks[from].last(), blocks[to].first()) {
                facts.add(LoopEdge {
                    from: last.mid,
                    to: first.start,
                });
            }
        }
        for step in blocks.iter().filter_map(|steps| steps.last()) {
            if step.statement.kind == StatementKind::Branch
                && let Some(site) = step.statement.span.and_then(|span| sites.site(span))
                && !matches!(sites.passage(site).words().next_back(), Some("?" | "await"))
            {
                facts.add(BranchAt { point: step.mid });
            }
        }
    }

    fn add_loans(&self, facts: &mut Database, sites: &mut Sites<'_>) {
        let mut places: FxHashMap<Loan, &Place<'t>> = FxHashMap::default();
        for Borrow { loan, borrowed, .. } in self.body.loans(facts) {
            places.insert(loan, &borrowed.place);
            if let Some(root) = self.body.paths.path(&borrowed.place.local.into()) {
                facts.add(LoanRoot { loan, root });
            }
        }
        let issues = facts.rows().map(|it: LoanIssuedAt| (it.loan, it.point));
        let breaches = facts
            .rows()
            .map(|it: LoanInvalidatedAt| (it.loan, it.point));
        for (loan, point) in issues.chain(breaches).collect::<Vec<_>>() {
            let (Some(step), Some(place)) = (self.body.points.at(point), places.get(&loan)) else {
                continue;
            };
            if let Some(capture) = self.capture_of(place, step.mid) {
                let spot = sites.spot(Some(point), capture.site, facts);
                facts.add(LoanCapturedAt { loan, point, spot });
            }
            for mention in &step.statement.mentions {
                if mention.access == Access::Move
                    && mention.place.overlaps(place)
                    && let Some(path) = self.body.paths.path(&mention.place)
                {
                    facts.add(LoanMovedAt { point, loan, path });
                }
            }
        }
    }

    fn add_paths(&self, facts: &mut Database, sites: &mut Sites<'_>) {
        for (path, place) in self.body.paths.known() {
            let is_variable = |variable: &Variable<'t>| variable.place == *place;
            if !self.variables.has_any_in(place.local) {
                facts.add(UnnamedPath { path });
            } else if !place.is_whole_local()
                && self.variables.around(place).is_some_and(is_variable)
            {
                facts.add(CapturedPath { path });
            }
        }
        for step in self.body.points.steps() {
            for capture in self.captures.get(&step.mid).into_iter().flatten() {
                let place = &capture.mention.place;
                let mut outwards = (0..=place.depth()).rev().map(|depth| place.prefix(depth));
                if let Some(path) = outwards.find_map(|it| self.body.paths.path(&it)) {
                    let point = step.mid;
                    let spot = sites.spot(Some(point), capture.site, facts);
                    facts.add(PathCapturedAt { path, point, spot });
                }
            }
        }
    }

    fn capture_of(&self, place: &Place<'t>, mid: Point) -> Option<&Capture<'a, 'm, 't>> {
        let mut captures = self.captures.get(&mid)?.iter();
        captures.find(|it| it.mention.place.overlaps(place))
    }

    fn moves(&self) -> Vec<Move<'m, 't>> {
        let mut moves = Vec::new();
        for (block, steps) in self.body.points.blocks.iter_enumerated() {
            for &step in steps {
                for mention in &step.statement.mentions {
                    if mention.access == Access::Move
                        && let Some(variable) = self.variables.around(&mention.place)
                    {
                        moves.push(Move {
                            block,
                            step,
                            mention,
                            variable,
                        });
                    }
                }
            }
        }
        moves
    }

    fn add_move(
        &self,
        path: Path,
        moved: &Move<'m, 't>,
        editor: &Editor<'_, 'm, 't>,
        cloneable: &Cloneable,
        facts: &mut Database,
        sites: &mut Sites<'_>,
    ) {
        let point = moved.step.mid;
        let written = self.type_moved(moved);
        if let Some(written) = written {
            let name = facts.symbols.intern(&short_type(written.text));
            facts.add(MovedType { path, point, name });
        }
        let capture = self.capture_of(&moved.mention.place, point);
        let obstacle = Obstacle::of(written);
        if obstacle == Obstacle::Other
            && let Some(edit) = editor.edit(moved, capture, sites)
            && cloneable.contains(edit.cloned)
        {
            let spot = sites.spot(Some(point), edit.site, facts);
            let form = facts.symbols.intern(edit.form.word());
            let snippet = facts.symbols.intern(&edit.code);
            facts.add(CloneAt {
                path,
                point,
                spot,
                form,
                snippet,
            });
            return;
        }
        let obstacle = facts.symbols.intern(obstacle.word());
        facts.add(NoCloneAt {
            path,
            point,
            obstacle,
        });
    }

    /// The place does not tell the type of an element, but what the element is moved into does.
    fn type_moved(&self, moved: &Move<'m, 't>) -> Option<WrittenType<'t>> {
        let type_of = |mention| WrittenType::of(mention, self.body.mir);
        type_of(moved.mention).or_else(|| match &moved.step.statement.mentions[..] {
            [target, source] if source.fills.is_none() => type_of(target),
            _ => None,
        })
    }

    /// Adds what this body clones already, and what rustc suggests that it should.
    fn cloneable(
        &self,
        background: &Background,
        rejections: &[Rejection],
        sites: &mut Sites<'_>,
    ) -> Cloneable {
        let mut cloneable = Cloneable::new(background);
        let type_of = |mention: &Mention<'t>| WrittenType::of(mention, self.body.mir);
        for statement in self.body.mir.statements() {
            if statement.code.contains(" as Clone>::clone(")
                && let Some(written) = statement.mentions.first().and_then(type_of)
            {
                cloneable.add(written);
            }
        }
        if rejections.is_empty() {
            return cloneable;
        }
        let operands = self.operands_by_end(sites);
        for suggestion in rejections.iter().flat_map(Rejection::suggested_clones) {
            let site = sites.site(suggestion.span);
            let operand = site.and_then(|site| operands.get(&end_of(site)));
            match operand.and_then(|operand| type_of(operand)) {
                Some(written) if suggestion.is_sure => cloneable.add(written),
                Some(written) => cloneable.add_container(written),
                None => {}
            }
        }
        cloneable
    }

    /// What is moved or borrowed of the user's variables, by where its expression ends.
    fn operands_by_end(&self, sites: &Sites<'_>) -> FxHashMap<(usize, u32), &'m Mention<'t>> {
        let mut operands = FxHashMap::default();
        for step in self.body.points.steps() {
            if let Some(captures) = self.captures.get(&step.mid) {
                operands.extend(captures.iter().map(|it| (end_of(it.site), it.mention)));
            } else if let [_, operand] = &step.statement.mentions[..]
                && self.variables.around(&operand.place).is_some()
                && let Some(site) = sites.of_point(step.mid)
            {
                operands.entry(end_of(site)).or_insert(operand);
            }
        }
        operands
    }
}

fn end_of(site: Site) -> (usize, u32) {
    (site.file, site.span.end)
}
