//! The known reasons why the Swift toolchain gives another answer.

/// Why ownlog may reject a function that swiftc accepts, given the lines that ownlog's errors are on.
pub fn rejection(lines: &[&str], kinds_are_consume_operator: bool) -> Option<&'static str> {
    (kinds_are_consume_operator && lines.iter().all(|line| line.trim().starts_with("look(")))
        .then_some("swiftc overlooks a use after `consume` as a borrowed generic argument")
}

/// How many of the copies that `sil-opt` has left in a function are there for each reason that is known.
pub fn spare_copies(function: &str) -> [(&'static str, usize); 3] {
    let mut counts = [
        ("it keeps an owned parameter alive to the end", 0),
        ("it copies a field, or a struct, that is only read or could be taken apart", 0),
        ("it copies into an optional that is only borrowed", 0),
    ];
    let entry = function.lines().find(|line| line.starts_with("bb0")).unwrap_or_default();
    for (copy, rest) in function.lines().filter_map(|line| line.trim().split_once(" = copy_value ")) {
        let original = rest.split(' ').next().unwrap();
        let is_field = |line: &str| line.contains("_struct ") || line.contains("= struct_extract ");
        let defines = |line: &str| {
            line.split(" = ").next().unwrap().split(['(', ')', ',', ' ']).any(|it| it == original)
        };
        if entry.contains(&format!("{original} : @owned")) {
            counts[0].1 += 1;
        } else if rest.contains(": $S") || function.lines().any(|line| is_field(line) && defines(line)) {
            counts[1].1 += 1;
        } else if function.contains(&format!("#Optional.some!enumelt, {copy} ")) {
            counts[2].1 += 1;
        }
    }
    counts
}
