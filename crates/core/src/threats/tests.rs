//! The threat solver against plain searches that know only the rules.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::defences::relevance_zone;
use super::guide::Guide;
use super::vcf::{NoVcf, VcfEffort, VcfSearch};
use super::{ThreatKind, ThreatSearch, ThreatTable};
use crate::bitboard::{Square, coordinates, square_of};
use crate::board::{Board, FourBoard, Grid};
use crate::eval::{Network, ScoredMove};
use crate::framework::{Budget, Line, NodeCounter, Signals, Value};
use crate::game::{Cell, DIRECTIONS, Game, Outcome, Player, Position};

/// Unfinished positions with `stones` at random. They are thick with fours, counter-fours and forbidden points.
pub(crate) fn scattered(game: &str, stones: [usize; 2], count: usize) -> Vec<Position> {
    let game: Game = game.parse().unwrap();
    let (mut random, cells) = (ChaCha8Rng::seed_from_u64(16), game.cells().collect::<Vec<_>>());
    let draw = || {
        let side = if random.random() { Player::X } else { Player::O };
        let chosen = cells.sample(&mut random, stones[0] + stones[1]).enumerate();
        let stones =
            chosen.map(|(index, &cell)| (cell, if index < stones[0] { Player::X } else { Player::O }));
        Position::from_any_stones(game, stones, side).ok()
    };
    let is_quiet = |position: &Position| position.outcome().is_none() && five_points(position).is_empty();
    std::iter::repeat_with(draw).flatten().filter(is_quiet).take(count).collect()
}

fn after(position: &Position, cell: Cell) -> Position {
    position.play(position.place_on(cell).unwrap()).unwrap()
}

fn legal_cells(position: &Position) -> Vec<Cell> {
    position.legal_moves().iter().map(|played| played.cell()).collect()
}

fn passed(position: &Position) -> Position {
    let stones = position.game().cells().filter_map(|cell| Some((cell, position.stone(cell)?)));
    Position::from_any_stones(position.game(), stones, !position.to_move()).unwrap()
}

fn five_points(position: &Position) -> Vec<Cell> {
    // Only a long row is put to the rules, as they are slow.
    let (game, side) = (position.game(), Some(position.to_move()));
    let row = |cell, direction, sign: i32| {
        let holds =
            |far: &i32| game.step(cell, direction, sign * far).and_then(|cell| position.stone(cell)) == side;
        (1..).take_while(holds).count()
    };
    let is_long = |&cell: &Cell| {
        DIRECTIONS.iter().any(|&line| row(cell, line, 1) + row(cell, line, -1) + 1 >= game.k())
    };
    let cells: Vec<Cell> =
        game.cells().filter(|&cell| position.stone(cell).is_none()).filter(is_long).collect();
    let (mut position, win) = (position.clone(), Some(Outcome::Win(position.to_move())));
    let wins = |&cell: &Cell| {
        position.place_on(cell).and_then(|played| position.push(played)).is_ok() && {
            let is_win = position.outcome() == win;
            position.undo();
            is_win
        }
    };
    cells.into_iter().filter(wins).collect()
}

/// The positions after each reply that stops the four just made. `None` if it is no four, or does not force a reply.
fn blocked(position: &Position) -> Option<Vec<Position>> {
    let points = position.outcome().is_none().then(|| five_points(&passed(position)))?;
    if points.is_empty() || !five_points(position).is_empty() {
        return None;
    }
    let blocks = points.iter().filter(|&&point| points.len() == 1 && position.foul(point).is_none());
    Some(blocks.map(|&block| after(position, block)).collect())
}

