//! Files with delimiters, as people and spreadsheets write them, and as Soufflé reads them.

use crate::support::{Run, Sandbox};

const PEOPLE: &str = "name: symbol, town: symbol";
const AGES: &str = "name: symbol, age: number";
const COMMAS: &str = r#"delimiter=",""#;
const HEADED: &str = r#"delimiter=",", headers=true"#;
const QUOTED: &str = "rfc4180=true";

/// Reads `text` as a relation with these columns, and prints its rows with `|` between the values.
fn read(columns: &str, options: &str, text: &str) -> Run {
    let program =
        format!(r#".decl r({columns}) .input r({options}) .output r(IO=stdout, delimiter="|")"#);
    Sandbox::with(&[("t.dl", &program), ("r.facts", text)]).run("run t.dl")
}

#[track_caller]
fn rows(run: &Run) -> &str {
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout.split("===============\n").nth(1).unwrap()
}

/// Writes `facts` of a relation with these columns to `r.csv`.
fn write(columns: &str, options: &str, facts: &str) -> (Sandbox, Run) {
    let program = format!(
        ".decl first(n: number) first(1). .output first
         .decl r({columns}) .output r({options}) {facts}"
    );
    let sandbox = Sandbox::with(&[("t.dl", &program)]);
    let run = sandbox.run("run t.dl");
    (sandbox, run)
}

#[test]
fn clean_files_give_their_rows_and_no_message() {
    let quoted_and_headed = "rfc4180=true, headers=true";
    let cases = [
        (PEOPLE, "", "\"Al\t Rome\"\n", "\"Al| Rome\"\n"),
        (PEOPLE, "", "a\tb\nc\rd\te\n", "a|b\nc\rd|e\n"),
        (PEOPLE, HEADED, "\u{feff}Name,Town\r\nAl,Rome", "Al|Rome\n"),
        (PEOPLE, HEADED, "\n \nname,town\n\nAl,Rome\n", "Al|Rome\n"),
        (PEOPLE, HEADED, "who,where\nAl,Rome,,\n", "Al|Rome\n"),
        (
            PEOPLE,
            COMMAS,
            "[1,[2,3]],x\n[a,b],\n",
            "[1,[2,3]]|x\n[a,b]|\n",
        ),
        (PEOPLE, QUOTED, "Al,\" Rome\"\n", "Al| Rome\n"),
        (PEOPLE, COMMAS, "a[,b\n", "a[|b\n"),
        (
            PEOPLE,
            r#"delimiter=",", rfc4180=false"#,
            "\"a,b\"\n",
            "\"a|b\"\n",
        ),
        (PEOPLE, "headers=false", "name\ttown\n", "name|town\n"),
        (AGES, HEADED, ",\nname,age\nAl, 7 \n,\n", "Al|7\n"),
        (PEOPLE, QUOTED, "\"Smith, J\",\n", "Smith, J|\n"),
        (
            PEOPLE,
            QUOTED,
            "\"a \"\"b\"\"\",5\" nail\r\n",
            "a \"b\"|5\" nail\n",
        ),
        (PEOPLE, QUOTED, "\"a\r\n\nb\",c\n", "a\r\n\nb|c\n"),
        (
            AGES,
            quoted_and_headed,
            "\u{feff}\"name\",age\rAl,\"7\"\r",
            "Al|7\n",
        ),
        (
            AGES,
            r#"rfc4180=true, delimiter=";""#,
            "\"a;b\";1",
            "a;b|1\n",
        ),
        ("name: symbol", QUOTED, "\"\"\n\n \n", "\n"),
        ("", "headers=true", "\n()\n", "()\n"),
    ];
    for (columns, options, text, expected) in cases {
        let run = read(columns, options, text);
        assert_eq!(rows(&run), expected, "{text:?}");
        assert_eq!(run.stderr, "", "{text:?}");
    }
}

#[test]
fn what_cannot_be_meant_is_refused_with_its_line_and_cure() {
    let cases = [
        (
            PEOPLE,
            HEADED,
            "name,town\rAl,Rome\r",
            "1: a lone CR",
            "LF or CRLF",
        ),
        ("name: symbol", "", "Al\rBo\r", "1: a lone CR", "LF or CRLF"),
        (
            PEOPLE,
            COMMAS,
            "Al,Rome\r\r\n",
            "1: a lone CR",
            "LF or CRLF",
        ),
        (
            PEOPLE,
            COMMAS,
            "a,b\nc,d\re,f\n",
            "2: a lone CR",
            "LF or CRLF",
        ),
        (
            PEOPLE,
            COMMAS,
            "a,b\n\"Smith, J\",\n",
            "2: wrong number",
            "`rfc4180=true`",
        ),
        (
            PEOPLE,
            COMMAS,
            "\"Smith, J\",Rome\n",
            "1: wrong number",
            "`rfc4180=true`",
        ),
        (
            PEOPLE,
            COMMAS,
            "\"two\nlines\",Rome\n",
            "1: wrong number",
            "`rfc4180=true`",
        ),
        (
            PEOPLE,
            COMMAS,
            "Al;Rome\n",
            "1: wrong number",
            "`delimiter=\";\"`",
        ),
        (
            PEOPLE,
            HEADED,
            "\ntown,name\n",
            "2: the header has `name` in column 2",
            "position",
        ),
        (
            PEOPLE,
            HEADED,
            "id,name,town\n",
            "1: the header has `name` in column 2",
            "position",
        ),
        (
            AGES,
            COMMAS,
            "name,age\nAl,7\n",
            "1: expected a 32-bit number",
            "`headers=true`",
        ),
        (
            AGES,
            COMMAS,
            "Al,\"7\"\n",
            "1: expected a 32-bit number",
            "`rfc4180=true`",
        ),
        (
            PEOPLE,
            QUOTED,
            "\"a\nb\",c\r\n\r\nd,\"e\nf,g\n",
            "4: the quote that opens",
            "`\"\"`",
        ),
        (
            PEOPLE,
            QUOTED,
            "\"a\"b,c\n",
            "1: the quote that opens column 1",
            "`\"\"`",
        ),
        (
            PEOPLE,
            QUOTED,
            "a,\"b\"\"\n",
            "1: the quote that opens column 2",
            "`\"\"`",
        ),
    ];
    for (columns, options, text, cause, cure) in cases {
        read(columns, options, text)
            .exits(2)
            .complains(&format!("r.facts:{cause}"))
            .complains(cure);
    }
}

#[test]
fn a_title_or_an_odd_number_is_explained() {
    let run = read(AGES, COMMAS, "Ages\nAl,7\n").exits(2);
    run.complains("if this line is a title");
    let run = read(AGES, COMMAS, "Al,7.0\n").exits(2);
    run.complains("column 2 of `r(name: symbol, age: number)` takes whole numbers");
}

#[test]
fn a_blank_before_a_symbol_is_noticed_beside_numbers_and_in_any_row() {
    let columns = "name: symbol, town: symbol, age: number";
    let run = read(columns, COMMAS, "Al,Rome, 7\nBo, Oslo, 8\n").exits(0);
    run.complains("r.facts:2: the blank after");
}

#[test]
fn a_long_file_of_cr_lines_is_not_taken_for_a_long_line() {
    let text = "Al,Rome\r".repeat(200_000);
    read(PEOPLE, COMMAS, &text).exits(2).complains("a lone CR");
}

#[test]
fn a_doubtful_file_keeps_its_rows_and_gets_one_warning() {
    let cases = [
        (
            PEOPLE,
            COMMAS,
            "\"a\",b\n\"c\",d\n",
            "\"a\"|b\n\"c\"|d\n",
            "1: quotes are read",
        ),
        (
            PEOPLE,
            "",
            "name\ttown\n",
            "name|town\n",
            "1: this looks like a header",
        ),
        (
            PEOPLE,
            HEADED,
            "List\nname,town\n",
            "name|town\n",
            "2: this looks like a header",
        ),
        (
            PEOPLE,
            HEADED,
            "town,county\na,b\n",
            "a|b\n",
            "1: the header has `town`",
        ),
        (
            AGES,
            HEADED,
            "Al,7\nBo,8\n",
            "Bo|8\n",
            "1: this looks like a row",
        ),
        (
            PEOPLE,
            COMMAS,
            "Al, Rome\n",
            "Al| Rome\n",
            "1: the blank after",
        ),
        (
            PEOPLE,
            COMMAS,
            ",\n",
            "|\n",
            "1: this line is read as a row of empty",
        ),
    ];
    for (columns, options, text, expected, warning) in cases {
        let run = read(columns, options, text).complains(&format!("r.facts:{warning}"));
        assert_eq!(rows(&run), expected, "{text:?}");
        assert_eq!(run.stderr.matches("warning").count(), 1, "{text:?}");
    }
}

#[test]
fn bad_options_are_refused() {
    for (options, cause) in [
        (r#"rfc4180=true, delimiter=", ""#, "one ASCII character"),
        (r#"rfc4180=true, delimiter="\"""#, "one ASCII character"),
        ("rfc4180=yes", "must be `true` or `false`"),
        (r#"filename="""#, "the filename cannot be empty"),
    ] {
        let run = read(PEOPLE, options, "").exits(2);
        run.complains("t.dl:1").complains(cause);
    }
}

#[test]
fn rfc4180_quotes_each_symbol_and_reads_back() {
    let options = "rfc4180=true, headers=true";
    let (sandbox, run) = write(AGES, options, r#"r("a,\"b\"\r\nc", -1)."#);
    run.exits(0);
    let text = sandbox.read("r.csv");
    assert_eq!(text, "name,age\n\"a,\"\"b\"\"\r\nc\",-1\n");
    assert_eq!(rows(&read(AGES, options, &text)), "a,\"b\"\r\nc|-1\n");
}

#[test]
fn a_value_that_would_not_read_back_stops_all_writing() {
    for (columns, options, facts) in [
        (PEOPLE, COMMAS, r#"r("Smith, J", "Rome")."#),
        (PEOPLE, COMMAS, r#"r("Al", "Rome,")."#),
        (PEOPLE, COMMAS, r#"r("two\nlines", "Rome")."#),
        (PEOPLE, r#"delimiter="::""#, r#"r("a:", "b")."#),
        (AGES, r#"delimiter="-""#, r#"r("a", -1)."#),
    ] {
        let (sandbox, run) = write(columns, options, facts);
        run.exits(2)
            .complains("cannot be read back")
            .complains("t.dl:2")
            .complains("`rfc4180=true`");
        assert_eq!(sandbox.files(".").len(), 1, "{facts}");
    }
}

#[test]
fn a_value_is_written_as_it_is_where_that_is_safe_or_asked_for() {
    let literal = r#"delimiter=",", rfc4180=false"#;
    for (options, facts, expected) in [
        (COMMAS, r#"r("[1,2]", "b")."#, "[1,2],b\n"),
        (r#"delimiter=" | ""#, r#"r("a b", "c")."#, "a b | c\n"),
        (literal, r#"r("a,b", "c")."#, "a,b,c\n"),
    ] {
        let (sandbox, run) = write(PEOPLE, options, facts);
        assert_eq!(run.exits(0).stderr, "");
        assert_eq!(sandbox.read("r.csv"), expected);
    }
}

#[test]
fn free_text_in_the_default_format_gets_a_warning() {
    let (sandbox, run) = write(PEOPLE, "", r#"r("a\tb", "c")."#);
    run.exits(0)
        .complains("warning: the value \"a\\tb\" of `r`");
    assert_eq!(sandbox.read("r.csv"), "a\tb\tc\n");
    assert_eq!(sandbox.run("run t.dl -w").exits(0).stderr, "");
}
