//! Random bodies, as rows of Polonius' 18 input relations.
//!
//! Independent random facts seldom add up to a loan error, so some are planted as stories: a
//! borrow that flows into a variable which is used later. The rest is noise that may cut or join
//! those stories.

use fastrand::Rng;

use crate::cfg::Cfg;
use crate::random::Fact;

#[derive(Clone, Copy)]
enum Value {
    Point(usize),
    Origin(usize),
    Loan(usize),
    Variable(usize),
    Path(usize),
}

use Value::{Loan, Origin, Path, Point, Variable};

impl Value {
    fn name(self) -> String {
        match self {
            Point(index) => format!("P{index}"),
            Origin(index) => format!("'?{index}"),
            Loan(index) => format!("bw{index}"),
            Variable(index) => format!("_{index}"),
            Path(index) => format!("mp{index}"),
        }
    }
}

pub fn is_point(name: &str) -> bool {
    name.starts_with('P')
}

/// One body in ten is of medium size, about 100 points; the others have about 15.
pub fn body(seed: u64) -> Vec<Fact> {
    let mut rng = Rng::with_seed(seed);
    let scale = if rng.u8(..10) == 0 { 4 } else { 1 };
    let blocks = rng.usize(1..=6) + (scale - 1) * rng.usize(3..=10);
    let placeholders = [0, 1, 2, 2, 3, 3, 4, 5][rng.usize(..8)];
    let variables = rng.usize(1..=4) * scale;
    let mut body = Body {
        cfg: Cfg::random(&mut rng, blocks),
        origins: placeholders + rng.usize(2..=6) * scale,
        loans: rng.usize(1..=3 * scale),
        paths: variables + rng.usize(0..=5 * scale),
        placeholders,
        variables,
        scale,
        rng,
        facts: Vec::new(),
    };
    for (from, to) in body.cfg.edges.clone() {
        body.add("cfg_edge", &[Point(from), Point(to)]);
    }
    body.add_placeholders();
    body.add_path_trees();
    body.add_path_events();
    body.add_variables();
    body.add_constraints();
    for loan in 0..body.loans {
        body.add_borrow(Loan(loan));
    }
    body.add_loan_noise();
    body.finish()
}

/// The first origins are the placeholders, and path `i` is the root path of variable `i`.
struct Body {
    rng: Rng,
    cfg: Cfg,
    scale: usize,
    placeholders: usize,
    origins: usize,
    loans: usize,
    variables: usize,
    paths: usize,
    facts: Vec<Fact>,
}

impl Body {
    fn add_placeholders(&mut self) {
        // Older fact directories have `universal_region` alone.
        let with_loans = self.chance(0.95);
        let declared = [0.0, 0.2, 0.5][self.rng.usize(..3)];
        for a in 0..self.placeholders {
            self.add("universal_region", &[Origin(a)]);
            if with_loans {
                self.add("placeholder", &[Origin(a), Loan(self.loans + a)]);
            }
            for b in 0..self.placeholders {
                if self.chance(if b == a + 1 { 0.4 } else { declared / 2.0 }) {
                    self.add("known_placeholder_subset", &[Origin(a), Origin(b)]);
                }
            }
        }
        if self.placeholders < 2 {
            return;
        }
        for _ in 0..self.rng.usize(0..=3) {
            let mut point = self.rng.usize(..self.cfg.points);
            let mut from = Origin(self.rng.usize(..self.placeholders));
            for _ in 0..self.rng.usize(0..=2) {
                let to = self.local_origin();
                self.add_constraint(from, to, Point(point));
                (from, point) = (to, self.after(point, 2));
            }
            let to = Origin(self.rng.usize(..self.placeholders));
            self.add_constraint(from, to, Point(point));
        }
    }

    fn add_path_trees(&mut self) {
        for root in 0..self.variables {
            self.add("path_is_var", &[Path(root), Variable(root)]);
            // As in rustc's facts, a variable starts out assigned or moved. Here it may be neither.
            match self.rng.u8(..8) {
                0..=4 => self.add("path_assigned_at_base", &[Path(root), Point(0)]),
                5 | 6 => self.add("path_moved_at_base", &[Path(root), Point(0)]),
                _ => {}
            }
        }
        for child in self.variables..self.paths {
            let parent = if self.chance(0.4) {
                child - 1
            } else {
                self.rng.usize(..child)
            };
            self.add("child_path", &[Path(child), Path(parent)]);
        }
    }

    fn add_path_events(&mut self) {
        const ACCESS: &str = "path_accessed_at_base";
        const ASSIGN: &str = "path_assigned_at_base";
        const MOVE: &str = "path_moved_at_base";
        const EVENTS: &[&[&str]] = &[
            &[ACCESS],
            &[ACCESS],
            &[ASSIGN],
            &[ASSIGN],
            &[MOVE],
            &[ACCESS, MOVE],
            &[ACCESS, MOVE],
            &[ACCESS, ASSIGN],
            &[MOVE, ASSIGN],
            &[ACCESS, MOVE, ASSIGN],
        ];
        let mut point = self.point();
        for _ in 0..self.some(9) {
            // Events that share a point reach parents and children at once.
            if self.chance(0.8) {
                point = self.point();
            }
            let path = Path(self.rng.usize(..self.paths));
            for relation in EVENTS[self.rng.usize(..EVENTS.len())] {
                self.add(relation, &[path, point]);
            }
        }
    }

