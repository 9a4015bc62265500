//! The user's source files, read once for all bodies.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ownlog_text::Source;
use rustc_hash::FxHashMap;

use super::tokens::SourceFile;

#[derive(Default)]
pub struct Files {
    /// What rustc's relative paths are relative to, and how the user would write that.
    root: PathBuf,
    shown_root: PathBuf,
    /// An absolute path is the user's only within this. The rest are the files of macros.
    own: Option<PathBuf>,
    /// Where cargo builds. What a build script writes there is the user's too.
    build: Option<PathBuf>,
    /// Whether the source is not to be had.
    is_absent: bool,
    read: Mutex<FxHashMap<String, LazyFile>>,
}

/// Each is read by the first thread that asks, while the others go on with other files.
type LazyFile = Arc<OnceLock<Option<Arc<SourceFile>>>>;

impl Files {
    /// For a file that rustc was given by this path.
    pub fn of_file(path: &Path) -> Self {
        Self {
            own: path
                .parent()
                .filter(|it| it.is_absolute())
                .map(Path::to_owned),
            ..Self::default()
        }
    }

    /// For the workspace at `root`, in which the user named `directory`.
    pub fn of_package(root: &Path, directory: &Path, build: PathBuf) -> Self {
        let named = Path::new(".").join(directory).canonicalize().ok();
        let is_root = named == root.canonicalize().ok();
        Self {
            root: root.to_owned(),
            shown_root: if is_root { directory } else { root }.to_owned(),
            own: Some(root.to_owned()),
            build: Some(build),
            ..Self::default()
        }
    }

    /// For a compiler that ran in `root`.
    pub fn below(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            shown_root: root.to_owned(),
            ..Self::default()
        }
    }

    pub fn absent() -> Self {
        Self {
            is_absent: true,
            ..Self::default()
        }
    }

    pub fn is_absent(&self) -> bool {
        self.is_absent
    }

    /// The file that rustc calls `name`, if it is the user's.
    pub fn get(&self, name: &str) -> Option<Arc<SourceFile>> {
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let lazy = Arc::clone(read.entry(name.to_owned()).or_default());
        drop(read);
        lazy.get_or_init(|| self.load(name)).clone()
    }

    /// What rustc calls the file at this absolute path.
    pub fn name_of(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.root).unwrap_or(path).to_owned()
    }

    /// How a message names the file that rustc calls `name`.
    pub fn shown_name(&self, name: &str) -> String {
        let shown = self.shown(Path::new(name));
        shown.map_or(name.to_owned(), |path| path.to_string_lossy().into_owned())
    }

    pub fn on_disk(&self, name: &Path) -> PathBuf {
        self.root.join(name)
    }

    /// Whether a build script wrote the file.
    pub fn is_generated(&self, name: &str) -> bool {
        let is_within = |build: &PathBuf| self.root.join(name).starts_with(build);
        self.build.as_ref().is_some_and(is_within)
    }

    fn load(&self, name: &str) -> Option<Arc<SourceFile>> {
        if self.is_absent {
            return None;
        }
        let shown = self.shown(Path::new(name))?;
        let text = std::fs::read_to_string(self.root.join(name)).ok()?;
        // rustc counts columns from after a byte order mark.
        let source = Source::new(shown.to_string_lossy(), text.trim_start_matches('\u{feff}'));
        Some(Arc::new(SourceFile::new(source)))
    }

    /// How a message names a file, if it is the user's.
    fn shown(&self, path: &Path) -> Option<PathBuf> {
        let within = |directory: &Option<PathBuf>| path.strip_prefix(directory.as_ref()?).ok();
        if let Some(built) = within(&self.build) {
            let made = built.iter().skip_while(|&name| name != "out").skip(1);
            return Some(Path::new("$OUT_DIR").iter().chain(made).collect());
        }
        let is_own = path.is_relative() || within(&self.own).is_some_and(is_outside_toolchain);
        is_own.then(|| self.shown_root.join(path))
    }
}

/// A file that is checked in the home directory has the toolchain and the registry below it.
fn is_outside_toolchain(path: &Path) -> bool {
    !path
        .iter()
        .any(|name| name == ".rustup" || name == ".cargo")
}