/// Whether the side to move wins within `plies` by the definition of `kind`.
fn plainly_wins(position: &Position, kind: ThreatKind, plies: u32) -> bool {
    if position.outcome().is_some() || plies == 0 {
        return false;
    }
    let leads_to_win = |next: Position| match blocked(&next) {
        Some(blocks) => blocks.iter().all(|block| plainly_wins(block, kind, plies - 2)),
        None => {
            let loses = |reply| plainly_wins(&after(&next, reply), kind, plies - 2);
            kind == ThreatKind::Vct
                && plies >= 5
                && next.outcome().is_none()
                && plainly_wins(&passed(&next), ThreatKind::Vcf, plies - 2)
                && legal_cells(&next).into_iter().all(loses)
        }
    };
    !five_points(position).is_empty()
        || plies >= 3 && legal_cells(position).into_iter().any(|cell| leads_to_win(after(position, cell)))
}

/// Whether the side to move wins by these fours, or by the first few of them.
fn wins_by(position: &Position, fours: &[Square]) -> bool {
    let goes_on = |(&four, rest): (&Square, &[Square])| {
        let (column, row) = coordinates(four);
        let next = position.place_on(Cell::new(column, row).unwrap()).and_then(|four| position.play(four));
        if next.as_ref().is_ok_and(|next| next.outcome() == Some(Outcome::Win(position.to_move()))) {
            return true;
        }
        let blocks = next.ok().and_then(|next| blocked(&next));
        blocks.is_some_and(|blocks| blocks.iter().all(|block| wins_by(block, rest)))
    };
    !five_points(position).is_empty() || fours.split_first().is_some_and(goes_on)
}

/// The shortest win that the solver finds within `plies`, checked to be a legal line of the length that it claims.
fn shortest(
    position: &Position,
    kind: ThreatKind,
    plies: u32,
    table_bytes: usize,
    threads: usize,
) -> Option<Line> {
    let (signals, table) = (Signals::default(), ThreatTable::new(table_bytes).unwrap());
    let budget = Budget::unlimited(&signals);
    let mut search = ThreatSearch::new(position, position.to_move(), kind, None, &table, threads);
    search.limit_length(plies);
    while search.improve(&budget, &mut NodeCounter::new(&budget)).unwrap() {
        let line = search.best.as_ref().unwrap();
        let end =
            line.moves.iter().fold(position.clone(), |position, &played| position.play(played).unwrap());
        assert_eq!(line.score.value, Value::Win(line.moves.len() as u32), "{}", position.fen());
        assert!(end.outcome() == Some(Outcome::Win(position.to_move())) && !end.winning_cells().is_empty());
    }
    search.best
}

/// Checks the shortest win of each position, or that there is none within `plies`. Returns the lengths of the wins.
fn compare(positions: &[Position], kind: ThreatKind, plies: u32) -> Vec<u32> {
    let check = |position: &Position| {
        let length = shortest(position, kind, plies, 1 << 16, 1).map(|line| line.moves.len() as u32);
        let too_few = length.map_or(plies, |length| length - 2);
        assert!(!plainly_wins(position, kind, too_few), "missed in {}: {}", position.game(), position.fen());
        length.inspect(|&length| {
            assert!(plainly_wins(position, kind, length), "false in {}: {}", position.game(), position.fen());
        })
    };
    positions.iter().filter_map(check).collect()
}

#[test]
fn the_board_knows_each_five_point_and_four_point() {
    for game in ["renju 9x8", "gomoku 8x9 rule exact", "gomoku 26x3", "gomoku 3x26 k 4", "gomoku 9x9 k 6"] {
        for position in scattered(game, [22, 14], 12) {
            let (mut board, side) = (FourBoard::new(&position), position.to_move() as usize);
            for cell in legal_cells(&position) {
                let (next, square) = (after(&position, cell), square_of(cell));
                if next.outcome().is_none() {
                    let points: Vec<Square> =
                        five_points(&passed(&next)).into_iter().map(square_of).collect();
                    assert_eq!(
                        board.makes_four(side, square),
                        !points.is_empty(),
                        "{cell} in {}",
                        position.fen()
                    );
                    board.play(side, square);
                    let found = board.five_points(side);
                    assert!(
                        found.len() == points.len().min(2)
                            && found.iter().all(|point| points.contains(point))
                    );
                    board.undo();
                }
            }
        }
    }
}

