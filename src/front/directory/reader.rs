//! Reads a fact directory as one body.

use std::path::Path;
use std::sync::Arc;

use ownlog_datalog::data::{Database, InputRow, Schema, TableId};
use ownlog_text::{Error, Result};

use super::contents::Contents;
use super::inventory::Inventory;
use super::listing::Listing;
use super::positions::ListReader;
use super::{complete, source_file};
use crate::facts::schema::{
    CfgEdge, ChildPath, HasMir, IsClosure, LoanIssuedAt, PathIsVar, SwiftVariable, UniversalRegion,
    WRITTEN_BY_RUSTC,
};
use crate::front::Body;
use crate::front::body::{Finding, Unread, slips, validate, validate_edges};
use crate::front::rustc_names::is_directory_of_closure;
use crate::front::source_map::SourceMap;
use crate::rules::UsersInput;

/// Those of rustc's relations that say something about the rows of others: whether they are valid,
/// or who wrote them.
const CONSULTED: [TableId; 5] = [
    CfgEdge::TABLE,
    ChildPath::TABLE,
    PathIsVar::TABLE,
    LoanIssuedAt::TABLE,
    UniversalRegion::TABLE,
];

/// What to read from a directory, and what to expect in it.
pub struct Reader<'a> {
    pub schema: &'a Arc<Schema>,
    /// The `.input`s whose options say where and how their relations are read.
    pub inputs: &'a [UsersInput],
    /// For each relation of the schema, whether anything reads it.
    pub needed: &'a [bool],
    /// Whether a rule set derives a relation of this name, so that its file is a result.
    pub is_result: &'a dyn Fn(&str) -> bool,
    pub unread: &'a Unread<'a>,
}

impl Reader<'_> {
    pub fn read(&self, directory: &Path, inventory: Option<&Inventory>) -> Result<Body> {
        let listing = Listing::of(
            directory,
            inventory,
            self.schema,
            self.inputs,
            self.is_result,
        )?;
        if !listing.has(CfgEdge::TABLE) {
            let message = "`cfg_edge.facts` is missing: every fact directory needs it";
            return Err(Error::new(message).in_file(directory));
        }
        let is_skipped = |table| self.is_skipped(table);
        let mut read = self.read_files(directory, &listing, &is_skipped);
        // A skipped file may mention a name, and so show that it is no title, pair or slip.
        let is_clean = read.as_ref().is_ok_and(|it| it.warnings.is_empty());
        if !is_clean && listing.files.iter().any(|file| is_skipped(file.table)) {
            read = self.read_files(directory, &listing, &|_| false);
        }
        let contents = read?;
        let points = contents.points();
        let Contents {
            mut facts,
            mut warnings,
            ..
        } = contents;
        if !listing.has(IsClosure::TABLE) && is_directory_of_closure(directory) {
            facts.add(IsClosure {});
        }
        let mut map = SourceMap::default();
        if listing.has_source_map {
            let path = &directory.join(source_file::NAME);
            let symbols = &facts.symbols;
            map = match source_file::read(path, symbols)? {
                Some(map) => map,
                None => ListReader {
                    path,
                    symbols,
                    points,
                }
                .read(&mut warnings),
            };
        }
        Ok(Body {
            map,
            warnings,
            ..Body::unnamed(facts)
        })
    }

    /// Only what no rule and no check reads is skipped, so a row is valid under all rules or none.
    fn is_skipped(&self, table: TableId) -> bool {
        if self.needed[table.index()] || CONSULTED.contains(&table) {
            return false;
        }
        WRITTEN_BY_RUSTC.contains(&table) || !self.schema.is_fixed(table)
    }

    fn read_files<'l>(
        &self,
        directory: &Path,
        listing: &'l Listing<'l>,
        is_skipped: &dyn Fn(TableId) -> bool,
    ) -> Result<Contents<'l>> {
        let mut contents = Contents::new(self.schema, listing);
        let edge_files = listing
            .files
            .partition_point(|file| file.table == CfgEdge::TABLE);
        let (edges, others) = listing.files.split_at(edge_files);
        for file in edges {
            contents.add(file)?;
        }
        validate_edges(&contents.facts).map_err(|finding| contents.blame(finding))?;
        contents.end_edges();
        // An export has all these files and quotes every value, and a program may use any name.
        if listing.has_all_of_rustc() {
            contents.trust_quotes();
        }

        let needs_all_names = complete::may_be_incomplete(listing, &contents.facts);
        for file in others {
            if needs_all_names || !is_skipped(file.table) {
                contents.add(file)?;
            }
        }
        complete::check(directory, listing, &contents.facts)?;
        contents.refuse_header_rows()?;
        validate(&contents.facts).map_err(|finding| contents.blame(finding))?;
        let unread = self.unread.check(&contents.facts);
        let unread = unread.map_err(|finding| contents.blame(finding))?;
        for finding in unread.into_iter().chain(slips_in(&contents.facts)) {
            let slip = contents.blame(finding);
            contents.warnings.extend_from_slice(slip.problems());
        }
        Ok(contents)
    }
}

/// What a person has probably not meant. The export of a compiler's body has its reasons.
fn slips_in(facts: &Database) -> Vec<Finding> {
    if facts.has::<HasMir>() || facts.has::<SwiftVariable>() {
        return Vec::new();
    }
    let mut findings = slips::unmentioned_places(facts);
    findings.extend(slips::unreached_effects(facts));
    findings.extend(slips::idle_rows(facts));
    findings
}
