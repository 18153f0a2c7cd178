//! Seeded random command sequences, checked against a plain model of the session.

use inarow::{Game, Position};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::pipe::{Pipe, best_moves};

const GAMES: [&str; 8] = [
    "connect4",
    "connect4 5x4",
    "connect4 12x11 k 5",
    "connect4 1x5 k 2",
    "tictactoe",
    "tictactoe 5x2 k 4",
    "gomoku 7x7 rule caro",
    "renju 6x6",
];

/// None of these changes the position or asks for a move.
const BYSTANDERS: [&str; 23] = [
    "setoption name Level value 2",
    "setoption name Level value 10",
    "stop",
    "ponderhit",
    "show",
    "eval",
    "query moves",
    "query line",
    "query nothing",
    "setoption name Hash value 1",
    "setoption name Hash value 0",
    "setoption name Threads value 1",
    "setoption name Threads value 2",
    "setoption name MultiPV value 1",
    "setoption name MultiPV value 4",
    "setoption name Ponder value true",
    "setoption name Seed value 7",
    "setoption name Algorithm value alphabeta",
    "setoption name Algorithm value tuned",
    "setoption name Win Distance value false",
    "uci",
    "\u{7f} é \0 ?",
    "",
];

const SEARCHES: [&str; 9] = [
    "go depth 1",
    "go depth 3",
    "go nodes 300",
    "go movetime 2",
    "go wtime 30 btime -5 winc 1 binc 1",
    "go mate 2 movetime 5",
    "go solve movetime 5",
    "go infinite",
    "go ponder movetime 2",
];

struct Model {
    random: ChaCha8Rng,
    position: Position,
    /// 0 if the position is trusted; else a refused move, position or game as 1, 2 or 3.
    doubt: u8,
    script: Vec<String>,
    /// The moves that may answer each `go`.
    choices: Vec<Vec<String>>,
}

impl Model {
    fn new(seed: u64) -> Self {
        let (random, position) = (ChaCha8Rng::seed_from_u64(seed), Position::new(Game::CONNECT4));
        Self { random, position, doubt: 0, script: Vec::new(), choices: Vec::new() }
    }

    fn pick(&mut self, words: &[&str]) -> String {
        words.choose(&mut self.random).unwrap().to_string()
    }

    /// A command that leads to `position`, or with `None` is refused.
    fn change(&mut self, level: u8, command: String, position: Option<Position>) {
        self.script.push(command);
        match position {
            Some(position) if self.doubt <= level => (self.position, self.doubt) = (position, 0),
            _ => self.doubt = self.doubt.max(level),
        }
    }

    fn add_command(&mut self) {
        match self.random.random_range(0..20) {
            0 => {
                let game = if self.random.random_bool(0.9) { self.pick(&GAMES) } else { "chess".into() };
                self.change(3, format!("newgame {game}"), game.parse().ok().map(Position::new));
            }
            1..=3 => {
                let mut position = Position::new(self.position.game());
                for _ in 0..self.random.random_range(0..30) {
                    if let Some(&played) = position.legal_moves().choose(&mut self.random) {
                        position.push(played).unwrap();
                    }
                }
                let moves: String = position.history().iter().map(|played| format!(" {played}")).collect();
                let spoiler = self.pick(&["", "", "", "", " z99"]);
                self.change(
                    2,
                    format!("position moves{moves}{spoiler}"),
                    spoiler.is_empty().then_some(position),
                );
            }
            4..=5 => {
                let word = self.pick(&["0", "3", "6", "a1", "b1", "b2", "c1", "c3"]);
                let next = self.position.parse_move(&word).and_then(|played| self.position.play(played));
                self.change(1, format!("play {word}"), next.ok());
            }
            6 => {
                let mut position = self.position.clone();
                self.change(1, "undo".into(), position.undo().map(|_| position));
            }
            7..=12 => {
                let search = self.pick(&SEARCHES);
                self.script.push(search);
                let moves = if self.doubt == 0 { self.position.legal_moves() } else { Vec::new() };
                let names: Vec<String> = moves.iter().map(ToString::to_string).collect();
                self.choices.push(if names.is_empty() { vec!["(none)".into()] } else { names });
            }
            13 => self.script.push("isready".into()),
            _ => {
                let command = self.pick(&BYSTANDERS);
                self.script.push(command);
            }
        }
    }
}

#[test]
fn each_go_gets_one_legal_move_and_each_isready_its_answer() {
    for seed in 0..60 {
        let mut model = Model::new(seed);
        (0..60).for_each(|_| model.add_command());
        let mut engine = Pipe::new();
        for command in &model.script {
            engine.send(command);
            // A pause lets some commands meet a running search, and others a queued one.
            if model.random.random_bool(0.2) {
                std::thread::sleep(std::time::Duration::from_millis(2));
            }
        }
        let lines = engine.close();
        let context = format!("seed {seed}: {:#?}", model.script);
        let count = |lines: &[String], text: &str| lines.iter().filter(|line| *line == text).count();
        assert_eq!(count(&lines, "readyok"), count(&model.script, "isready"), "{context}");
        assert_eq!(best_moves(&lines).len(), model.choices.len(), "{context}");
        for (best, choices) in best_moves(&lines).iter().zip(&model.choices) {
            let best = best.split(' ').next().unwrap();
            assert!(choices.iter().any(|choice| choice == best), "{best} is not in {choices:?}; {context}");
        }
    }
}
