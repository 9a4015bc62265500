//! What must be true of a body's name, its parameters and its calls.

use ownlog_datalog::data::Database;
use ownlog_text::nearest;
use rustc_hash::{FxHashMap, FxHashSet};

use super::places::{FIELD_AS_PARAMETER, Places};
use crate::facts::schema::{
    ArgumentAt, BodyName, CallAt, ConsumeAt, DeclaredMode, Function, ParameterIndex, Place, Point,
};
use crate::front::body::declarations::{Declaration, declarations_in};
use crate::front::body::effect::{Mode, Property};
use crate::front::body::finding::{Finding, RowId};

/// Completes a sentence that starts with a parameter.
pub const LEFT_OUT: &str = "has a mode, but the list of parameters leaves it out";

type Modes = FxHashMap<(Function, i32), Mode>;

pub fn validate(facts: &Database, places: &Places<'_>) -> Result<(), Finding> {
    refuse_second_name(facts)?;
    parameters(facts, places)?;
    let modes = declared_modes(facts)?;
    if facts.has::<ArgumentAt>() {
        refuse_swapped_callees(facts)?;
        refuse_shared_operands(facts, places)?;
        arguments(facts, places, &modes)?;
    }
    Ok(())
}

fn refuse_second_name(facts: &Database) -> Result<(), Finding> {
    let mut names = facts.rows::<BodyName>();
    let first = names.clone().next();
    match names.position(|name| Some(name) != first) {
        Some(index) => Err(Finding::new(
            RowId::of::<BodyName>(index),
            "a body has only one name",
        )),
        None => Ok(()),
    }
}

fn refuse_negative(row: RowId, index: i32) -> Result<(), Finding> {
    if index < 0 {
        let cause = format!("{index} is no index of a parameter: they are counted from 0");
        return Err(Finding::new(row, cause));
    }
    Ok(())
}

fn parameters(facts: &Database, places: &Places<'_>) -> Result<(), Finding> {
    if !facts.has::<ParameterIndex>() {
        return Ok(());
    }
    let mut indices: FxHashMap<Place, i32> = FxHashMap::default();
    let mut roots: FxHashMap<i32, Place> = FxHashMap::default();
    for (number, ParameterIndex { root, index }) in facts.rows().enumerate() {
        let row = RowId::of::<ParameterIndex>(number);
        refuse_negative(row, index)?;
        if places.nesting.parent(root).is_some() {
            return places.refuse(row, root, FIELD_AS_PARAMETER);
        }
        if *indices.entry(root).or_insert(index) != index {
            return places.refuse(row, root, "is listed twice as a parameter");
        }
        let first = *roots.entry(index).or_insert(root);
        if first != root {
            let cause = format!("and {} are both parameter {index}", places.name(first));
            return places.refuse(row, root, &cause);
        }
    }
    for kind in Property::PARAMETERS {
        for Declaration { row, place } in declarations_in(facts, kind.table()) {
            if !indices.contains_key(&place) {
                return places.refuse(row, place, LEFT_OUT);
            }
        }
    }
    Ok(())
}

fn declared_modes(facts: &Database) -> Result<Modes, Finding> {
    let mut modes = Modes::default();
    for (
        number,
        DeclaredMode {
            callee,
            index,
            mode,
        },
    ) in facts.rows().enumerate()
    {
        let row = RowId::of::<DeclaredMode>(number);
        refuse_negative(row, index)?;
        let written = facts.symbols.name(mode.0);
        let callee_name = facts.symbols.name(callee.0);
        let Some(mode) = Mode::named(written) else {
            return Err(unknown_mode(row, written, callee_name));
        };
        let first = *modes.entry((callee, index)).or_insert(mode);
        if first != mode {
            let first = first.name();
            let cause =
                format!("parameter {index} of `{callee_name}` is both `{first}` and `{written}`");
            return Err(Finding::new(row, cause));
        }
    }
    Ok(modes)
}

fn unknown_mode(row: RowId, written: &str, callee: &str) -> Finding {
    let cause = format!("`{written}` is no mode: expected `owned`, `borrowed` or `inout`");
    let finding = Finding::new(row, cause);
    if Mode::named(callee).is_some() {
        return finding.help("are the columns swapped? The callee comes first");
    }
    match nearest(written, Mode::ALL.map(Mode::name)) {
        Some(mode) => finding.help(format!("did you mean `{mode}`?")),
        None => finding,
    }
}

fn refuse_swapped_callees(facts: &Database) -> Result<(), Finding> {
    let called = facts.rows().map(|CallAt { callee, .. }| callee);
    let declared = facts.rows().map(|DeclaredMode { callee, .. }| callee);
    let callees: FxHashSet<Function> = called.chain(declared).collect();
    let called_here: FxHashSet<CallAt> = facts.rows().collect();
    for (
        index,
        ArgumentAt {
            place,
            point,
            callee,
            ..
        },
    ) in facts.rows().enumerate()
    {
        let as_call = CallAt {
            callee: Function(place.0),
            point,
        };
        if called_here.contains(&as_call) && !callees.contains(&callee) {
            let cause = format!(
                "`{}` is the callee, not a place: are the columns swapped?",
                facts.symbols.name(place.0)
            );
            return Err(Finding::new(RowId::of::<ArgumentAt>(index), cause));
        }
    }
    Ok(())
}

/// The rules tell two operands of a point apart by their numbers.
fn refuse_shared_operands(facts: &Database, places: &Places<'_>) -> Result<(), Finding> {
    let consumes = facts.rows().map(|row: ConsumeAt| (row.point, row.operand));
    let consumes: FxHashSet<(Point, i32)> = consumes.collect();
    let mut arguments: FxHashMap<(Point, i32), ArgumentAt> = FxHashMap::default();
    for (index, argument) in facts.rows::<ArgumentAt>().enumerate() {
        let key = (argument.point, argument.operand);
        if consumes.contains(&key) || *arguments.entry(key).or_insert(argument) != argument {
            let cause = format!(
                "cannot be operand {}: its point has another with that number",
                argument.operand
            );
            return places.refuse(RowId::of::<ArgumentAt>(index), argument.place, &cause);
        }
    }
    Ok(())
}

fn arguments(facts: &Database, places: &Places<'_>, modes: &Modes) -> Result<(), Finding> {
    for (
        number,
        ArgumentAt {
            place,
            callee,
            index,
            ..
        },
    ) in facts.rows().enumerate()
    {
        let row = RowId::of::<ArgumentAt>(number);
        refuse_negative(row, index)?;
        let Some(&mode) = modes.get(&(callee, index)) else {
            continue;
        };
        let obstacle = match mode {
            Mode::Inout => places.why_read_only(place),
            Mode::Owned if places.reference(place).is_some() => {
                Some("it is a reference, which owns nothing")
            }
            Mode::Owned | Mode::Borrowed => None,
        };
        if let Some(obstacle) = obstacle {
            let cause = format!("cannot be passed as `{}`: {obstacle}", mode.name());
            return places.refuse(row, place, &cause);
        }
    }
    Ok(())
}