    fn add_variables(&mut self) {
        for variable in (0..self.variables).map(Variable) {
            for relation in ["use_of_var_derefs_origin", "drop_of_var_derefs_origin"] {
                for _ in 0..self.rng.usize(0..=2) {
                    let origin = self.origin();
                    self.add(relation, &[variable, origin]);
                }
            }
            for relation in ["var_defined_at", "var_used_at", "var_dropped_at"] {
                for _ in 0..self.rng.usize(0..=2) {
                    let point = self.point();
                    self.add(relation, &[variable, point]);
                }
            }
        }
    }

    fn add_constraints(&mut self) {
        for _ in 0..self.some(5) {
            let (a, b, point) = (self.origin(), self.origin(), self.point());
            self.add_constraint(a, b, point);
            if self.chance(0.15) {
                self.add_constraint(b, a, point);
            }
        }
    }

    /// A constraint at `point`, or at times one that is written out at all points or nearly all.
    fn add_constraint(&mut self, a: Value, b: Value, point: Value) {
        let gap = match self.rng.u8(..20) {
            0..=2 => None,
            3 => Some(self.rng.usize(..self.cfg.points)),
            _ => return self.add("subset_base", &[a, b, point]),
        };
        for point in (0..self.cfg.points).filter(|&point| Some(point) != gap) {
            self.add("subset_base", &[a, b, Point(point)]);
        }
    }

    /// A loan that is handed from variable to variable, and invalidated near the last one's use.
    fn add_borrow(&mut self, loan: Value) {
        let mut point = self.rng.usize(..self.cfg.points);
        let mut origin = self.local_origin();
        self.add("loan_issued_at", &[origin, loan, Point(point)]);
        let mut handed_over = point;
        for _ in 0..self.rng.usize(1..=3) {
            let holder = self.origin();
            self.add_constraint(origin, holder, Point(point));
            (origin, handed_over, point) = (holder, point, self.after(point, 4));
            let (derefs, access) = if self.chance(0.3) {
                ("drop_of_var_derefs_origin", "var_dropped_at")
            } else {
                ("use_of_var_derefs_origin", "var_used_at")
            };
            let variable = Variable(self.rng.usize(..self.variables));
            self.add(derefs, &[variable, origin]);
            self.add(access, &[variable, Point(point)]);
            if self.chance(0.5) {
                self.add("var_defined_at", &[variable, Point(handed_over)]);
            }
        }
        for (relation, odds) in [("loan_invalidated_at", 0.4), ("loan_killed_at", 0.4)] {
            if self.chance(odds) {
                let point = Point(self.after(handed_over, 6));
                self.add_loan_event(relation, loan, point);
            }
        }
    }

    fn add_loan_noise(&mut self) {
        for _ in 0..self.some(3) {
            // Placeholders' loans are numbered after the others.
            let extra = usize::from(self.chance(0.1)) * self.placeholders;
            let (loan, point) = (Loan(self.rng.usize(..self.loans + extra)), self.point());
            if self.chance(0.3) {
                self.add_loan_event("loan_invalidated_at", loan, point);
            }
            if self.chance(0.5) {
                self.add_loan_event("loan_killed_at", loan, point);
            }
        }
        if self.chance(0.15) {
            let loan = Loan(self.rng.usize(..self.loans));
            let columns = [self.origin(), loan, self.point()];
            self.add("loan_issued_at", &columns);
        }
    }

    fn add_loan_event(&mut self, relation: &'static str, loan: Value, point: Value) {
        match relation {
            "loan_invalidated_at" => self.add(relation, &[point, loan]),
            _ => self.add(relation, &[loan, point]),
        }
    }

    /// Repeats some rows, as rustc does, and varies the order in which names are first seen.
    fn finish(mut self) -> Vec<Fact> {
        for _ in 0..self.some(3) {
            let fact = self.facts[self.rng.usize(..self.facts.len())].clone();
            self.facts.push(fact);
        }
        if self.rng.bool() {
            self.rng.shuffle(&mut self.facts);
        }
        self.facts.sort_by_key(|&(relation, _)| relation);
        self.facts
    }

    fn add(&mut self, relation: &'static str, columns: &[Value]) {
        let columns = columns.iter().map(|value| value.name()).collect();
        self.facts.push((relation, columns));
    }

    fn chance(&mut self, odds: f32) -> bool {
        self.rng.f32() < odds
    }

    /// A count of at most `limit` for a small body, and in proportion for a larger one.
    fn some(&mut self, limit: usize) -> usize {
        self.rng.usize(0..=limit * self.scale)
    }

    fn point(&mut self) -> Value {
        Point(self.rng.usize(..self.cfg.points))
    }

    fn after(&mut self, point: usize, furthest: usize) -> usize {
        let steps = self.some(furthest);
        self.cfg.walk(&mut self.rng, point, steps)
    }

    fn local_origin(&mut self) -> Value {
        Origin(self.rng.usize(self.placeholders..self.origins))
    }

    fn origin(&mut self) -> Value {
        if self.chance(0.4) {
            Origin(self.rng.usize(..self.origins))
        } else {
            self.local_origin()
        }
    }
}
