// Correct uses of noncopyable types, ownership modifiers and unsafe memory.

import Synchronization

enum IOError: Error { case closed, full(Int) }

final class Log {
    var lines: [String] = []
    func add(_ line: String) { lines.append(line) }
}

struct Descriptor: ~Copyable {
    private let number: Int32
    private(set) var written = 0

    init(opening path: String) throws {
        guard !path.isEmpty else { throw IOError.closed }
        number = Int32(path.utf8.count)
    }

    init?(number: Int32) {
        if number < 0 { return nil }
        self.number = number
    }

    var isStandard: Bool { number < 3 }

    mutating func write(_ bytes: some Collection<UInt8>) throws {
        if written > 1000 { throw IOError.full(written) }
        written += bytes.count
    }

    borrowing func duplicate() -> Descriptor { Descriptor(number: number + 1)! }

    consuming func release() -> Int32 {
        let number = number
        discard self
        return number
    }

    consuming func close() throws {
        if isStandard {
            discard self
            throw IOError.closed
        }
        _ = consume self
    }

    deinit { print("closing", number) }
}

struct Connection: ~Copyable {
    var input: Descriptor
    var output: Descriptor
    var name: String
    let log: Log

    init(name: String, log: Log) throws {
        input = try Descriptor(opening: name)
        self.log = log
        output = input.duplicate()
        self.name = name
    }

    mutating func send(_ text: String) throws {
        defer { log.add("\(name): \(output.written)") }
        try output.write(text.utf8)
    }

    mutating func reverse() { swap(&input, &output) }

    mutating func reopen() throws {
        let (name, log) = (name, log)
        self = try Connection(name: name, log: log)
    }

    consuming func keepOutput() -> Descriptor {
        let title = name
        _ = input.release()
        log.add(title)
        return output
    }
}

func shutDown(_ connection: consuming Connection) -> String {
    let (name, log) = (connection.name, connection.log)
    let total = connection.output.written
    let output = connection.keepOutput()
    log.add("\(total) \(output.isStandard)")
    return name
}

enum Channel: ~Copyable {
    case idle
    case open(Connection)
    case draining(Descriptor, reason: String)

    var summary: String {
        switch self {
        case .idle: return "idle"
        case .open(let connection): return connection.name
        case .draining: return "draining"
        }
    }

    mutating func step(log: Log) {
        switch consume self {
        case .idle:
            if let connection = try? Connection(name: "peer", log: log) { self = .open(connection) } else { self = .idle }
        case .open(var connection):
            try? connection.send("bye")
            self = .draining(connection.keepOutput(), reason: "done")
        case .draining(let descriptor, let reason):
            log.add(reason)
            try? descriptor.close()
            self = .idle
        }
    }
}

struct Box<Wrapped: ~Copyable>: ~Copyable {
    private let pointer: UnsafeMutablePointer<Wrapped>

    init(_ value: consuming Wrapped) {
        pointer = .allocate(capacity: 1)
        pointer.initialize(to: value)
    }

    var value: Wrapped {
        _read { yield pointer.pointee }
        _modify { yield &pointer.pointee }
    }

    func with<R: ~Copyable>(_ body: (borrowing Wrapped) throws -> R) rethrows -> R { try body(pointer.pointee) }

    consuming func open() -> Wrapped {
        let value = pointer.move()
        pointer.deallocate()
        discard self
        return value
    }

    deinit {
        pointer.deinitialize(count: 1)
        pointer.deallocate()
    }
}

struct Link<Element: ~Copyable>: ~Copyable {
    var element: Element
    var next: List<Element>
}

enum List<Element: ~Copyable>: ~Copyable {
    case empty
    case link(Box<Link<Element>>)

    mutating func push(_ element: consuming Element) {
        self = .link(Box(Link(element: element, next: self)))
    }

    mutating func pop() -> Element? {
        switch consume self {
        case .empty:
            self = .empty
            return nil
        case .link(let box):
            let link = box.open()
            self = link.next
            return link.element
        }
    }

    func forEach(_ body: (borrowing Element) -> Void) {
        switch self {
        case .empty: return
        case .link(let box):
            box.with { link in
                body(link.element)
                link.next.forEach(body)
            }
        }
    }
}

struct Labelled<Value: ~Copyable>: ~Copyable {
    var label: String
    var value: Value
}

extension Labelled: Copyable where Value: Copyable {}