#[test]
fn a_vcf_is_found_just_when_there_is_one_and_is_shortened_to_the_shortest() {
    for (game, stones) in [
        ("renju 9x9", [17, 13]),
        ("renju 8x8", [21, 16]),
        ("gomoku 9x9", [13, 13]),
        ("gomoku 9x8 rule exact", [17, 15]),
        ("gomoku 6x6 k 4", [6, 6]),
    ] {
        let positions = scattered(game, stones, 60);
        let lengths = compare(&positions, ThreatKind::Vcf, 99);
        assert!(
            lengths.len() < positions.len() && lengths.iter().any(|&plies| plies >= 5),
            "{game}: {lengths:?}"
        );
    }
}

#[test]
fn a_search_of_chains_claims_only_what_is_true() {
    let (signals, mut missed) = (Signals::default(), 0);
    let budget = Budget::unlimited(&signals);
    for position in
        ["renju 11x11", "gomoku 11x11"].into_iter().flat_map(|game| scattered(game, [17, 17], 300))
    {
        let (mut board, side) = (FourBoard::new(&position), position.to_move() as usize);
        let [chains, all] = [VcfEffort::Chains(40), VcfEffort::All(u64::MAX)].map(|effort| {
            VcfSearch::new(0).find(&mut board, side, 15, effort, &mut NodeCounter::new(&budget)).unwrap()
        });
        match chains {
            Ok(fours) => assert!(wins_by(&position, &fours), "{}", position.fen()),
            Err(NoVcf::Refuted | NoVcf::TooLong) => assert!(all.is_err(), "{}", position.fen()),
            Err(NoVcf::Skipped | NoVcf::GaveUp) => missed += usize::from(all.is_ok()),
        }
    }
    assert!(missed > 0);
}

#[test]
fn a_grid_guesses_most_wins_by_fours_and_no_others() {
    let signals = Signals::default();
    let budget = Budget::unlimited(&signals);
    for (game, stones) in [
        ("renju 11x11", [19, 17]),
        ("gomoku 11x11", [17, 17]),
        ("gomoku 11x11 rule exact", [20, 20]),
        ("gomoku 7x7 k 4", [6, 6]),
        ("gomoku 11x11 k 7", [38, 38]),
    ] {
        let (mut wins, mut guessed) = (0, 0);
        for position in scattered(game, stones, 1500) {
            let grid = Grid::new(&position);
            if grid.verdict().is_some() || grid.faces_four() {
                continue;
            }
            let (mut board, side) = (FourBoard::new(&position), position.to_move() as usize);
            let (effort, mut counter) = (VcfEffort::All(u64::MAX), NodeCounter::new(&budget));
            let is_win =
                VcfSearch::new(1 << 16).find(&mut board, side, 99, effort, &mut counter).unwrap().is_ok();
            let is_guessed = grid.guess_vcf(None).first.is_some();
            assert!(is_win || !is_guessed, "{game}: {}", position.fen());
            (wins, guessed) = (wins + usize::from(is_win), guessed + usize::from(is_guessed));
        }
        assert!(wins > 20 && 3 * guessed > 2 * wins, "{game}: {guessed} of {wins}");
    }
}

#[test]
fn a_guide_that_follows_the_solver_judges_as_a_new_one_does_and_both_colours_alike() {
    let rated = |guide: &mut Guide, position: &Position, path: &[Square]| {
        let empty = legal_cells(position).into_iter().map(square_of);
        let mut moves: Vec<_> = empty.map(|square| ScoredMove { square, policy: 0 }).collect();
        (guide.rate(path, &mut moves), moves.iter().map(|scored| scored.policy).collect::<Vec<_>>())
    };
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for root in scattered("gomoku 11x9", [6, 6], 4) {
        let (game, attacker) = (root.game(), root.to_move());
        let network = Network::for_threats(game, attacker);
        let (mut guide, mut position) = (Guide::new(&root, attacker, network), root.clone());
        for _ in 0..30 {
            for _ in 0..random.random_range(0..4) {
                position.undo();
            }
            position = after(&position, *legal_cells(&position).choose(&mut random).unwrap());
            let path: Vec<_> = position.history().iter().map(|played| square_of(played.cell())).collect();
            let swapped = game.cells().filter_map(|cell| Some((cell, !position.stone(cell)?)));
            let swapped = Position::from_any_stones(game, swapped, !position.to_move()).unwrap();
            let mut anew = Guide::new(&swapped, !attacker, network);
            assert_eq!(rated(&mut guide, &position, &path), rated(&mut anew, &swapped, &[]));
        }
    }
}

