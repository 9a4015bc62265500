struct H: ~Copyable { var n = 0; deinit {} }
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
@_silgen_name("newH") func newH() -> H
@_silgen_name("peekH") func peekH(_ value: borrowing H)
@_silgen_name("eatH") func eatH(_ value: consuming H)
@_silgen_name("tryH") func tryH(_ value: consuming H) throws
@_silgen_name("newP") func newP() -> P
@_silgen_name("peekP") func peekP(_ value: borrowing P)
@_silgen_name("eatP") func eatP(_ value: consuming P)
@_silgen_name("tryP") func tryP(_ value: consuming P) throws
@_silgen_name("newD") func newD() -> D
@_silgen_name("peekD") func peekD(_ value: borrowing D)
@_silgen_name("eatD") func eatD(_ value: consuming D)
@_silgen_name("tryD") func tryD(_ value: consuming D) throws
@_silgen_name("newE") func newE() -> E
@_silgen_name("peekE") func peekE(_ value: borrowing E)
@_silgen_name("eatE") func eatE(_ value: consuming E)
@_silgen_name("tryE") func tryE(_ value: consuming E) throws
@_silgen_name("newNode") func newNode() -> Node
@_silgen_name("peekNode") func peekNode(_ value: Node)
@_silgen_name("eatNode") func eatNode(_ value: __owned Node)
@_silgen_name("tryNode") func tryNode(_ value: __owned Node) throws
@_silgen_name("newS") func newS() -> S
@_silgen_name("peekS") func peekS(_ value: S)
@_silgen_name("eatS") func eatS(_ value: __owned S)
@_silgen_name("tryS") func tryS(_ value: __owned S) throws
func fn0x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: __owned H, _ v2: __owned P) throws {
    let v3: P
    if flip() { v3 = newP() } else { try risk(); v3 = newP() }
    keep { peekP(v3) }
    let v4 = newP()
}
func fn1x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: __owned E, _ v2: __owned Node) throws {
    if flip() {
        if flip() {
            let _ = v1
        } else {
            let _ = v2
            look(v2)
        }
        take(consume v2)
        if flip() {
            do {
                try risk()
                peekE(v1)
                peekE(v1)
                fatalError()
            } catch {
                peekE(v1)
                let v3 = newH()
            }
        }
    }
    let _ = consume v2
    peekNode(v2)
    var v4 = consume v2
    var v5 = newNode()
}
func fn2x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: consuming S) throws {
    peekNode(v1.l)
    var v2 = make() as T
    eatS(consume v1)
}
func fn3x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: borrowing P, _ v2: consuming U) throws {
    peekH(v1.a)
    take(consume v2)
    do {
        try risk()
        repeat {
            peekP(v1)
            fatalError()
        } while flip()
        run { peekP(v1) }
        throw Oops()
    } catch {
        eatP(v1)
        v2 = make() as U
        return
    }
    do {
        try risk()
        look(v2)
        while flip() {
            take(consume v2)
            let v3 = make() as T
            take(v3)
            continue
        }
    } catch {
        let v4 = newH()
        eatE(.one(v4))
        defer { peekH(v1.b) }
    }
    if flip() {
        if flip() {
            let v5 = newNode()
        } else {
            do {
                try risk()
                defer { peekH(v1.a) }
                v2 = make() as U
                fatalError()
            } catch {
                take(consume v2)
                v2 = make() as U
                take(consume v2)
                fatalError()
            }
        }
        peekP(v1)
    }
    take(v2)
}
func fn4x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: inout Node) throws {
    if flip() {
        eatNode(consume v1)
        v1 = newNode()
    } else {
        eatNode(consume v1)
        v1 = newNode()
        eatNode(v1)
        do {
            try risk()
            do {
                try risk()
                var v2 = newP()
                eatH(v2.a)
                fatalError()
            } catch {
                v1 = newNode()
            }
            peekNode(v1)
            fatalError()
        } catch {
            v1 = newNode()
            eatNode(v1)
        }
    }
    if flip() {
        if flip() {
            if flip() {
                var v3 = newH()
                peekH(v3)
                throw Oops()
            }
            var v4 = make() as T
            throw Oops()
        }
        do {
            try risk()
            v1 = newNode()
            v1 = newNode()
        } catch {
            let v5 = newS()
        }
        if flip() {
            v1 = newNode()
            let v6 = consume v1
            repeat {
                peekNode(v6)
                var v7 = newNode()
            } while flip()
            return
        } else {
            let v8 = make() as H?
            defer { look(v8) }
            if flip() {
                keep { look(v8) }
                look(v8)
                let v9 = newS()
            }
            throw Oops()
        }
        throw Oops()
    } else {
        do {
            try risk()
            v1 = newNode()
            peekNode(v1)
        } catch {
            while flip() {
                eatNode(consume v1)
                let v10 = newH()
                continue
            }
            if flip() {
                v1 = newNode()
                v1 = newNode()
                _ = v1
            } else {
                let v11 = newH()
                throw Oops()
            }
            if flip() {
                let v12 = make() as H?
                var v13 = v12
                v1 = newNode()
            }
        }
        if flip() {
            try tryNode(consume v1)
            v1 = newNode()
            var v14 = make() as H?
        }
        let v15 = newP()
        throw Oops()
    }
    v1 = newNode()
    peekNode(v1)
    while flip() {
        take(consume v1)
        eatNode(v1)
    }
}
func fn5x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: consuming H) throws {
    eatH(v1)
    if flip() {
        if flip() {
            if flip() {
                v1 = newH()
                let v2: T
                if flip() { v2 = make() as T } else { try risk(); v2 = make() as T }
            }
        } else {
            run { peekH(v1) }
            peekH(v1)
            eatE(.one(v1))
        }
        v1 = newH()
    }
    while flip() {
        eatH(consume v1)
        v1 = newH()
        do {
            try risk()
            owner().h = v1
            if flip() {
                v1 = newH()
            }
        } catch {
            var v3 = newH()
            run { peekH(v1) }
            var v4: P
            if flip() { v4 = newP() } else { try risk(); v4 = newP() }
        }
        v1 = newH()
    }
}
func fn6x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: __owned Node, _ v2: S, _ v3: borrowing T) throws {
    if flip() {
        var v4 = make() as H?
        eatNode(v1)
        if flip() {
            if flip() {
                look(v3)
                look(v3)
            }
            fatalError()
        } else {
            if flip() {
                var v5: Node
                if flip() { v5 = newNode() } else { try risk(); v5 = newNode() }
            } else {
                look(v4)
                var v6 = newH()
            }
        }
    } else {
        peekS(v2)
        eatS(consume v2)
        if flip() {
            let _ = v3
            while flip() {
                peekS(v2)
                peekNode(v1)
                var v7 = newP()
            }
        }
    }
    do {
        try risk()
        take(v3)
        peekNode(v1)
    } catch {
        _ = v2.l
    }
    peekNode(v2.l)
    let v8 = newP()
}
func fn7x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: consuming H, _ v2: __owned E, _ v3: inout H) throws {
    peekE(v2)
    let v4 = newE()
}
func fn8x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: __owned H) throws {
    let v2 = v1
    run { peekH(v2) }
    try tryH(v2)
    if flip() {
        var v3 = newNode()
        eatNode(v3)
        fatalError()
    } else {
        peekH(v1)
        if flip() {
            var v4 = newNode()
        }
    }
}
func fn9x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: borrowing E, _ v2: consuming D) throws {
    count(v2.a.n)
    eatH(v2.a)
    peekE(v1)
}
func fn10x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: inout S, _ v2: __owned Node, _ v3: borrowing H) throws {
    let v4 = v1.l
    let v5: H?
    if flip() { v5 = make() as H? } else { try risk(); v5 = make() as H? }
    v1.l = newNode()
    peekNode(v4)
    let v6 = newS()
}
func fn11x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: consuming D, _ v2: __owned H, _ v3: consuming H?) throws {
    repeat {
        peekH(v2)
        look(v2)
        _ = v2
    } while flip()
    look(v3)
    eatD(consume v1)
}
func fn12x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: __owned P, _ v2: consuming U) throws {
    do {
        try risk()
        eatNode(v1.node)
        v2 = make() as U
    } catch {
        peekH(v1.a)
        let _ = consume v2
        v2 = make() as U
    }
    let v3 = make() as T
    look(v2)
}
func fn13x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: consuming H, _ v2: borrowing D, _ v3: Node) throws {
    if flip() {
        take(consume v1)
        if flip() {
            while flip() {
                peekH(v2.a)
            }
            if flip() {
                let v4 = consume v3
                _ = v2
            } else {
                peekH(v2.a)
            }
        } else {
            while flip() {
                peekD(v2)
                peekD(v2)
                let v5 = newP()
            }
        }
        if flip() {
            var v6 = newD()
            if flip() {
                var v7 = v6.a
                return
            } else {
                run { peekH(v2.a) }
                peekH(v2.a)
                peekD(v2)
            }
        }
    }
    peekD(v2)
    peekD(v2)
    try tryD(v2)
    var v8 = newE()
    eatE(v8)
}
func fn14x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: U) throws {
    if flip() {
        let v2 = consume v1
        let v3 = newP()
    } else {
        look(v1)
        look(v1)
        fatalError()
    }
    var v4: T
    if flip() { v4 = make() as T } else { try risk(); v4 = make() as T }
    run { look(v4) }
    repeat {
        take(v4)
        v4 = make() as T
        take(v4)
        v4 = make() as T
    } while flip()
}
func fn15x<T: ~Copyable, U>(_: UnsafePointer<T>, _: [U], _ v1: inout D, _ v2: __owned D) throws {
    take(v1)
    eatD(v2)
    v1 = newD()
    while flip() {
        run { peekH(v2.a) }
        run { peekH(v2.a) }
        let v3 = newH()
    }
    let v4 = newH()
    take(v1.a)
}