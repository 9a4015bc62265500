// rustc rejects (E0382)
pub fn f(a: [String; 4]) {
    let [front @ .., _, _] = a;
    let [_, ref back @ ..] = a;
    drop((front, back));
}
