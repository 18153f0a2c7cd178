//! What like lines have in common. A row is learnt as a sum of vectors, one for each trait of its line, so that rare
//! lines learn from common ones.

use std::collections::HashMap;

use crate::rows::{ARM_NUMBERS, Arm, COUNT, REACH, row_of, trimmed};

const KINDS: usize = 6;
const FIVE: usize = 5;
const EMPTY: u8 = 0;
const OWN: u8 = 1;
const ENEMY: u8 = 2;
const WALL: u8 = 3;

type Line = [u8; 2 * REACH + 1];

pub struct Traits {
    /// By row, and then by the side whose view it is.
    pub of_row: Vec<[[usize; KINDS]; 2]>,
    pub count: usize,
    /// The traits from this one on are whole lines.
    pub first_whole: usize,
}

impl Traits {
    pub fn new() -> Self {
        let arms = || (0..=Arm::MAX).filter(|&arm| trimmed(arm) == arm);
        let mut views = vec![Default::default(); COUNT];
        for both in arms().flat_map(|one| arms().map(move |other| [one, other])) {
            let [one, other] = both.map(|arm| ARM_NUMBERS[usize::from(arm)]);
            // Swapping an arm's halves swaps its colours.
            views[usize::from(row_of(one, other))] =
                [both, both.map(|arm| arm.rotate_left(4))].map(|both| describe(line(both)));
        }
        let (mut numbers, mut of_row, mut first_whole) = (HashMap::new(), vec![[[0; KINDS]; 2]; COUNT], 0);
        for kind in 0..KINDS {
            first_whole = numbers.len();
            for (traits, view) in of_row.as_flattened_mut().iter_mut().zip(views.as_flattened()) {
                let next = numbers.len();
                traits[kind] = *numbers.entry((kind, &view[kind])).or_insert(next);
            }
        }
        Self { of_row, count: numbers.len(), first_whole }
    }
}

fn line([before, after]: [Arm; 2]) -> Line {
    let cell = |arm: Arm, far: usize| arm >> far & 1 | (arm >> (4 + far) & 1) << 1;
    std::array::from_fn(|place| match place {
        ..REACH => cell(before, REACH - 1 - place),
        REACH => EMPTY,
        _ => cell(after, place - REACH - 1),
    })
}

fn describe(line: Line) -> [Vec<u8>; KINDS] {
    let [own, enemy] = [OWN, ENEMY].map(|side| progress(line, side));
    let both = [&own[..], &[WALL], &enemy].concat();
    [own, enemy, both, room(line, OWN), room(line, ENEMY), either_way(line)]
}

/// Where the fives start that `side` could still make through the middle.
fn windows(line: Line, side: u8) -> impl Iterator<Item = usize> {
    (0..FIVE)
        .filter(move |&start| line[start..start + FIVE].iter().all(|&cell| cell == EMPTY || cell == side))
}

/// The most stones that `side` has in a possible five, and the number of such fives.
fn progress(line: Line, side: u8) -> Vec<u8> {
    let stones = |start: usize| line[start..start + FIVE].iter().filter(|&&cell| cell == side).count();
    let most = windows(line, side).map(stones).max();
    let ways = windows(line, side).filter(|&start| Some(stones(start)) == most).count();
    vec![most.unwrap_or(0) as u8, ways as u8]
}

/// The line, with walls on all the cells that can be in no five of `side` through the middle.
fn room(line: Line, side: u8) -> Vec<u8> {
    let mut room = [WALL; _];
    for start in windows(line, side) {
        room[start..start + FIVE].copy_from_slice(&line[start..start + FIVE]);
    }
    either_way(room)
}

fn either_way(line: Line) -> Vec<u8> {
    line.to_vec().min(line.into_iter().rev().collect())
}
