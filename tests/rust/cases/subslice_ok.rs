// rustc accepts
pub fn moved(a: [String; 4]) {
    let [first, ..] = a;
    let [_, rest @ ..] = a;
    drop((first, rest));
}
pub fn borrowed(a: [String; 4]) {
    let [front @ .., _, _] = a;
    let [_, _, ref back @ ..] = a;
    drop((front, back));
}
