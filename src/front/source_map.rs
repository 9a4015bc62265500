//! From points and places back to the source.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::facts::Value;
use crate::text::{Location, Source, Span};

/// A span in one of the map's files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    pub file: usize,
    pub span: Span,
}

/// Where a statement, or with no point a declaration, names a place.
#[derive(Clone, Debug)]
pub struct Mention {
    pub point: Option<Value>,
    pub place: Value,
    /// The role of the labels that it suits best.
    pub role: &'static str,
    pub operand: Option<Value>,
    pub site: Site,
}

type MentionIndex = FxHashMap<(Option<Value>, Value), SmallVec<[u32; 2]>>;

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    pub files: Vec<Arc<Source>>,
    /// Indexed by the value of a point.
    pub points: Vec<Option<Site>>,
    pub mentions: Vec<Mention>,
    /// What the source calls a place, a loan or an origin, where that is not its name in the facts.
    pub names: FxHashMap<Value, String>,
    /// What the source calls the body, where its name is mangled.
    pub title: Option<String>,
    index: OnceLock<MentionIndex>,
}

impl SourceMap {
    pub fn set_point(&mut self, point: Value, site: Site) {
        if self.points.len() <= point as usize {
            self.points.resize(point as usize + 1, None);
        }
        self.points[point as usize] = Some(site);
    }

    pub fn location(&self, site: Site) -> Location {
        self.files[site.file].at(site.span)
    }

    pub fn point(&self, point: Value) -> Option<Location> {
        Some(self.location((*self.points.get(point as usize)?)?))
    }

    /// The mention of one of `places` that best fits a label, or else the whole statement. With no
    /// point, it looks among the declarations.
    pub fn locate(
        &self,
        point: Option<Value>,
        places: impl Iterator<Item = Value>,
        role: &str,
        operand: Option<Value>,
    ) -> Option<Location> {
        let index = self.index.get_or_init(|| {
            let mut index = MentionIndex::default();
            (0..).zip(&self.mentions).for_each(|(at, mention)| {
                index
                    .entry((mention.point, mention.place))
                    .or_default()
                    .push(at)
            });
            index
        });
        let mut best = None;
        for mention in places
            .filter_map(|place| index.get(&(point, place)))
            .flatten()
            .map(|&at| &self.mentions[at as usize])
        {
            if operand.map_or(mention.role == role, |_| mention.operand == operand) {
                return Some(self.location(mention.site));
            }
            best = best.or(Some(mention.site));
        }
        best.map(|site| self.location(site))
            .or_else(|| self.point(point?))
    }
}
