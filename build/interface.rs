//! Writes the Rust types for the relations of the rules. `src/facts/schema.rs` includes them.

use std::error::Error;
use std::fmt::{self, Write};

use heck::ToUpperCamelCase;
use itertools::Itertools;
use ownlog_datalog::data::{Column, Kind, Signature};
use ownlog_datalog::language::{NamedType, Program};

/// The relations that are no outputs, and that reports read all the same.
const VIEWS: [&str; 8] = [
    "live_on_entry",
    "var_live_on_entry",
    "late_destroy_if_held",
    "destroy_in_unknown_variant",
    "dies_before",
    "releases_loans",
    "holder_expires",
    "unknown_callees",
];

/// A type for each type and input of `schema`, and for each output and view of `rules`.
pub fn generate(schema: &Program, rules: &Program) -> Result<String, Box<dyn Error>> {
    let mut writer = Writer {
        types: &schema.types,
        code: String::new(),
    };
    writer.value_types()?;
    writer.type_enum()?;
    writer.input_list(schema)?;
    for (table, input) in schema.relations.iter().enumerate() {
        writer.row(&input.signature)?;
        writer.table(&input.signature, table)?;
    }
    for relation in &rules.relations {
        if !relation.outputs.is_empty() {
            writer.row(&relation.signature)?;
        }
    }
    for view in VIEWS {
        writer.row(&rules[rules.require(view)?].signature)?;
    }
    Ok(writer.code)
}

struct Writer<'a> {
    types: &'a [NamedType],
    code: String,
}

const DERIVES: &str = "#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]";

/// The name of the type that `declared` is, or is an alias of.
fn canonical(declared: &NamedType) -> &str {
    declared.alias_of.as_deref().unwrap_or(&declared.name)
}

impl<'a> Writer<'a> {
    fn distinct_types(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.types.iter().map(canonical).unique()
    }

    /// The struct that wraps the values of a column, if its type is one of the schema's.
    fn wrapper(&self, column: &Column) -> Option<&'a str> {
        let declared = self
            .types
            .iter()
            .find(|known| known.name == column.type_name)?;
        Some(canonical(declared))
    }

    fn value_types(&mut self) -> fmt::Result {
        for name in self.distinct_types() {
            writeln!(self.code, "{DERIVES} pub struct {name}(pub Value);")?;
        }
        Ok(())
    }

    fn type_enum(&mut self) -> fmt::Result {
        let variants = self.distinct_types().join(", ");
        let mut arms = String::new();
        for declared in self.types {
            let NamedType { name, kind, .. } = declared;
            let variant = canonical(declared);
            writeln!(arms, "({name:?}, Kind::{kind:?}) => Some(Self::{variant}),")?;
        }
        writeln!(
            self.code,
            "{DERIVES} pub enum Type {{ {variants} }}
            impl Type {{
                /// The type of the schema that a column is declared with.
                pub fn of(column: &Column) -> Option<Self> {{
                    match (column.type_name.as_str(), column.kind) {{ {arms} _ => None }}
                }}
            }}"
        )
    }

    fn input_list(&mut self, schema: &Program) -> fmt::Result {
        writeln!(self.code, "pub const INPUTS: &[DeclaredInput] = &[")?;
        for input in &schema.relations {
            let mut columns = String::new();
            for Column {
                name,
                type_name,
                kind,
            } in &input.signature.columns
            {
                write!(columns, "({name:?}, {type_name:?}, Kind::{kind:?}),")?;
            }
            writeln!(
                self.code,
                "DeclaredInput {{ name: {:?}, columns: &[{columns}], is_overridable: {} }},",
                input.name(),
                input.is_overridable
            )?;
        }
        writeln!(self.code, "];")
    }

    fn row(&mut self, signature: &Signature) -> fmt::Result {
        let relation = &signature.name;
        let name = relation.to_upper_camel_case();
        let arity = signature.columns.len();
        let Members {
            fields,
            kinds,
            reads,
            writes,
        } = self.members(signature)?;
        writeln!(
            self.code,
            "/// `{signature}`
            {DERIVES} pub struct {name} {{ {fields} }}
            impl TypedRow for {name} {{
                const NAME: &'static str = {relation:?};
                const KINDS: &'static [Kind] = &[{kinds}];
                #[inline] fn from_values(_values: &[Value]) -> Self {{ Self {{ {reads} }} }}
                #[inline] fn into_values(self) -> impl IntoIterator<Item = Value> {{
                    let values: [Value; {arity}] = [{writes}];
                    values
                }}
            }}"
        )
    }

    fn members(&self, signature: &Signature) -> Result<Members, fmt::Error> {
        let mut members = Members::default();
        for (index, column) in signature.columns.iter().enumerate() {
            let field = format!("r#{}", column.name);
            let value = format!("_values[{index}]");
            let (rust_type, read, write) = match (self.wrapper(column), column.kind) {
                (Some(name), _) => (name, format!("{name}({value})"), ".0"),
                (None, Kind::Number) => ("i32", format!("{value} as i32"), " as Value"),
                (None, Kind::Symbol) => ("Value", value, ""),
            };
            write!(members.fields, "pub {field}: {rust_type},")?;
            write!(members.kinds, "Kind::{:?},", column.kind)?;
            write!(members.reads, "{field}: {read},")?;
            write!(members.writes, "self.{field}{write},")?;
        }
        Ok(members)
    }

    fn table(&mut self, signature: &Signature, table: usize) -> fmt::Result {
        let name = signature.name.to_upper_camel_case();
        writeln!(
            self.code,
            "impl InputRow for {name} {{
                const TABLE: TableId = TableId::from_raw_unchecked({table});
            }}"
        )
    }
}

/// Pieces of code with an item for each column.
#[derive(Default)]
struct Members {
    fields: String,
    kinds: String,
    reads: String,
    writes: String,
}
