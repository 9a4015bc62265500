//! The known reasons why the Swift toolchain gives another answer.

/// Why the verdicts on a function may differ. `said` is what swiftc says of it, and `errors` has the
/// message and the source line of each of ownlog's errors.
pub fn verdict(said: &str, errors: &[(&str, &str)]) -> Option<&'static str> {
    let only_ours = |holds: fn(&str, &str) -> bool| {
        said.is_empty()
            && errors
                .iter()
                .all(|(message, line)| holds(message, line.trim()))
    };
    if only_ours(|message, line| message.contains("after `consume`") && line.starts_with("look(")) {
        Some("swiftc overlooks a use after `consume` as a borrowed generic argument")
    } else if only_ours(|message, _| message.contains("only a part of the variable")) {
        Some("swiftc overlooks a partial reinitialisation")
    } else if errors.is_empty()
        && said
            .lines()
            .all(|line| line.contains("This is a compiler bug"))
    {
        Some("swiftc reports a bug of its own")
    } else {
        None
    }
}

/// How many of the copies that `sil-opt` has left in a function are there for each reason that is known.
pub fn spare_copies(function: &str) -> [(&'static str, usize); 3] {
    let mut counts = [
        ("it keeps an owned parameter alive to the end", 0),
        (
            "it copies a field, or a struct, that is only read or could be taken apart",
            0,
        ),
        ("it copies into an optional that is only borrowed", 0),
    ];
    let entry = function
        .lines()
        .find(|line| line.starts_with("bb0"))
        .unwrap_or_default();
    for (copy, rest) in function
        .lines()
        .filter_map(|line| line.trim().split_once(" = copy_value "))
    {
        let original = rest.split(' ').next().unwrap();
        let is_field = |line: &str| line.contains("_struct ") || line.contains("= struct_extract ");
        let defines = |line: &str| {
            line.split(" = ")
                .next()
                .unwrap()
                .split(['(', ')', ',', ' '])
                .any(|it| it == original)
        };
        if entry.contains(&format!("{original} : @owned")) {
            counts[0].1 += 1;
        } else if rest.contains(": $S")
            || function.lines().any(|line| is_field(line) && defines(line))
        {
            counts[1].1 += 1;
        } else if function.contains(&format!("#Optional.some!enumelt, {copy} ")) {
            counts[2].1 += 1;
        }
    }
    counts
}
