//! Packed rows of each width do what plain vectors of values do.

use fastrand::Rng;

use crate::data::{Table, Value};
use crate::engine::row::{Layout, Row, Wide, unpack_all};

const SEEDS: u64 = 2000;

/// Two rows of one arity, which often have a prefix in common.
struct Case {
    seed: u64,
    random: Rng,
    layout: Layout,
    first: Vec<Value>,
    second: Vec<Value>,
}

impl Case {
    fn new<R: Row>(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let layout = Layout {
            bits: random.u32(1..=Value::BITS),
        };
        // A full row is where a shift can overflow.
        let capacity = R::capacity(layout);
        let arity = if random.bool() {
            capacity
        } else {
            random.usize(1..=capacity)
        };
        let first: Vec<Value> = (0..arity).map(|_| value(&mut random, layout)).collect();
        let mut second = first[..random.usize(0..=arity)].to_vec();
        second.resize_with(arity, || value(&mut random, layout));
        Self {
            seed,
            random,
            layout,
            first,
            second,
        }
    }

    fn pack<R: Row>(&self, values: &[Value]) -> R {
        R::pack(values.iter().copied(), self.layout)
    }

    fn arity(&self) -> usize {
        self.first.len()
    }
}

fn value(random: &mut Rng, layout: Layout) -> Value {
    match random.u8(0..4) {
        0 => 0,
        1 => layout.largest(),
        _ => random.u32(0..=layout.largest()),
    }
}

fn unpacks_to_its_values<R: Row>(case: Case) {
    let row: R = case.pack(&case.first);
    let values: Vec<Value> = row.unpack(case.arity(), case.layout).collect();
    assert_eq!(values, case.first, "seed {}", case.seed);
}

fn sorts_as_its_values<R: Row>(case: Case) {
    let order = case.pack::<R>(&case.first).cmp(&case.pack(&case.second));
    assert_eq!(order, case.first.cmp(&case.second), "seed {}", case.seed);
}

fn a_prefix_is_a_range<R: Row>(case: Case) {
    for len in 0..=case.arity() {
        let prefix = &case.first[..len];
        let key: R = case.pack(prefix);
        let range = key..=key.ceiling(len, case.layout);
        let is_inside = range.contains(&case.pack(&case.second));
        assert_eq!(
            is_inside,
            case.second.starts_with(prefix),
            "seed {}",
            case.seed
        );
    }
}

fn skips_columns<R: Row>(case: Case) {
    for len in 0..=case.arity() {
        let rest = case.pack::<R>(&case.first).skip(len, case.layout);
        assert_eq!(rest, case.pack(&case.first[len..]), "seed {}", case.seed);
    }
}

fn copies_a_run<R: Row>(mut case: Case) {
    let arity = case.arity();
    let len = case.random.usize(1..=arity);
    let from = case.random.usize(0..=arity - len);
    let to = case.random.usize(0..=arity - len);
    let mut values = case.first.clone();
    values[to..to + len].fill(0);
    let with_gap: R = case.pack(&values);
    values[to..to + len].copy_from_slice(&case.second[from..from + len]);
    let filled = with_gap.with_run(to, case.pack(&case.second), from, len, case.layout);
    assert_eq!(filled, case.pack(&values), "seed {}", case.seed);
}

fn selects_columns<R: Row>(mut case: Case) {
    let mut columns: Vec<u8> = (0..case.arity() as u8).collect();
    case.random.shuffle(&mut columns);
    columns.truncate(case.random.usize(0..=columns.len()));
    let values: Vec<Value> = columns
        .iter()
        .map(|&column| case.first[column as usize])
        .collect();
    let selected = case.pack::<R>(&case.first).select(&columns, case.layout);
    assert_eq!(selected, case.pack(&values), "seed {}", case.seed);
}

fn is_one_bit_of_a_bitmap<R: Row>(case: Case) {
    let row: R = case.pack(&case.first);
    let bit = row.to_bit(case.arity(), case.layout);
    assert!(bit.index < u64::BITS, "seed {}", case.seed);
    assert_eq!(
        R::from_bit(bit, case.arity(), case.layout),
        row,
        "seed {}",
        case.seed
    );

    let other = case
        .pack::<R>(&case.second)
        .to_bit(case.arity(), case.layout);
    let order = (bit.word, bit.index).cmp(&(other.word, other.index));
    assert_eq!(order, case.first.cmp(&case.second), "seed {}", case.seed);
}

fn packs_a_range_of_a_table<R: Row>(case: Case) {
    let mut table = Table::new(case.arity());
    for row in [&case.first, &case.second, &case.first, &case.first] {
        table.push(row);
    }
    let mut rows: Vec<R> = Vec::new();
    R::pack_all(&table, 1..3, case.layout, &mut rows);
    let unpacked = unpack_all(&rows, case.arity(), case.layout);
    let expected = [&case.second[..], &case.first[..]].concat();
    assert_eq!(unpacked.cells(), expected, "seed {}", case.seed);
}

macro_rules! in_each_width {
    ($($property:ident),*) => {
        mod a_row {
            use super::{Case, SEEDS, Wide};
            $(
                #[test]
                fn $property() {
                    for seed in 0..SEEDS {
                        super::$property::<u64>(Case::new::<u64>(seed));
                        super::$property::<u128>(Case::new::<u128>(seed));
                        super::$property::<Wide>(Case::new::<Wide>(seed));
                    }
                }
            )*
        }
    };
}

in_each_width!(
    unpacks_to_its_values,
    sorts_as_its_values,
    a_prefix_is_a_range,
    skips_columns,
    copies_a_run,
    selects_columns,
    is_one_bit_of_a_bitmap,
    packs_a_range_of_a_table
);

#[test]
fn a_layout_is_the_narrowest_that_holds_a_value() {
    for (value, bits) in [(0, 1), (1, 1), (2, 2), (255, 8), (256, 9), (Value::MAX, 32)] {
        assert_eq!(Layout::holding(value), Layout { bits });
        assert!(value <= Layout { bits }.largest());
    }
}
