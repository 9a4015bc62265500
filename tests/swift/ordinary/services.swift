// Application code: actors, tasks, streams, existentials, property wrappers, builders and Codable.

struct Identifier<Owner>: Hashable, Codable, Sendable, RawRepresentable {
    var rawValue: String
}

struct Product: Codable, Hashable, Identifiable, Sendable {
    enum Category: String, Codable, CaseIterable { case book, tool, food }
    struct Flags: OptionSet, Codable, Hashable {
        let rawValue: UInt8
        static let fragile = Flags(rawValue: 1)
        static let heavy = Flags(rawValue: 2)
    }

    let id: Identifier<Product>
    var name: String
    var cents: Int
    var category: Category
    var flags: Flags = []
    var notes: [String: String]?
}

enum Event: Codable, Hashable, Sendable {
    case stocked(Product, count: Int)
    case sold(id: Identifier<Product>, to: String?)
    case closed
}

enum ShopError: Error, Equatable {
    case unknown(Identifier<Product>)
    case short(by: Int)
    case timedOut
}

@propertyWrapper
struct Clamped<Value: Comparable> {
    private var value: Value
    let range: ClosedRange<Value>

    init(wrappedValue: Value, _ range: ClosedRange<Value>) {
        self.range = range
        value = min(max(wrappedValue, range.lowerBound), range.upperBound)
    }

    var wrappedValue: Value {
        get { value }
        set { value = min(max(newValue, range.lowerBound), range.upperBound) }
    }
}

@propertyWrapper
final class Watched<Value> {
    private var watchers: [(Value) -> Void] = []
    var wrappedValue: Value {
        didSet { watchers.forEach { $0(wrappedValue) } }
    }
    var projectedValue: Watched { self }

    init(wrappedValue: Value) { self.wrappedValue = wrappedValue }
    func watch(_ watcher: @escaping (Value) -> Void) { watchers.append(watcher) }
}

struct Settings {
    @Clamped(1...8) var attempts = 3
    @Watched var greeting: String
    private var parts: [Substring]

    var path: String {
        @storageRestrictions(initializes: parts)
        init { parts = newValue.split(separator: "/") }
        get { parts.joined(separator: "/") }
        set { parts = newValue.split(separator: "/") }
    }

    init(greeting: String, path: String) {
        self.greeting = greeting
        self.path = path
        attempts += 1
    }
}

protocol Discount: Sendable {
    var label: String { get }
    func apply(to product: Product) -> Int
}

extension Discount {
    var label: String { String(describing: Self.self).lowercased() }
    func then(_ next: some Discount) -> some Discount { Both(first: self, second: next) }
}

struct Percent: Discount {
    let rate: Int
    func apply(to product: Product) -> Int { product.cents * (100 - rate) / 100 }
}

struct Both<First: Discount, Second: Discount>: Discount {
    let first: First
    let second: Second
    var label: String { "\(first.label) and \(second.label)" }

    func apply(to product: Product) -> Int {
        var reduced = product
        reduced.cents = first.apply(to: product)
        return second.apply(to: reduced)
    }
}

func best(of discounts: [any Discount], for product: Product) -> (label: String, cents: Int)? {
    discounts.map { ($0.label, $0.then(Percent(rate: 1)).apply(to: product)) }.min { $0.1 < $1.1 }
}

protocol Store<Item>: Sendable {
    associatedtype Item: Identifiable & Sendable
    func load(_ id: Item.ID) async throws -> Item
    var all: [Item] { get async }
}

