// A small language: strings, enums with payloads, errors, casts, protocols and class hierarchies.

enum Token: Equatable {
    case number(Double)
    case text(String)
    case name(String)
    case symbol(Character)
    case end
}

enum Failure: Error, CustomStringConvertible {
    case stray(Character, line: Int)
    case expected(String, found: Token)
    case undefined(String)
    case mismatch(Value, Value)
    case wrapped(any Error)

    var description: String {
        switch self {
        case let .stray(character, line): return "line \(line): stray \(character)"
        case .expected(let what, found: .end): return "expected \(what) before the end"
        case .expected(let what, let token): return "expected \(what), found \(token)"
        case .undefined(let name): return name + " is not defined"
        case let .mismatch(a, b): return "cannot combine \(a) and \(b)"
        case .wrapped(let inner as Failure): return inner.description
        case .wrapped(let other): return String(reflecting: other)
        }
    }
}

struct Lexer {
    private var rest: Substring
    private var line = 1

    init(_ source: String) { rest = source[...] }

    private mutating func take(while holds: (Character) -> Bool) -> String {
        let taken = rest.prefix(while: holds)
        rest = rest[taken.endIndex...]
        return String(taken)
    }

    mutating func next() throws(Failure) -> Token {
        line += take(while: \.isWhitespace).filter { $0.isNewline }.count
        guard let first = rest.first else { return .end }
        switch first {
        case "0"..."9":
            return .number(Double(take { $0.isNumber || $0 == "." }) ?? .nan)
        case "\"":
            rest.removeFirst()
            defer { _ = rest.popFirst() }
            return .text(take { $0 != "\"" })
        case _ where first.isLetter:
            return .name(take { $0.isLetter || $0.isNumber })
        case "+", "-", "*", "/", "<", "=":
            fallthrough
        case "(", ")", "{", "}", "[", "]", ",", ";":
            return .symbol(rest.removeFirst())
        default:
            throw .stray(first, line: line)
        }
    }
}

indirect enum Expression {
    case literal(Value)
    case variable(String)
    case list([Expression])
    case binary(Expression, Character, Expression)
    case call(Expression, arguments: [Expression])
    case lambda(parameters: [String], body: [Statement])
}

enum Value: Sendable {
    case nothing
    case number(Double)
    case text(String)
    case list([Value])
    case function(@Sendable ([Value]) throws -> Value)

    var isTrue: Bool {
        switch self {
        case .nothing, .number(0), .text(""): false
        case .list(let items): !items.isEmpty
        default: true
        }
    }

    init(any value: Any?) {
        switch value {
        case nil: self = .nothing
        case let number as Int: self = .number(Double(number))
        case let number as Double: self = .number(number)
        case let items as [Any]: self = .list(items.map(Value.init(any:)))
        case let text as any CustomStringConvertible: self = .text(text.description)
        case let other?: self = .text("\(type(of: other))")
        }
    }
}

protocol Visitor {
    associatedtype Output
    mutating func visit(_ statement: Assignment) throws -> Output
    mutating func visit(_ statement: Loop) throws -> Output
    mutating func otherwise(_ statement: Statement) throws -> Output
}

class Statement: @unchecked Sendable {
    weak var parent: Statement?
    class var keyword: String { "statement" }
    var depth: Int { (parent?.depth ?? -1) + 1 }

    required init() {}
    func run(in scope: Scope) throws -> Value? { nil }
    func accept<V: Visitor>(_ visitor: inout V) throws -> V.Output { try visitor.otherwise(self) }
    func blank() -> Self { Self() }
}

final class Assignment: Statement, @unchecked Sendable {
    let name: String
    let value: Expression
    override class var keyword: String { "let" }

    init(_ name: String, _ value: Expression) throws {
        guard !name.isEmpty else { throw Failure.undefined(name) }
        self.name = name
        self.value = value
        super.init()
        if name == Self.keyword { throw Failure.expected("a name", found: .name(name)) }
    }

    required convenience init() { try! self.init("it", .literal(.nothing)) }

    override func run(in scope: Scope) throws -> Value? {
        scope[name] = try scope.evaluate(value)
        return try super.run(in: scope)
    }

    override func accept<V: Visitor>(_ visitor: inout V) throws -> V.Output { try visitor.visit(self) }
}

class Loop: Statement, @unchecked Sendable {
    var condition = Expression.literal(.nothing)
    var body: [Statement] = [] {
        willSet { body.forEach { $0.parent = nil } }
        didSet { for statement in body where !oldValue.contains(where: { $0 === statement }) { statement.parent = self } }
    }

    override func run(in scope: Scope) throws -> Value? {
        while try scope.evaluate(condition).isTrue {
            if let result = try Scope(within: scope).run(body) { return result }
        }
        return nil
    }

    override func accept<V: Visitor>(_ visitor: inout V) throws -> V.Output { try visitor.visit(self) }
}

final class Return: Statement, @unchecked Sendable {
    var value: Expression!
    override func run(in scope: Scope) throws -> Value? { try scope.evaluate(value) }
}

@dynamicMemberLookup
final class Scope: @unchecked Sendable {
    static let global: Scope = {
        let scope = Scope(within: nil)
        scope.count = .function { .number(Double($0.count)) }
        return scope
    }()

    private let outer: Scope?
    private var values: [String: Value] = [:]

    init(within outer: Scope?) { self.outer = outer }
    deinit { values.removeAll() }

