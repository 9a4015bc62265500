//! The only contact of these tests with ownlog.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ownlog::{Body, CopyFinder, FixOptions, Loader, Result, RuleSet};

use crate::rows::{ModuleRows, Rows, function_results};
use crate::support::{builtin, builtin_for, labelled_rows, on_threads};

pub fn rows(rule_set: &str, program: &str, relations: &[&str]) -> BTreeSet<Vec<String>> {
    let rules = builtin_for(rule_set, program.len());
    on_threads(program.len(), || {
        labelled_rows(
            rules,
            rules.program("test.own", program).unwrap().remove(0),
            relations,
        )
    })
}

/// The default rules with their only `old` replaced by `new`, as a function from programs to rows.
pub fn edited(old: &str, new: &str) -> impl Fn(&str, &[&str]) -> BTreeSet<Vec<String>> + use<> {
    let rules = edited_rules(old, new);
    move |program, relations| {
        labelled_rows(
            &rules,
            rules.program("test.own", program).unwrap().remove(0),
            relations,
        )
    }
}

fn edited_rules(old: &str, new: &str) -> RuleSet {
    let text = RuleSet::builtin_text("default").unwrap();
    assert_eq!(text.matches(old).count(), 1, "occurrences of `{old}`");
    RuleSet::parse("edited.dl", &text.replace(old, new)).unwrap()
}

/// The results of a module, or why it is bad input.
pub type Analysed = std::result::Result<ModuleRows, String>;

pub fn module_rows(rule_set: &str, module: &str) -> Analysed {
    let rules = builtin_for(rule_set, module.len());
    on_threads(module.len(), || {
        analyse(rules, rules.program("test.own", module))
    })
}

/// As [`edited`], for modules.
pub struct Edited(RuleSet);

impl Edited {
    pub fn new(old: &str, new: &str) -> Self {
        Edited(edited_rules(old, new))
    }

    pub fn rows(&self, module: &str) -> Analysed {
        analyse(&self.0, self.0.program("test.own", module))
    }

    pub fn annotate(&self, module: &str) -> String {
        annotate_with(&self.0, module)
    }
}

/// Writes a fact directory for each function, and reads them all as one program.
pub fn module_rows_of_export(module: &str) -> Analysed {
    let rules = builtin("default");
    let scratch = tempfile::tempdir().unwrap();
    let read_back = || {
        for mut body in rules.program("test.own", module)? {
            let directory = scratch.path().join(body.name.as_ref().expect("a function"));
            body.keep_name_in(&directory);
            body.facts.export(&directory)?;
        }
        let (loader, mut bodies) = (Loader::new(rules), Vec::new());
        for input in loader.discover(scratch.path()) {
            let input = input?;
            let mut body = loader.bodies(&input)?.remove(0);
            body.name = input
                .path
                .file_name()
                .map(|name| name.display().to_string());
            bodies.push(body);
        }
        Ok(bodies)
    };
    analyse(rules, read_back())
}

fn analyse(rules: &RuleSet, bodies: Result<Vec<Body>>) -> Analysed {
    let mut rows = ModuleRows::new();
    for body in bodies.map_err(|error| format!("bad input: {error}"))? {
        if let Some(name) = body.name.clone() {
            rows.insert(name, labelled_rows(rules, body, &function_results()));
        }
    }
    Ok(rows)
}

/// None if the program is refused. Otherwise its rows, and what becomes of its export.
pub fn rows_and_rows_of_export(program: &str, relations: &[&str]) -> Option<(Rows, Result<Rows>)> {
    let rules = builtin("default");
    let body = rules.program("test.own", program).ok()?.remove(0);
    let scratch = tempfile::tempdir().unwrap();
    let directory = scratch.path().join("export");
    let read_back = || {
        body.facts.export(&directory)?;
        let loader = Loader::new(rules);
        let mut bodies = loader.bodies(&loader.discover(&directory).remove(0)?)?;
        Ok(labelled_rows(rules, bodies.remove(0), relations))
    };
    let of_export = read_back();
    Some((labelled_rows(rules, body, relations), of_export))
}

pub fn annotate(program: &str) -> String {
    annotate_with(builtin("default"), program)
}

fn annotate_with(rules: &RuleSet, program: &str) -> String {
    let bodies = rules.program("test.own", program).unwrap().into_iter();
    let mut analyses = Vec::from_iter(bodies.map(|body| rules.analyse(body).unwrap()));
    ownlog::annotate(&mut analyses).unwrap()
}

/// What `--fix` makes of a program, which then has no errors. It fails if an edit is taken back.
pub fn fix_copies(program: &str) -> Result<String, String> {
    static FINDER: LazyLock<CopyFinder> =
        LazyLock::new(|| CopyFinder::new(ownlog::RuleSet::builtin("copies").unwrap()).unwrap());
    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("test.own");
    std::fs::write(&file, program).unwrap();
    let loader = FINDER.loader();
    let input = loader.discover(&file).remove(0).unwrap();
    let options = FixOptions {
        allow_dirty: true,
        allow_no_vcs: true,
    };
    let fixed = FINDER.fix(&loader, FINDER.find(&loader, &[input]), options);
    match fixed.faults.first() {
        Some(fault) => Err(fault.to_string()),
        None => Ok(std::fs::read_to_string(file).unwrap()),
    }
}