actor Inventory: Store {
    private var products: [Product.ID: (product: Product, count: Int)] = [:]
    private var listeners: [Int: AsyncStream<Event>.Continuation] = [:]
    private var waiting: [CheckedContinuation<Product, any Error>] = []
    nonisolated let name: String

    init(name: String, products: [Product]) async {
        self.name = name
        for product in products { stock(product, count: 1) }
    }

    deinit { listeners.values.forEach { $0.finish() } }

    var all: [Product] { products.values.map(\.product).sorted { $0.name < $1.name } }

    func load(_ id: Product.ID) throws -> Product {
        guard let (product, _) = products[id] else { throw ShopError.unknown(id) }
        return product
    }

    func stock(_ product: Product, count: Int) {
        products[product.id, default: (product, 0)].count += count
        while let waiter = waiting.popLast() { waiter.resume(returning: product) }
        publish(.stocked(product, count: count))
    }

    func sell(_ id: Product.ID, count: Int, to buyer: String? = nil) throws {
        let held = products[id]?.count ?? 0
        guard held >= count else { throw ShopError.short(by: count - held) }
        products[id]?.count -= count
        publish(.sold(id: id, to: buyer))
    }

    func nextDelivery() async throws -> Product {
        try await withTaskCancellationHandler {
            try await withCheckedThrowingContinuation { waiting.append($0) }
        } onCancel: {
            Task { await self.abandon() }
        }
    }

    private func abandon() {
        for waiter in waiting { waiter.resume(throwing: CancellationError()) }
        waiting = []
    }

    func events() -> AsyncStream<Event> {
        let (stream, continuation) = AsyncStream.makeStream(of: Event.self)
        let key = (listeners.keys.max() ?? 0) + 1
        listeners[key] = continuation
        continuation.onTermination = { [weak self] _ in
            Task { [weak self] in await self?.forget(key) }
        }
        return stream
    }

    private func forget(_ key: Int) { listeners[key] = nil }
    private func publish(_ event: Event) { for (_, listener) in listeners { listener.yield(event) } }
}

func audit(_ inventory: isolated Inventory) -> Int { inventory.all.map(\.cents).reduce(0, +) }

func retrying<T>(_ attempts: Int, _ work: () async throws -> T) async throws -> T {
    var last: (any Error)?
    for attempt in 0..<attempts {
        do {
            return try await work()
        } catch ShopError.short(let missing) where missing > 10 {
            throw ShopError.short(by: missing)
        } catch {
            last = error
            try await Task.sleep(for: .milliseconds(10 << attempt))
        }
    }
    throw last ?? ShopError.timedOut
}

func within<T: Sendable>(_ limit: Duration, _ work: @escaping @Sendable () async throws -> T) async throws -> T {
    try await withThrowingTaskGroup(of: T.self) { group in
        group.addTask(operation: work)
        group.addTask {
            try await Task.sleep(for: limit)
            throw ShopError.timedOut
        }
        defer { group.cancelAll() }
        return try await group.next()!
    }
}

func compare(_ id: Product.ID, in first: any Store<Product>, and second: some Store<Product>) async throws -> Int {
    async let a = first.load(id)
    async let b = second.load(id)
    async let everything = first.all
    return try await a.cents - b.cents + everything.count
}

func catalogue(of stores: [Inventory]) async -> [Product.Category: [String]] {
    await withTaskGroup(of: [Product].self) { group in
        for store in stores { group.addTask { await store.all } }
        var products: Set<Product> = []
        for await batch in group { products.formUnion(batch) }
        return Dictionary(grouping: products, by: \.category).mapValues { $0.map(\.name) }
    }
}

struct Pages<Item>: AsyncSequence {
    let fetch: (Int) async throws -> [Item]

    struct AsyncIterator: AsyncIteratorProtocol {
        let fetch: (Int) async throws -> [Item]
        var page = 0
        var buffer: ArraySlice<Item> = []

        mutating func next() async throws -> Item? {
            if buffer.isEmpty {
                buffer = try await fetch(page)[...]
                page += 1
            }
            return buffer.popFirst()
        }
    }

    func makeAsyncIterator() -> AsyncIterator { AsyncIterator(fetch: fetch) }
}

func names(in pages: Pages<Product>) async throws -> [String] {
    var names: [String] = []
    for try await name in pages.filter({ !$0.flags.contains(.heavy) }).map({ $0.name }).prefix(20) {
        names.append(name)
    }
    return names
}

