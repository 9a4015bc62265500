//! Programs with one mistake each, which is shown where it is written.

use super::try_to_compile;

const ITEMS: &str = "
unique struct File { name: Text }
enum Maybe { None, Some(Text) }
fn swap(inout a: Text, inout b: Text) { }
fn close(owned file: File) { }";

/// `main` is one line, with a `$` before the spot that the error must point to.
#[track_caller]
fn assert_rejected(main: &str, heading: &str) {
    let column = main.find('$').unwrap() + 1;
    let text = format!("fn main() {{\n{}\n}}{ITEMS}", main.replace('$', ""));
    let Err(error) = try_to_compile(&text) else {
        panic!("`{main}` is accepted");
    };
    assert!(error.starts_with(heading), "{error}");
    assert_eq!(
        error.lines().filter(|it| it.starts_with("error")).count(),
        1,
        "{error}"
    );
    assert!(
        error.contains(&format!("--> test.toy:2:{column}\n")),
        "{error}"
    );
}

#[test]
fn a_mistake_is_shown_in_the_source() {
    let text = r#"unique struct File { name: Text }
fn main() {
    let file = File("a");
    if 1 {
        drop(file);
    }
    print(file.name);
}"#;
    let error = try_to_compile(text).err().unwrap();
    for part in [
        "error[used_after_consume]: `file` is used after it was consumed",
        "3 |     let file = File(\"a\");\n  |         ---- defined here",
        "5 |         drop(file);\n  |              ---- consumed here",
        "7 |     print(file.name);\n  |           ^^^^^^^^^ used here, after the consume",
        "by the path line 5 -> line 7",
    ] {
        assert!(error.contains(part), "{error}");
    }
}

#[test]
fn a_unique_value_is_given_away_once() {
    assert_rejected(
        r#"let f = File("a"); close(f); close($f);"#,
        "error[consumed_twice]",
    );
    assert_rejected(
        r#"let f = File("a"); while 1 { close($f); }"#,
        "error[consumed_in_loop]",
    );
    assert_rejected(
        r#"let t: Text; if 1 { t = "a"; } print($t);"#,
        "error[move_errors]",
    );
}

#[test]
fn a_guard_does_not_outlive_its_mutex() {
    assert_rejected(
        r#"let g: Guard; { scoped m = mutex("m"); g = lock(m); $} print(g);"#,
        "error[ended_while_borrowed]",
    );
    assert_rejected(
        r#"let m = mutex("m"); scoped g = lock(m); drop($m);"#,
        "error[consumed_while_borrowed]",
    );
}

#[test]
fn an_exclusive_reference_is_the_only_way_to_its_referent() {
    let conflict = "error[exclusive_conflict]";
    assert_rejected(
        r#"let t = "a"; let w = &mut t; print($t); w = "b";"#,
        conflict,
    );
    assert_rejected(
        r#"let t = "a"; let r = &t; let w = &mut $t; print(r);"#,
        conflict,
    );
    assert_rejected(
        r#"let m = Some("a"); let w = &mut m; match w { None => { } Some(t) => { $w = None; print(t); } }"#,
        conflict,
    );
    assert_rejected(r#"let t = "a"; swap($t, t);"#, "error[");
}

#[test]
fn a_variant_is_not_read_once_its_enum_has_changed() {
    assert_rejected(
        r#"let m = Some("a"); match m { None => { } Some(t) => { m = None; print($t); } }"#,
        "error[",
    );
}

#[test]
fn what_ownlog_takes_for_bad_input_is_shown_in_the_source_too() {
    assert_rejected(r#"let t = "a"; let r = &t; $r = "b";"#, "error: `r`");
}

#[test]
fn the_compiler_has_errors_of_its_own() {
    assert_rejected("let x = 1 $let y = 2;", "error: expected `;`");
    assert_rejected("print($x);", "error: `x` is not defined");
    assert_rejected(r#"close($"a");"#, "error: expected `File`, found `Text`");
    assert_rejected("match $None { None => { } }", "error: the arms must be");
    assert_rejected("$break;", "error: this is in no loop");
}
