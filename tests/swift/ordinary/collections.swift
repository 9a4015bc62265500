// Containers and algorithms: generics, copy on write, accessors, key paths and indirect enums.

struct Deque<Element>: RandomAccessCollection, MutableCollection, ExpressibleByArrayLiteral {
    private var storage: [Element?]
    private var head = 0
    private(set) var count = 0

    init(capacity: Int = 4) {
        storage = Array(repeating: nil, count: Swift.max(capacity, 1))
    }

    init(arrayLiteral elements: Element...) {
        self.init(capacity: elements.count)
        elements.forEach { pushBack($0) }
    }

    var startIndex: Int { 0 }
    var endIndex: Int { count }

    subscript(position: Int) -> Element {
        get {
            precondition(indices.contains(position), "position \(position) is out of range")
            return storage[(head + position) % storage.count]!
        }
        _modify {
            let slot = (head + position) % storage.count
            var element = storage[slot]!
            storage[slot] = nil
            defer { storage[slot] = element }
            yield &element
        }
    }

    private mutating func grow() {
        guard count == storage.count else { return }
        var larger = [Element?](repeating: nil, count: 2 * count)
        for (offset, element) in enumerated() {
            larger[offset] = element
        }
        (storage, head) = (larger, 0)
    }

    mutating func pushBack(_ element: __owned Element) {
        grow()
        storage[(head + count) % storage.count] = element
        count += 1
    }

    mutating func pushFront(_ element: Element) {
        grow()
        head = (head + storage.count - 1) % storage.count
        storage[head] = element
        count += 1
    }

    @discardableResult
    mutating func popFront() -> Element? {
        if isEmpty { return nil }
        defer {
            storage[head] = nil
            head = (head + 1) % storage.count
            count -= 1
        }
        return storage[head]
    }
}

extension Deque: Equatable where Element: Equatable {
    static func == (left: Deque, right: Deque) -> Bool { left.elementsEqual(right) }
}

extension Deque: CustomStringConvertible {
    var description: String { "[" + map { "\($0)" }.joined(separator: ", ") + "]" }
}

struct Heap<Element> {
    private var items: [Element] = []
    let precedes: (Element, Element) -> Bool

    init(by precedes: @escaping (Element, Element) -> Bool) { self.precedes = precedes }

    var top: Element? { items.first }

    mutating func insert(_ item: Element) {
        items.append(item)
        var child = items.count - 1
        while child > 0, case let parent = (child - 1) / 2, precedes(items[child], items[parent]) {
            items.swapAt(child, parent)
            child = parent
        }
    }

    mutating func pop() -> Element? {
        guard !items.isEmpty else { return nil }
        items.swapAt(0, items.count - 1)
        let result = items.removeLast()
        var parent = 0
        sift: while true {
            var best = parent
            for child in [2 * parent + 1, 2 * parent + 2] where child < items.count {
                if precedes(items[child], items[best]) { best = child }
            }
            if best == parent { break sift }
            items.swapAt(best, parent)
            parent = best
        }
        return result
    }
}

extension Heap where Element: Comparable {
    init<S: Sequence>(_ elements: S) where S.Element == Element {
        self.init(by: <)
        for element in elements { insert(element) }
    }
}

