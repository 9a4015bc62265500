// rustc rejects every public function here, and clones cure each.
use std::collections::HashMap;
use std::rc::Rc;

#[derive(Clone)]
pub struct User { name: String, tags: Vec<String> }
#[derive(Clone)]
pub struct Pair<T>(T, T);
pub struct Token(String);
pub struct Holder { user: User, token: Token }

fn take<T>(_: T) {}
macro_rules! eat { ($value:expr) => { take($value) }; }

pub fn thrice(s: String) { take(s); take(s); take(s); }
pub fn in_loop(s: String) { for _ in 0..3 { take(s); } }
pub fn iterated(v: Vec<String>) -> usize { for s in v { take(s); } v.len() }
pub fn receiver(s: String) -> usize { s.into_bytes().len() + s.len() }
pub fn operand(s: String) { take(s + "é"); take(s); }
pub fn both_arms(c: bool, s: String) { if c { take(s) } else { take(s) } take(s); }
pub fn one_call(s: String) { take((s, s)); }
pub fn question(r: Result<String, ()>) -> Result<(), ()> { take(r?); take(r); Ok(()) }
pub fn shorthand(name: String) { take(User { name, tags: vec![] }); take(name); }
pub fn longhand(name: String) { take(User { name: name, tags: vec![] }); take(name); }
pub fn base(u: User) { take(User { name: String::new(), ..u }); take(u); }
pub fn field(h: Holder) { take(h.user.name); take(h); }
pub fn own_type(h: Holder) { take(h.user); take(h.user); }
pub fn generic_type(p: (Pair<String>, u8)) { take(p.0); take(p); }
pub fn shared_owner(p: (Rc<Token>, HashMap<u8, [String; 2]>)) { take(p.0); take(p.1); take(p); }
pub fn bounded<T: Clone>(t: T) { take(t); take(t); }
pub fn boxed(b: Box<String>) { take(*b); take(b); }
pub fn if_let(o: Option<String>) { if let Some(s) = o { take(s); } take(o); }
pub fn arms(r: Result<String, User>) { match r { Ok(s) => take(s), Err(u) => take(u) } take(r); }
pub fn two_bindings(u: User) { let User { name, tags } = u; take((name, tags, u)); }
pub fn debugged(s: String) { dbg!(s); take(s); }
pub fn listed(s: String) { take(vec![s]); println!("{s}"); }
pub fn own_macro(s: String) { eat!(s); take(s); }
pub fn spawned(s: String) -> usize { std::thread::spawn(move || s.len()); s.len() }
pub fn consumed(s: String) { take(|| take(s)); take(s); }
pub fn changed(mut s: String) { take(move || s.push('a')); take(s); }
pub fn two_captures(a: String, b: User) { take(move || (a.len(), b)); take((a, b)); }
pub fn captured_field(h: Holder) { take(|| take(h.user)); take(h); }
pub fn within_closure(s: String) { take(move || { take(s); take(s); }); }
pub async fn block(s: String) { let f = async move { s.len() }; take(s); f.await; }
pub fn borrowed(s: String) { let r = &s; take(s); take(r); }
pub fn part_borrowed(u: User) { let r = &u.name; take(u); take(r); }
pub fn borrowed_and_captured(s: String) { let r = &s; take(move || s.len()); take(r); }
impl User {
    pub fn itself(self) { take(move || take(self)); take(self); }
}
