//! The files of `rules/`.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use ownlog_datalog::language::{self, Includes, Program, Unit};
use ownlog_text::{Location, Source};
use walkdir::WalkDir;

/// The text of each file, by its path below `rules/` without the extension.
pub struct RuleFiles(BTreeMap<String, String>);

impl RuleFiles {
    pub fn read(directory: &Path) -> Result<Self, Box<dyn Error>> {
        let mut texts = BTreeMap::new();
        for entry in WalkDir::new(directory) {
            let path = entry?.into_path();
            let relative = path
                .strip_prefix(directory)?
                .to_string_lossy()
                .replace('\\', "/");
            if let Some(name) = relative.strip_suffix(".dl") {
                texts.insert(name.to_owned(), std::fs::read_to_string(&path)?);
            }
        }
        Ok(Self(texts))
    }

    /// Fails unless each file at the top compiles without a warning. The others are parts of those.
    pub fn check(&self) -> Result<(), Box<dyn Error>> {
        for name in self.0.keys().filter(|name| !name.contains('/')) {
            if let Some(warning) = self.compile(name)?.warnings.first() {
                return Err(warning.render_warning(false).into());
            }
        }
        Ok(())
    }

    pub fn compile(&self, name: &str) -> Result<Program, Box<dyn Error>> {
        let unit = self
            .unit(name)
            .ok_or(format!("there is no rules/{name}.dl"))?;
        Ok(language::compile(unit, self)?)
    }

    /// A Rust slice of each name with its text.
    pub fn embed(&self) -> String {
        format!("&{:?}", Vec::from_iter(&self.0))
    }

    fn unit(&self, name: &str) -> Option<Unit> {
        let name = name.strip_suffix(".dl").unwrap_or(name);
        Some(Unit {
            source: Source::new(format!("rules/{name}.dl"), self.0.get(name)?),
            identity: name.to_owned(),
            // So they are held to all that a user's file is warned of.
            is_library: false,
        })
    }
}

impl Includes for RuleFiles {
    fn find(&self, from: &Unit, name: &str, at: Location) -> ownlog_text::Result<Unit> {
        let beside = match from.identity.rsplit_once('/') {
            Some((directory, _)) => format!("{directory}/{name}"),
            None => name.to_owned(),
        };
        self.unit(&beside)
            .ok_or_else(|| ownlog_text::Error::at(at, "there is no such file"))
    }
}