func answer() async -> String {
    await withUnsafeContinuation { continuation in continuation.resume(returning: "ready") }
}

protocol BasketDelegate: AnyObject {
    func basket(_ basket: Basket, didChangeTo total: Int)
}

enum Trace {
    @TaskLocal static var request: String?
}

@MainActor
final class Basket {
    weak var delegate: (any BasketDelegate)?
    @Watched private(set) var items: [Product] = []
    private var listening: Task<Void, Never>?
    private let inventory: Inventory

    init(_ inventory: Inventory) {
        self.inventory = inventory
        $items.watch { [weak self] items in
            guard let self else { return }
            delegate?.basket(self, didChangeTo: items.reduce(0) { $0 + $1.cents })
        }
    }

    func listen() {
        listening?.cancel()
        listening = Task { [inventory] in
            for await case let .sold(id, buyer?) in await inventory.events() where buyer != "me" {
                items.removeAll { $0.id == id }
            }
        }
    }

    func pay() async -> Result<Int, ShopError> {
        await Trace.$request.withValue("pay") {
            do {
                for item in items { try await inventory.sell(item.id, count: 1, to: Trace.request) }
                return .success(await audit(inventory))
            } catch {
                return .failure(error as? ShopError ?? .timedOut)
            }
        }
    }

    func update<Field>(_ path: WritableKeyPath<Product, Field>, to value: Field) {
        for index in items.indices { items[index][keyPath: path] = value }
    }

    func clearNotes(_ key: String) { update(\.notes, to: items.first?[keyPath: \.notes?[key]].map { [key: $0] }) }
}

protocol Markup {
    func write(to output: inout some TextOutputStream)
}

extension String: Markup {}

@resultBuilder
enum MarkupBuilder {
    static func buildExpression(_ part: any Markup) -> [any Markup] { [part] }
    static func buildBlock(_ parts: [any Markup]...) -> [any Markup] { parts.flatMap { $0 } }
    static func buildOptional(_ part: [any Markup]?) -> [any Markup] { part ?? [] }
    static func buildEither(first: [any Markup]) -> [any Markup] { first }
    static func buildEither(second: [any Markup]) -> [any Markup] { second }
    static func buildArray(_ parts: [[any Markup]]) -> [any Markup] { Array(parts.joined()) }
}

struct Tag: Markup {
    let name: StaticString
    let children: [any Markup]

    init(_ name: StaticString, @MarkupBuilder children: () -> [any Markup]) {
        self.name = name
        self.children = children()
    }

    func write(to output: inout some TextOutputStream) {
        print("<\(name)>", terminator: "", to: &output)
        for child in children { child.write(to: &output) }
        output.write("</\(name)>")
    }
}

func page(for products: [Product]) -> String {
    var html = ""
    Tag("ul") {
        for product in products {
            Tag("li") {
                product.name
                if let note = product.notes?["sale"] { Tag("em") { note } }
                switch product.category {
                case .book: "to read"
                case .tool, .food: Tag("b") { product.category.rawValue }
                }
            }
        }
    }.write(to: &html)
    return html
}

func fields(of subject: Any) -> [String: String] {
    Mirror(reflecting: subject).children.reduce(into: [:]) { fields, child in
        if let label = child.label { fields[label] = "\(child.value)" }
    }
}

func memoised<In: Hashable, Out>(_ body: @escaping ((In) -> Out, In) -> Out) -> (In) -> Out {
    var known: [In: Out] = [:]
    func call(_ input: In) -> Out {
        if let output = known[input] { return output }
        let output = body(call, input)
        known[input] = output
        return output
    }
    return call
}

func allHold(_ items: [Int], _ test: (Int) -> Bool) -> Bool {
    withoutActuallyEscaping(test) { test in items.lazy.filter { !test($0) }.isEmpty }
}
