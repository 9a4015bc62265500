// The start of each generated Rust file.

use std::any::Any;
use std::cell::RefCell;
use std::marker::PhantomData;

/// One path through a function.
#[derive(Default)]
struct Run {
    /// The first choices to make.
    script: Vec<usize>,
    /// Any further one is drawn from this. If it is 0, so is the choice, which also leaves a loop.
    seed: u64,
    /// Each choice so far, and how many ways it had.
    choices: Vec<(usize, usize)>,
    events: Vec<String>,
}

thread_local!(static RUN: RefCell<Run> = RefCell::default());

fn choose(ways: usize) -> usize {
    RUN.with_borrow_mut(|run| {
        run.seed = run.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let drawn = (run.seed >> 40) as usize % ways;
        let way = run.script.get(run.choices.len()).copied().unwrap_or(drawn);
        run.choices.push((way, ways));
        way
    })
}

fn log(event: &str) {
    RUN.with_borrow_mut(|run| run.events.push(event.to_owned()));
}

/// Prints the choices and the events of one path, and returns the choices.
fn follow(name: &str, function: fn(), script: &[usize], seed: u64) -> Vec<(usize, usize)> {
    RUN.set(Run { script: script.to_vec(), seed, ..Run::default() });
    function();
    let run = RUN.take();
    let digits: String = run.choices.iter().map(|(way, _)| way.to_string()).collect();
    println!("{name}\t{digits}\t{}", run.events.join(" "));
    run.choices
}

/// A loop has no last path. So this makes the first choices in every way, and then all at random.
fn each_path(name: &str, function: fn()) {
    const FIRST_CHOICES: usize = 5;
    const RANDOM_PATHS: u64 = 150;
    let mut scripts = vec![Vec::new()];
    while let Some(script) = scripts.pop() {
        let choices = follow(name, function, &script, 0);
        for index in script.len()..choices.len().min(FIRST_CHOICES) {
            for way in 1..choices[index].1 {
                let mut other = script.clone();
                other.resize(index, 0);
                other.push(way);
                scripts.push(other);
            }
        }
    }
    for seed in 1..=RANDOM_PATHS {
        follow(name, function, &[], seed);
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
