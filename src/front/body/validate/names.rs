//! Columns that rustc's names show to be swapped.

use ownlog_datalog::data::Database;

use crate::facts::schema::Type;
use crate::front::body::finding::{Finding, RowId};
use crate::front::rustc_names::{is_move_path, is_variable};

/// No row may have a path such as `mp0` for its variable, and a variable such as `_1` for its path.
pub fn validate(facts: &Database) -> Result<(), Finding> {
    for (table, rows) in facts.tables.iter_enumerated() {
        if rows.is_empty() || rows.arity() < 2 {
            continue;
        }
        let columns = &facts.schema[table].columns;
        let column_of = |wanted| columns.iter().position(|it| Type::of(it) == Some(wanted));
        let Some(variable) = column_of(Type::Variable) else {
            continue;
        };
        let Some(path) = column_of(Type::Place) else {
            continue;
        };
        for (index, row) in rows.rows().enumerate() {
            let variable = facts.symbols.name(row[variable]);
            let path = facts.symbols.name(row[path]);
            if is_move_path(variable) && is_variable(path) {
                let cause = format!(
                    "`{path}` is named as a variable, and `{variable}` as a path: \
                     are the columns swapped?"
                );
                return Err(Finding::new(RowId { table, index }, cause));
            }
        }
    }
    Ok(())
}
