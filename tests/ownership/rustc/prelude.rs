// The start of each generated Rust file.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;

/// One path through a function.
#[derive(Default)]
struct Run {
    /// The choices to make. Any further one is 0, which also leaves a loop.
    script: Vec<usize>,
    /// For each choice so far, how many ways it had.
    ways: Vec<usize>,
    events: Vec<String>,
}

thread_local!(static RUN: RefCell<Run> = RefCell::default());

fn choose(ways: usize) -> usize {
    RUN.with_borrow_mut(|run| {
        run.ways.push(ways);
        run.script.get(run.ways.len() - 1).copied().unwrap_or(0)
    })
}

fn log(event: &str) {
    RUN.with_borrow_mut(|run| run.events.push(event.to_owned()));
}

/// Prints a line for each path that makes its choices other than 0 among the first `depth`.
fn each_path(name: &str, depth: usize, function: fn()) {
    let mut scripts = vec![Vec::new()];
    while let Some(script) = scripts.pop() {
        RUN.set(Run { script: script.clone(), ..Run::default() });
        function();
        let run = RUN.take();
        let digits: String = script.iter().map(usize::to_string).collect();
        println!("{name}\t{digits}\t{}", run.events.join(" "));
        for index in script.len()..run.ways.len().min(depth) {
            for way in 1..run.ways[index] {
                let mut other = script.clone();
                other.resize(index, 0);
                other.push(way);
                scripts.push(other);
            }
        }
    }
}

/// Makes a value whose parts print their places when they are dropped.
trait New {
    fn new(place: &str) -> Self;
}

fn new<T: New>(place: &str) -> T {
    T::new(place)
}

fn take<T>(value: T) {
    log("consume");
    std::mem::forget(value);
}

fn look<T: ?Sized>(_: &T) {
    log("use");
}

struct Guard<'a>(PhantomData<&'a ()>);

impl Drop for Guard<'_> {
    fn drop(&mut self) {}
}

fn lock<'a>(_: &'a mut dyn Any) -> Guard<'a> {
    Guard(PhantomData)
}

fn watch<'a>(_: &'a dyn Any) -> Guard<'a> {
    Guard(PhantomData)
}

fn change(_: &mut dyn Any) {}
fn swap(_: &mut dyn Any, _: &mut dyn Any) {}
fn update(_: &mut dyn Any, _: &dyn Any) {}
fn push<'a>(_: &mut Guard<'a>, _: Guard<'a>) {}
