//! Random control-flow graphs.

use std::ops::Range;

use fastrand::Rng;

/// A graph over the points `0..points`, each of which is in some edge.
pub struct Cfg {
    pub points: usize,
    pub edges: Vec<(usize, usize)>,
}

impl Cfg {
    pub fn random(rng: &mut Rng, blocks: usize) -> Cfg {
        let longest = rng.usize(2..=7);
        let mut points = 0;
        let blocks: Vec<Range<usize>> = (0..blocks)
            .map(|_| {
                let first = points;
                points += rng.usize(1..=longest);
                first..points
            })
            .collect();

        let mut cfg = Cfg {
            points,
            edges: Vec::new(),
        };
        let loops = rng.bool();
        for (index, block) in blocks.iter().enumerate() {
            let last = block.end - 1;
            cfg.edges.extend((block.start..last).map(|p| (p, p + 1)));
            let later = &blocks[index + 1..];
            // A block that does not fall through may leave the next one unreachable.
            if !later.is_empty() && rng.f32() < 0.85 {
                cfg.edges.push((last, block.end));
            }
            while !later.is_empty() && rng.f32() < 0.35 {
                cfg.edges
                    .push((last, later[rng.usize(..later.len())].start));
            }
            if loops && rng.f32() < 0.35 {
                cfg.edges.push((last, blocks[rng.usize(..=index)].start));
            }
        }
        cfg.add_oddities(rng);
        cfg.connect_isolated_points(rng);
        cfg
    }

    /// Shapes that rustc never emits, and that a contraction of straight lines could get wrong.
    fn add_oddities(&mut self, rng: &mut Rng) {
        while rng.f32() < 0.15 {
            let point = rng.usize(..self.points);
            self.edges.push((point, point));
        }
        while rng.f32() < 0.15 {
            let edge = (rng.usize(..self.points), rng.usize(..self.points));
            self.edges.push(edge);
        }
        if rng.f32() < 0.12 {
            for _ in 0..rng.usize(1..=3) {
                self.edges.push((rng.usize(..self.points), 0));
            }
        }
        if rng.f32() < 0.12 {
            // A ring with no way in, and perhaps no way out.
            let (first, length) = (self.points, rng.usize(1..=5));
            let ring = (0..length).map(|step| (first + step, first + (step + 1) % length));
            self.edges.extend(ring);
            self.points += length;
            if rng.bool() {
                self.edges.push((first, rng.usize(..first)));
            }
        }
    }

    fn connect_isolated_points(&mut self, rng: &mut Rng) {
        for point in 0..self.points {
            if !self.edges.iter().any(|&(a, b)| a == point || b == point) {
                self.edges.push((point, rng.usize(..self.points)));
            }
        }
    }

    /// Where a random walk of at most `steps` edges from `point` ends.
    pub fn walk(&self, rng: &mut Rng, mut point: usize, steps: usize) -> usize {
        for _ in 0..steps {
            let out: Vec<_> = self.edges.iter().filter(|edge| edge.0 == point).collect();
            point = rng.choice(out).map_or(point, |edge| edge.1);
        }
        point
    }
}
