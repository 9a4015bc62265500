//! One body of an input, or its whole program, and the names that it goes by.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use ownlog::{Body, Input, InputKind, is_skipped};

/// A longer name is cut, and told apart by its hash. File systems allow 255 bytes.
const NAME_BYTES: usize = 200;

pub struct Job<'a> {
    pub input: &'a Input,
    /// The path of the input, with `::name` if that has several bodies.
    pub label: String,
    /// The directory of this body within one that is for its whole input, if that has several
    /// bodies.
    pub subdirectory: Option<String>,
}

impl<'a> Job<'a> {
    pub fn new(input: &'a Input, body: &Body, bodies: usize) -> Self {
        if body.is_program() {
            // A tree's program is an input by itself.
            let is_of_a_file = input.kind != InputKind::Facts;
            return Self {
                input,
                label: input.program_path().display().to_string(),
                subdirectory: is_of_a_file.then(|| Input::PROGRAM_DIRECTORY.to_owned()),
            };
        }
        let name = body.name.as_deref().filter(|_| bodies > 1);
        Self {
            input,
            label: input.label_of(body, bodies),
            subdirectory: name.map(directory_name),
        }
    }

    /// The directory of this body, where `directory` is that of its whole input.
    pub fn within(&self, directory: &Path) -> PathBuf {
        let mut path: PathBuf = directory.components().collect();
        path.extend(&self.subdirectory);
        path
    }
}

/// A body's name as one harmless component of a path. No two names give the same one.
pub fn directory_name(name: &str) -> String {
    let mut escaped = String::new();
    for c in name.chars() {
        let would_hide = c == '.' && escaped.is_empty();
        if c.is_control() || "/\\%:*?\"<>|".contains(c) || would_hide {
            escaped += &format!("%{:02X}", c as u32);
        } else {
            escaped.push(c);
        }
    }
    if is_skipped(escaped.as_ref()) {
        return escaped + "%";
    }
    if escaped.len() > NAME_BYTES {
        let start = &escaped[..escaped.floor_char_boundary(NAME_BYTES)];
        return format!("{start}-{:016x}", rustc_hash::FxBuildHasher.hash_one(name));
    }
    escaped
}
