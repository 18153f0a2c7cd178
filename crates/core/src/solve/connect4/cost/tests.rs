//! The network's parts against plain versions, and the search with plans against the search without.

use std::slice;

use super::super::geometry::Geometry;
use super::super::node::Question;
use super::super::solver::Connect4Prover;
use super::super::tests::{hard_positions, quiet_positions, smallest_solver, solve};
use super::cache::CostCache;
use super::descent::{COST_WEIGHT, LEAST_WEIGHT, Learner, Weights, train_cost_network};
use super::inputs::FIRST_CELL_ROW;
use super::network::{CostNetwork, Trace, WEIGHT_UNIT};
use super::outlook::{exp, ln};
use super::practice::{Lesson, Practice};
use crate::bitboard::Bitboard;
use crate::game::{Cell, Position};
use crate::platform::{Pages, Simd};

#[test]
fn the_quick_exponential_and_logarithm_are_within_a_hundredth() {
    for power in (-3000..3000).map(|step| step as f32 / 77.0) {
        assert!((exp(power) / libm::expf(power) - 1.0).abs() < 0.01, "{power}");
        assert!((ln(libm::expf(power)) - power).abs() < 0.01, "{power}");
    }
}

/// The rows and diagonals of four through `cell` that hold stones of at most one side.
fn open_lines_through(position: &Position, cell: Cell) -> usize {
    let is_open = |(step, start): ((i32, i32), i32)| {
        let line: Option<Vec<_>> =
            (start..start + 4).map(|far| position.game().step(cell, step, far)).collect();
        line.is_some_and(|line| {
            let stones: Vec<_> = line.into_iter().filter_map(|cell| position.stone(cell)).collect();
            stones.iter().all(|&stone| stone == stones[0])
        })
    };
    [(1, 0), (1, 1), (1, -1)]
        .into_iter()
        .flat_map(|step| (-3..=0).map(move |start| (step, start)))
        .filter(|&line| is_open(line))
        .count()
}

#[test]
fn a_cell_sees_each_open_line_through_it_and_a_mirror_image_gets_the_same_outputs() {
    let (network, mut trace) = (CostNetwork::built_in(), Trace::new());
    for game in
        ["connect4", "connect4 9x4", "connect4 10x6", "connect4 18x6", "connect4 4x26", "connect4 2x26"]
    {
        let (solver, geometry) = (smallest_solver(game), Geometry::new(game.parse().unwrap()));
        for position in quiet_positions(game, 4, usize::MAX) {
            let (mut node, question) =
                (solver.root(&position), Question { empty: position.empty_count() as i32, target: 1 });
            network.judge(&geometry, &node, question, &mut trace);
            for cell in position.game().cells() {
                let index = solver.layout.index(cell) as usize;
                let seen =
                    trace.inputs.iter().filter(|&(at, row)| at == index && row < FIRST_CELL_ROW).count();
                let expected =
                    if position.stone(cell).is_some() { 0 } else { open_lines_through(&position, cell) };
                assert_eq!(seen, expected, "{cell:?}\n{position}");
            }

            let outputs = trace.outputs[..trace.inputs.columns.len()].to_vec();
            (node.mover, node.occupied) = (geometry.mirrored(node.mover), geometry.mirrored(node.occupied));
            network.judge(&geometry, &node, question, &mut trace);
            let mut pairs = outputs.iter().rev().flatten().zip(trace.outputs.iter().flatten());
            assert!(pairs.all(|(one, other)| (one - other).abs() < 0.01), "\n{position}");
        }
    }
}

