//! A body as a compiler builds it.

use std::fmt;
use std::ops::Range;

use ownlog_text::Location;
use rustc_hash::FxHashMap;

use crate::front::body::{Effect, Mode, Property};

/// A variable, a field or a reference, by the compiler's own number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place(pub u32);

/// A block, by the compiler's own number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(pub u32);

/// A statement. A block with none has an empty one at index 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Statement {
    /// The block that it is in.
    pub block: Block,
    /// Its position there, counted from 0.
    pub index: usize,
}

/// As `Block(0)[2]`.
impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}[{}]", self.block, self.index)
    }
}

/// A function: blocks of effects on places. The first block is the entry.
///
/// ```
/// use ownlog::compiler::{Analyser, Block, Body, Effect, Moment, Place};
///
/// // A scoped variable lives until its `End`, whenever it was last used.
/// let guard = Place(0);
/// let mut body = Body::new();
/// let mut block = body.block(Block(0));
/// block.statement(&[Effect::Def(guard)]);
/// block.statement(&[]);
/// let end = block.statement(&[Effect::End(guard)]);
///
/// let ownership = Analyser::new().analyse(&body)?;
/// assert_eq!(ownership.destroys[0].moment, Moment::AfterUse(end));
/// # Ok::<(), ownlog::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub(super) blocks: Vec<BlockData>,
    pub(super) effects: Vec<Effect<Place>>,
    pub(super) fields: Vec<Field>,
    pub(super) properties: Vec<(Place, Property)>,
    /// Places, each with the name of an input that lists it.
    pub(super) marks: Vec<(Place, String)>,
    pub(super) parameters: Vec<Place>,
    pub(super) names: FxHashMap<Place, String>,
    pub(super) locations: Vec<(Part, Location)>,
}

/// What of a body can have a location.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Part {
    Statement(Statement),
    Effect(Statement, usize),
    Declaration(Place),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    pub parent: Place,
    pub field: Place,
}

#[derive(Clone, Debug)]
pub(super) struct BlockData {
    pub id: Block,
    /// Ranges of the body's effects.
    pub statements: Vec<Range<usize>>,
    pub successors: Vec<Block>,
    pub is_dead_end: bool,
}

impl Body {
    /// A body with no block yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes `field` a field of `parent`, or a variant if that is an enum. A place that has any
    /// field is nothing but its fields, so list all that own something.
    pub fn field(&mut self, parent: Place, field: Place) {
        self.fields.push(Field { parent, field });
    }

    /// Makes `place` move-only, gives it a deinit, or makes it an enum or a parameter.
    pub fn declare(&mut self, place: Place, property: Property) {
        self.properties.push((place, property));
    }

    /// Makes `place` the next parameter, as the calls of a [`Module`](super::Module) count them.
    /// With no `mode` it gets one in [`Ownership::modes`](super::Ownership::modes).
    ///
    /// ```
    /// use ownlog::compiler::{Analyser, Block, Body, Effect, Mode, Place};
    ///
    /// let [list, item, key] = [0, 1, 2].map(Place);
    /// let mut body = Body::new();
    /// body.parameter(list, Some(Mode::Inout));
    /// body.parameter(item, None);
    /// body.parameter(key, None);
    /// body.block(Block(0)).statement(&[Effect::Consume(item), Effect::Use(key)]);
    ///
    /// let ownership = Analyser::new().analyse(&body)?;
    /// assert_eq!(ownership.modes, [Mode::Inout, Mode::Owned, Mode::Borrowed]);
    /// # Ok::<(), ownlog::Error>(())
    /// ```
    pub fn parameter(&mut self, place: Place, mode: Option<Mode>) {
        self.parameters.push(place);
        if let Some(mode) = mode {
            self.declare(place, mode.into());
        }
    }

    /// The written mode of each parameter.
    pub(super) fn written_modes(&self) -> Vec<Option<Mode>> {
        if self.parameters.is_empty() {
            return Vec::new();
        }
        let properties = self.properties.iter();
        let modes = properties.filter_map(|&(place, property)| Some((place, property.mode()?)));
        let modes: FxHashMap<Place, Mode> = modes.collect();
        self.parameters
            .iter()
            .map(|it| modes.get(it).copied())
            .collect()
    }

    /// Says what messages call `place`, such as `request.body`. Otherwise it is `Place(7)`.
    pub fn name(&mut self, place: Place, name: &str) {
        self.names.insert(place, name.to_owned());
    }

    /// Says where a statement is written. [`Mistake`](super::Mistake) has an example.
    pub fn locate(&mut self, statement: Statement, location: Location) {
        self.locations.push((Part::Statement(statement), location));
    }

    /// Says where the effect at `index` of a statement is written, so that a message about its
    /// place marks only that.
    pub fn locate_effect(&mut self, statement: Statement, index: usize, location: Location) {
        self.locations
            .push((Part::Effect(statement, index), location));
    }

    /// Says where a parameter or another place is declared.
    pub fn locate_declaration(&mut self, place: Place, location: Location) {
        self.locations.push((Part::Declaration(place), location));
    }

    /// Lists `place` in an input of your own rules whose only column is a `Place`, as the header
    /// `relation { place }` does in a program.
    pub fn mark(&mut self, place: Place, relation: &str) {
        self.marks.push((place, relation.to_owned()));
    }

    /// Adds a block. It returns, unless it is ended in another way.
    pub fn block(&mut self, id: Block) -> BlockBuilder<'_> {
        let block = self.blocks.push_mut(BlockData {
            id,
            statements: Vec::new(),
            successors: Vec::new(),
            is_dead_end: false,
        });
        BlockBuilder {
            block,
            effects: &mut self.effects,
            locations: &mut self.locations,
        }
    }
}

/// Fills a block.
#[derive(Debug)]
pub struct BlockBuilder<'b> {
    block: &'b mut BlockData,
    effects: &'b mut Vec<Effect<Place>>,
    locations: &'b mut Vec<(Part, Location)>,
}

impl BlockBuilder<'_> {
    /// Adds a statement. Its uses and consumes happen at once, and then its definitions. Its
    /// operands are its `Use`, `Consume` and `Copy` effects and its arguments, numbered from 0.
    pub fn statement(&mut self, effects: &[Effect<Place>]) -> Statement {
        let start = self.effects.len();
        self.effects.extend(effects);
        self.block.statements.push(start..self.effects.len());
        Statement {
            block: self.block.id,
            index: self.block.statements.len() - 1,
        }
    }

    /// Adds a statement, and [locates](Body::locate) it.
    pub fn statement_at(&mut self, location: Location, effects: &[Effect<Place>]) -> Statement {
        let statement = self.statement(effects);
        self.locations.push((Part::Statement(statement), location));
        statement
    }

    /// Ends the block with a branch to any one of `targets`.
    pub fn goto(self, targets: &[Block]) {
        self.block.successors.extend(targets);
    }

    /// Ends the block without a return, so that no `inout` parameter needs a value there.
    pub fn unreachable(self) {
        self.block.is_dead_end = true;
    }
}
