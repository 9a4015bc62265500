//! Random Swift functions, with one statement on each line.

use std::ops::Range;

use fastrand::Rng;

pub const PRELUDE: &str = r#"struct H: ~Copyable { var n = 0; deinit {} }
struct P: ~Copyable { var a: H; var b: H; var n: Int; var node: Node }
struct D: ~Copyable { var a: H; var n: Int; deinit {} }
enum E: ~Copyable { case one(H), two(H, Node), none }
class Base {}
final class Node: Base { @_silgen_name("initNode") override init() }
struct S { var l: Node; var r: Node }
final class Owner { var h = H() }
struct Oops: Error {}
@_silgen_name("flip") func flip() -> Bool
@_silgen_name("risk") func risk() throws
@_silgen_name("count") func count(_ n: Int)
@_silgen_name("run") func run(_ body: () -> Void)
@_silgen_name("keep") func keep(_ body: @escaping () -> Void)
@_silgen_name("owner") func owner() -> Owner
@_silgen_name("make") func make<T: ~Copyable>() -> T
@_silgen_name("look") func look<T: ~Copyable>(_ value: borrowing T)
@_silgen_name("take") func take<T: ~Copyable>(_ value: consuming T)
@_silgen_name("edit") func edit<T: ~Copyable>(_ value: inout T)
@_silgen_name("both") func both(_ kept: borrowing H, _ given: consuming H)
@_silgen_name("link") func link(_ kept: Node, _ given: __owned Node)
@_silgen_name("pair") func pair(_ first: __owned Node, _ second: __owned Node)
@_silgen_name("eatBase") func eatBase(_ value: __owned Base)
@_silgen_name("eatMaybe") func eatMaybe(_ value: __owned Node?)
@_silgen_name("peekMaybe") func peekMaybe(_ value: Node?)
"#;

/// The types that have functions of their own: `newH`, `peekH`, `eatH` and `tryH`.
const CONCRETE: [&str; 6] = ["H", "P", "D", "E", "Node", "S"];

/// What the functions are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// Every kind of type and binding. About half of the functions have an error.
    Errors,
    /// Only `let`s and borrowed parameters of one class, which stay SSA values.
    PlainValues,
    /// The same with owned parameters, fields, casts and optionals.
    ForwardedValues,
}

#[derive(Clone, Copy, PartialEq)]
enum Binding {
    Let,
    Var,
    Borrowing,
    Consuming,
    Inout,
    Owned,
    Plain,
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: &'static str,
    binding: Binding,
    /// A rough guess, which only steers how many functions have errors.
    is_spent: bool,
}

impl Variable {
    fn is_mutable(&self) -> bool {
        matches!(
            self.binding,
            Binding::Var | Binding::Consuming | Binding::Inout
        )
    }

    fn is_copyable(&self) -> bool {
        matches!(self.ty, "Node" | "S" | "U")
    }
}

pub struct Program {
    pub lines: Vec<String>,
    /// The name of each function, and its lines, counted from 1.
    pub functions: Vec<(String, Range<usize>)>,
}

struct Generator {
    rng: Rng,
    dialect: Dialect,
    lines: Vec<String>,
    scope: Vec<Variable>,
    names: usize,
    depth: usize,
    loops: usize,
}

pub fn program(dialect: Dialect, seeds: Range<u64>) -> Program {
    let mut lines: Vec<String> = PRELUDE.lines().map(str::to_owned).collect();
    for ty in CONCRETE {
        let (borrowing, consuming) = if ty.len() > 1 || ty == "S" {
            ("", "__owned ")
        } else {
            ("borrowing ", "consuming ")
        };
        lines.push(format!("@_silgen_name(\"new{ty}\") func new{ty}() -> {ty}"));
        lines.push(format!(
            "@_silgen_name(\"peek{ty}\") func peek{ty}(_ value: {borrowing}{ty})"
        ));
        lines.push(format!(
            "@_silgen_name(\"eat{ty}\") func eat{ty}(_ value: {consuming}{ty})"
        ));
        lines.push(format!(
            "@_silgen_name(\"try{ty}\") func try{ty}(_ value: {consuming}{ty}) throws"
        ));
    }
    let mut functions = Vec::new();
    for seed in seeds {
        let (start, name) = (lines.len() + 1, format!("fn{seed}x"));
        let mut generator = Generator {
            rng: Rng::with_seed(seed),
            dialect,
            lines,
            scope: Vec::new(),
            names: 0,
            depth: 0,
            loops: 0,
        };
        generator.function(&name);
        lines = generator.lines;
        functions.push((name, start..lines.len() + 1));
    }
    Program { lines, functions }
}

fn call(verb: &str, ty: &str, argument: &str) -> String {
    match verb {
        _ if CONCRETE.contains(&ty) => format!("{verb}{ty}({argument})"),
        "new" => format!("make() as {ty}"),
        "peek" => format!("look({argument})"),
        _ => format!("take({argument})"),
    }
}