fn loss(network: &Weights, lesson @ Lesson { node, targets, .. }: &Lesson) -> f64 {
    let mut trace = Trace::new();
    network.judge(lesson, &mut trace);
    let columns = trace.inputs.columns.iter().zip(trace.outputs);
    let safe = columns.filter(|(cells, _)| (u128::bit(cells.start as u32) & node.safe).any());
    let huber = |error: f64| if error.abs() < 2.0 { error * error / 2.0 } else { 2.0 * error.abs() - 2.0 };
    let losses = safe.zip(targets).map(|((_, outputs), target)| {
        let ([logit, success, failure], chance) = (outputs.map(f64::from), f64::from(target.chance));
        let cost =
            |chance: f64, error| f64::from(COST_WEIGHT) * (chance + f64::from(LEAST_WEIGHT)) * huber(error);
        logit.exp().ln_1p() - chance * logit
            + cost(chance, success - f64::from(target.success))
            + cost(1.0 - chance, failure - f64::from(target.failure))
    });
    losses.sum()
}

#[test]
fn the_slopes_are_those_of_the_loss() {
    const NUDGE: f32 = 1e-3;
    let (mut practice, mut learner) = (Practice::new(3).unwrap(), Learner::new(3));
    let weights = include_bytes!("cost.net").iter().map(|&byte| f32::from(byte as i8) / WEIGHT_UNIT);
    learner.network.all().iter_mut().zip(weights).for_each(|(own, weight)| *own = weight);
    let (mut right, mut all) = (0, 0);
    for lesson in (0..40).flat_map(|_| practice.play(CostNetwork::built_in())).step_by(20).take(6) {
        learner.add_slopes(slice::from_ref(&lesson));
        for index in (0..learner.network.all().len()).step_by(7) {
            let slope = f64::from(learner.slopes.all()[index]);
            if slope.abs() > 0.02 {
                let weight = learner.network.all()[index];
                let [above, below, _] = [NUDGE, -NUDGE, 0.0].map(|change| {
                    learner.network.all()[index] = weight + change;
                    loss(&learner.network, &lesson)
                });
                right += usize::from(((above - below) / f64::from(2.0 * NUDGE) / slope - 1.0).abs() < 0.15);
                all += 1;
            }
        }
        learner.slopes.all().fill(0.0);
    }
    // A nudge may cross the bend of a ReLU.
    assert!(all > 500 && right * 100 > all * 97, "{right} of {all}");
}

#[test]
fn training_repeats_and_changes_the_weights() {
    let file = |rounds| {
        let mut kept = Vec::new();
        let keep = |_, bytes: &[u8]| {
            kept = bytes.to_vec();
            Ok(())
        };
        train_cost_network(1, rounds, keep).unwrap();
        kept
    };
    let trained = file(3);
    assert!(trained == file(3) && trained != file(1) && trained.len() == include_bytes!("cost.net").len());
}

#[test]
fn plans_save_nodes_and_change_no_score() {
    let (mut planned, mut plain) = (0, 0);
    for (game, empty) in [("connect4", 36), ("connect4 9x4", 33), ("connect4 8x5", 35)] {
        for position in quiet_positions(game, 6, empty).iter().filter(|each| each.empty_count() == empty) {
            let [with, without] = [(); 2].map(|()| smallest_solver(game));
            let (score, nodes) = solve(with.prover(None), position);
            let (truth, plain_nodes) =
                solve(Connect4Prover { costs: None, ..without.prover(None) }, position);
            assert_eq!(score, truth, "\n{position}");
            (planned, plain) = (planned + nodes, plain + plain_nodes);
        }
    }
    assert!(planned * 10 < plain * 9, "{planned} against {plain}");
}

#[test]
fn neither_the_vectors_nor_the_cache_change_a_plan() {
    let paths = Simd::compared_by("the proof cost network");
    for (position, _) in hard_positions() {
        let solver = || smallest_solver(&position.game().to_string());
        let usual = solve(solver().prover(None), position);
        for &simd in &paths {
            let (solver, line) = (solver(), Pages::new(64).unwrap());
            let prover = Connect4Prover { simd, costs: Some(CostCache(&line)), ..solver.prover(None) };
            assert_eq!(solve(prover, position), usual, "{simd:?}\n{position}");
        }
    }
}
