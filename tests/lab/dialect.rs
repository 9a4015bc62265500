//! What each construct of the dialect means.

use crate::derive;

const EDGES: &str = ".decl e(a: number, b: number) e(1, 2). e(2, 3). e(3, 4). e(1, 3).\n";
const STOCK: &str = r#".decl stock(shop: symbol, item: symbol, n: number)
    stock("a", "nut", 5). stock("a", "bolt", 5). stock("a", "pin", -2). stock("b", "nut", 7).
    .decl shop(name: symbol) shop("a"). shop("b"). shop("c").
"#;

/// Each expression has its value both when it is a fact and when it is computed in a body.
#[track_caller]
fn check_values(kind: &str, cases: &[(&str, &str)]) {
    let mut program = format!(".decl out(index: number, value: {kind})\n");
    for (index, (term, _)) in cases.iter().enumerate() {
        program += &format!("out({index}, {term}).\nout({index}, v) :- v = {term}.\n");
    }
    let mut expected: Vec<String> = cases
        .iter()
        .enumerate()
        .map(|(index, (_, value))| format!("{index} {value}"))
        .collect();
    expected.sort();
    assert_eq!(derive(&program), expected);
}

#[test]
fn arithmetic_wraps_and_truncates() {
    check_values(
        "number",
        &[
            ("7 / -2", "-3"),
            ("-7 % 2", "-1"),
            ("2147483647 + 1", "-2147483648"),
            ("-2147483648 / -1", "-2147483648"),
            ("2 ^ -1", "0"),
            ("0x1F + 0b101", "36"),
            ("0xFFFFFFFF", "-1"),
            ("min(3, -1, 2)", "-1"),
            ("max(3, -1)", "3"),
        ],
    );
}

#[test]
fn bit_and_logical_operators() {
    check_values(
        "number",
        &[
            ("12 band 10", "8"),
            ("12 bor 10", "14"),
            ("12 bxor 10", "6"),
            ("bnot 5", "-6"),
            ("3 bshl 2", "12"),
            ("-8 bshr 1", "-4"),
            ("-1 bshru 28", "15"),
            ("1 bshl 33", "2"),
            ("2 land 4", "1"),
            ("0 lor 0", "0"),
            ("2 lxor 3", "0"),
            ("lnot 7", "0"),
        ],
    );
}

/// Each case has another value if its two operators bind the other way round.
#[test]
fn precedence() {
    check_values(
        "number",
        &[
            ("1 lor 1 lxor 1", "1"),
            ("1 lxor 1 land 0", "1"),
            ("0 land 0 bor 1", "0"),
            ("1 bor 1 bxor 1", "1"),
            ("1 bxor 1 band 0", "1"),
            ("1 band 1 bshl 1", "0"),
            ("1 bshl 1 + 1", "4"),
            ("1 + 2 * 3", "7"),
            ("bnot 1 * 2", "-4"),
            ("-2 ^ 2", "-4"),
            ("2 ^ 3 ^ 2", "512"),
            ("8 - 3 - 2", "3"),
            ("(1 + 2) * 3", "9"),
        ],
    );
}

