//! The game in a terminal: a board, a prompt, and the engine for either side, both or neither.

mod input;
mod screen;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use inarow_core::engine::Engine;
use inarow_core::framework::{Limits, Line, Value};
use inarow_core::game::{Game, Move, Outcome, Player, Position, Rule, excerpt};
use inarow_core::notation::{Lines, read_pasted};
use inarow_core::reasons::Explanation;
use inarow_study::export::commands;
use inarow_study::words::{DEFAULT_LEVEL, move_label, score_phrase};

const HELP: &str = "  undo     take back your last move
  hint     ask for the best move, and why
  verdict  ask who stands better
  board    draw the board again
  help     show this list
  quit     leave the game";
const SHOWN_PLIES: usize = 10;
/// A random seed is short enough to type again.
const SEEDS: u64 = 1_000_000;

/// Who plays a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Seat {
    Human,
    Engine,
}

/// Play in the terminal, against the engine or another person
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  inarow play\n  inarow play --game gomoku --x engine --level 8\n  \
                        inarow play --game 'tictactoe 11x11 k 4' --o human")]
pub struct PlayArgs {
    /// The game, such as 'tictactoe' or 'connect4 9x6 k 5'
    #[arg(long, value_name = "SPEC", default_value_t)]
    game: Game,
    /// Who plays X, which moves first
    #[arg(long, value_name = "WHO", ignore_case = true, default_value = "human")]
    x: Seat,
    /// Who plays O [default: whoever does not play X]
    #[arg(long, value_name = "WHO", ignore_case = true)]
    o: Option<Seat>,
    /// The engine's strength, from 0 (at random) to 10
    #[arg(long, value_name = "N", default_value_t = DEFAULT_LEVEL)]
    #[arg(value_parser = clap::value_parser!(u8).range(..=10))]
    level: u8,
    /// Repeat the engine's choices of an earlier game [default: random]
    #[arg(long, value_name = "N", default_value_t = rand::random_range(1..SEEDS), hide_default_value = true)]
    seed: u64,
    /// The longest that the engine thinks about a move or a hint
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    movetime: u32,
    /// Go on from this position, such as the 'position' line of an earlier game
    #[arg(long, value_name = "TEXT")]
    position: Option<String>,
}

/// Plays one game, until it ends, the person quits or the input ends.
pub fn run(args: PlayArgs) -> anyhow::Result<ExitCode> {
    let pasted = args.position.as_ref().map(|text| read_pasted(args.game, text).context("bad --position"));
    let position = pasted.transpose()?.unwrap_or(Position::new(args.game));
    let (mut opponent, adviser) = (Engine::new(position.game()), Engine::new(position.game()));
    opponent.settings_mut().level = args.level;
    opponent.settings_mut().seed = args.seed;
    let seats = [args.x, args.o.unwrap_or(if args.x == Seat::Human { Seat::Engine } else { Seat::Human })];
    let limits = Limits::movetime(Duration::from_millis(args.movetime.into()));
    TerminalGame { position, seats, limits, opponent, adviser, output: anstream::stdout() }.run(&args)?;
    Ok(ExitCode::SUCCESS)
}

struct TerminalGame {
    position: Position,
    /// Who plays X, and who plays O.
    seats: [Seat; 2],
    limits: Limits,
    opponent: Engine,
    /// Apart from the opponent, which would otherwise learn from every hint.
    adviser: Engine,
    output: anstream::Stdout,
}

impl TerminalGame {
    fn run(mut self, args: &PlayArgs) -> io::Result<()> {
        let mut input = Lines::new(io::stdin());
        self.greet(args)?;
        self.draw()?;
        while self.position.outcome().is_none() {
            let mover = screen::name(self.position.to_move());
            if self.seats[self.position.to_move() as usize] == Seat::Engine {
                let played = best_line(&mut self.opponent, &self.position, &self.limits).moves[0];
                writeln!(self.output, "{mover} plays {}.", self.label(played))?;
                self.push(played)?;
                continue;
            }
            write!(self.output, "{mover} to move: ")?;
            self.output.flush()?;
            let Some(line) = input.next().transpose()? else {
                writeln!(self.output)?;
                break;
            };
            let text = line.text.trim();
            // A terminal would have shown the line after its prompt.
            if !io::stdin().is_terminal() {
                writeln!(self.output, "{}", excerpt(text))?;
            }
            match &*text.to_lowercase() {
                "undo" | "u" => self.undo()?,
                "hint" => self.hint()?,
                "verdict" | "eval" | "v" => self.verdict()?,
                "board" | "show" => self.draw()?,
                "help" | "?" => self.help()?,
                "quit" | "exit" | "q" => break,
                _ if text.is_empty() || text.starts_with('#') => {}
                _ => match input::read_move(&self.position, text) {
                    Ok(played) => self.push(played)?,
                    Err(reason) => writeln!(self.output, "{reason}")?,
                },
            }
        }
        self.print_result()
    }

