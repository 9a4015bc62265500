//! Functions in which borrows of `x` get into two variables, `g` and `h`, on some paths. The three
//! borrow checkers differ on these, by the variance of the variables' type.

use fastrand::Rng;

use super::templates::NEEDS_SOURCE;

/// A type that can hold a `&String`. In the statements, `H` is the variable and `V` the reference.
struct Holder {
    ty: &'static str,
    put: &'static str,
    /// Gives `g` what `h` has, or the other way round.
    share: &'static str,
    /// Whether dropping it reads the reference.
    has_destructor: bool,
}

const HOLDERS: [Holder; 12] = [
    Holder {
        ty: "&'_ String",
        put: "H = V;",
        share: "«g = h ¦ h = g ¦ g = pick(g, h) ¦ std::mem::swap(&mut g, &mut h)»;",
        has_destructor: false,
    },
    Holder {
        ty: "Option<&'_ String>",
        put: "«H = Some(V) ¦ H.replace(V)»;",
        share: "«g = h ¦ h = g.take()»;",
        has_destructor: false,
    },
    Holder {
        ty: "(&'_ String, &'_ String)",
        put: "«H.0 = V ¦ H.1 = V ¦ H = (V, y)»;",
        share: "«g = h ¦ h.0 = g.1»;",
        has_destructor: false,
    },
    Holder {
        ty: "Vec<&'_ String>",
        put: "«H.push(V) ¦ H = vec![V] ¦ (|| H.push(V))()»;",
        share: "«g = h.clone() ¦ h.append(&mut g)»;",
        has_destructor: false,
    },
    Holder {
        ty: "&mut Vec<&'_ String>",
        put: "«H.push(V) ¦ H[0] = V»;",
        share: "«*g = h.clone() ¦ h.append(g)»;",
        has_destructor: false,
    },
    Holder {
        ty: "Cell<&'_ String>",
        put: "«H.set(V) ¦ H = Cell::new(V) ¦ *H.get_mut() = V»;",
        share: "«g = h.clone() ¦ h.set(g.get())»;",
        has_destructor: false,
    },
    Holder {
        ty: "&Cell<&'_ String>",
        put: "«H.set(V) ¦ { let put = |e| H.set(e); put(V) }»;",
        share: "«g = h ¦ h = g ¦ h.set(g.get())»;",
        has_destructor: false,
    },
    Holder {
        ty: "Rc<RefCell<Vec<&'_ String>>>",
        put: "H.borrow_mut().push(V);",
        share: "«g = h.clone() ¦ h = g.clone()»;",
        has_destructor: false,
    },
    Holder {
        ty: "Option<Guard<'_, String>>",
        put: "«H = Some(Guard(V)) ¦ H.insert(Guard(V))»;",
        share: "«g = h.take() ¦ h = g.take()»;",
        has_destructor: true,
    },
    Holder {
        ty: "Box<dyn std::fmt::Debug + '_>",
        put: "H = Box::new(V);",
        share: "std::mem::swap(&mut g, &mut h);",
        has_destructor: true,
    },
    Holder {
        ty: "*mut &'_ String",
        put: "unsafe { *H = V };",
        share: "«g = h ¦ h = g»;",
        has_destructor: false,
    },
    Holder {
        ty: "Sink<&'_ String>",
        put: "H(V);",
        share: "«g = h ¦ h = g»;",
        has_destructor: false,
    },
];

pub fn function(rng: &mut Rng) -> String {
    let holder = &HOLDERS[rng.usize(..HOLDERS.len())];
    let mut parameters = "c: bool, y: &'a String".to_owned();
    let mut locals = String::new();
    if rng.bool() {
        parameters += ", x: &'a mut String";
    } else {
        locals += "let mut owner = new::<String>();\nlet x = &mut owner;\n";
    }
    for name in ["g", "h"] {
        if rng.u8(..4) == 0 {
            // Bare facts leave out what the drop of a parameter reads through.
            if holder.has_destructor {
                locals += &format!("{NEEDS_SOURCE}\n");
            }
            parameters += &format!(", mut {name}: {}", holder.ty.replace("'_", "'a"));
        } else {
            locals += &format!("let mut {name}: {} = new();\n", holder.ty);
        }
    }
    let before = block(holder, 0, rng);
    let after = block(holder, 1, rng);
    format!(
        "pub fn NAME<'a>({parameters}) -> &'a String {{\n{locals}let mut r = &*x;\n\
         {before}x.clear();\n{after}«y ¦ y ¦ r»\n}}"
    )
}

fn block(holder: &Holder, depth: usize, rng: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..rng.usize(1..if depth == 0 { 5 } else { 3 }) {
        text += &statement(holder, depth, rng);
        text += "\n";
    }
    text
}

fn statement(holder: &Holder, depth: usize, rng: &mut Rng) -> String {
    let variable = if rng.bool() { "g" } else { "h" };
    let kind = rng.u8(..if depth < 2 { 17 } else { 11 });
    let mut inner = || block(holder, depth + 1, rng);
    match kind {
        0..3 => {
            let put = holder.put.replace('H', variable);
            put.replace('V', "«r ¦ r ¦ &*x ¦ y»")
        }
        3..5 => holder.share.to_owned(),
        5..7 => format!("look(&{variable});"),
        7 => format!("{variable} = new();"),
        8 => "«r = y ¦ r = &*x»;".to_owned(),
        9 => "look(r);".to_owned(),
        10 => "x.clear();".to_owned(),
        11 | 12 => format!("if c {{\n{}}} else {{\n{}}}", inner(), inner()),
        13 => format!("while c {{\n{}}}", inner()),
        _ => format!("if c {{\n{}return «y ¦ y ¦ r»;\n}}", inner()),
    }
}
