//! The places of a program as cells. Each leaf is a cell, which is full or empty.

use std::collections::{BTreeMap, BTreeSet};

use crate::program::{Header, Place, Program};

/// A set of cells, one bit each.
pub type Cells = u128;
/// A set of variants, one bit for each of [`Layout::variants`].
pub type Variants = u64;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Owning,
    /// A reference has a cell so that it can be lent. That cell is never full.
    Shared,
    Exclusive,
}

#[derive(Clone)]
pub struct Value {
    pub name: String,
    pub sort: Sort,
    pub leaves: Cells,
    /// An index into [`Layout::variables`].
    pub variable: usize,
    pub is_part: bool,
    /// The cells of the `has_deinit` places that it lies strictly within.
    pub whole: Cells,
    pub move_only: bool,
    /// The variants that it is or lies in.
    pub within: Variants,
    /// The variants of the enums that it is or contains.
    pub around: Variants,
}

pub struct Variant {
    pub name: String,
    /// The cells of the other variants of its enum.
    pub excludes: Cells,
    /// All the variants of its enum.
    pub siblings: Variants,
}

pub struct Layout {
    pub values: BTreeMap<String, Value>,
    pub variables: Vec<Value>,
    pub variants: Vec<Variant>,
    /// Those that are the only one of their enum.
    pub sole_variants: Variants,
}

type Path<'a> = Vec<&'a str>;

fn path(place: &Place) -> Path<'_> {
    place.0.split('.').collect()
}

fn is_within(inner: &[&str], outer: &[&str]) -> bool {
    inner.len() > outer.len() && inner.starts_with(outer)
}

/// One bit for each of `paths` that passes the test.
fn bits(paths: &[&Path], test: impl Fn(&Path) -> bool) -> Cells {
    let own = paths.iter().enumerate().filter(|(_, path)| test(path));
    own.map(|(bit, _)| 1 << bit).sum()
}

impl Layout {
    pub fn new(program: &Program) -> Self {
        let mut paths = BTreeSet::new();
        for path in BTreeSet::from_iter(program.named_places())
            .into_iter()
            .map(path)
        {
            paths.extend((1..=path.len()).map(|length| path[..length].to_vec()));
        }
        let declared = |header| Vec::from_iter(program.declared(header).map(path));
        let (enums, deinits) = (declared(Header::Enum), declared(Header::HasDeinit));
        let move_only = declared(Header::MoveOnly);
        let (references, exclusive) = (program.references(), program.exclusive_references());

        let is_leaf = |path: &&Path| !paths.iter().any(|other| is_within(other, path));
        let is_variant = |path: &&Path| enums.iter().any(|of| *of == path[..path.len() - 1]);
        let leaves = Vec::from_iter(paths.iter().filter(is_leaf));
        let roots = Vec::from_iter(paths.iter().filter(|path| path.len() == 1));
        let variants = Vec::from_iter(paths.iter().filter(is_variant));
        assert!(leaves.len() <= Cells::BITS as usize, "too many leaves");
        assert!(
            variants.len() <= Variants::BITS as usize,
            "too many variants"
        );
        let cells = |path: &[&str]| bits(&leaves, |leaf| leaf.starts_with(path));

        let describe = |path: &Path| {
            let place = Place(path.join("."));
            let wholes = deinits.iter().filter(|outer| is_within(path, outer));
            Value {
                sort: match (exclusive.contains(&place), references.contains(&place)) {
                    (true, _) => Sort::Exclusive,
                    (false, true) => Sort::Shared,
                    (false, false) => Sort::Owning,
                },
                name: place.0,
                leaves: cells(path),
                variable: roots.partition_point(|root| root[0] < path[0]),
                is_part: path.len() > 1,
                whole: wholes.fold(0, |all, outer| all | cells(outer)),
                move_only: move_only.iter().any(|inner| inner.starts_with(path)),
                within: bits(&variants, |variant| path.starts_with(variant)) as Variants,
                around: bits(&variants, |variant| is_within(variant, path)) as Variants,
            }
        };
        let describe_variant = |variant: &&Path| {
            let of = &variant[..variant.len() - 1];
            Variant {
                name: variant.join("."),
                excludes: cells(of) & !cells(variant),
                siblings: bits(&variants, |other| other[..other.len() - 1] == *of) as Variants,
            }
        };
        let is_sole = |variant: &Path| cells(variant) == cells(&variant[..variant.len() - 1]);
        let values = paths.iter().map(describe);
        Layout {
            values: values.map(|value| (value.name.clone(), value)).collect(),
            variables: roots.iter().map(|root| describe(root)).collect(),
            sole_variants: bits(&variants, is_sole) as Variants,
            variants: variants.iter().map(describe_variant).collect(),
        }
    }

    pub fn value(&self, place: &Place) -> Result<Value, String> {
        let value = self.values.get(&place.0).cloned();
        value.ok_or_else(|| format!("{place} is not a value of the program"))
    }

    pub fn values(&self, places: &[Place]) -> Result<Vec<Value>, String> {
        places.iter().map(|place| self.value(place)).collect()
    }

    pub fn cells<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Cells {
        let names = names.into_iter();
        names.fold(0, |all, name| all | self.values[name].leaves)
    }

    /// The leaves among `cells`, for messages.
    pub fn names(&self, cells: Cells) -> String {
        let name = |bit: u32| {
            let mut deepest_first = self.values.values().rev();
            let leaf = deepest_first.find(|value| value.leaves == cells & (1u128 << bit))?;
            Some(leaf.name.as_str())
        };
        Vec::from_iter((0..Cells::BITS).filter_map(name)).join(", ")
    }
}