indirect enum Tree<Key: Comparable, Value> {
    enum Colour { case red, black }
    case leaf
    case node(Colour, Tree, Key, Value, Tree)

    subscript(key: Key) -> Value? {
        switch self {
        case .leaf: nil
        case let .node(_, left, own, _, _) where key < own: left[key]
        case let .node(_, _, own, _, right) where key > own: right[key]
        case let .node(_, _, _, value, _): value
        }
    }

    func inserting(_ value: Value, at key: Key) -> Tree {
        func descend(_ tree: Tree) -> Tree {
            guard case let .node(colour, left, k, v, right) = tree else {
                return .node(.red, .leaf, key, value, .leaf)
            }
            if key < k { return Tree.node(colour, descend(left), k, v, right).balanced }
            if key > k { return Tree.node(colour, left, k, v, descend(right)).balanced }
            return .node(colour, left, key, value, right)
        }
        guard case let .node(_, left, k, v, right) = descend(self) else { fatalError("no root") }
        return .node(.black, left, k, v, right)
    }

    private var balanced: Tree {
        switch self {
        case let .node(.black, .node(.red, .node(.red, a, xk, xv, b), yk, yv, c), zk, zv, d),
            let .node(.black, .node(.red, a, xk, xv, .node(.red, b, yk, yv, c)), zk, zv, d),
            let .node(.black, a, xk, xv, .node(.red, .node(.red, b, yk, yv, c), zk, zv, d)),
            let .node(.black, a, xk, xv, .node(.red, b, yk, yv, .node(.red, c, zk, zv, d))):
            return .node(.red, .node(.black, a, xk, xv, b), yk, yv, .node(.black, c, zk, zv, d))
        default:
            return self
        }
    }
}

extension Tree: Sequence {
    func makeIterator() -> AnyIterator<(key: Key, value: Value)> {
        var (stack, current) = ([Tree](), self)
        return AnyIterator {
            while case let .node(_, left, _, _, _) = current {
                stack.append(current)
                current = left
            }
            guard case let .node(_, _, key, value, right)? = stack.popLast() else { return nil }
            current = right
            return (key, value)
        }
    }
}

final class Cache<Key: Hashable, Value> {
    private final class Entry {
        let key: Key
        var value: Value
        var next: Entry?
        weak var previous: Entry?

        init(_ key: Key, _ value: Value) {
            self.key = key
            self.value = value
        }
    }

    private var entries: [Key: Entry] = [:]
    private var newest: Entry?
    private unowned(unsafe) var oldest: Entry?
    var onEviction: ((Key, Value) -> Void)?
    var limit: Int {
        didSet { trim() }
    }

    init?(limit: Int) {
        guard limit > 0 else { return nil }
        self.limit = limit
    }

    private func unlink(_ entry: Entry) {
        entry.previous?.next = entry.next
        entry.next?.previous = entry.previous
        if newest === entry { newest = entry.next }
        if oldest === entry { oldest = entry.previous }
    }

    private func promote(_ entry: Entry) {
        (entry.next, entry.previous) = (newest, nil)
        newest?.previous = entry
        newest = entry
        oldest = oldest ?? entry
    }

    private func trim() {
        while entries.count > limit, let victim = oldest {
            unlink(victim)
            entries.removeValue(forKey: victim.key)
            onEviction?(victim.key, victim.value)
        }
    }

    func value(for key: Key, orMake make: @autoclosure () throws -> Value) rethrows -> Value {
        if let entry = entries[key] {
            unlink(entry)
            promote(entry)
            return entry.value
        }
        let entry = Entry(key, try make())
        entries[key] = entry
        promote(entry)
        trim()
        return entry.value
    }
}

struct Matrix: Hashable {
    private final class Storage {
        var cells: [Double]
        init(_ cells: [Double]) { self.cells = cells }
    }

    let (rows, columns): (Int, Int)
    private var storage: Storage

    init(rows: Int, columns: Int, _ cell: (Int, Int) -> Double = { _, _ in 0 }) {
        (self.rows, self.columns) = (rows, columns)
        storage = Storage((0..<rows * columns).map { cell($0 / columns, $0 % columns) })
    }

    subscript(row: Int, column: Int) -> Double {
        get { storage.cells[row * columns + column] }
        set {
            if !isKnownUniquelyReferenced(&storage) { storage = Storage(storage.cells) }
            storage.cells[row * columns + column] = newValue
        }
    }

    static func * (left: Matrix, right: Matrix) -> Matrix {
        Matrix(rows: left.rows, columns: right.columns) { row, column in
            (0..<left.columns).reduce(0) { $0 + left[row, $1] * right[$1, column] }
        }
    }

    static func *= (left: inout Matrix, right: Matrix) { left = left * right }
    static func == (left: Matrix, right: Matrix) -> Bool { left.storage.cells == right.storage.cells }
    func hash(into hasher: inout Hasher) { hasher.combine(storage.cells) }

