// Text and binary formats: Foundation, combinators, custom literals and interpolation, and coders.

import Foundation

struct Parse<Output> {
    let run: (inout Substring) -> Output?

    func map<Next>(_ transform: @escaping (Output) -> Next) -> Parse<Next> {
        .init { run(&$0).map(transform) }
    }

    func then<Next>(_ next: @escaping @autoclosure () -> Parse<Next>) -> Parse<(Output, Next)> {
        .init { input in
            let start = input
            if let first = run(&input), let second = next().run(&input) { return (first, second) }
            input = start
            return nil
        }
    }

    func separated(by separator: Parse<Void>) -> Parse<[Output]> {
        .init { input in
            var items: [Output] = []
            while let item = run(&input) {
                items.append(item)
                guard separator.run(&input) != nil else { break }
            }
            return items
        }
    }

    static func || (first: Parse, second: @escaping @autoclosure () -> Parse) -> Parse {
        Parse { first.run(&$0) ?? second().run(&$0) }
    }
}

func literal(_ text: String) -> Parse<Void> {
    Parse { input in
        let rest = input.drop(while: \.isWhitespace)
        guard rest.hasPrefix(text) else { return nil }
        input = rest.dropFirst(text.count)
        return ()
    }
}

func characters(in set: CharacterSet) -> Parse<String> {
    Parse { input in
        let run = input.prefix { $0.unicodeScalars.allSatisfy(set.contains) }
        input.removeFirst(run.count)
        return run.isEmpty ? nil : String(run)
    }
}

@dynamicMemberLookup
enum JSON: Equatable {
    case null
    case flag(Bool)
    case number(Decimal)
    case text(String)
    case array([JSON])
    case object([String: JSON])

    static var parser: Parse<JSON> {
        let quoted = literal("\"").then(characters(in: CharacterSet(charactersIn: "\"").inverted)).then(literal("\""))
        let text = quoted.map { $0.0.1 }
        let array = literal("[").then(parser.separated(by: literal(","))).then(literal("]"))
        let member = text.then(literal(":")).then(parser).map { ($0.0.0, $0.1) }
        let object = literal("{").then(member.separated(by: literal(","))).then(literal("}"))
        let number = characters(in: .decimalDigits).map { JSON.number(Decimal(string: $0) ?? .nan) }
        let scalar = literal("null").map { JSON.null } || number || text.map(JSON.text)
        return scalar || array.map { .array($0.0.1) } || object.map { .object(Dictionary($0.0.1) { $1 }) }
    }

    subscript(dynamicMember key: String) -> JSON {
        get {
            if case .object(let members) = self { members[key] ?? .null } else { .null }
        }
        set {
            guard case .object(var members) = self else { return self = [key: newValue] }
            self = .null
            members[key] = newValue
            self = .object(members)
        }
    }

    func differences(from other: JSON, at path: [String] = []) -> [(path: String, old: JSON, new: JSON)] {
        switch (other, self) {
        case let (.object(old), .object(new)):
            Set(old.keys).union(new.keys).sorted().flatMap { key in
                new[key, default: .null].differences(from: old[key, default: .null], at: path + [key])
            }
        case let (.array(old), .array(new)) where old.count == new.count:
            zip(old, new).enumerated().flatMap { $1.1.differences(from: $1.0, at: path + [String($0)]) }
        case let (old, new):
            old == new ? [] : [(path.joined(separator: "."), old, new)]
        }
    }
}

extension JSON: ExpressibleByDictionaryLiteral, ExpressibleByStringLiteral, ExpressibleByNilLiteral {
    init(dictionaryLiteral members: (String, JSON)...) { self = .object(.init(uniqueKeysWithValues: members)) }
    init(stringLiteral text: String) { self = .text(text) }
    init(nilLiteral: ()) { self = .null }
}

extension JSON: Codable {
    init(from decoder: any Decoder) throws {
        let container = try decoder.singleValueContainer()
        if container.decodeNil() {
            self = nil
        } else if let flag = try? container.decode(Bool.self) {
            self = .flag(flag)
        } else if let text = try? container.decode(String.self) {
            self = .text(text)
        } else if var items = try? decoder.unkeyedContainer() {
            var array: [JSON] = []
            while !items.isAtEnd { array.append(try items.decode(JSON.self)) }
            self = .array(array)
        } else {
            self = try (try? container.decode(Decimal.self)).map(JSON.number) ?? .object(container.decode([String: JSON].self))
        }
    }

