// rustc rejects (E0373). The error is the outer closure's, though it marks that one's parameter.
pub fn f() {
    std::thread::scope(|scope| {
        let local = 0;
        scope.spawn(|| local + 1);
    });
}
