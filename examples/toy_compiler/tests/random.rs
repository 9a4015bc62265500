//! Whatever ownlog accepts runs without a leak, a double free or a use after free.

use fastrand::Rng;

use super::try_to_compile;
use crate::toy_compiler::listing::listing;
use crate::toy_compiler::machine::run;

const PROGRAMS: u64 = 200;
const FUNCTIONS: usize = 3;

const TYPES: &str = "struct Pair { a: Text, b: Text }
enum Choice { Neither, One(Text), Both(Pair, Text) }
";

/// Every function is `fN(n: Int, t: Text, p: Pair, c: Choice) -> Text`, and calls only later ones.
/// `n` decides its branches.
struct Writer {
    rng: Rng,
    function: usize,
    names: usize,
}

/// The variables in scope, by type.
#[derive(Clone, Default)]
struct Scope {
    texts: Vec<String>,
    pairs: Vec<String>,
    choices: Vec<String>,
    depth: usize,
    is_in_loop: bool,
}

impl Writer {
    fn one_of<T: ToString>(&mut self, options: &[T]) -> String {
        options[self.rng.usize(..options.len())].to_string()
    }

    fn fresh(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn text_place(&mut self, scope: &Scope) -> String {
        if self.rng.bool() {
            return self.one_of(&scope.texts);
        }
        self.one_of(&scope.pairs) + &self.one_of(&[".a", ".b"])
    }

    fn text(&mut self, scope: &Scope) -> String {
        match self.rng.u8(..6) {
            0 => format!("\"{}\"", self.fresh()),
            1 if self.function + 1 < FUNCTIONS => {
                let callee = self.rng.usize(self.function + 1..FUNCTIONS);
                let text = self.text_place(scope);
                let (pair, choice) = (self.pair(scope), self.choice(scope));
                format!("f{callee}({}, {text}, {pair}, {choice})", self.rng.u8(..4))
            }
            _ => self.text_place(scope),
        }
    }

    fn pair(&mut self, scope: &Scope) -> String {
        if self.rng.u8(..3) > 0 {
            return self.one_of(&scope.pairs);
        }
        format!(
            "Pair({}, {})",
            self.text_place(scope),
            self.text_place(scope)
        )
    }

    fn choice(&mut self, scope: &Scope) -> String {
        match self.rng.u8(..6) {
            0 => "Neither".to_owned(),
            1 => format!("One({})", self.text_place(scope)),
            2 => format!("Both({}, {})", self.pair(scope), self.text_place(scope)),
            _ => self.one_of(&scope.choices),
        }
    }

    fn block(&mut self, mut scope: Scope) -> String {
        scope.depth += 1;
        let mut text = "{\n".to_owned();
        for _ in 0..self.rng.usize(..=if scope.depth == 1 { 6 } else { 2 }) {
            let statement = match self.rng.u8(..10) {
                0..3 => self.declaration(&mut scope),
                3..6 if scope.depth < 3 => self.control(&scope),
                _ => self.action(&scope),
            };
            text += &format!("{statement}\n");
        }
        match self.rng.u8(..10) {
            _ if scope.depth == 1 => text += &format!("return {};", self.text(&scope)),
            0 => text += &format!("return {};", self.text(&scope)),
            1 | 2 if scope.is_in_loop => text += &self.one_of(&["break;", "continue;"]),
            _ => {}
        }
        text + "}"
    }

    fn declaration(&mut self, scope: &mut Scope) -> String {
        let name = self.fresh();
        let keyword = self.one_of(&["let", "scoped"]);
        let (value, list) = match self.rng.u8(..9) {
            0 | 1 => (self.text(scope), &mut scope.texts),
            2 | 3 => (self.pair(scope), &mut scope.pairs),
            4..7 => (self.choice(scope), &mut scope.choices),
            7 => {
                let reference = self.one_of(&["&", "&mut "]) + &self.text_place(scope);
                return format!(
                    "let {name} = {reference}; {} print({name});",
                    self.action(scope)
                );
            }
            _ => {
                let holder = self.one_of(&["let", "scoped"]);
                let text = self.text_place(scope);
                let rest = self.one_of(&["", "drop(g);", "if n < 2 { drop(g); }", "let h = g;"]);
                return format!("{keyword} m = mutex({text}); {holder} g = lock(m); {rest}");
            }
        };
        list.push(name.clone());
        format!("{keyword} {name} = {value};")
    }

    fn action(&mut self, scope: &Scope) -> String {
        match self.rng.u8(..9) {
            0 => format!("print({});", self.text(scope)),
            1 => format!("print({});", self.one_of(&scope.choices)),
            2 | 3 => format!("drop({});", self.text(scope)),
            4 => format!("drop({});", self.pair(scope)),
            5 => format!("drop({});", self.choice(scope)),
            6 => format!("{} = {};", self.text_place(scope), self.text(scope)),
            7 => format!("{} = {};", self.one_of(&scope.pairs), self.pair(scope)),
            _ => format!("{} = {};", self.one_of(&scope.choices), self.choice(scope)),
        }
    }

    fn control(&mut self, scope: &Scope) -> String {
        let mut inner = scope.clone();
        match self.rng.u8(..8) {
            0 | 1 => {
                let test = self.one_of(&["n < 1", "n < 2", "n == 1", "n == 2"]);
                format!(
                    "if {test} {} else {}",
                    self.block(inner),
                    self.block(scope.clone())
                )
            }
            2 => {
                inner.is_in_loop = true;
                let (i, body) = (self.fresh(), self.block(inner));
                format!("let {i} = 0; while {i} < n {{ {i} = {i} + 1; {body} }}")
            }
            3 | 4 => {
                let subject = self.one_of(&scope.choices);
                self.selection(&subject, inner)
            }
            // Only what is scoped is left in part when the arms meet again.
            _ => {
                let (subject, value) = (self.fresh(), self.choice(scope));
                inner.choices.push(subject.clone());
                format!(
                    "scoped {subject} = {value}; {}",
                    self.selection(&subject, inner)
                )
            }
        }
    }

    fn selection(&mut self, subject: &str, mut scope: Scope) -> String {
        let [text, pair] = [self.fresh(), self.fresh()];
        let neither = self.block(scope.clone());
        scope.texts.extend([text.clone(), text.clone()]);
        let one = self.block(scope.clone());
        scope.pairs.extend([pair.clone(), pair.clone()]);
        let both = self.block(scope);
        format!(
            "match {subject} {{ Neither => {neither} One({text}) => {one} \
             Both({pair}, {text}) => {both} }}"
        )
    }

    fn program(&mut self) -> String {
        let mut text = TYPES.to_owned();
        for function in 0..FUNCTIONS {
            self.function = function;
            let [t, p, c] = [(); 3].map(|()| self.one_of(&["", "", "", "owned ", "inout "]));
            let body = self.block(Scope {
                texts: vec!["t".to_owned()],
                pairs: vec!["p".to_owned()],
                choices: vec!["c".to_owned()],
                ..Scope::default()
            });
            text += &format!(
                "fn f{function}(n: Int, {t}t: Text, {p}p: Pair, {c}c: Choice) -> Text {body}\n"
            );
        }
        text += "fn main() { let n = 0; while n < 4 {\n";
        for function in 0..FUNCTIONS {
            for choice in ["Neither", r#"One("x")"#, r#"Both(Pair("x", "y"), "z")"#] {
                text += &format!("f{function}(n, \"t\", Pair(\"a\", \"b\"), {choice});\n");
            }
        }
        text + "n = n + 1; } }"
    }
}

#[test]
fn every_accepted_program_runs_cleanly() {
    let (mut accepted, mut with_flags, mut with_variant_tests) = (0, 0, 0);
    for seed in 0..PROGRAMS {
        let mut writer = Writer {
            rng: Rng::with_seed(seed),
            function: 0,
            names: 0,
        };
        let text = writer.program();
        let program = match try_to_compile(&text) {
            Ok(program) => program,
            Err(error) => {
                assert!(error.starts_with("error["), "seed {seed}: {error}");
                continue;
            }
        };
        let code = listing(&program);
        let failure = run(&program).failure;
        assert_eq!(failure, None, "seed {seed}:\n{text}\n{code}");
        accepted += 1;
        with_flags += u64::from(code.contains('?'));
        with_variant_tests += u64::from(code.contains("if its variant holds"));
    }
    assert!(accepted > PROGRAMS / 2, "{accepted}");
    assert!(
        with_flags.min(with_variant_tests) > PROGRAMS / 10,
        "{with_flags}, {with_variant_tests}"
    );
}
