//! rustc writes all its files, the empty ones too. If one is missing, so may be errors.

use std::path::Path;

use itertools::Itertools;
use ownlog_datalog::data::{Database, InputRow, Value};
use ownlog_text::{Error, Result};

use super::listing::Listing;
use crate::facts::file_names::file_name;
use crate::facts::schema::{ArgumentAt, ConsumeAt, DefAt, UseAt, WRITTEN_BY_RUSTC};
use crate::front::rustc_names::{FIRST_POINT, is_origin};

/// Whether the files and the edges leave it open that this is a part of what rustc wrote.
pub fn may_be_incomplete(listing: &Listing<'_>, facts: &Database) -> bool {
    let ownership = [
        DefAt::TABLE,
        UseAt::TABLE,
        ConsumeAt::TABLE,
        ArgumentAt::TABLE,
    ];
    !listing.has_all_of_rustc()
        && facts.symbols.find(FIRST_POINT.as_bytes()).is_some()
        && !ownership.iter().any(|&table| listing.has(table))
}

/// Fails if the directory has rustc's origins or half of its files, and not all of them.
pub fn check(directory: &Path, listing: &Listing<'_>, facts: &Database) -> Result<()> {
    if !may_be_incomplete(listing, facts) {
        return Ok(());
    }
    let mut missing = Vec::new();
    for (table, signature) in facts.schema.iter() {
        if WRITTEN_BY_RUSTC.contains(&table) && !listing.has(table) {
            missing.push(file_name(&signature.name));
        }
    }
    let has_half = 2 * missing.len() <= WRITTEN_BY_RUSTC.len();
    let mut values = 0..facts.symbols.len() as Value;
    if !has_half && !values.any(|value| is_origin(facts.symbols.bytes(value))) {
        return Ok(());
    }
    let names = missing.iter().format(", ");
    let message = format!("this directory from rustc lacks some of its eighteen files: {names}");
    Err(Error::new(message)
        .in_file(directory)
        .help("copy it again, or add an empty file for each relation that has no rows"))
}