    fn label(&self, played: Move) -> String {
        move_label(self.position.game(), played.cell())
    }

    fn greet(&mut self, PlayArgs { level, seed, .. }: &PlayArgs) -> io::Result<()> {
        let game = self.position.game();
        let (x, o) = (screen::name(Player::X), screen::name(Player::O));
        let engine = format!("at level {level} (seed {seed})");
        let seats = match self.seats {
            [Seat::Human, Seat::Human] => format!("{x} and {o} take turns."),
            [Seat::Human, Seat::Engine] => format!("You are {x}. The engine is {o}, {engine}."),
            [Seat::Engine, Seat::Human] => format!("You are {o}. The engine is {x}, {engine}."),
            [Seat::Engine, Seat::Engine] => format!("The engine plays both sides {engine}."),
        };
        writeln!(self.output, "Playing {game}: get {} in a row. {seats}", game.k())?;
        if game.rule() == Rule::Renju {
            writeln!(self.output, "Points forbidden to {x} are marked {}.", screen::FORBIDDEN_MARK)?;
        }
        if self.seats.contains(&Seat::Human) {
            writeln!(self.output, "Type {}; or undo, hint, verdict, help or quit.", input::move_form(game))?;
        }
        Ok(())
    }

    fn draw(&mut self) -> io::Result<()> {
        let opening = self.position.opening_name().map(|name| format!("\n{name}")).unwrap_or_default();
        writeln!(self.output, "\n{}{opening}\n", screen::board(&self.position))
    }

    fn push(&mut self, played: Move) -> io::Result<()> {
        self.position.push(played).expect("the move was made for this position");
        self.draw()
    }

    /// Goes back to a person's turn, as the engine would only answer again.
    fn undo(&mut self) -> io::Result<()> {
        let mut earlier = self.position.clone();
        while earlier.undo().is_some() {
            if self.seats[earlier.to_move() as usize] == Seat::Human {
                self.position = earlier;
                return self.draw();
            }
        }
        writeln!(self.output, "There is no move to take back.")
    }

    fn hint(&mut self) -> io::Result<()> {
        let line = best_line(&mut self.adviser, &self.position, &self.limits);
        let why = Explanation::of(&self.position, line.moves[0]).words(1);
        let why = if why.is_empty() { why } else { format!(" It {why}.") };
        writeln!(self.output, "Hint: play {}.{why}", self.label(line.moves[0]))
    }

    fn verdict(&mut self) -> io::Result<()> {
        let Line { score, moves } = best_line(&mut self.adviser, &self.position, &self.limits);
        let (mover, phrase) = (screen::name(self.position.to_move()), score_phrase(score));
        let verdict = match score.value {
            Value::Estimate(_) => format!("Nothing is proven yet. The estimate for {mover} is {phrase}."),
            Value::Draw => "With best play it is a draw.".into(),
            Value::Win(_) | Value::Loss(_) => format!("With best play {mover} {phrase}."),
        };
        let line: Vec<String> = moves.iter().take(SHOWN_PLIES).map(|&played| self.label(played)).collect();
        writeln!(self.output, "{verdict} Best line: {}", line.join(" "))
    }

    fn help(&mut self) -> io::Result<()> {
        writeln!(self.output, "To move, type {}. Or:\n{HELP}", input::move_form(self.position.game()))
    }

    fn print_result(&mut self) -> io::Result<()> {
        let game = self.position.game();
        let counting = if game.has_gravity() { ", which counts columns from 0" } else { "" };
        writeln!(self.output, "The game in the engine's protocol{counting}:")?;
        writeln!(self.output, "{}", commands(&self.position))?;
        match self.position.outcome() {
            Some(Outcome::Win(winner)) => writeln!(self.output, "\n{} wins", screen::name(winner))?,
            Some(Outcome::Draw) => writeln!(self.output, "\nDraw")?,
            None => {}
        }
        self.output.flush()
    }
}

fn best_line(engine: &mut Engine, position: &Position, limits: &Limits) -> Line {
    engine.set_position(position.clone());
    engine.search(limits.clone()).lines.swap_remove(0)
}
