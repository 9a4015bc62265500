//! From the texts that were analysed to the files that they came from.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use ownlog_text::Location;
use rustc_hash::FxHashMap;

use crate::files::paths::real_path;

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// What is known of each file, by the name that messages give it.
#[derive(Default)]
pub struct Disk(FxHashMap<String, DiskFile>);

pub struct DiskFile {
    /// The same for all names of the file.
    pub real_path: PathBuf,
    /// Standard input is not, and nor is the name that stands for a build script's output.
    pub is_regular: bool,
    has_mark: bool,
}

impl Disk {
    pub fn file(&mut self, name: &str) -> &DiskFile {
        let entry = self.0.entry(name.to_owned());
        entry.or_insert_with(|| DiskFile::at(Path::new(name)))
    }

    /// The bytes of the file. The text of Rust source lacks its byte order mark.
    pub fn bytes_of(&mut self, location: &Location) -> Range<usize> {
        let has_mark = self.file(location.file()).has_mark;
        let is_cut = has_mark && !location.source.text().starts_with(BYTE_ORDER_MARK);
        let shift = if is_cut { BYTE_ORDER_MARK.len() } else { 0 };
        location.span.start as usize + shift..location.span.end as usize + shift
    }
}

impl DiskFile {
    fn at(path: &Path) -> Self {
        let is_regular = path.is_file();
        let mut start = [0; BYTE_ORDER_MARK.len()];
        let mut read_start = || File::open(path)?.read_exact(&mut start);
        Self {
            real_path: real_path(path),
            is_regular,
            has_mark: is_regular && read_start().is_ok() && start == BYTE_ORDER_MARK.as_bytes(),
        }
    }
}