#[test]
fn string_functors() {
    check_values(
        "symbol",
        &[
            (r#"cat("a", "b", "c")"#, "abc"),
            (r#"substr("borrow", 1, 3)"#, "orr"),
            (r#"substr("ab", 1, 9)"#, "b"),
            ("to_string(-12)", "-12"),
            (r#"max("pear", "apple")"#, "pear"),
            (r#""say \"hi\"""#, r#"say "hi""#),
        ],
    );
    check_values(
        "number",
        &[
            (r#"strlen("né")"#, "3"),
            (r#"to_number("-40") + 1"#, "-39"),
            (r#"ord("a") - ord("a")"#, "0"),
        ],
    );
}

#[test]
fn string_constraints() {
    let with = |test: &str| {
        derive(&format!(
            r#".decl w, out(x: symbol) w("zoo"). w("loan"). w("lo"). out(x) :- w(x), {test}."#
        ))
    };
    assert_eq!(with(r#"contains("oa", x)"#), ["loan"]);
    assert_eq!(with(r#"!contains("lo", x)"#), ["zoo"]);
    assert_eq!(with(r#"match("l.", x)"#), ["lo"]);
    assert_eq!(with(r#"x < "m""#), ["lo", "loan"]);
}

#[test]
fn comparisons_are_signed() {
    let cases = [
        ("<", "-1"),
        ("<=", "-1 0"),
        ("=", "0"),
        ("!=", "-1 1"),
        (">=", "0 1"),
        (">", "1"),
    ];
    for (operator, expected) in cases {
        let program =
            format!(".decl n, out(x: number) n(-1). n(0). n(1). out(x) :- n(x), x {operator} 0.");
        assert_eq!(derive(&program).join(" "), expected, "{operator}");
    }
}

#[test]
fn recursion_negation_and_disjunction() {
    let with = |rules: &str| derive(&format!("{EDGES}.decl out, other(x: number) {rules}"));
    assert_eq!(with("out(2). out(y) :- out(x), e(x, y)."), ["2", "3", "4"]);
    assert_eq!(with("out(x) :- !e(_, x), e(x, _)."), ["1"]);
    assert_eq!(with("out(x) :- e(x, 4) ; e(1, x), x < 3."), ["2", "3"]);
    assert_eq!(with("out(x) :- e(x, y), !(x = 1 ; y = 4)."), ["2"]);
    assert_eq!(with("out(x) :- e(x, x + 2)."), ["1"]);
    assert_eq!(
        with("other(x), out(y) :- e(x, y), x = 3. out(x * 10) :- other(x)."),
        ["30", "4"]
    );
    assert_eq!(with("out(1) :- true. out(2) :- false."), ["1"]);
}

#[test]
fn nullary_relations() {
    assert_eq!(
        derive(".decl yes, no, out() yes(). out() :- yes(), !no()."),
        ["()"]
    );
    assert_eq!(derive(".decl yes, out() yes(). out() :- !yes()."), [""; 0]);
}

#[test]
fn aggregates_by_group() {
    let with = |aggregate: &str| {
        derive(&format!(
            "{STOCK}.decl out(s: symbol, v: number) out(s, v) :- shop(s), v = {aggregate}."
        ))
    };
    assert_eq!(with("count : stock(s, _, _)"), ["a 3", "b 1", "c 0"]);
    assert_eq!(with("sum n : { stock(s, _, n) }"), ["a 8", "b 7", "c 0"]);
    assert_eq!(with("min n : { stock(s, _, n) }"), ["a -2", "b 7"]);
    assert_eq!(with("max n * 2 : { stock(s, _, n), n < 7 }"), ["a 10"]);
}

#[test]
fn a_witness_takes_every_value_that_attains_the_extreme() {
    let rule = r#".decl out(item: symbol, v: number) out(item, v) :- v = max n : { stock("a", item, n) }."#;
    assert_eq!(derive(&format!("{STOCK}{rule}")), ["bolt 5", "nut 5"]);
}

#[test]
fn aliases_subtypes_unions_and_casts() {
    let program = r#".type Cat <: symbol .type Dog <: symbol .type Pet = Cat | Dog .type Animal = Pet
        .decl cats(c: Cat) .decl dogs(d: Dog) .decl out(a: Animal)
        cats("tom"). dogs("rex"). dogs(as(cat(c, "!"), Dog)) :- cats(c).
        out(a) :- cats(a) ; dogs(a)."#;
    assert_eq!(derive(program), ["rex", "tom", "tom!"]);
}

#[test]
fn hints_change_nothing() {
    let program = r#".pragma "magic-transform" "*"
        .decl a(x: number) inline .decl b(x: number) brie no_magic /* block */ .decl out(x: number) btree
        a(1). a(2). b(2). out(x) :- a(x), b(x). .plan 0: (2, 1)"#;
    assert_eq!(derive(program), ["2"]);
}

#[test]
fn successor_links_the_rows_of_a_group() {
    let program = r#".decl at(g: symbol, i: number) at("a", 7). at("a", -1). at("a", 3). at("b", 5).
        .decl out(g: symbol, i: number, j: number) .successor out(at)"#;
    assert_eq!(derive(program), ["a -1 3", "a 3 7"]);
}

#[test]
fn chains_break_at_a_start() {
    let program = r#".decl e(a: symbol, b: symbol) e("c", "d"). e("b", "c"). e("a", "b").
        .decl s(a: symbol) .decl out(a: symbol, chain: number, at: number) .chains out(e, s)"#;
    assert_eq!(derive(program), ["a 0 0", "b 0 1", "c 0 2", "d 0 3"]);
    assert_eq!(
        derive(&format!(r#"{program} s("c")."#)),
        ["a 0 0", "b 0 1", "c 2 2", "d 2 3"]
    );
}

#[test]
fn a_guard_protects_a_division_wherever_it_stands() {
    assert_eq!(
        derive(".decl n, out(x: number) n(0). n(4). out(y) :- y = 8 / x, n(x), x != 0."),
        ["2"]
    );
}
