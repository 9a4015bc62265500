//! The effect `at("main.toy", 12, 5)`, which says where a statement came from.

use ownlog_text::Result;

use super::lowerer::Lowerer;
use crate::front::positions::Position;
use crate::front::source_map::Site;
use crate::ir::{self, Argument, Name};

pub fn site(lowerer: &mut Lowerer<'_>, effect: &ir::Effect) -> Result<Site> {
    let (file, line, column, end) = match &effect.arguments[..] {
        [file, line, column] => (file, line, column, None),
        [file, line, column, end_line, end_column] => {
            (file, line, column, Some((end_line, end_column)))
        }
        _ => {
            let message = r#"`at` takes a file, a line and a column: `at("main.toy", 12, 5)`"#;
            let error = lowerer.error(effect.span, message);
            return Err(error.help("the line and the column of an end may follow"));
        }
    };
    let position = Position {
        file: file_name(lowerer, &file.value)?,
        line: number(lowerer, line)?,
        column: number(lowerer, column)?,
        end: match end {
            Some((line, column)) => Some((number(lowerer, line)?, number(lowerer, column)?)),
            None => None,
        },
    };
    let checked = position.check();
    checked.map_err(|cause| lowerer.error(effect.span, cause))?;
    let location = lowerer.program.files.locate(&position);
    Ok(lowerer.map.site_of(location))
}

fn file_name<'n>(lowerer: &Lowerer<'_>, name: &'n Name) -> Result<&'n str> {
    let written = lowerer.written(name);
    if !written.starts_with('"') {
        let message = format!("expected the name of a file in double quotes, found `{written}`");
        return Err(lowerer.error(name.span, message));
    }
    Ok(&name.text)
}

fn number(lowerer: &Lowerer<'_>, Argument { value, .. }: &Argument) -> Result<usize> {
    let written = lowerer.written(value);
    match written.parse::<u32>() {
        Ok(number) => Ok(number as usize),
        Err(_) => {
            let message = format!("expected a line or a column, found `{written}`");
            Err(lowerer.error(value.span, message))
        }
    }
}
