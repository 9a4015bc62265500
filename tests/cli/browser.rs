//! The page of `ownlog graph` in headless Chromium:
//!
//! ```sh
//! cargo test --test cli browser -- --ignored
//! ```
//!
//! It needs `chromium` on the PATH, or its path in `CHROMIUM`. Screenshots go to `target/tmp`.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::graph::{RETRY, hostile, large};
use crate::support::Sandbox;

/// Draws `input`, clicks the button with this text if one is given, and says what is then lit.
fn look(sandbox: &Sandbox, input: &str, button: Option<&str>, screenshot: &str) -> Value {
    sandbox.run(&format!("graph {input} -o page.html")).exits(0);
    let probe = format!(
        r#"<script>
        const all = (selector, part) => [...document.querySelectorAll(selector)].map((element) => element.querySelector(part)?.textContent);
        [...document.querySelectorAll("button")].find((button) => button.textContent === {})?.click();
        const box = document.querySelector("g.path")?.getBoundingClientRect();
        document.body.dataset.seen = encodeURIComponent(JSON.stringify({{
            live: all("g.live", "text"), path: all("g.path", "text"), lines: all("aside .path", "i"),
            edges: document.querySelectorAll(".edge.path").length, title: document.title, images: document.images.length,
            inView: !!box && box.top >= 0 && box.bottom <= innerHeight,
        }})).replaceAll("%", "~");
        </script>"#,
        json!(button)
    );
    sandbox.write("probed.html", sandbox.read("page.html") + &probe);
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
    ]);
    // SAFETY: `geteuid` takes nothing and cannot fail.
    #[cfg(unix)]
    chromium.args((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
    let screenshot = Path::new(env!("CARGO_TARGET_TMPDIR")).join(screenshot);
    chromium.args([
        format!("--user-data-dir={}", sandbox.path("profile").display()),
        format!("--screenshot={}", screenshot.display()),
    ]);
    let output = chromium
        .args(["--window-size=1500,900", "--dump-dom"])
        .arg(sandbox.path("probed.html"))
        .output()
        .expect("Chromium starts");
    let page = String::from_utf8_lossy(&output.stdout).into_owned();
    let seen = page
        .split("data-seen=\"")
        .nth(1)
        .and_then(|rest| rest.split('"').next())
        .expect("the scripts ran");
    let (plain, escaped) = seen.split_once('~').unwrap();
    let bytes = escaped.split('~').flat_map(|part| {
        [u8::from_str_radix(&part[..2], 16).unwrap()]
            .into_iter()
            .chain(part[2..].bytes())
    });
    serde_json::from_slice(&plain.bytes().chain(bytes).collect::<Vec<_>>()).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn a_finding_lights_its_path_in_the_graph_and_the_source() {
    let seen = look(
        &Sandbox::with(&[("p.own", RETRY)]),
        "p.own",
        None,
        "finding.png",
    );
    assert_eq!(seen["path"], json!(["check[0]", "close[0]", "retry[0]"]));
    assert_eq!(
        (&seen["lines"], &seen["edges"]),
        (&json!(["4", "5", "6"]), &json!(2))
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_place_lights_its_live_range() {
    let seen = look(
        &Sandbox::with(&[("p.own", RETRY)]),
        "p.own",
        Some("name"),
        "place.png",
    );
    assert_eq!(
        (&seen["live"], &seen["path"]),
        (&json!(["check[0]", "close[0]", "retry[0]"]), &json!([]))
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_large_body_opens_at_its_finding() {
    let seen = look(
        &Sandbox::with(&[("p.own", &large())]),
        "p.own",
        None,
        "large.png",
    );
    assert_eq!(
        (&seen["path"], &seen["inView"]),
        (&json!(["L700[0]", "L700[1]"]), &json!(true))
    );
}

#[test]
#[ignore = "needs Chromium"]
fn names_are_never_markup() {
    let seen = look(&hostile(), "d", None, "names.png");
    assert_eq!((&seen["title"], &seen["images"]), (&json!("d"), &json!(0)));
    assert!(
        seen["path"][0]
            .as_str()
            .unwrap()
            .starts_with("</script><script>")
    );
}