struct Job: ~Copyable {
    var title: Labelled<String>
    var target: Labelled<Descriptor>
    var fallback: Descriptor?
    var tags: [String]
    var done: (() -> Void)?
}

func titles(of job: borrowing Job) -> [Labelled<String>] {
    job.done?()
    return [job.title, job.title] + job.tags.map { Labelled(label: $0, value: $0) }
}

func finish(_ job: consuming Job) -> [String] {
    job.tags.append(job.target.label)
    try? job.fallback?.write([1, 2])
    let (tags, done) = (job.tags, job.done)
    if let fallback = job.fallback.take() { _ = fallback.release() }
    _ = consume job
    done?()
    return tags
}

protocol Sink: ~Copyable {
    mutating func accept(_ byte: UInt8) throws
    consuming func total() -> Int
}

extension Descriptor: Sink {
    mutating func accept(_ byte: UInt8) throws { try write(CollectionOfOne(byte)) }
    consuming func total() -> Int { written }
}

func pour<S: Sink & ~Copyable>(_ bytes: [UInt8], into sink: consuming S) throws -> Int {
    for byte in bytes where byte != 0 { try sink.accept(byte) }
    return sink.total()
}

func pourAny(_ sink: inout any Sink & ~Copyable) throws { try sink.accept(0) }

final class Pool {
    private var spare = List<Descriptor>.empty
    private var current: Descriptor?
    private let first: Descriptor
    private let uses = Atomic(0)
    private let names = Mutex<[String]>([])

    init() throws { first = try Descriptor(opening: "pool") }

    func lend<R>(_ body: (inout Descriptor) throws -> R) rethrows -> R {
        var descriptor = spare.pop() ?? first.duplicate()
        uses.add(1, ordering: .relaxed)
        names.withLock { $0.append("lent") }
        let result = try body(&descriptor)
        spare.push(descriptor)
        return result
    }

    func replace(with descriptor: consuming Descriptor) -> Descriptor? { exchange(&current, with: descriptor) }
}

func rotate(_ paths: [String]) async throws -> Int {
    var file = try Descriptor(opening: "first")
    var total = 0
    for path in paths {
        await Task.yield()
        if file.written > 100 {
            total += try pour([10], into: file)
            file = try Descriptor(opening: path)
        }
        try path.utf8.forEach { try file.accept($0) }
    }
    return total + file.total()
}

func counter(_ descriptor: consuming Descriptor) -> () throws -> Int {
    var file = descriptor
    return {
        try file.accept(1)
        return file.written
    }
}

func extended(_ items: consuming [String], by more: borrowing [String]) -> [String] {
    items.append(contentsOf: copy more)
    if items.count > more.count { items.sort() }
    return items
}

func handOver(_ log: Log, _ text: inout String) -> Log {
    let fresh = Log()
    let alias = fresh
    alias.add(consume text)
    text = ""
    let moved = consume fresh
    alias.add("moved")
    return moved.lines.isEmpty ? log : moved
}

extension Array {
    consuming func appending(_ element: consuming Element) -> Array {
        append(element)
        return self
    }
}

struct Arena: ~Copyable {
    private let memory: UnsafeMutableRawBufferPointer
    private var used = 0

    init(bytes: Int) { memory = .allocate(byteCount: bytes, alignment: 16) }
    deinit { memory.deallocate() }

    mutating func store<T: BitwiseCopyable>(_ value: T) -> UnsafeMutablePointer<T>? {
        guard used + MemoryLayout<T>.stride <= memory.count else { return nil }
        defer { used += MemoryLayout<T>.stride }
        return (memory.baseAddress! + used).initializeMemory(as: T.self, repeating: value, count: 1)
    }
}

func checksum(of value: inout (UInt32, UInt32), log: Log) -> Int {
    let handle = Unmanaged.passRetained(log)
    defer { handle.release() }
    var arena = Arena(bytes: 64)
    arena.store(value.0)?.pointee += 1
    let callback: @convention(c) (UnsafeMutableRawPointer) -> Int = {
        Unmanaged<Log>.fromOpaque($0).takeUnretainedValue().lines.count
    }
    let sum = withUnsafeBytes(of: &value) { $0.reduce(0) { $0 &+ Int($1) } }
    return withExtendedLifetime(log) { sum + callback(handle.toOpaque()) + unsafeBitCast(log, to: Int.self) }
}
