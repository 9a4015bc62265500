//! Programs on which visiting each value at each point, or each pair of consumes, is quadratic.

pub struct Shape {
    pub name: &'static str,
    pub program: fn(usize) -> String,
    /// The copies that a program of this size needs.
    pub copies: fn(usize) -> usize,
    /// Whether those are all of `x`, which can then be made move-only.
    pub copies_only_x: bool,
}

pub const SHAPES: [Shape; 7] = [
    Shape {
        name: "values all live at once",
        program: live_values,
        copies: |_| 0,
        copies_only_x: false,
    },
    Shape {
        name: "one value consumed again and again",
        program: repeated_consumes,
        copies: |size| size - 1,
        copies_only_x: true,
    },
    Shape {
        name: "chained diamonds",
        program: diamonds,
        copies: |size| size - 1,
        copies_only_x: true,
    },
    Shape {
        name: "a switch of consumes into a switch of uses",
        program: switches,
        copies: |size| size,
        copies_only_x: true,
    },
    Shape {
        name: "nested loops",
        program: |size| nested_loops(size, "consume(x);", "use(x);"),
        copies: |size| size,
        copies_only_x: true,
    },
    Shape {
        name: "nested loops that consume at their ends",
        program: |size| nested_loops(size, "", "consume(x);"),
        copies: |size| size,
        copies_only_x: true,
    },
    Shape {
        name: "references all live at once",
        program: live_references,
        copies: |size| size,
        copies_only_x: false,
    },
];

/// A line for each index.
pub fn each(size: usize, line: impl Fn(usize) -> String) -> String {
    (0..size).map(|index| line(index) + "\n").collect()
}

fn live_values(size: usize) -> String {
    let definitions = each(size, |i| format!("def(v{i});"));
    let consumes = each(size, |i| format!("consume(v{i});"));
    format!("block B {{\n{definitions}{consumes}}}\n")
}

fn repeated_consumes(size: usize) -> String {
    format!("block B {{ def(x);\n{}}}\n", "consume(x);\n".repeat(size))
}

fn diamonds(size: usize) -> String {
    let diamonds = each(size, |i| {
        let next = i + 1;
        format!(
            "block D{i} {{ def(y); goto L{i}, R{i}; }}\n\
             block L{i} {{ consume(x, y); goto D{next}; }}\n\
             block R{i} {{ use(x); goto D{next}; }}"
        )
    });
    format!("block B {{ def(x); goto D0; }}\n{diamonds}block D{size} {{ }}\n")
}

fn switches(size: usize) -> String {
    let consumes: String = (0..size).map(|i| format!("C{i},")).collect();
    let uses: String = (0..size).map(|i| format!("U{i},")).collect();
    let arms = each(size, |i| {
        format!("block C{i} {{ consume(x); goto J; }}\nblock U{i} {{ use(x); }}")
    });
    format!("block B {{ def(x); goto {consumes}; }}\nblock J {{ goto {uses}; }}\n{arms}")
}

/// Loops within loops, each with a statement at its head and one at its end.
fn nested_loops(size: usize, head: &str, end: &str) -> String {
    let levels = each(size, |i| {
        let next = i + 1;
        format!(
            "block H{i} {{ {head} goto H{next}, E{i}; }}\n\
             block E{next} {{ {end} goto H{i}; }}"
        )
    });
    format!(
        "block B {{ def(x); goto H0; }}\n{levels}\
         block H{size} {{ goto E{size}; }}\nblock E0 {{ }}\n"
    )
}

fn live_references(size: usize) -> String {
    let borrows = each(size, |i| {
        format!("def(v{i}); borrow(r{i}, v{i}); consume(v{i});")
    });
    let uses = each(size, |i| format!("use(r{i});"));
    format!("block B {{\n{borrows}{uses}}}\n")
}