    func encode(to encoder: any Encoder) throws {
        let value: (any Encodable)? = switch self {
        case .null: nil
        case .flag(let flag): flag
        case .number(let number): number
        case .text(let text): text
        case .array(let items): items
        case .object(let members): members
        }
        var container = encoder.singleValueContainer()
        if let value { try container.encode(value) } else { try container.encodeNil() }
    }
}

struct Query: ExpressibleByStringInterpolation {
    struct StringInterpolation: StringInterpolationProtocol {
        var text = ""
        var values: [any Sendable] = []

        init(literalCapacity: Int, interpolationCount: Int) { text.reserveCapacity(literalCapacity) }
        mutating func appendLiteral(_ literal: String) { text += literal }

        mutating func appendInterpolation(_ value: some Sendable) {
            values.append(value)
            text += "$\(values.count)"
        }
    }

    let parts: StringInterpolation
    init(stringInterpolation: StringInterpolation) { parts = stringInterpolation }

    init(stringLiteral text: String) {
        var parts = StringInterpolation(literalCapacity: text.count, interpolationCount: 0)
        parts.appendLiteral(text)
        self.init(stringInterpolation: parts)
    }
}

struct Record: Codable {
    var id = UUID()
    var source: URL
    var changed: Date?
    var body: JSON

    var lookup: Query { "select * from records where id = \(id) and host = \(source.host ?? "")" }
}

struct Archive: ~Copyable {
    let location: URL
    var opened = Date()
    var buffer = Data()

    var copyOfLocation: URL { location }

    mutating func append(_ record: Record) throws {
        let encoder = JSONEncoder()
        encoder.outputFormatting = [.sortedKeys]
        let bytes = try encoder.encode(record)
        withUnsafeBytes(of: UInt32(bytes.count).bigEndian) { buffer.append(contentsOf: $0) }
        buffer += bytes
    }

    consuming func finish() throws -> (URL, Date) {
        try buffer.write(to: location, options: .atomic)
        return (location, opened)
    }
}

struct Frames: Sequence, IteratorProtocol {
    var rest: Data

    mutating func next() -> Result<Record, any Error>? {
        guard rest.count >= 4 else { return nil }
        let length = rest.prefix(4).reduce(0) { $0 << 8 | Int($1) }
        defer { rest = rest.dropFirst(4 + length) }
        return Result { try JSONDecoder().decode(Record.self, from: rest.dropFirst(4).prefix(length)) }
    }
}

func rewrite(_ location: URL, editing edit: (inout Record) throws -> Bool) throws -> Int {
    var archive = Archive(location: location.appendingPathExtension("new"))
    var kept = 0
    for case .success(var record) in Frames(rest: try Data(contentsOf: location)) {
        guard try edit(&record) else { continue }
        record.body.meta.editor = "rewrite"
        try archive.append(record)
        kept += 1
    }
    let (written, _) = try archive.finish()
    try FileManager.default.moveItem(at: written, to: location)
    return kept
}

func rows(ofCSV text: String) -> [[String]] {
    enum State { case plain, quoted, closed }
    var (rows, row, cell, state) = ([[String]](), [String](), "", State.plain)
    func endCell() {
        row.append(cell.trimmingCharacters(in: .whitespaces))
        (cell, state) = ("", .plain)
    }
    for character in text {
        switch (state, character) {
        case (.plain, "\""): state = .quoted
        case (.quoted, "\""): state = .closed
        case (.closed, "\""):
            cell.append(character)
            state = .quoted
        case (.plain, ","), (.closed, ","): endCell()
        case (.plain, "\n"), (.closed, "\n"):
            endCell()
            rows.append(row)
            row = []
        default: cell.append(character)
        }
    }
    return rows
}

final class Ledger: NSObject, @unchecked Sendable {
    private let lock = NSLock()
    private let queue = DispatchQueue(label: "ledger")
    private var totals: [String: Decimal] = [:]

    func load(_ text: String, then done: (@Sendable (String) -> Void)? = nil) {
        queue.async { [self] in
            for row in rows(ofCSV: text) where row.count == 2 {
                lock.withLock { totals[row[0], default: 0] += Decimal(string: row[1]) ?? 0 }
            }
            done?(description)
        }
    }

    override var description: String {
        let widest = totals.keys.map(\.count).max() ?? 0
        let lines = totals.map { $0.padding(toLength: widest, withPad: " ", startingAt: 0) + " \($1)" }
        return String(format: "%d accounts\n", lines.count) + lines.sorted().joined(separator: "\n")
    }
}
