// A simulation: class hierarchies, existentials, metatypes, globals, operators and concurrency.

infix operator •: MultiplicationPrecedence

struct Vector: AdditiveArithmetic, Hashable, Sendable {
    var x = 0.0, y = 0.0
    static let zero = Vector()

    var length: Double { (self • self).squareRoot() }
    static func + (a: Vector, b: Vector) -> Vector { Vector(x: a.x + b.x, y: a.y + b.y) }
    static func - (a: Vector, b: Vector) -> Vector { a + b * -1 }
    static func * (a: Vector, k: Double) -> Vector { Vector(x: a.x * k, y: a.y * k) }
    static func • (a: Vector, b: Vector) -> Double { a.x * b.x + a.y * b.y }
}

struct SplitMix: RandomNumberGenerator {
    var state: UInt64

    mutating func next() -> UInt64 {
        state &+= 0x9e37_79b9_7f4a_7c15
        let mixed = (state ^ (state >> 30)) &* 0xbf58_476d_1ce4_e5b9
        return mixed ^ (mixed >> 31)
    }
}

nonisolated(unsafe) var journal: [String] = [] {
    didSet { if journal.count > 100 { journal.removeFirst() } }
}
let (defaultName, defaultTags) = ("unnamed", ["new"])

protocol Component: AnyObject {
    static var priority: Int { get }
    var owner: Entity? { get set }
    init()
    func update(by seconds: Double)
}

extension Component {
    static var priority: Int { 0 }
    var siblings: [any Component] { owner?.components.filter { $0 !== self } ?? [] }
}

protocol Saveable {
    var state: [String: Any] { get set }
}

class Entity: Hashable, CustomDebugStringConvertible {
    nonisolated(unsafe) private static var made = 0
    let serial: Int
    var name: String
    var position = Vector.zero
    fileprivate(set) var components: [any Component] = []
    unowned let world: World

    init(in world: World, name: String = defaultName) {
        Entity.made += 1
        (serial, self.world) = (Entity.made, world)
        self.name = name
    }

    convenience init?(in world: World, saved: [String: Any]) {
        guard let name = saved["name"] as? String else { return nil }
        self.init(in: world, name: name)
        if let pair = saved["position"] as? (Double, Double) { position = Vector(x: pair.0, y: pair.1) }
    }

    deinit { journal.append("\(name) is gone") }

    var debugDescription: String { "\(type(of: self))#\(serial)" }
    static func == (a: Entity, b: Entity) -> Bool { a === b }
    func hash(into hasher: inout Hasher) { hasher.combine(ObjectIdentifier(self)) }

    @discardableResult
    func add<C: Component>(_ kind: C.Type, configure: (C) -> Void = { _ in }) -> Self {
        let component = kind.init()
        component.owner = self
        configure(component)
        components.append(component)
        components.sort { type(of: $0).priority > type(of: $1).priority }
        return self
    }

    subscript<C: Component>(kind: C.Type) -> C? { components.lazy.compactMap { $0 as? C }.first }
    func meet(_ other: Entity) {}
}

class Animal: Entity {
    enum Mood { case calm, hunting(prey: Entity), fleeing(from: [Entity], since: Int) }
    var mood = Mood.calm
    var diet: Set<String>

    init(in world: World, eating diet: String...) throws {
        self.diet = Set(diet)
        if diet.isEmpty { throw World.Fault.starved }
        super.init(in: world, name: diet.joined(separator: "-") + " eater")
    }

    override var position: Vector {
        didSet { if (position - oldValue).length > 10 { mood = .calm } }
    }

    override func meet(_ other: Entity) {
        switch (mood, other) {
        case (.calm, let animal as Animal) where animal.diet.contains(name):
            mood = .fleeing(from: [animal], since: world.tick)
        case (.calm, _) where diet.contains(other.name):
            mood = .hunting(prey: other)
        case (.hunting(let prey), _) where prey == other:
            world.remove(prey)
            mood = .calm
        case (.fleeing(var threats, let since), is Animal):
            threats.append(other)
            mood = .fleeing(from: threats, since: since)
        default:
            super.meet(other)
        }
    }
}

final class Herd<Member: Animal>: Animal {
    private(set) var members: [Member]

    init?(_ members: [Member]) {
        guard let leader = members.first else { return nil }
        self.members = members
        try? super.init(in: leader.world, eating: "grass")
    }

    override func meet(_ other: Entity) {
        if let joiner = other as? Member { members += [joiner] }
        members.forEach { $0.meet(other) }
    }
}

final class Motion: Component, Saveable {
    static var priority: Int { 10 }
    weak var owner: Entity?
    var velocity = Vector.zero

    var state: [String: Any] {
        get { ["x": velocity.x, "y": velocity.y] }
        set { velocity = Vector(x: newValue["x"] as! Double, y: newValue["y", default: 0.0] as! Double) }
    }

    func update(by seconds: Double) {
        if case .hunting(let prey)? = (owner as? Animal)?.mood, let own = owner?.position {
            velocity = prey.position - own
        }
        owner?.position += velocity * seconds
    }
}

