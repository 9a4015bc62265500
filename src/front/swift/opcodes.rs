//! Sorts the opcodes of SIL into the classes that the rest of the front end tells apart.

/// A class of instructions that treat their operands and results alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Op {
    #[default]
    Unknown,
    /// It has nothing to do with ownership.
    Inert,
    /// It gives a value the name of a variable.
    Debug,
    /// It reads its operands, and gives a trivial or unowned result.
    Read,
    /// It reads its operands, and gives a new owned value.
    Make,
    /// It consumes its operands. A result is a new owned value.
    Consume,
    /// It consumes the first operand, and its last result is a new owned value.
    Replace,
    /// It ends a lifetime and does nothing else.
    Destroy,
    Copy,
    Move,
    /// It puts a value or an address under the checker for noncopyable types.
    Mark,
    Borrow,
    EndScope,
    /// The result has the ownership of the operands, and consumes those that are owned.
    Forward,
    /// It forwards the first operand, which depends on the second.
    Depend,
    /// The result depends on the operand, but is no part of it.
    View,
    /// A copyable value comes under `borrowing` or `consuming`.
    Wrap,
    Unwrap,
    DropDeinit,
    /// A field of a borrowed value.
    Extract,
    Destructure,
    Stack,
    Global,
    /// An address in memory that something else owns.
    Interior,
    SameAddress,
    FieldAddress,
    PayloadAddress,
    Load,
    LoadBorrow,
    Store,
    StoreBorrow,
    CopyAddress,
    /// It initialises the last operand with a copy that the program asks for.
    ExplicitCopyAddress,
    /// The `consume` operator on memory.
    MoveAddress,
    /// It completes the initialisation of its operand.
    InitAddress,
    /// It initialises its first operand from the others.
    BuildAddress,
    /// It stores a reference that does not keep the object alive.
    StoreWeak,
    LoadWeak,
    /// It may change what is at the address.
    Modify,
    Apply,
    BeginApply,
    PartialApply,
    Builtin,
    /// Only raw SILGen has it.
    Raw,
    // The terminators.
    TryApply,
    Branch,
    /// It forwards its operand to the arguments of its successors.
    Switch,
    /// It reads its operands, and goes on to one of its successors.
    Test,
    CastAddressBranch,
    Yield,
    Return,
    Unreachable,
}