    subscript(name: String) -> Value? {
        get { values[name] ?? outer?[name] }
        set {
            let owner = sequence(first: self, next: \.outer).first { $0.values[name] != nil }
            (owner ?? self).values[name] = newValue
        }
    }

    subscript(dynamicMember name: String) -> Value? {
        get { self[name] }
        set { self[name] = newValue }
    }

    func run(_ statements: [Statement]) throws -> Value? {
        for statement in statements {
            if let result = try statement.run(in: self) { return result }
        }
        return nil
    }

    func evaluate(_ expression: Expression) throws -> Value {
        switch expression {
        case .literal(let value):
            return value
        case .variable(let name):
            guard let value = self[name] else { throw Failure.undefined(name) }
            return value
        case .list(let items):
            return .list(try items.map(evaluate))
        case let .binary(left, symbol, right):
            switch (try evaluate(left), symbol, try evaluate(right)) {
            case let (.number(a), "+", .number(b)): return .number(a + b)
            case let (.number(a), "-", .number(b)): return .number(a - b)
            case let (.number(a), "*", .number(b)): return .number(a * b)
            case let (.number(a), "<", .number(b)): return .number(a < b ? 1 : 0)
            case let (.text(a), "+", .text(b)): return .text(a + b)
            case (.list(var items), "+", let item):
                items.append(item)
                return .list(items)
            case let (a, _, b): throw Failure.mismatch(a, b)
            }
        case let .call(callee, arguments):
            let callee = try evaluate(callee)
            guard case .function(let body) = callee else { throw Failure.mismatch(callee, .nothing) }
            do {
                return try body(arguments.map { try evaluate($0) })
            } catch let failure as Failure {
                throw failure
            } catch is CancellationError {
                return .nothing
            } catch {
                throw Failure.wrapped(error)
            }
        case let .lambda(parameters, body):
            return .function { [unowned self] arguments in
                let inner = Scope(within: self)
                inner.values = Dictionary(zip(parameters, arguments)) { $1 }
                return try inner.run(body) ?? .nothing
            }
        }
    }
}

struct Parser {
    private static let levels: [Set<Character>] = [["<"], ["+", "-"], ["*", "/"]]
    private var lexer: Lexer
    private var token: Token

    init(_ source: String) throws {
        lexer = Lexer(source)
        token = try lexer.next()
    }

    private mutating func advance() throws -> Token {
        let current = token
        token = try lexer.next()
        return current
    }

    private mutating func skip(_ symbol: Character) throws -> Bool {
        try token == .symbol(symbol) && advance() != .end
    }

    private mutating func many<T>(until close: Character, _ one: (inout Parser) throws -> T) throws -> [T] {
        var items: [T] = []
        while try !skip(close) {
            items.append(try one(&self))
            _ = try skip(",") || skip(";")
        }
        return items
    }

    private mutating func name() throws -> String {
        let found = try advance()
        if case .name(let name) = found { return name }
        throw Failure.expected("a name", found: found)
    }

    private mutating func block() throws -> [Statement] {
        guard try skip("{") else { throw Failure.expected("{", found: token) }
        return try many(until: "}") { try $0.statement() }
    }

    mutating func statement() throws -> Statement {
        switch try name() {
        case "while":
            let loop = Loop()
            (loop.condition, loop.body) = (try expression(), try block())
            return loop
        case "return":
            let statement = Return()
            statement.value = try expression()
            return statement
        case let target:
            _ = try skip("=")
            return try Assignment(target, expression())
        }
    }

    mutating func expression(level: Int = 0) throws -> Expression {
        guard level < Self.levels.count else { return try primary() }
        var left = try expression(level: level + 1)
        while case .symbol(let symbol) = token, Self.levels[level].contains(symbol) {
            _ = try advance()
            left = .binary(left, symbol, try expression(level: level + 1))
        }
        return left
    }

    private mutating func primary() throws -> Expression {
        var result: Expression
        switch try advance() {
        case .number(let number): result = .literal(.number(number))
        case .text(let text): result = .literal(.text(text))
        case .name("fn") where try skip("("):
            result = .lambda(parameters: try many(until: ")") { try $0.name() }, body: try block())
        case .name(let name): result = .variable(name)
        case .symbol("["): result = .list(try many(until: "]") { try $0.expression() })
        case let other: throw Failure.expected("an expression", found: other)
        }
        while try skip("(") {
            result = .call(result, arguments: try many(until: ")") { try $0.expression() })
        }
        return result
    }
}

struct Names: Visitor {
    var found: Set<String> = []

    mutating func visit(_ statement: Assignment) -> Int { found.insert(statement.name).inserted ? 1 : 0 }
    mutating func visit(_ statement: Loop) throws -> Int { try statement.body.reduce(0) { try $0 + $1.accept(&self) } }
    func otherwise(_ statement: Statement) -> Int { statement is Return ? 0 : type(of: statement).keyword.count }
}

func interpret(_ source: String) -> Result<Value, any Error> {
    Result {
        var parser = try Parser(source)
        let statement = try parser.statement()
        if let loop = statement as? Loop, loop.body.isEmpty { return .nothing }
        return (try? statement.run(in: .global)) ?? Value(any: statement as AnyObject)
    }
}

func firstToken(of source: String) -> Token? {
    var lexer = Lexer(source)
    do throws(Failure) {
        return try lexer.next()
    } catch .stray(let character, _) {
        return .symbol(character)
    } catch {
        return nil
    }
}
