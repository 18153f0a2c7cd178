//! Playing against ourselves from random, level openings.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::record::{SelfPlayRecord, SelfPlayStep, WON};
use inarow_core::board::{Board, with_board};
use inarow_core::eval::{EVAL_LIMIT, MoveList, Network};
use inarow_core::framework::{Budget, NodeCounter, Root, Signals, TranspositionTable, Value};
use inarow_core::game::{Game, Move, Position, random_opening};
use inarow_core::search::{Algorithm, IterativeDeepening, NetworkCache};

/// A game stops at one of these lengths. Most are short, or the few long games would make most of the positions.
const MOST_STONES: [usize; 4] = [60, 60, 80, 140];
/// The rest of a game that is won within so many plies teaches nothing.
const FOREGONE: u32 = 9;
const ASIDE_CHANCE: f64 = 0.35;
/// An aside is one of so many moves that look best, the first more often.
const ASIDE_WIDTH: f64 = 24.0;
/// The root looks at no more moves than this.
const MOST_OPTIONS: usize = 40;
const LEVEL: i32 = 160;
/// The share of Renju's games that begin as a tournament's might.
const TOURNAMENT_CHANCE: f64 = 0.3;
/// A search is cut off at so many times its nodes.
const OVERRUN: u64 = 4;
/// Small enough to stay in cache.
const TABLE_BYTES: usize = 1 << 18;

#[derive(clap::Args)]
pub struct SelfPlay {
    #[arg(long)]
    pub game: Game,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    #[arg(long)]
    pub games: u64,
    /// The nodes after which a move's search starts no new depth
    #[arg(long, default_value_t = 1000)]
    pub nodes: u64,
    /// A network to play with, in place of the built-in one
    #[arg(long)]
    pub eval_file: Option<PathBuf>,
    #[arg(long)]
    pub out: PathBuf,
}

/// Adds to the plan's file the games that it lacks. Each depends only on the plan and its own number.
pub fn play_games(plan: &SelfPlay) -> Result<()> {
    let (path, network) = (&plan.out, plan.eval_file.as_ref().map(Network::read).transpose()?);
    network.iter().try_for_each(|network| network.check(plan.game))?;
    let opened = File::options().read(true).append(true).create(true).open(path);
    let mut file = opened.with_context(|| format!("cannot open {}", path.display()))?;
    let mut text = String::new();
    file.read_to_string(&mut text)?;
    let start = format!(r#"{{"game":"{}""#, plan.game);
    ensure!(
        text.starts_with(&start) || start.starts_with(&text),
        "{} is not a record of {}",
        path.display(),
        plan.game
    );
    text.truncate(text.rfind('\n').map_or(0, |end| end + 1));
    file.set_len(text.len() as u64)?;
    let (mut table, start) = (TranspositionTable::new(TABLE_BYTES)?, Position::new(plan.game));
    let cache = Network::suits(plan.game).then(|| NetworkCache::new(2 * TABLE_BYTES)).transpose()?;
    let root = Root::new(&start, &[], 1, 0).context("the game has no move")?;
    with_board!(&start, |board| {
        let board = board.with_network(network.as_ref());
        for number in text.lines().count() as u64..plan.games {
            let mut random = ChaCha8Rng::seed_from_u64(plan.seed);
            random.set_stream(number);
            table.clear();
            let deepening =
                IterativeDeepening::new(board.clone(), &root, Algorithm::Tuned, 1, &table, cache.as_ref());
            let record = SelfPlayer { plan, random, deepening, position: start.clone() }.play();
            file.write_all((serde_json::to_string(&record)? + "\n").as_bytes())?;
        }
    });
    Ok(())
}

/// It keeps one search going from move to move, since a `Session` would take longer to set up than to search.
struct SelfPlayer<'a, B> {
    plan: &'a SelfPlay,
    random: ChaCha8Rng,
    deepening: IterativeDeepening<'a, B>,
    position: Position,
}

