//! The sizes at which the evaluator changes strategy. None of them changes a result.

use crate::limits;

/// The thresholds of one evaluation.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The rows that a stage gathers before the next one runs.
    pub chunk_rows: usize,
    /// Unsorted rows are sorted, and so lose their duplicates, once there are this many.
    pub batch_rows: usize,
    /// A sink starts to remember recent rows once it holds this many.
    pub filter_from_rows: usize,
    /// A rule with at least this many first bindings is shared among threads.
    pub parallel_from_rows: usize,
    /// A recursion that can be split is split once it has derived this many rows.
    pub split_from_rows: usize,
    /// Each of its parts starts from at least this many rows.
    pub part_rows: usize,
    /// A plan is wasteful past this much work for each row that its rule reads or derives.
    pub work_per_row: usize,
    /// A column has at least this many bits.
    pub least_bits: u32,
    /// A row has room for at least this many columns.
    pub least_columns: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            chunk_rows: 1 << 13,
            batch_rows: 1 << 22,
            filter_from_rows: 1 << 13,
            parallel_from_rows: 1 << 11,
            split_from_rows: 1 << 15,
            part_rows: 64,
            work_per_row: 16,
            least_bits: 1,
            least_columns: 0,
        }
    }
}

impl Tuning {
    /// Settings under which small inputs take the paths of large ones, in each width of row. The
    /// tests run under all of them.
    pub fn extremes() -> [Self; 4] {
        let eager = Self {
            chunk_rows: 3,
            batch_rows: 5,
            filter_from_rows: 0,
            parallel_from_rows: 2,
            split_from_rows: 0,
            part_rows: 1,
            work_per_row: 0,
            ..Self::default()
        };
        [
            eager,
            Self {
                least_bits: 32,
                least_columns: 4,
                ..eager
            },
            Self {
                least_columns: limits::ARITY,
                least_bits: 16,
                ..eager
            },
            Self {
                least_bits: 32,
                ..Self::default()
            },
        ]
    }
}

/// The parts into which a recursion is split, if it has the rows. Small parts stay in the cache.
pub const PARTS: usize = 64;
/// The pieces into which a shared rule's first bindings are cut, so that uneven work evens out.
pub const PIECES: usize = 64;
/// The most words of 64 rows that a sink remembers.
pub const FILTER_WORDS: usize = 1 << 16;
/// Up to that, it remembers one word for every so many rows that it has been given.
pub const ROWS_PER_FILTER_WORD: usize = 16;
/// How many other atoms are tried as the start of a wasteful plan.
pub const OTHER_STARTS: usize = 3;
/// The time is checked after about this many proposals, rounds, or bytes that functors read.
pub const WORK_BETWEEN_CHECKS: usize = 1 << 16;
pub const ROUNDS_BETWEEN_CHECKS: usize = 64;
pub const TEXT_BETWEEN_CHECKS: usize = 1 << 16;
/// A recursion makes room for this many rows at a time.
pub const ROWS_BETWEEN_CHARGES: usize = 1 << 12;
/// Up to this many proposals for one binding are not charged to the budget.
pub const FREE_PROPOSALS: usize = 1 << 12;
/// A vector gives its unused room back if that is over this many bytes.
pub const SPARE_BYTES: usize = 1 << 20;
/// An index gets offsets if it has at least this many rows,
pub const OFFSETS_FROM_ROWS: usize = 16;
/// and its first column has at most this many possible values for each row.
pub const OFFSETS_PER_ROW: usize = 8;
/// A sort of at least this many rows is shared among threads.
pub const PARALLEL_SORT_ROWS: usize = 1 << 16;
/// Once sorting a stage's rows has removed few duplicates, this many chunks go unsorted.
pub const UNSORTED_CHUNKS: u8 = 15;