#[test]
fn a_vct_is_found_just_when_there_is_one() {
    let (mut wins, mut tried) = (0, 0);
    for (game, stones, plies) in
        [("renju 8x8", [8, 7], 5), ("gomoku 8x8 rule exact", [7, 7], 5), ("gomoku 5x5 k 4", [3, 3], 7)]
    {
        let mut positions = scattered(game, stones, 30);
        positions.retain(|position| shortest(position, ThreatKind::Vcf, plies, 1 << 16, 1).is_none());
        wins += compare(&positions, ThreatKind::Vct, plies).len();
        tried += positions.len();
    }
    assert!((1..tried).contains(&wins), "{wins} of {tried}");
}

#[test]
fn no_move_outside_the_relevance_zone_stops_a_vcf() {
    let (signals, mut through_forbidden_points) = (Signals::default(), 0);
    let budget = Budget::unlimited(&signals);
    for (game, stones, count) in [
        ("renju 11x11", [26, 20], 300),
        ("renju 9x9", [16, 10], 200),
        ("renju 7x7", [24, 15], 200),
        ("gomoku 9x9 rule exact", [16, 16], 60),
    ] {
        for position in scattered(game, stones, count) {
            let (mut board, side) = (FourBoard::new(&position), position.to_move() as usize);
            let found = VcfSearch::new(0).find(
                &mut board,
                side,
                99,
                VcfEffort::All(u64::MAX),
                &mut NodeCounter::new(&budget),
            );
            let Ok(fours) = found.unwrap() else { continue };
            assert!(wins_by(&position, &fours), "{}", position.fen());
            let (zone, threatened) = (relevance_zone(&mut board, side, &fours), passed(&position));
            if !five_points(&threatened).is_empty() {
                continue;
            }
            for cell in legal_cells(&threatened).into_iter().filter(|&cell| !zone.contains(square_of(cell))) {
                assert!(wins_by(&after(&threatened, cell), &fours), "{cell} in {}", threatened.fen());
            }
            if let [four] = fours[..] {
                board.play(side, four);
                through_forbidden_points += usize::from(board.five_points(side).len() == 1);
            }
        }
    }
    assert!(through_forbidden_points > 0);
}

#[test]
fn a_tiny_table_and_more_threads_give_the_same_answers() {
    let mut wins = 0;
    for position in scattered("renju 9x9", [8, 8], 30) {
        let length = |bytes, threads| {
            shortest(&position, ThreatKind::Vct, 9, bytes, threads).map(|line| line.moves.len())
        };
        let expected = length(1 << 20, 1);
        assert_eq!([length(0, 1), length(1 << 20, 3)], [expected; 2], "{}", position.fen());
        wins += usize::from(expected.is_some());
    }
    assert!(wins > 3);
}

#[test]
fn a_win_is_found_that_needs_a_threat_which_is_no_chain() {
    let fen = "15/15/15/15/13x1/5o9/6o2xox3/7xxoo4/8o6/9oxx3/15/15/15/15/15 x";
    let position = Position::from_fen("renju".parse().unwrap(), fen).unwrap();
    let (signals, table) = (Signals::default(), ThreatTable::new(16 << 20).unwrap());
    let budget = Budget::unlimited(&signals).with_nodes(Some(500_000));
    let mut search = ThreatSearch::new(&position, Player::X, ThreatKind::Vct, None, &table, 1);
    assert_eq!(search.improve(&budget, &mut NodeCounter::new(&budget)), Ok(true));
}
