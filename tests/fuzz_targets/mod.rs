//! What must hold for any bytes at all. `fuzz/` runs these under libFuzzer, and `tests/fuzz.rs` on
//! seeded mutations. Each function panics if it finds a fault, and says whether the input was
//! accepted.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use ownlog::{
    Analysis, Body, Budget, Error, GraphOptions, Loader, Result, RuleSet, Severity,
    render_diagnostics,
};

static DEFAULT: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::builtin("default").unwrap());

/// Enough for any sensible rule file on [`SMALL_PROGRAM`].
const SMALL_BUDGET: Budget = Budget {
    time: Duration::from_millis(200),
    memory: 4 << 20,
};
const SMALL_PROGRAM: &str = "move_only { p.a }
    block B0 { def(p); borrow(r, p); goto B0, B1; } block B1 { consume(p.a); use(r); }";

/// A program is refused with a message, or is analysed, and its annotation is a program too.
pub fn program(data: &[u8]) -> bool {
    let run = || {
        let bodies = DEFAULT.program("fuzz.own", &String::from_utf8_lossy(data))?;
        let mut analyses = bodies
            .into_iter()
            .map(|body| DEFAULT.analyse(body))
            .collect::<Result<Vec<_>>>()?;
        for analysis in &mut analyses {
            report(&DEFAULT, analysis)?;
        }
        let annotated = ownlog::annotate(&mut analyses)?;
        if let Err(error) = DEFAULT.program("annotated.own", &annotated) {
            panic!("the annotation is no program:\n{annotated}\n{error}");
        }
        Ok(())
    };
    is_accepted(run())
}

/// A rule file is refused with a message, or runs until it is done or over its budget. Its rows
/// are worded, drawn, explained and annotated.
pub fn rules(data: &[u8]) -> bool {
    let run = || {
        let mut rules = RuleSet::parse("fuzz.dl", &String::from_utf8_lossy(data))?;
        rules.budget = SMALL_BUDGET;
        for warning in rules.warnings() {
            assert!(warning.render_warning(false).starts_with("warning"));
        }
        let body = rules.program("small.own", SMALL_PROGRAM)?.remove(0);
        let mut analysis = rules.analyse(body)?;
        let rows = report(&rules, &mut analysis)?;
        draw(&mut analysis)?;
        explain(&rules, &mut analysis, &rows)?;
        // Most rules lack what an annotation needs, which is no reason to refuse them.
        let mut analyses = [analysis];
        is_accepted(ownlog::annotate(&mut analyses).map(drop));
        is_accepted(ownlog::annotate_swift(&mut analyses).map(drop));
        Ok(())
    };
    // An include could name any file on the machine.
    !data.windows("include".len()).any(|word| word == b"include") && is_accepted(run())
}

/// A fact directory is refused with a message, or gives the same rows as its export. In `data`,
/// each file is `@`, the name of its relation, a newline and its contents.
pub fn facts(data: &[u8]) -> bool {
    let scratch = tempfile::tempdir().unwrap();
    let [input, export] = ["input", "export"].map(|name| scratch.path().join(name));
    std::fs::create_dir(&input).unwrap();
    for file in data.split(|&byte| byte == b'@') {
        let length = file
            .iter()
            .take(40)
            .take_while(|&&byte| byte.is_ascii_lowercase() || byte == b'_')
            .count();
        if let (name @ [_, ..], [b'\n', contents @ ..]) = file.split_at(length) {
            std::fs::write(
                input.join(format!("{}.facts", name.escape_ascii())),
                contents,
            )
            .unwrap();
        }
    }
    let run = || {
        let body = read(&input)?;
        body.facts.export(&export)?;
        let rows = report(&DEFAULT, &mut DEFAULT.analyse(body)?)?;
        let again = read(&export).unwrap_or_else(|error| panic!("the export is refused: {error}"));
        assert_eq!(rows, report(&DEFAULT, &mut DEFAULT.analyse(again)?)?);
        Ok(())
    };
    is_accepted(run())
}

fn read(directory: &Path) -> Result<Body> {
    let loader = Loader::new(&DEFAULT);
    Ok(loader
        .bodies(&loader.discover(directory).remove(0)?)?
        .remove(0))
}

/// Words all the diagnostics, and gives the rows of the outputs.
fn report(rules: &RuleSet, analysis: &mut Analysis<'_>) -> Result<BTreeSet<(String, Vec<String>)>> {
    let diagnostics = analysis.diagnostics(Severity::Listing)?;
    assert_eq!(
        render_diagnostics(&diagnostics, "fuzz", false).is_empty(),
        diagnostics.is_empty()
    );
    let has_error = diagnostics
        .iter()
        .any(|diagnostic| diagnostic.severity == Severity::Error);
    assert_eq!(
        has_error,
        analysis.count_marked(Severity::Error)? > 0,
        "errors and their diagnostics"
    );
    let mut rows = BTreeSet::new();
    for output in rules.outputs() {
        rows.extend(
            analysis
                .rows(output)?
                .to_vec()
                .into_iter()
                .map(|row| (output.to_owned(), row)),
        );
    }
    Ok(rows)
}

fn draw(analysis: &mut Analysis<'_>) -> Result<()> {
    let graph = analysis.graph(&GraphOptions::default())?;
    assert!(graph.to_dot().starts_with("digraph"));
    assert!(graph.to_html().contains("</svg>"));
    Ok(())
}

/// Explains the first rows of each output, and why one with the columns of a row reversed is or is
/// not there.
fn explain(
    rules: &RuleSet,
    analysis: &mut Analysis<'_>,
    rows: &BTreeSet<(String, Vec<String>)>,
) -> Result<()> {
    for output in rules.outputs() {
        let text = analysis.explain(&output.parse()?)?;
        let first = rows.iter().find(|(relation, _)| relation == output);
        let is_absent = text.lines().next().unwrap().ends_with(" is not derived");
        assert_eq!(is_absent, first.is_none(), "{text}");
        if let Some((_, row)) = first {
            let reversed: Vec<String> = row.iter().rev().map(|cell| format!("{cell:?}")).collect();
            let pattern = format!("{output}({})", reversed.join(", ")).parse();
            is_accepted(pattern.and_then(|it| analysis.explain(&it)).map(drop));
        }
    }
    Ok(())
}

fn is_accepted(result: Result<(), Error>) -> bool {
    result
        .inspect_err(|error| assert!(error.render(false).starts_with("error")))
        .is_ok()
}
