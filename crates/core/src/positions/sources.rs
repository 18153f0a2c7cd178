//! Where positions come from: seeded play, and recorded games.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::criteria::Criteria;
use crate::board::is_large;
use crate::game::{Game, Move, Position};
use crate::search::by_appeal;

/// The chance of a move that takes no heed of threats. It lets play reach every position.
const CARELESSNESS: f64 = 0.1;
/// The games that are begun to reach a ply, before another ply is drawn.
const TRIES: usize = 20;
/// After so many plies in a row that no game reached, there are taken to be no more positions.
const MOST_MISSES: usize = 200;

/// A position to examine.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// An unfinished position.
    pub position: Position,
    /// Its game, in words; empty for seeded play.
    pub source: String,
    /// Whether it is the first of its game. The others follow it directly.
    pub is_first: bool,
}

/// The unfinished positions on the way to `end`, in the order of play.
pub fn positions_of(mut end: Position, source: String) -> impl Iterator<Item = Candidate> {
    let mut earlier = vec![end.clone()];
    earlier.extend(std::iter::from_fn(|| end.undo().map(|_| end.clone())));
    let unfinished = earlier.into_iter().rev().filter(|position| position.outcome().is_none());
    unfinished.enumerate().map(move |(index, position)| Candidate {
        position,
        source: source.clone(),
        is_first: index == 0,
    })
}

/// Positions with the plies of `criteria`, from games of a careless player. A finder keeps at most one of each game, so
/// that none is a near copy of another.
pub fn random_play(game: Game, criteria: &Criteria, seed: u64) -> impl Iterator<Item = Candidate> + use<> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    // Few games on a large board last longer.
    let usual = 0..=if is_large(game) && !game.has_gravity() { 50 } else { usize::MAX };
    let (first, last) = criteria.plies.clone().unwrap_or(usual).into_inner();
    let (last, offers_all) = (last.min(game.area() - 1), criteria.threats.is_some());
    let mut draw = move || {
        let plies = (first <= last).then(|| random.random_range(first..=last))?;
        // A win by threats is rare, and is ruled out sooner than a game is played. So each position of a game is offered.
        let (fewest, most) = if offers_all { (first, last) } else { (plies, plies) };
        let end =
            (0..TRIES).map(|_| play(game, most, &mut random)).find(|end| end.stone_count() >= fewest)?;
        let only = |position| vec![Candidate { position, source: String::new(), is_first: true }];
        Some(if offers_all { positions_of(end, String::new()).collect() } else { only(end) })
    };
    std::iter::from_fn(move || (0..MOST_MISSES).find_map(|_| draw())).flatten()
}

/// A game of so many `plies`, or one that stops just before its end.
fn play(game: Game, plies: usize, random: &mut ChaCha8Rng) -> Position {
    let mut position = Position::new(game);
    while position.stone_count() < plies
        && let Some(played) = choose(&position, random)
    {
        position.push(played).expect("the move is legal");
    }
    position.outcome().inspect(|_| _ = position.undo());
    position
}

/// `None` if the game is over, or the player takes a win.
fn choose(position: &Position, random: &mut ChaCha8Rng) -> Option<Move> {
    let (game, mover) = (position.game(), position.to_move());
    // Stones that are scattered over a large board make no game, so there it picks among those that catch the eye.
    let is_wide = is_large(game) && !game.has_gravity();
    let mut moves = if is_wide { by_appeal(position, random) } else { position.legal_moves() };
    if !random.random_bool(CARELESSNESS) {
        if moves.iter().any(|played| position.wins_on(mover, played.cell())) {
            return None;
        } else if let Some(&block) = moves.iter().find(|played| position.wins_on(!mover, played.cell())) {
            return Some(block);
        }
        let is_under_threat = |played: &Move| {
            game.has_gravity()
                && game.step(played.cell(), (0, 1), 1).is_some_and(|above| position.wins_on(!mover, above))
        };
        if !moves.iter().all(is_under_threat) {
            moves.retain(|played| !is_under_threat(played));
        }
    }
    if is_wide {
        moves.truncate(if position.stone_count() < 6 { 20 } else { random.random_range(1..=4) });
    }
    moves.choose(random).copied()
}
