//! Which `let` a name refers to. Only those that are given a copy are of interest.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub struct Binding {
    /// The offset of the copying method's name.
    pub copy: u32,
    /// How many `move` closures and blocks are around the `let`.
    pub moves: usize,
}

#[derive(Default)]
pub struct Scopes {
    /// The innermost is last. One that holds no copy is there only to hide another.
    bindings: FxHashMap<String, Vec<Option<Binding>>>,
    order: Vec<String>,
}

impl Scopes {
    pub fn bind(&mut self, name: &str, binding: Option<Binding>) {
        if binding.is_some() || self.find(name).is_some() {
            let name = plain(name).to_owned();
            self.bindings.entry(name.clone()).or_default().push(binding);
            self.order.push(name);
        }
    }

    pub fn find(&self, name: &str) -> Option<Binding> {
        *self.bindings.get(plain(name))?.last()?
    }

    pub fn depth(&self) -> usize {
        self.order.len()
    }

    /// Ends all that was bound since `depth` gave this.
    pub fn leave(&mut self, depth: usize) {
        for name in self.order.drain(depth..) {
            self.bindings.entry(name).or_default().pop();
        }
    }
}

fn plain(name: &str) -> &str {
    name.strip_prefix("r#").unwrap_or(name)
}
