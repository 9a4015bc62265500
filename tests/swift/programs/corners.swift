// One corner of the language on each line that is not indented. swiftc rejects about half of them.
struct H: ~Copyable { var n = 0; deinit {} }
struct P: ~Copyable { var a: H; var b: H; var n: Int; var node: Node }
struct D: ~Copyable { var a: H; var n: Int; deinit {} }
enum E: ~Copyable { case one(H), two(H, Node), none }
class Base {}
final class Node: Base { @_silgen_name("i") override init() }
struct S { var l: Node; var r: Node }
struct Oops: Error {}
@_silgen_name("flip") func flip() -> Bool
@_silgen_name("risk") func risk() throws
@_silgen_name("count") func count(_ n: Int)
@_silgen_name("run") func run(_ body: () -> Void)
@_silgen_name("keep") func keep(_ body: @escaping () -> Void)
@_silgen_name("look") func look<T: ~Copyable>(_ value: borrowing T)
@_silgen_name("take") func take<T: ~Copyable>(_ value: consuming T)
@_silgen_name("edit") func edit<T: ~Copyable>(_ value: inout T)
@_silgen_name("both") func both(_ kept: borrowing H, _ given: consuming H)
@_silgen_name("link") func link(_ kept: Node, _ given: __owned Node)
@_silgen_name("pair") func pair(_ first: __owned Node, _ second: __owned Node)
@_silgen_name("peekH") func peekH(_ value: borrowing H)
@_silgen_name("eatH") func eatH(_ value: consuming H)
@_silgen_name("newP") func newP() -> P
@_silgen_name("peekP") func peekP(_ value: borrowing P)
@_silgen_name("eatP") func eatP(_ value: consuming P)
@_silgen_name("newD") func newD() -> D
@_silgen_name("peekE") func peekE(_ value: borrowing E)
@_silgen_name("eatE") func eatE(_ value: consuming E)
@_silgen_name("newNode") func newNode() -> Node
@_silgen_name("peekNode") func peekNode(_ value: Node)
@_silgen_name("eatNode") func eatNode(_ value: __owned Node)
@_silgen_name("newS") func newS() -> S
struct Q: ~Copyable { var p: P; var h: H; var s: String }
struct W<T: ~Copyable>: ~Copyable { var v: T; var w: T; var k: Int }
struct Pt { var x = 0; var y = 0 }
struct R: ~Copyable { var pt = Pt(); var h = H(); var c: H { H() }; var y: H { _read { yield h } }; mutating func m() {}; consuming func c2() {}; borrowing func b() {}; subscript(i: Int) -> Int { get { 1 } set {} } }
enum G<T: ~Copyable>: ~Copyable { case a(T), b(Node), c }
protocol NP: ~Copyable { consuming func fin(); borrowing func see() }
let gl = H()
struct X: ~Copyable { var n = 0; deinit {}
consuming func e1() { if flip() { discard self } }
consuming func e2() { if flip() { discard self } else { _ = consume self } }
consuming func e3() { discard self; count(n) }
consuming func e4() { if flip() { fatalError() }; discard self }
consuming func e5() throws { try risk(); discard self }
mutating func e6() { take(self) }
borrowing func e7() { take(self) }
func e8() -> X { self }
consuming func e9() { discard self; self = X(); take(self) }
}
struct Y: ~Copyable { var a: H; var b: H
init(e1: Int) { a = H(); eatH(a); b = H() }
init(e2: Int) { a = H(); b = H(); take(self) }
init(e3: consuming H) { a = e3; b = e3 }
init(e4: borrowing H) { a = e4; b = H() }
deinit { eatH(a); peekH(a) }
}
func g1(_ q: consuming Q) { eatH(q.p.a); count(q.p.n); eatH(q.h); peekH(q.p.b) }
func g2(_ q: consuming Q) { eatH(q.p.a); peekP(q.p) }
func g3(_ q: __owned Q) { eatH(q.p.a); count(q.p.n); print(q.s); eatH(q.p.b) }
func g4(_ q: __owned Q) { eatP(q.p); count(q.p.n) }
func g5<T: ~Copyable>(_ w: consuming W<T>) { take(w.v); take(w.w); count(w.k) }
func g6<T: ~Copyable>(_ w: __owned W<T>) { take(w.v); look(w.v) }
func g7<T: ~Copyable>(_ w: borrowing W<T>) { look(w.v); count(w.k) }
func g8<T: ~Copyable>(_ w: borrowing W<T>) { take(w.v) }
func g9(_ w: borrowing W<H>) { eatH(w.v) }
func h1(_ w: borrowing W<Node>) { eatNode(w.v) }
func h2() { let r = R(); let p = r.pt; take(r); count(p.x) }
func h3() { let r = R(); eatH(r.c); eatH(r.c); r.b(); r.c2() }
func h4() { let r = R(); eatH(r.y) }
func h5() { var r = R(); r.c2(); r.m() }
func h6() { var r = R(); r.c2(); r[0] = 1 }
func h7() { var r = R(); r.c2(); r.pt.x = 1 }
func h8() { var r = R(); eatH(r.h); r.pt.x = 1 }
func h9<T: ~Copyable>(_ g: borrowing G<T>) { switch g { case .a(let t): look(t); case .b(let n): eatNode(n); case .c: break } }
func i1<T: ~Copyable>(_ g: borrowing G<T>) { switch g { case .a(let t): take(t); default: break } }
func i2<T: ~Copyable>(_ g: consuming G<T>) { switch consume g { case .a(let t): take(t); default: break }; look(g) }
func i3(_ e: consuming E) { switch e { case .one(let h): peekH(h); default: break }; eatE(e) }
func i4(_ e: consuming E) { switch e { case .one(let h): eatH(h); default: break } }
func i6(_ e: __owned E) { if case .one(let h) = e { eatH(h) }; peekE(e) }
func i7(_ p: consuming any NP & ~Copyable) { p.see(); p.fin() }
func i8<T: NP & ~Copyable>(_ p: consuming T) { p.fin(); p.see() }
func i9<T: NP & ~Copyable>(_ p: borrowing T) { p.fin() }
func j1() { eatH(gl) }
func j2() { peekH(gl); count(gl.n) }
func j3(_ o: consuming R?) { o?.b(); o?.m(); take(o) }
func j4(_ o: consuming R?) { o?.c2(); look(o) }
func j5(_ o: borrowing R?) { o!.c2() }
func j6(_ o: inout R?) { o!.m(); o!.pt.x = 2 }
func j7(_ o: __owned H?) { guard let h = o else { return }; eatH(h); look(o) }
func j8(_ a: consuming H, _ b: consuming H) -> H { flip() ? a : b }
func j9(_ a: consuming H, _ b: consuming H) { let c = flip() ? a : b; peekH(a); eatH(c) }
func k1(_ a: consuming H) { run { eatH(a) } }
func k2(_ a: consuming H) { run { eatH(a); a = H() }; eatH(a) }
func k3(_ a: borrowing H) { func inner() { peekH(a) }; inner(); inner() }
func k4() { let a = H(); func inner() { peekH(a) }; eatH(a); inner() }
func k5(_ a: consuming H) async { await Task.yield(); eatH(a); await Task.yield(); peekH(a) }
func k6(_ a: consuming H) { for _ in 0..<3 { eatH(a) } }
func k7(_ a: consuming H) { for _ in 0..<3 { eatH(a); a = H() }; eatH(a) }
func k8(_ a: borrowing String) -> String { a }
func k9(_ a: borrowing String) -> Int { a.count + (copy a).count }
func l1(_ a: consuming String) -> (String, String) { (a, a) }
func l2(_ a: borrowing S) -> Node { a.l }
func l3(_ a: consuming S) -> S { eatNode(a.l); return a }
func l4(_ a: borrowing Int) -> Int { a + a }
func l5(_ a: consuming Int) -> Int { count(a); count(a); return a }
func l6(_ a: borrowing Node) { keep { peekNode(a) } }
func l7(_ a: borrowing Node) { run { peekNode(a) } }
func l9(_ a: borrowing [Int]) { for x in a { count(x) } }
func m1() { let x = newNode(); let y = x; _ = consume x; peekNode(y) }
func m2() { let x = newNode(); let y = x; _ = consume y; peekNode(x) }
func m3() { let x = newNode(); _ = consume x; keep { peekNode(x) } }
func m4() { let x = newNode(); keep { peekNode(x) }; _ = consume x }
func m5() { var s = newS(); _ = consume s; s.l = newNode() }
func m6() { let s = newS(); let l = s.l; _ = consume s; peekNode(l) }
func m7() { let s = newS(); _ = consume s; peekNode(s.l) }
func m8(_ o: Node?) { if let n = o { _ = consume n; peekNode(n) } }
func m9(_ a: [Node]) { for n in a { eatNode(consume n) } }
func n1() { let x = newNode(); link(x, consume x) }
func n2() { let x = newNode(); pair(x, consume x) }
func n3() { let x = newNode(); pair(consume x, x) }
func n4() { var x = newNode(); defer { peekNode(x) }; _ = consume x; x = newNode() }
func n5() { var x = newNode(); x = newNode(); defer { peekNode(x) }; _ = consume x }
func n7(_ x: __owned any Error) { let y = x; _ = consume y; print(x) }
func n8<U>(_ x: U) { let y = x; _ = consume y; print(y) }
func n9<U>(_ x: __owned U) { let y = x; _ = consume x; print(y) }
func o2() { eatH(newD().a) }
func o3(_ p: UnsafeMutablePointer<H>) { eatH(p.pointee) }
func o4(_ p: UnsafeMutablePointer<H>) { peekH(p.pointee); p.pointee = H(); edit(&p.pointee) }
func o5(_ p: inout P) { eatH(p.a); p = newP() }
func o6(_ p: inout P) throws { eatP(p); try risk(); p = newP() }
func o7(_ p: inout P) { eatP(p); fatalError() }
func o8() { let x = H(); eatH(x); if false { peekH(x) } }
func p1() { var x = H(); withUnsafePointer(to: &x) { peekH($0.pointee) }; eatH(x) }
func p2(_ p: consuming P) { let n = p.node; eatP(p); peekNode(n) }
func p3(_ p: __owned P) { let n = p.node; eatP(p); peekNode(n); eatNode(n) }
func p4(_ p: __owned P) { eatP(p); peekNode(p.node) }
func p5(_ p: __owned P) { both(p.a, p.b) }
func p6(_ f: consuming @escaping () -> Void) { f(); keep(f) }
func p7(_ f: borrowing @escaping () -> Void) { keep(f) }
func p8(_ x: __shared H) { eatH(x) }
func p9() { let x = H(); let f = { peekH(x) }; f(); eatH(x) }
func q1() { let x = H(); while true { if flip() { eatH(x); break } } }
func q2(_ e: borrowing E) { switch e { case .one(let h) where h.n > 0: peekH(h); case .two(_, let n): eatNode(n); default: break } }
func q3(_ x: consuming H) { look(consume x); peekH(x) }
func q4<T: ~Copyable>(_ x: consuming T?) { if let y = x { take(y) }; look(x) }
func q5<T: ~Copyable>(_ x: inout T?) { if x != nil { x = nil } }
func q6() { var x = newNode(); keep { x = newNode() }; _ = consume x }
func q7(_ x: consuming Pt) { take(x); take(x) }
func q8(_ x: borrowing Pt) -> Int { x.x }
func q9(_ x: borrowing Node?) -> Bool { x == nil }
func r1(_ x: borrowing any CustomStringConvertible) -> String { x.description }
func r2(_ x: consuming Node) -> Base { let b: Base = x; peekNode(x); return b }
func r3(_ n: inout Node) { defer { n = newNode() }; eatNode(consume n) }
func r4(_ h: inout H) { defer { h = H() }; eatH(h) }
func r5<U>(_ u: U) { take(consume u) }
func r6(_ p: inout P) { var unused = p }
