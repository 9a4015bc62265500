//! Functions that move, borrow and assign the parts of one variable.

use fastrand::Rng;

use super::subjects::{SUBJECTS, Subject};

pub fn function(rng: &mut Rng) -> String {
    let subject = &SUBJECTS[rng.usize(..SUBJECTS.len())];
    let is_async = rng.u8(..5) == 0;
    let keyword = if is_async { "async " } else { "" };
    let ty = subject.ty;
    let head = match rng.u8(..12) {
        0 => format!(") {{\nlet mut x: {ty};\nif c {{ x = new(); }}"),
        1 => format!(") {{\nlet mut x: {ty};\nx = new();"),
        _ => format!(", mut x: {ty}) {{"),
    };
    let mut writer = Writer {
        rng,
        subject,
        is_async,
        uses: Vec::new(),
    };
    let body = writer.block(0);
    format!("pub {keyword}fn NAME(c: bool, i: usize{head}\n{body}}}")
}

struct Writer<'r> {
    rng: &'r mut Rng,
    subject: &'static Subject,
    is_async: bool,
    /// For each borrow in scope, a statement that uses it.
    uses: Vec<String>,
}

impl Writer<'_> {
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
