//! Random functions that are well typed, and may or may not pass the borrow checker.

use fastrand::Rng;

pub const PRELUDE: &str = "\
pub struct Pair { a: String, b: String, n: u8 }
pub struct Nest { p: Pair, s: String }
pub enum Shape { One(String), Two { a: String, n: u8 }, Empty }
pub struct Guard<'a, T>(&'a T);
impl<T> Drop for Guard<'_, T> { fn drop(&mut self) {} }
fn new<T>() -> T { loop {} }
fn take<T>(_: T) {}
fn look<T: ?Sized>(_: &T) {}
fn both<T, U>(_: T, _: U) {}
fn pick<'a, T>(x: &'a T, _: &'a T) -> &'a T { x }
async fn pause() {}
async fn hold<T>(_: &T) {}
";

/// The variable `x` that a function is about.
struct Subject {
    ty: &'static str,
    /// The places that can be moved out of, and the others.
    movable: &'static [&'static str],
    fixed: &'static [&'static str],
    /// Statements that suit only this type.
    special: &'static [&'static str],
}

const SUBJECTS: [Subject; 10] = [
    Subject {
        ty: "String",
        movable: &["x"],
        fixed: &[],
        special: &[
            "println!(\"{x}\");",
            "assert_eq!(x, \"\");",
            "take(vec![x]);",
            "x.truncate(x.len());",
        ],
    },
    Subject {
        ty: "Pair",
        movable: &["x", "x.a", "x.b"],
        fixed: &["x.n"],
        special: &[
            "let Pair { a, .. } = x;",
            "take(Pair { a: new(), ..x });",
            "x.n += 1;",
            "take(x.n);",
        ],
    },
    Subject {
        ty: "Nest",
        movable: &["x", "x.p", "x.p.a", "x.s"],
        fixed: &["x.p.n", "x.p.b"],
        special: &[
            "let Nest { p: Pair { ref b, .. }, s } = x;",
            "both(&mut x.p.a, &x.s);",
        ],
    },
    Subject {
        ty: "Box<Pair>",
        movable: &["x", "(*x)", "x.a", "x.b"],
        fixed: &["x.n"],
        special: &["take(x.n);", "both(&mut x.a, &mut x.b);"],
    },
    Subject {
        ty: "(String, Box<String>, u8)",
        movable: &["x", "x.0", "x.1", "(*x.1)"],
        fixed: &["x.2"],
        special: &["let (a, _, n) = x;", "let (_, _, n) = x;"],
    },
    Subject {
        ty: "Shape",
        movable: &["x"],
        fixed: &[],
        special: &[
            "if let Shape::One(s) = x { take(s); }",
            "if let Shape::Two { n, .. } = x { take(n); }",
            "match x { Shape::Two { a, n } if n > 0 => take(a), _ => {} }",
            "match x { Shape::One(ref mut s) => s.clear(), _ => x = new() }",
            "if let Shape::One(s) = &x { x = new(); look(s); }",
            "take(matches!(x, Shape::Empty));",
        ],
    },
    Subject {
        ty: "[String; 3]",
        movable: &["x"],
        fixed: &["x[0]", "x[i]"],
        special: &[
            "let [a, ..] = x;",
            "let [.., z] = x;",
            "let [_, rest @ ..] = x;",
            "let [_, ref b, _] = x;",
            "let [ref front @ .., _] = x;",
            "let [a, rest @ ..] = x;",
            "let [front @ .., ref z] = x;",
        ],
    },
    Subject {
        ty: "Vec<u8>",
        movable: &["x"],
        fixed: &["x[i]"],
        special: &[
            "x.push(x.len() as u8);",
            "{ let e = &x[0]; x.push(*e); }",
            "x.push({ x.clear(); 0 });",
            "for e in &x { x.push(*e); }",
            "for e in x {}",
        ],
    },
    Subject {
        ty: "&mut Pair",
        movable: &["x"],
        fixed: &["(*x)", "x.a", "x.b", "x.n"],
        special: &[
            "std::mem::swap(&mut x.a, &mut x.b);",
            "both(&mut x.a, &x.a);",
        ],
    },
    Subject {
        ty: "&mut [String]",
        movable: &["x"],
        fixed: &["x[0]", "x[i]"],
        special: &[
            "if let [a, .., z] = x { both(a, z); }",
            "x.swap(0, x.len());",
            "take(x.len());",
        ],
    },
];

/// One statement a line.
pub fn function(name: &str, seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    if rng.u8(..6) == 0 {
        return lifetimes(name, &mut rng);
    }
    let (subject, is_async) = (&SUBJECTS[rng.usize(..SUBJECTS.len())], rng.u8(..5) == 0);
    let (keyword, ty) = (if is_async { "async " } else { "" }, subject.ty);
    let head = match rng.u8(..12) {
        0 => format!(") {{\nlet mut x: {ty};\nif c {{ x = new(); }}"),
        1 => format!(") {{\nlet mut x: {ty};\nx = new();"),
        _ => format!(", mut x: {ty}) {{"),
    };
    let body = Writer {
        rng,
        subject,
        is_async,
        uses: Vec::new(),
    }
    .block(0);
    format!("pub {keyword}fn {name}(c: bool, i: usize{head}\n{body}}}\n")
}

