//! Reads fact directories, and links those of one program.

use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use ownlog_datalog::data::InputRow;
use ownlog_text::Result;
use rustc_hash::FxHashMap;

use super::loader::Loader;
use crate::facts::schema::{LacksRequirements, WRITTEN_BY_RUSTC};
use crate::files::paths::real_path;
use crate::front::discover::Input;
use crate::front::tree::Tree;
use crate::front::{Body, directory};
use crate::rules::{RuleSet, UsersInput};
use crate::whole::{Contribution, Pass, Whole, each_index};

/// For telling a result of the built-in rules from a misspelt input. Few runs come to need it.
static DEFAULT_RULES: LazyLock<Option<RuleSet>> =
    LazyLock::new(|| RuleSet::builtin("default").ok());

/// The trees that a loader has linked, by their addresses.
#[derive(Default)]
pub struct LinkedTrees(Mutex<FxHashMap<usize, LinkedTree>>);

struct LinkedTree {
    /// It keeps its address from being used again.
    _tree: Arc<Tree>,
    whole: Result<Arc<Whole>>,
}

impl LinkedTrees {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<usize, LinkedTree>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Which threads go over the directories of a program.
#[derive(Clone, Copy)]
pub enum Threads {
    All,
    /// A thread that waited for others could take up another body, and start the same again.
    Current,
}

impl Loader<'_> {
    /// The body of a fact directory as a part of its program, or what stands for a whole tree.
    pub(super) fn read_member(&self, input: &Input) -> Result<Body> {
        Ok(match self.whole_of(input, Threads::Current)? {
            Some(whole) if input.is_tree => Body::of_program(&whole, self.rules),
            Some(whole) => self.read_facts(input)?.within(&whole),
            None => self.read_facts(input)?,
        })
    }

    /// The program of a fact directory, if that has other bodies too.
    pub(super) fn whole_of(&self, input: &Input, threads: Threads) -> Result<Option<Arc<Whole>>> {
        let Some(tree) = input.tree.as_ref().filter(|tree| tree.is_shared()) else {
            return Ok(None);
        };
        let address = Arc::as_ptr(tree).addr();
        if let Some(known) = self.trees.lock().get(&address) {
            return known.whole.clone().map(Some);
        }
        let linked = LinkedTree {
            _tree: Arc::clone(tree),
            whole: self.link_tree(tree, threads),
        };
        let mut trees = self.trees.lock();
        trees
            .entry(address)
            .or_insert(linked)
            .whole
            .clone()
            .map(Some)
    }

    fn link_tree(&self, tree: &Tree, threads: Threads) -> Result<Arc<Whole>> {
        let whole = Whole::new(tree.has_calls());
        let count = tree.members.len();
        for rules in &self.gathering {
            whole.gather(rules, |pass| {
                let contribute = |index: usize| self.contribute(&tree.members[index], pass);
                let mut all = match threads {
                    Threads::All => each_index(count, contribute),
                    Threads::Current => (0..count).map(contribute).collect(),
                };
                all.extend(tree.unlisted.iter().cloned().map(Err));
                all
            })?;
        }
        Ok(Arc::new(whole))
    }

    fn contribute(&self, member: &Input, pass: &Pass<'_>) -> Result<Contribution> {
        let path = &member.path;
        let contribution = match self.read_facts(member) {
            Ok(body) => body.contribute(pass)?,
            // Whatever is wrong with it cannot change another body, so it fails by itself.
            Err(_) if !pass.rules().gathering.can_give(member.has_calls) => {
                Contribution::nothing(name_of(path).unwrap_or_default())
            }
            Err(error) => return Err(error),
        };
        Ok(contribution.found_at(path))
    }

    fn read_facts(&self, input: &Input) -> Result<Body> {
        let mut body = self.prepared(self.read_with_mir(input)?);
        body.name_by_path = name_of(&input.path);
        Ok(body)
    }

    /// Reads a fact directory, and the MIR of its body if rustc has left that beside it.
    fn read_with_mir(&self, input: &Input) -> Result<Body> {
        let read = |needed: &[bool]| {
            let inventory = input.inventory.as_ref();
            self.read_directory(&input.path, inventory, needed, &self.rules.users_inputs)
        };
        let mut body = read(&self.needed)?;
        let dumps = self.beside.dumps_of(&input.path, &body);
        if dumps.is_empty() {
            return Ok(body);
        }
        // Matching the MIR with the facts needs all of rustc's.
        let mut needed = self.needed.clone();
        for table in WRITTEN_BY_RUSTC {
            needed[table.index()] = true;
        }
        if needed != self.needed {
            body = read(&needed)?;
        }
        let can_lack_requirements = || self.rules.reports_on(LacksRequirements::TABLE);
        let with_statements = *self
            .with_statements
            .get_or_init(|| self.needs().has_statements());
        self.beside.add_mir(
            &mut body,
            &input.path,
            dumps,
            can_lack_requirements,
            with_statements,
        );
        Ok(body)
    }

    pub(super) fn read_directory(
        &self,
        path: &Path,
        inventory: Option<&directory::Inventory>,
        needed: &[bool],
        inputs: &[UsersInput],
    ) -> Result<Body> {
        let is_result = |name: &str| {
            let declares = |rules: &RuleSet| rules.datalog().find(name).is_some();
            declares(self.rules) || DEFAULT_RULES.as_ref().is_some_and(declares)
        };
        let reader = directory::Reader {
            schema: &self.rules.schema,
            inputs,
            needed,
            is_result: &is_result,
            unread: &self.unread,
        };
        reader.read(path, inventory)
    }
}

/// The name of a directory, also of one that is called `.`.
fn name_of(directory: &Path) -> Option<String> {
    let own = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
    own(directory).or_else(|| own(&real_path(directory)))
}