/// The table of all opcodes.
#[rustfmt::skip]
pub fn classify(opcode: &str) -> Op {
    match opcode {
        "function_ref" | "dynamic_function_ref" | "prev_dynamic_function_ref" | "integer_literal"
        | "float_literal" | "string_literal" | "metatype" | "alloc_global" | "global_value"
        | "dealloc_stack" | "dealloc_stack_ref" | "dealloc_pack" | "dealloc_pack_metadata"
        | "alloc_pack" | "alloc_pack_metadata" | "cond_fail" | "thin_to_thick_function"
        | "init_existential_metatype" | "open_existential_metatype" | "thick_to_objc_metatype"
        | "objc_to_thick_metatype" | "objc_protocol" | "index_raw_pointer" | "raw_pointer_to_ref"
        | "unmanaged_to_ref" | "bind_memory" | "rebind_memory" | "base_addr_for_offset"
        | "get_async_continuation" | "get_async_continuation_addr" | "pack_length"
        | "dynamic_pack_index" | "scalar_pack_index" | "pack_pack_index" | "open_pack_element"
        | "debug_step" | "has_symbol" | "increment_profiler_counter" | "init_enum_data_addr"
        | "project_existential_box" | "deinit_existential_addr" | "type_value"
        | "begin_unpaired_access" | "end_unpaired_access" | "specify_test" | "extend_lifetime"
        | "mark_function_escape" | "differentiability_witness_function" | "alloc_vector"
        | "objc_metatype_to_object" | "objc_existential_metatype_to_object" => Op::Inert,
        "debug_value" | "debug_value_addr" => Op::Debug,
        "class_method" | "super_method" | "objc_method" | "objc_super_method" | "witness_method"
        | "value_metatype" | "existential_metatype" | "fix_lifetime" | "is_escaping_closure"
        | "select_enum" | "select_enum_addr" | "hop_to_executor" | "extract_executor"
        | "ref_to_raw_pointer" | "ref_to_unmanaged" | "ref_to_unowned" | "unowned_to_ref"
        | "unchecked_trivial_bit_cast" | "unchecked_bitwise_cast" | "bridge_object_to_word"
        | "classify_bridge_object" | "value_to_bridge_object" | "unmanaged_retain_value"
        | "unmanaged_release_value" | "unmanaged_autorelease_value" | "set_deallocating"
        | "ignored_use" | "merge_isolation_region" | "mark_dependence_addr"
        | "init_block_storage_header" => Op::Read,
        "alloc_ref" | "alloc_ref_dynamic" | "alloc_box" | "alloc_existential_box"
        | "explicit_copy_value" | "copy_block" | "strong_copy_unowned_value"
        | "strong_copy_unmanaged_value" | "strong_copy_weak_value" | "unowned_copy_value"
        | "weak_copy_value" => Op::Make,
        "dealloc_ref" | "dealloc_box" | "dealloc_existential_box" | "end_lifetime"
        | "autorelease_value" | "keypath" | "destroy_not_escaped_closure" => Op::Consume,
        "dealloc_partial_ref" | "begin_cow_mutation" | "end_cow_mutation" | "end_init_let_ref"
        | "begin_dealloc_ref" => Op::Replace,
        "destroy_value" | "destroy_addr" => Op::Destroy,
        "copy_value" => Op::Copy,
        "move_value" => Op::Move,
        "mark_unresolved_non_copyable_value" | "mark_must_check" => Op::Mark,
        "begin_borrow" | "borrowed" => Op::Borrow,
        "end_borrow" | "end_access" | "end_apply" | "abort_apply" => Op::EndScope,
        "struct" | "tuple" | "enum" | "object" | "vector" | "unchecked_enum_data" | "upcast"
        | "unchecked_ref_cast" | "unchecked_value_cast" | "unconditional_checked_cast"
        | "convert_function" | "init_existential_ref" | "open_existential_ref"
        | "ref_to_bridge_object" | "bridge_object_to_ref" | "differentiable_function"
        | "linear_function" => Op::Forward,
        "mark_dependence" => Op::Depend,
        "convert_escape_to_noescape" | "function_extract_isolation"
        | "differentiable_function_extract" | "linear_function_extract"
        | "open_existential_box_value" | "open_existential_value"
        | "unchecked_ownership_conversion" => Op::View,
        "copyable_to_moveonlywrapper" => Op::Wrap,
        "moveonlywrapper_to_copyable" => Op::Unwrap,
        "drop_deinit" => Op::DropDeinit,
        "struct_extract" | "tuple_extract" => Op::Extract,
        "destructure_struct" | "destructure_tuple" => Op::Destructure,
        "alloc_stack" => Op::Stack,
        "global_addr" => Op::Global,
        "ref_element_addr" | "ref_tail_addr" | "project_box" | "open_existential_box"
        | "pointer_to_address" | "index_addr" | "tail_addr" | "project_block_storage"
        | "pack_element_get" | "vector_base_addr" => Op::Interior,
        "begin_access" | "open_existential_addr" | "unchecked_addr_cast"
        | "copyable_to_moveonlywrapper_addr" | "moveonlywrapper_to_copyable_addr"
        | "moveonlywrapper_to_copyable_box" => Op::SameAddress,
        "struct_element_addr" | "tuple_element_addr" => Op::FieldAddress,
        "unchecked_take_enum_data_addr" => Op::PayloadAddress,
        "load" => Op::Load,
        "load_borrow" => Op::LoadBorrow,
        "store" => Op::Store,
        "store_borrow" => Op::StoreBorrow,
        "copy_addr" | "unconditional_checked_cast_addr"
        | "unchecked_ref_cast_addr" => Op::CopyAddress,
        "explicit_copy_addr" => Op::ExplicitCopyAddress,
        "mark_unresolved_move_addr" => Op::MoveAddress,
        "inject_enum_addr" | "init_existential_addr" => Op::InitAddress,
        "tuple_addr_constructor" => Op::BuildAddress,
        "store_weak" | "store_unowned" => Op::StoreWeak,
        "load_weak" | "load_unowned" => Op::LoadWeak,
        "address_to_pointer" | "is_unique" | "pack_element_set" | "tuple_pack_element_addr"
        | "end_cow_mutation_addr" => Op::Modify,
        "apply" => Op::Apply,
        "begin_apply" => Op::BeginApply,
        "partial_apply" => Op::PartialApply,
        "builtin" => Op::Builtin,
        "assign" | "assign_by_wrapper" | "assign_or_init" | "mark_uninitialized" => Op::Raw,
        "try_apply" => Op::TryApply,
        "br" | "cond_br" => Op::Branch,
        "switch_enum" | "checked_cast_br" => Op::Switch,
        "switch_enum_addr" | "switch_value" | "dynamic_method_br"
        | "await_async_continuation" => Op::Test,
        "checked_cast_addr_br" => Op::CastAddressBranch,
        "yield" => Op::Yield,
        "return" | "throw" | "throw_addr" | "unwind" => Op::Return,
        "unreachable" => Op::Unreachable,
        _ => Op::Unknown,
    }
}

/// The least that an instruction must have.
pub struct Arity {
    pub operands: usize,
    pub results: usize,
}

impl Op {
    pub fn is_terminator(self) -> bool {
        use Op::*;
        matches!(
            self,
            TryApply | Branch | Switch | Test | CastAddressBranch | Yield | Return | Unreachable
        )
    }

    pub fn is_call(self) -> bool {
        matches!(
            self,
            Self::Apply | Self::TryApply | Self::BeginApply | Self::PartialApply
        )
    }

    pub fn arity(self) -> Arity {
        use Op::*;
        let (operands, results) = match self {
            Stack | Global | Make | Forward => (0, 1),
            Copy | Move | Mark | Borrow | Depend | View | Wrap | Unwrap | DropDeinit | Extract
            | Interior | SameAddress | FieldAddress | PayloadAddress | Load | LoadBorrow
            | LoadWeak | PartialApply | BeginApply => (1, 1),
            Store | StoreBorrow | StoreWeak | CopyAddress | ExplicitCopyAddress | MoveAddress
            | CastAddressBranch => (2, 0),
            Debug | Destroy | EndScope | Destructure | InitAddress | BuildAddress | Apply
            | TryApply | Switch | Replace => (1, 0),
            _ => (0, 0),
        };
        Arity { operands, results }
    }
}