struct Writer {
    rng: Rng,
    subject: &'static Subject,
    is_async: bool,
    /// For each borrow in scope, a statement that uses it.
    uses: Vec<String>,
}

impl Writer {
    fn block(&mut self, depth: usize) -> String {
        let (outer, length) = (self.uses.len(), if depth == 0 { 2..5 } else { 1..3 });
        let mut text: String = (0..self.rng.usize(length))
            .map(|_| self.statement(depth) + "\n")
            .collect();
        for last_use in self
            .uses
            .split_off(outer)
            .into_iter()
            .filter(|_| self.rng.u8(..3) > 0)
        {
            text += &(last_use + "\n");
        }
        text
    }

    fn statement(&mut self, depth: usize) -> String {
        let Subject {
            movable,
            fixed,
            special,
            ..
        } = *self.subject;
        let owned = *self.rng.choice(movable).unwrap();
        let place = self.rng.choice([movable, fixed].concat()).unwrap();
        match self.rng.u8(..if depth < 2 { 20 } else { 16 }) {
            0 | 1 => format!("take({owned});"),
            2 => format!("look(&{place});"),
            3 | 4 => format!("{place} = new();"),
            5..=7 => (*self.rng.choice(special).unwrap()).to_owned(),
            8..=11 => self.borrow(place, owned),
            12 | 13 if self.is_async => format!("hold(&{place}).await;"),
            14 if self.is_async => "pause().await;".to_owned(),
            12 => format!("let _ = {owned};"),
            13 => format!("take(&mut {place});"),
            14 | 15 => self
                .rng
                .choice(&self.uses)
                .cloned()
                .unwrap_or_else(|| format!("look(&{place});")),
            16 => format!(
                "if c {{\n{}}} else {{\n{}}}",
                self.block(depth + 1),
                self.block(depth + 1)
            ),
            17 => format!("while c {{\n{}}}", self.block(depth + 1)),
            18 => format!("loop {{\n{}if c {{ break; }}\n}}", self.block(depth + 1)),
            _ => format!(
                "match i {{\n0 => {{\n{}return;\n}}\n_ => {{}}\n}}",
                self.block(depth + 1)
            ),
        }
    }

    fn borrow(&mut self, place: &str, owned: &str) -> String {
        let r = format!("r{}", self.uses.len());
        let (value, last_use) = match self.rng.u8(..10) {
            0 | 1 => (format!("&{place}"), format!("look({r});")),
            2 | 3 => (format!("&mut {place}"), format!("*{r} = new();")),
            4 => (format!("Guard(&{place})"), format!("drop({r});")),
            5 => (format!("|| look(&{place})"), format!("{r}();")),
            6 => (format!("|| {place} = new()"), format!("{r}();")),
            7 => (format!("|| take({owned})"), format!("{r}();")),
            8 => (
                format!("async {{ hold(&{place}).await }}"),
                format!("look(&{r});"),
            ),
            _ => (
                format!("{{ let local = new(); pick(&{place}, &local) }}"),
                format!("look({r});"),
            ),
        };
        self.uses.push(last_use);
        format!("let mut {r} = {value};")
    }
}

/// A reference of one lifetime goes, by some way, to where another is needed.
fn lifetimes(name: &str, rng: &mut Rng) -> String {
    let bounds = rng
        .choice(["", "", "'a: 'b", "'b: 'a", "'a: 'c, 'c: 'b", "'a: 'static"])
        .unwrap();
    let source = rng.choice(["x", "x", "y", "&local", "&0", "&p.n"]).unwrap();
    let ways = [
        "pick(r, y)",
        "if c { r } else { y }",
        "(|| r)()",
        "*Box::new(r)",
        "Some(r).map(|e| e).unwrap()",
        "{ let mut v = Vec::new(); v.push(r); v[0] }",
        "{ look(r); y }",
    ];
    let way = rng.choice(ways).unwrap();
    let sinks = [
        "r",
        "*out = r;\ny",
        "(|| *out = r)();\ny",
        "take(async { *out = r });\ny",
        "take::<&'static u8>(r);\ny",
        "take(|e: &u8| *out = e);\ny",
    ];
    let sink = rng.choice(sinks).unwrap();
    format!(
        "pub fn {name}<'a, 'b, 'c>(c: bool, x: &'a u8, y: &'b u8, p: &'c Pair, out: &mut &'b u8) -> &'b u8\n\
         where {bounds} {{\nlet local = 0;\nlet r = {source};\nlet r = {way};\n{sink}\n}}\n"
    )
}