impl<B: Board> SelfPlayer<'_, B> {
    fn play(mut self) -> SelfPlayRecord {
        self.open();
        let unlabelled =
            |played: &Move| SelfPlayStep { played: played.to_string(), is_aside: false, label: None };
        let mut steps: Vec<_> = self.position.history().iter().map(unlabelled).collect();
        let most_stones = MOST_STONES[self.random.random_range(0..MOST_STONES.len())];
        while self.board().verdict().is_none() && self.position.stone_count() < most_stones {
            let (moves, is_forced) = (self.options(), self.board().faces_four());
            let Some((value, best)) = self.search(&moves, if is_forced { 1 } else { self.plan.nodes }) else {
                break;
            };
            if !is_forced && let Some(step) = steps.iter_mut().rfind(|step| !step.is_aside) {
                step.label = Some((score(value), best.to_string()));
            }
            if matches!(value, Value::Win(..=FOREGONE) | Value::Loss(..=FOREGONE)) {
                break;
            }
            if !is_forced && self.random.random_bool(ASIDE_CHANCE) {
                steps.extend(self.aside(&moves, best));
            }
            self.advance(best);
            steps.push(unlabelled(&best));
        }
        SelfPlayRecord { game: self.plan.game.to_string(), steps }
    }

    fn aside(&mut self, moves: &[Move], best: Move) -> Option<SelfPlayStep> {
        let rank = libm::pow(ASIDE_WIDTH, self.random.random_range(0.0..1.0)) as usize - 1;
        let &played = moves.iter().filter(|&&played| played != best).nth(rank)?;
        self.advance(played);
        let label = self.judge(self.plan.nodes).map(|(value, reply)| (score(value), reply.to_string()));
        self.retreat();
        label.is_some().then(|| SelfPlayStep { played: played.to_string(), is_aside: true, label })
    }

    /// Plays a few stones in a patch anywhere on the board. The first player wins from the centre, but not near an edge.
    fn open(&mut self) {
        // A game with no level position must not be searched for ever.
        const TRIES: usize = 200;
        let is_tournament = self.plan.game.has_fouls() && self.random.random_bool(TOURNAMENT_CHANCE);
        for _ in 0..TRIES {
            while self.retreat() {}
            let (plies, patch) = (self.random.random_range(2..=9), self.random.random_range(4..=11));
            let opening = match is_tournament {
                true => tournament_opening(self.plan.game, &mut self.random),
                false => random_opening(self.plan.game, plies, patch, &mut self.random),
            };
            for &played in opening.history() {
                self.advance(played);
            }
            if self.board().evaluate().abs() < LEVEL
                && self.judge(self.plan.nodes / 3).is_some_and(|(value, _)| score(value).abs() < LEVEL)
            {
                return;
            }
        }
    }

    fn board(&mut self) -> &mut B {
        self.deepening.board()
    }

    fn advance(&mut self, played: Move) {
        self.position.push(played).expect("the move is legal");
        let square = self.board().square(played.cell());
        self.board().play(square);
    }

    fn retreat(&mut self) -> bool {
        let board = self.deepening.board();
        self.position.undo().inspect(|played| board.undo(board.square(played.cell()))).is_some()
    }

    /// The moves worth trying, those that look best first.
    fn options(&mut self) -> Vec<Move> {
        let (board, mut choices) = (self.board(), MoveList::new());
        board.generate(&mut choices);
        choices.sort_by_key(|choice| Reverse(choice.policy));
        choices.iter().take(MOST_OPTIONS).map(|choice| board.move_at(choice.square)).collect()
    }

    /// A search, unless the threats leave nothing to judge.
    fn judge(&mut self, nodes: u64) -> Option<(Value, Move)> {
        let is_open = self.board().verdict().is_none() && !self.board().faces_four();
        let moves = if is_open { self.options() } else { Vec::new() };
        self.search(&moves, nodes)
    }

    /// Starts no new depth after `nodes`, as one that is cut off is mostly wasted.
    fn search(&mut self, moves: &[Move], nodes: u64) -> Option<(Value, Move)> {
        moves.first()?;
        let deepening = &mut self.deepening;
        let squares = moves.iter().map(|played| deepening.board().square(played.cell())).collect();
        deepening.restart(squares);
        let signals = Signals::default();
        let budget = Budget::unlimited(&signals).with_nodes(Some(nodes.max(100).saturating_mul(OVERRUN)));
        let mut counter = NodeCounter::new(&budget);
        loop {
            let is_stopped = deepening.deepen(&mut counter).is_err();
            let best = deepening.lines().swap_remove(0);
            let is_decided = !matches!(best.score.value, Value::Estimate(cp) if cp.abs() <= EVAL_LIMIT);
            if is_stopped
                || is_decided
                || counter.nodes() >= nodes
                || deepening.depth as usize >= self.position.empty_count()
            {
                return Some((best.score.value, best.moves[0]));
            }
        }
    }
}

/// Five random stones, each in a wider square about the centre, as under Taraguchi's rule.
fn tournament_opening(game: Game, random: &mut ChaCha8Rng) -> Position {
    let mut position = Position::new(game);
    for reach in 0..5 {
        let is_near = |played: &Move| {
            let cell = played.cell();
            cell.column().abs_diff(game.width() / 2).max(cell.row().abs_diff(game.height() / 2)) <= reach
        };
        let moves = position.legal_moves().into_iter().filter(is_near);
        position = moves.choose(random).and_then(|played| position.play(played).ok()).unwrap_or(position);
    }
    position
}

fn score(value: Value) -> i32 {
    match value {
        Value::Estimate(cp) => cp,
        Value::Win(_) => WON,
        Value::Loss(_) => -WON,
        Value::Draw => 0,
    }
}
