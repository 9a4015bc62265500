//! Marks copies and destroys in a source that ownlog cannot rewrite, as comments at the ends of
//! its lines.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use ownlog_datalog::data::{Kind, Value};
use ownlog_text::{Location, Result, Source};
use rustc_hash::FxHashSet;

use crate::facts::Nesting;
use crate::facts::schema::{Place, Point};
use crate::front::source_map::Role;
use crate::query::Results;
use crate::query::ownership::{Destroy, Moment, Placements};

/// The comments for the bodies of one input.
#[derive(Default)]
pub struct Comments(Vec<Comment>);

struct Comment {
    location: Location,
    event: Event,
    place: String,
}

/// What happens to a place, in the order in which it happens at one spot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    DestroyOnTheWay,
    Copy,
    DestroyAfterUse,
    DestroyUnused,
}

impl Comments {
    /// Adds each copy of a body, and the destroys of the places in `named`.
    pub fn add(&mut self, results: &mut Results<'_>, named: &FxHashSet<Place>) -> Result<()> {
        let _work = results.start_work();
        let Placements { copies, destroys } = Placements::of(results)?;
        let nesting = Nesting::of(results.facts());
        let start = self.0.len();
        let mut add = |event, point: Point, place: Place, operand| {
            let places = nesting.outwards(place);
            let map = results.map();
            if let Some(location) = map.locate(Some(point), places, Role::Use, operand) {
                self.0.push(Comment {
                    location,
                    event,
                    place: results.display(Kind::Symbol, place.0).into_owned(),
                });
            }
            results.check_time()
        };
        for copy in copies {
            let operand = Some(copy.operand as Value);
            add(Event::Copy, copy.point, copy.place, operand)?;
        }
        for Destroy { moment, place, .. } in destroys {
            let (event, point) = match moment {
                Moment::OnEntry(to) | Moment::OnEdge { to, .. } => (Event::DestroyOnTheWay, to),
                Moment::AfterUse(point) => (Event::DestroyAfterUse, point),
                Moment::AfterDef(point) => (Event::DestroyUnused, point),
            };
            if named.contains(&place) {
                add(event, point, place, None)?;
            }
        }
        self.0[start..].sort_by_key(|comment| comment.event);
        Ok(())
    }

    /// The text of `files` with the comments. Where there are several, each starts with its name.
    pub fn write_into(&self, files: &[Arc<Source>]) -> String {
        let mut out = String::new();
        for file in files {
            if files.len() > 1 {
                out += &format!("// {}\n", file.name());
            }
            out += &self.commented(file);
        }
        out
    }

    fn commented(&self, file: &Arc<Source>) -> String {
        let mut by_line: BTreeMap<usize, Vec<&Comment>> = BTreeMap::new();
        for comment in &self.0 {
            if Arc::ptr_eq(&comment.location.source, file) {
                let line = comment.location.line();
                by_line.entry(line).or_default().push(comment);
            }
        }
        let mut out = String::new();
        let mut copied = 0;
        for (line, mut comments) in by_line {
            comments.sort_by_key(|comment| comment.location.span);
            // One destroy in the source can be several in the facts, but each copy counts.
            comments.dedup_by(|a, b| {
                a.event != Event::Copy && a.event == b.event && a.place == b.place
            });
            let end = file.line(line).map_or(copied, |span| span.end as usize);
            let texts = comments.into_iter().map(Comment::text).format("; ");
            out += &format!("{}  // {texts}", &file.text()[copied..end]);
            copied = end;
        }
        out + &file.text()[copied..]
    }
}

impl Comment {
    fn text(&self) -> String {
        let place = &self.place;
        match self.event {
            Event::DestroyOnTheWay => format!("destroy {place} on the way here"),
            Event::Copy => format!("copy {place}"),
            Event::DestroyAfterUse => format!("destroy {place}"),
            Event::DestroyUnused => format!("destroy {place} unused"),
        }
    }
}
