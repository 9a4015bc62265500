//! Declarations of places that no statement mentions, such as `move_only { fiel }` for `file`.

use itertools::Itertools;
use ownlog_datalog::data::Database;
use ownlog_text::nearest;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::schema::Place;
use crate::front::body::declarations::{Declaration, Mentions, declarations, listed_names};
use crate::front::body::finding::Finding;

/// What people put between names that belong on lines of their own.
const SEPARATORS: [char; 8] = [',', ';', '|', ':', '/', '+', ' ', '\t'];

/// The pairs of names that are compared for one body, so that suggestions take no quadratic time.
const COMPARISONS: usize = 100_000;

/// A finding for each declaration that probably names another place than was meant.
pub fn unmentioned_places(facts: &Database) -> Vec<Finding> {
    if declarations(facts).next().is_none() {
        return Vec::new();
    }
    let mentions = Mentions::of(facts);
    let unmentioned: Vec<Declaration> = declarations(facts)
        .filter(|declaration| !mentions.contains(declaration.place))
        .unique_by(|declaration| (declaration.row.table, declaration.place))
        .collect();
    if unmentioned.is_empty() {
        return Vec::new();
    }
    let parameters = declarations(facts).filter(|declaration| declaration.is_of_parameter());
    let mut fields: FxHashMap<Option<Place>, Vec<Place>> = FxHashMap::default();
    for place in mentions.places() {
        let parent = mentions.nesting.parent(place);
        fields.entry(parent).or_default().push(place);
    }
    let mut judge = Judge {
        facts,
        parameters: parameters.map(|declaration| declaration.place).collect(),
        fields,
        mentions,
        comparisons_left: COMPARISONS,
    };
    let findings = unmentioned.into_iter().filter_map(|it| judge.finding(it));
    findings.collect()
}

struct Judge<'f> {
    facts: &'f Database,
    mentions: Mentions<'f>,
    parameters: FxHashSet<Place>,
    /// The mentioned fields of each place. Under no place are the variables.
    fields: FxHashMap<Option<Place>, Vec<Place>>,
    comparisons_left: usize,
}

impl<'f> Judge<'f> {
    fn finding(&mut self, Declaration { row, place }: Declaration) -> Option<Finding> {
        let help = if self.is_list(place) {
            Some("a row is one place: put each on a line of its own, with nothing else".to_owned())
        } else if self.has_a_purpose(place) {
            Some(did_you_mean(self.misspelt_field(place)?))
        } else {
            self.nearest_place(place).map(did_you_mean)
        };
        let relation = &self.facts.schema[row.table].name;
        let name = self.name(place);
        let cause = format!("`{relation}` lists `{name}`, which no statement mentions");
        Some(Finding { row, cause, help })
    }

    fn name(&self, place: Place) -> &'f str {
        self.facts.symbols.name(place.0)
    }

    fn is_list(&self, place: Place) -> bool {
        let text = self.name(place);
        let is_known = |name: &&str| self.mentions.overlaps_name(name);
        text.contains(SEPARATORS)
            && !self.mentions.overlaps(place)
            && listed_names(text, &SEPARATORS).iter().any(is_known)
    }

    /// A parameter need not be used, and a field is affected with the place around it.
    fn has_a_purpose(&self, place: Place) -> bool {
        let mut around = self.mentions.nesting.outwards(place);
        self.mentions.overlaps(place) || around.any(|outer| self.parameters.contains(&outer))
    }

    /// The mentioned field beside the unmentioned `place`, or beside a field around it, that has
    /// nearly the same name.
    fn misspelt_field(&mut self, place: Place) -> Option<&'f str> {
        let field = self.outermost_unmentioned(place);
        let parent = self.mentions.nesting.parent(field)?;
        let name = self.name(field);
        let mut siblings = self.mentioned_fields(Some(parent)).into_iter();
        siblings.find(|sibling| is_misspelling(last_step(name), last_step(sibling)))
    }

    fn nearest_place(&mut self, place: Place) -> Option<&'f str> {
        let wrong = self.outermost_unmentioned(place);
        let candidates = self.mentioned_fields(self.mentions.nesting.parent(wrong));
        nearest(self.name(wrong), candidates)
    }

    /// Where the name of the unmentioned `place` first goes astray.
    fn outermost_unmentioned(&self, place: Place) -> Place {
        let around = self.mentions.nesting.outwards(place);
        let unmentioned = around.take_while(|&outer| !self.mentions.contains(outer));
        unmentioned.last().unwrap_or(place)
    }

    fn mentioned_fields(&mut self, parent: Option<Place>) -> Vec<&'f str> {
        let fields = self.fields.get(&parent).into_iter().flatten();
        let fields = fields.take(self.comparisons_left);
        let names: Vec<&str> = fields.map(|&field| self.name(field)).collect();
        self.comparisons_left -= names.len();
        names
    }
}

fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}

fn last_step(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(_, step)| step)
}

/// One slip of the hand apart. Short names such as `a` and `b`, and numbered ones, always are.
fn is_misspelling(written: &str, meant: &str) -> bool {
    let is_word = |name: &str| (3..=64).contains(&name.len());
    is_word(written)
        && is_word(meant)
        && written.trim_end_matches(char::is_numeric) != meant.trim_end_matches(char::is_numeric)
        && strsim::damerau_levenshtein(&written.to_lowercase(), &meant.to_lowercase()) <= 1
}
