//! From points and places back to the source.

use std::sync::{Arc, OnceLock};

use ownlog_datalog::data::Value;
use ownlog_text::{Location, Source, Span};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::facts::schema::{Place, Point};

/// A span in one of the map's files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    pub file: usize,
    pub span: Span,
}

/// What the source does to a place where it names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Definition,
    Use,
    Consume,
    Copy,
    Loan,
    Deinit,
    MoveOnly,
    /// A role that only rules give to their labels.
    Other,
}

impl Role {
    /// The name of each in rule files and in `source.json`.
    const NAMES: [(Self, &str); 7] = [
        (Self::Definition, "definition"),
        (Self::Use, "use"),
        (Self::Consume, "consume"),
        (Self::Copy, "copy"),
        (Self::Loan, "loan"),
        (Self::Deinit, "deinit"),
        (Self::MoveOnly, "move_only"),
    ];

    pub fn named(name: &str) -> Self {
        let known = Self::NAMES.into_iter().find(|&(_, known)| known == name);
        known.map_or(Self::Other, |(role, _)| role)
    }

    pub fn name(self) -> &'static str {
        let known = Self::NAMES.into_iter().find(|&(role, _)| role == self);
        known.map_or("", |(_, name)| name)
    }
}

/// Where a statement, or with no point a declaration, names a place.
#[derive(Clone, Debug)]
pub struct Mention {
    pub point: Option<Point>,
    pub place: Place,
    /// The role of the labels that it suits best.
    pub role: Role,
    pub operand: Option<Value>,
    pub site: Site,
}

/// What a person is shown of a body beside its errors, warnings and notes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overview {
    /// A line for each result, such as a destroy.
    #[default]
    EachResult,
    /// The copies that it has against those that it needs.
    CopyCounts,
}

/// The numbers of the mentions that have each point and place.
type MentionIndex = FxHashMap<(Option<Point>, Place), SmallVec<[u32; 2]>>;

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    pub files: Vec<Arc<Source>>,
    /// Indexed by the value of a point.
    pub points: Vec<Option<Site>>,
    /// They must not change once [`Self::locate`] has been called.
    pub mentions: Vec<Mention>,
    /// What the source calls a place, a loan or an origin, where that is not its name in the facts.
    pub names: FxHashMap<Value, String>,
    /// What the source calls the body, where its name is mangled.
    pub title: Option<String>,
    pub overview: Overview,
    index: OnceLock<MentionIndex>,
    /// Which of `files` each is that [`Self::site_of`] added, by its address.
    added: FxHashMap<usize, usize>,
}

impl SourceMap {
    pub fn set_point(&mut self, point: Point, site: Site) {
        let index = point.0 as usize;
        if self.points.len() <= index {
            self.points.resize(index + 1, None);
        }
        self.points[index] = Some(site);
    }

    /// Adds the file of `location`, unless it has done so before.
    pub fn site_of(&mut self, Location { source, span }: Location) -> Site {
        let address = Arc::as_ptr(&source).addr();
        let file = *self.added.entry(address).or_insert_with(|| {
            self.files.push(source);
            self.files.len() - 1
        });
        Site { file, span }
    }

    pub fn location(&self, site: Site) -> Location {
        self.files[site.file].at(site.span)
    }

    /// The whole statement at a point.
    pub fn point(&self, point: Point) -> Option<Location> {
        let site = (*self.points.get(point.0 as usize)?)?;
        Some(self.location(site))
    }

    /// The mention of one of `places` that best fits a label, or else the whole statement. With no
    /// point, it looks among the declarations.
    pub fn locate(
        &self,
        point: Option<Point>,
        places: impl Iterator<Item = Place>,
        role: Role,
        operand: Option<Value>,
    ) -> Option<Location> {
        let fits = |mention: &Mention| match operand {
            Some(_) => mention.operand == operand,
            None => mention.role == role,
        };
        let mut first = None;
        for mention in places.flat_map(|place| self.mentions_of(point, place)) {
            if fits(mention) {
                return Some(self.location(mention.site));
            }
            first.get_or_insert(mention.site);
        }
        match first {
            Some(site) => Some(self.location(site)),
            None => self.point(point?),
        }
    }

    /// Just what a statement names as that place, with nothing to fall back on.
    pub fn spot(&self, point: Point, spot: Place) -> Option<Location> {
        let mut at_point = self.mentions_of(Some(point), spot);
        let mention = at_point
            .next()
            .or_else(|| self.mentions_of(None, spot).next())?;
        Some(self.location(mention.site))
    }

    fn mentions_of(&self, point: Option<Point>, place: Place) -> impl Iterator<Item = &Mention> {
        let index = self.index.get_or_init(|| {
            let mut index = MentionIndex::default();
            for (number, mention) in (0..).zip(&self.mentions) {
                let key = (mention.point, mention.place);
                index.entry(key).or_default().push(number);
            }
            index
        });
        let numbers = index.get(&(point, place)).into_iter().flatten();
        numbers.map(|&number| &self.mentions[number as usize])
    }
}