    var trace: Double {
        storage.cells.withUnsafeBufferPointer { cells in
            stride(from: 0, to: cells.count, by: columns + 1).reduce(0) { $0 + cells[$1] }
        }
    }
}

struct Graph<Vertex: Hashable> {
    struct Cycle: Error { let length: Int }
    var edges: [Vertex: [(to: Vertex, cost: Int)]] = [:]

    mutating func connect(_ from: Vertex, _ to: Vertex, cost: Int = 1) {
        edges[from, default: []].append((to, cost))
    }

    func distances(from source: Vertex) -> [Vertex: Int] {
        var best = [source: 0]
        var frontier = Heap<(Vertex, Int)> { $0.1 < $1.1 }
        frontier.insert((source, 0))
        while let (vertex, distance) = frontier.pop() {
            if distance > best[vertex]! { continue }
            for (next, cost) in edges[vertex] ?? [] where distance + cost < best[next, default: .max] {
                best[next] = distance + cost
                frontier.insert((next, distance + cost))
            }
        }
        return best
    }

    func sorted() throws -> [Vertex] {
        var (order, open, done) = ([Vertex](), Set<Vertex>(), Set<Vertex>())
        func visit(_ vertex: Vertex) throws {
            if done.contains(vertex) { return }
            guard open.insert(vertex).inserted else { throw Cycle(length: open.count) }
            defer { open.remove(vertex) }
            try edges[vertex]?.lazy.map(\.to).forEach(visit)
            done.insert(vertex)
            order.append(vertex)
        }
        try edges.keys.forEach(visit)
        return order.reversed()
    }
}

final class Trie {
    var children: [Character: Trie] = [:]
    var isWord = false
    lazy var size: Int = children.values.reduce(1) { $0 + $1.size }

    func insert(_ word: some StringProtocol) {
        var node = self
        for character in word {
            if node.children[character] == nil { node.children[character] = Trie() }
            node = node.children[character]!
        }
        node.isWord = true
    }

    func words(after prefix: String = "") -> [String] {
        let below = children.sorted { $0.key < $1.key }.flatMap { $1.words(after: prefix + String($0)) }
        return isWord ? [prefix] + below : below
    }
}

extension Sequence {
    func sorted<T: Comparable>(on path: KeyPath<Element, T>) -> [Element] {
        sorted { $0[keyPath: path] < $1[keyPath: path] }
    }

    func runs(where joins: (Element, Element) throws -> Bool) rethrows -> [[Element]] {
        try reduce(into: []) { runs, element in
            if let last = runs.last?.last, try joins(last, element) {
                runs[runs.count - 1].append(element)
            } else {
                runs.append([element])
            }
        }
    }
}

func mergeSort<T: Comparable>(_ items: ArraySlice<T>) -> [T] {
    guard items.count > 1 else { return Array(items) }
    let middle = items.startIndex + items.count / 2
    var (left, right) = (mergeSort(items[..<middle])[...], mergeSort(items[middle...])[...])
    var merged: [T] = []
    while let a = left.first, let b = right.first {
        merged.append(b < a ? right.removeFirst() : left.removeFirst())
    }
    return merged + left + right
}

func editDistance(_ a: String, _ b: String) -> Int {
    var row = Array(0...b.count)
    for (i, x) in a.enumerated() {
        var diagonal = row[0]
        row[0] = i + 1
        for (j, y) in zip(1..., b) {
            (diagonal, row[j]) = (row[j], min(row[j] + 1, row[j - 1] + 1, diagonal + (x == y ? 0 : 1)))
        }
    }
    return row.last ?? 0
}

func describeAll<each T>(_ values: repeat each T) -> [String] {
    var texts: [String] = []
    for value in repeat each values { texts.append(String(describing: value)) }
    return texts
}

func paired<each T>(_ values: repeat each T) -> (repeat (each T, each T)) {
    (repeat (each values, each values))
}

func usePacks() -> [String] { describeAll(1, "two", paired(3.0, [4])) }