final class Timer: Component {
    weak var owner: Entity?
    private var alarms: [(due: Double, action: (Entity) throws -> Void)] = []
    private var now = 0.0

    func after(_ delay: Double, do action: @escaping (Entity) throws -> Void) { alarms.append((now + delay, action)) }

    func update(by seconds: Double) {
        now += seconds
        let split = alarms.partition { $0.due <= now }
        let due = alarms[split...]
        alarms.removeSubrange(split...)
        guard let owner else { return }
        for (_, action) in due {
            do { try action(owner) } catch let fault as World.Fault { journal.append("\(fault)") } catch { break }
        }
    }
}

final class World {
    enum Fault: Int, Error { case starved = 1, crowded }
    struct Cell: Hashable, Comparable {
        let column: Int, row: Int
        static func < (a: Cell, b: Cell) -> Bool { (a.row, a.column) < (b.row, b.column) }
    }

    private(set) var tick = 0
    private(set) var entities: Set<Entity> = []
    private var random: any RandomNumberGenerator = SplitMix(state: 1)
    private var handlers: [ObjectIdentifier: [(Any) -> Void]] = [:]
    lazy var origin: Entity = { [unowned self] in Entity(in: self, name: "origin") }()

    func on<Message>(_: Message.Type, handle: @escaping (Message) -> Void) {
        handlers[ObjectIdentifier(Message.self), default: []].append { handle($0 as! Message) }
    }

    func post<Message>(_ message: Message) { handlers[ObjectIdentifier(Message.self)]?.forEach { $0(message) } }
    func remove(_ entity: Entity) { entities.remove(entity).map(post) }

    func spawn(_ count: Int, kinds: [any Component.Type]) throws {
        guard entities.count + count < 1000 else { throw Fault.crowded }
        for _ in 0..<count {
            let entity: Entity = Bool.random(using: &random) ? try Animal(in: self, eating: "origin") : Entity(in: self)
            for kind in kinds { entity.add(kind) }
            entity[Timer.self]?.after(5) { [weak self] in self?.remove($0) }
            entities.insert(entity)
        }
    }

    func step() {
        tick += 1
        for component in entities.flatMap(\.components) { component.update(by: 0.1) }
        let cells = Dictionary(grouping: entities) { Cell(column: Int($0.position.x), row: Int($0.position.y)) }
        search: for cell in cells.keys.sorted() {
            guard let crowd = cells[cell], crowd.count > 1 else { continue }
            for a in crowd {
                for b in crowd where a != b {
                    if !entities.contains(a) { continue search }
                    a.meet(b)
                }
            }
        }
    }

    func save() -> [[String: Any]] {
        entities.map { entity in
            var saved: [String: Any] = ["name": entity.name, "tags": defaultTags]
            for case let part as any Saveable & Component in entity.components {
                saved.merge(part.state) { old, _ in old }
            }
            return saved
        }
    }

    func reset(_ part: inout any Saveable) { part.state["x"] = 0.0 }
    func callAsFunction(steps: Int) { (0..<steps).forEach { _ in step() } }
}

@globalActor
actor Recorder {
    static let shared = Recorder()
    private var samples: [Int: [Vector]] = [:]
    private var pending: [Int: Task<Vector, any Error>] = [:]

    func record(_ positions: [Vector], at tick: Int) { samples[tick] = positions }

    func centre(at tick: Int) async throws -> Vector {
        if let task = pending[tick] { return try await task.value }
        let positions = samples[tick] ?? []
        let task = Task.detached(priority: .low) {
            try Task.checkCancellation()
            return positions.reduce(.zero, +) * (1 / Double(positions.count))
        }
        pending[tick] = task
        defer { pending[tick] = nil }
        return try await task.value
    }
}

@Recorder func summary(of ticks: Range<Int>) async throws -> String {
    async let first = Recorder.shared.centre(at: ticks.lowerBound)
    async let label = "ticks \(ticks)"
    let rest = try await withThrowingTaskGroup(of: Vector.self, returning: [Vector].self) { group in
        for tick in ticks.dropFirst() { group.addTask { try await Recorder.shared.centre(at: tick) } }
        return try await group.reduce(into: []) { $0.append($1) }
    }
    return try await "\(label): \(first) and \(rest.count) more"
}

func frames(seed: Int) -> AsyncThrowingStream<[Vector], any Error> {
    AsyncThrowingStream { continuation in
        let task = Task {
            let world = World()
            do {
                try world.spawn(seed, kinds: [Motion.self, Timer.self])
                repeat {
                    world(steps: 2)
                    continuation.yield(world.entities.map(\.position))
                } while !Task.isCancelled && !world.entities.isEmpty
                continuation.finish()
            } catch {
                continuation.finish(throwing: error)
            }
        }
        continuation.onTermination = { _ in task.cancel() }
    }
}

@main
struct Simulation {
    static func main() async throws {
        var tick = 0
        for try await positions in frames(seed: CommandLine.arguments.dropFirst().first.flatMap { Int($0) } ?? 10) {
            await Recorder.shared.record(positions, at: tick)
            tick += 1
        }
        let text = try await summary(of: 0..<tick)
        await MainActor.run { print(text, journal.suffix(3), separator: "\n") }
    }
}
