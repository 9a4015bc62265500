// rustc rejects every public function here, and no clone at the move would cure it.
pub struct Token(String);
#[derive(Clone)]
pub struct Wrapper<T>(T);
impl<T> Wrapper<T> { fn finish(self) {} }

fn take<T>(_: T) {}
macro_rules! by_name { ($name:ident) => { take($name) }; }

pub fn not_clone(t: Token) { take(t); take(t); }
pub fn element(v: Vec<Token>) { for t in v { take(t); } take(v); }
pub fn argument(w: Wrapper<Token>) { w.finish(); take(w); }
pub fn field(p: (Token, u8)) { take(p.0); take(p); }
pub fn unbounded<T>(t: T) { take(t); take(t); }
pub fn object(b: Box<dyn Send>) { take(b); take(b); }
pub fn reference(r: &mut String) { take(r); r.push('a'); }
pub fn optional_reference(r: Option<&mut String>) { r.unwrap().push('a'); take(r); }
pub fn closure(t: Token) { let c = move || take(t); c(); c(); }
pub fn captured(t: Token, s: String) { take(move || (t, s)); take(t); }
pub fn matched(p: (String, Token)) { let (s, _) = p; take((s, p)); }
pub fn name_only(s: String) { by_name!(s); take(s); }
pub fn never_set(c: bool) { let s: String; if c { s = String::new(); } take(s); }
pub fn borrowed(t: Token) { let r = &t; take(t); take(r); }
pub fn borrowed_as_mutable(mut s: String) { let r = &mut s; take(s); take(r); }
pub fn outlived() { let r; { let s = String::new(); r = &s; take(s); } take(r); }