impl Generator {
    fn line(&mut self, text: String) {
        self.lines.push("    ".repeat(self.depth) + &text);
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn ty(&mut self) -> &'static str {
        match self.dialect {
            Dialect::Errors => self.pick(&[
                "H", "H", "H", "P", "P", "D", "E", "H?", "T", "Node", "Node", "S", "U",
            ]),
            Dialect::PlainValues => "Node",
            Dialect::ForwardedValues => self.pick(&["Node", "Node", "S"]),
        }
    }

    fn declare(&mut self, ty: &'static str, binding: Binding) -> String {
        self.names += 1;
        let name = format!("v{}", self.names);
        self.scope.push(Variable {
            name: name.clone(),
            ty,
            binding,
            is_spent: false,
        });
        name
    }

    fn function(&mut self, name: &str) {
        let mut parameters = Vec::new();
        for _ in 0..self.rng.usize(1..4) {
            let ty = self.ty();
            let mut kinds = Vec::from_iter(
                (self.dialect != Dialect::PlainValues).then_some((Binding::Owned, "__owned ")),
            );
            if matches!(ty, "Node" | "S" | "U") {
                kinds.push((Binding::Plain, ""));
            }
            if self.dialect == Dialect::Errors {
                kinds.extend([
                    (Binding::Borrowing, "borrowing "),
                    (Binding::Consuming, "consuming "),
                    (Binding::Inout, "inout "),
                ]);
            }
            let (binding, word) = self.pick(&kinds);
            parameters.push(format!("_ {}: {word}{ty}", self.declare(ty, binding)));
        }
        let generics = if self.dialect == Dialect::Errors {
            "<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], "
        } else {
            "("
        };
        self.line(format!(
            "func {name}{generics}{}) throws {{",
            parameters.join(", ")
        ));
        let length = self.rng.usize(2..7);
        self.block(length, |_| {});
        self.line("}".to_owned());
    }

    /// `bind` declares the variables of a pattern.
    fn block(&mut self, length: usize, bind: impl FnOnce(&mut Self)) {
        let outer = self.scope.len();
        self.depth += 1;
        bind(self);
        (0..length).for_each(|_| self.statement());
        if self.depth > 1 && self.rng.u8(..4) == 0 {
            let exits = [
                "return",
                "throw Oops()",
                "fatalError()",
                "break",
                "continue",
            ];
            let exit = self.pick(&exits[..if self.loops > 0 { 5 } else { 3 }]);
            self.line(exit.to_owned());
        }
        self.depth -= 1;
        self.scope.truncate(outer);
    }

    fn nested(&mut self, head: &str) {
        self.line(head.to_owned());
        let length = self.rng.usize(1..4);
        self.block(length, |_| {});
    }

    fn statement(&mut self) {
        match self.rng.u8(..if self.depth < 4 { 20 } else { 15 }) {
            0..3 => {
                let ty = self.ty();
                let is_var = self.dialect == Dialect::Errors && self.rng.bool();
                let name = self.declare(ty, if is_var { Binding::Var } else { Binding::Let });
                let (keyword, value) = (if is_var { "var" } else { "let" }, call("new", ty, ""));
                if self.dialect == Dialect::Errors && self.rng.u8(..5) == 0 {
                    self.line(format!("{keyword} {name}: {ty}"));
                    self.line(format!(
                        "if flip() {{ {name} = {value} }} else {{ try risk(); {name} = {value} }}"
                    ));
                } else {
                    self.line(format!("{keyword} {name} = {value}"));
                }
            }
            3..15 if self.dialect == Dialect::Errors => self.access(),
            3..15 => self.value_access(),
            15..18 => {
                self.nested("if flip() {");
                if self.rng.bool() {
                    self.nested("} else {");
                }
                self.line("}".to_owned());
            }
            18 => {
                let (head, tail) =
                    self.pick(&[("while flip() {", "}"), ("repeat {", "} while flip()")]);
                self.loops += 1;
                self.nested(head);
                self.loops -= 1;
                self.line(tail.to_owned());
            }
            _ => {
                self.line("do {".to_owned());
                self.block(2, |this| this.line("try risk()".to_owned()));
                self.nested("} catch {");
                self.line("}".to_owned());
            }
        }
    }

    fn value_access(&mut self) {
        let Variable { name, ty, .. } = self.scope[self.rng.usize(..self.scope.len())].clone();
        let other = self.scope[self.rng.usize(..self.scope.len())].clone();
        let text = match (
            self.rng.u8(..if self.dialect == Dialect::PlainValues {
                9
            } else {
                13
            }),
            ty,
        ) {
            (0..3, _) => call("eat", ty, &name),
            (3, _) => format!("try {}", call("try", ty, &name)),
            (4, _) => format!("let {} = {name}", self.declare(ty, Binding::Let)),
            (5, "Node") if other.ty == ty => format!("pair({name}, {})", other.name),
            (6, "Node") if other.ty == ty => format!("link({name}, {})", other.name),
            (9, "Node") => format!("eatBase({name})"),
            (10, "Node") => format!("eatMaybe({name})"),
            (11, "Node") => format!("peekMaybe({name})"),
            (12, _) if other.ty == ty => {
                format!(
                    "let {} = flip() ? {name} : {}",
                    self.declare(ty, Binding::Let),
                    other.name
                )
            }
            (5 | 9 | 10, "S") => format!("eatNode({name}.{})", self.pick(&["l", "r"])),
            (6 | 11, "S") => format!("peekNode({name}.l)"),
            _ => call("peek", ty, &name),
        };
        self.line(text);
    }

    fn access(&mut self) {
        let fresh: Vec<usize> = (0..self.scope.len())
            .filter(|&index| !self.scope[index].is_spent)
            .collect();
        let index = if fresh.is_empty() || self.rng.u8(..6) == 0 {
            self.rng.usize(..self.scope.len())
        } else {
            self.pick(&fresh)
        };
        let variable = self.scope[index].clone();
        let (mut place, mut ty) = (variable.name.clone(), variable.ty);
        let is_part = matches!(ty, "P" | "D" | "S") && self.rng.bool();
        if is_part {
            let (field, part) = match ty {
                "P" => self.pick(&[("a", "H"), ("a", "H"), ("b", "H"), ("node", "Node")]),
                "D" => ("a", "H"),
                _ => ("l", "Node"),
            };
            (place, ty) = (format!("{place}.{field}"), part);
        }
        let is_unlikely =
            variable.binding == Binding::Borrowing || (variable.is_spent && !variable.is_mutable());
        let choice = match self.rng.u8(..24) {
            _ if variable.is_spent && variable.is_mutable() && self.rng.u8(..4) > 0 => 0,
            10.. if is_unlikely && self.rng.u8(..4) > 0 => 4,
            choice => choice,
        };
        let moved = if is_part
            || (!variable.is_copyable() && self.rng.u8(..4) > 0)
            || self.rng.u8(..4) == 0
        {
            place.clone()
        } else {
            format!("consume {place}")
        };
        self.scope[index].is_spent = choice >= 10 || (variable.is_spent && choice >= 2);
        let text = match choice {
            0..2 if variable.is_mutable() => format!("{place} = {}", call("new", ty, "")),
            2 if variable.is_mutable() => format!("edit(&{place})"),
            3 if matches!(ty, "H" | "P" | "D") => format!("count({place}.n)"),
            5 => format!("look({place})"),
            6 if !variable.is_copyable() => format!("run {{ {} }}", call("peek", ty, &place)),
            7 if !variable.is_copyable() => format!("defer {{ {} }}", call("peek", ty, &place)),
            8 if self.rng.bool() => format!("_ = {place}"),
            8 if variable.is_copyable() => {
                call("eat", ty, &format!("copy {}", variable.name)).replace("eatNode", "take")
            }
            9 if !variable.is_copyable()
                && matches!(variable.binding, Binding::Let | Binding::Var) =>
            {
                format!("keep {{ {} }}", call("peek", ty, &place))
            }
            0..10 => call("peek", ty, &place),
            10..12 if ty == "E" => return self.switch(&place, choice == 10),
            10..13 if ty == "H?" => {
                let name = format!("v{}", self.names + 1);
                self.line(format!("if let {name} = {place} {{"));
                self.block(2, |this| drop(this.declare("H", Binding::Let)));
                "}".to_owned()
            }
            12 if ty == "H" && !variable.is_mutable() && self.rng.bool() => {
                format!("both({place}, {place})")
            }
            13 => format!("let _ = {moved}"),
            14 => format!("let {} = {moved}", self.declare(ty, Binding::Let)),
            15 => format!("var {} = {moved}", self.declare(ty, Binding::Var)),
            16 if CONCRETE.contains(&ty) => format!("try {}", call("try", ty, &moved)),
            17 => format!("take({moved})"),
            18 if ty == "H" => format!("eatE(.one({moved}))"),
            19 if ty == "H" => format!("owner().h = {moved}"),
            20..22 if variable.is_mutable() => {
                self.line(call("eat", ty, &moved));
                self.scope[index].is_spent = false;
                format!("{} = {}", variable.name, call("new", variable.ty, ""))
            }
            _ => call("eat", ty, &moved),
        };
        self.line(text);
    }

    fn switch(&mut self, subject: &str, consumes: bool) {
        self.line(format!(
            "switch {}{subject} {{",
            if consumes { "consume " } else { "" }
        ));
        let binding = if consumes {
            Binding::Let
        } else {
            Binding::Borrowing
        };
        self.line(format!("case .one(let v{}):", self.names + 1));
        self.block(2, |this| drop(this.declare("H", binding)));
        self.line(format!("case .two(let v{}, _):", self.names + 1));
        self.block(1, |this| drop(this.declare("H", binding)));
        self.nested("case .none:");
        self.line("}".to_owned());
    }
}
