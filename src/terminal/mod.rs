//! The game in a terminal: a board, a prompt, and the engine for either side, both or neither.

mod input;
mod screen;

use std::io::{self, Write};
use std::time::Duration;

use input::Command;

use inarow_core::engine::Engine;
use inarow_core::framework::{Limits, Line, Value};
use inarow_core::game::{Move, Outcome, Player, Position, Rule};
use inarow_core::notation::Lines;
use inarow_study::export::commands;
use inarow_study::words::{move_label, score_phrase};

const HELP: &str = "  undo     take back your last move
  hint     ask for the best move
  verdict  ask who stands better
  board    draw the board again
  help     show this list
  quit     leave the game";
const SHOWN_PLIES: usize = 10;

/// Who plays a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Seat {
    Human,
    Engine,
}

pub(crate) struct Setup {
    pub position: Position,
    pub x: Seat,
    pub o: Seat,
    pub level: u8,
    pub seed: u64,
    pub movetime: Duration,
    /// Whether to repeat each line after its prompt, as a terminal would have shown it.
    pub echo: bool,
}

/// Plays one game, until it ends, the person quits or the input ends.
pub(crate) fn play_in_terminal(setup: Setup, input: Lines, output: impl Write) -> io::Result<()> {
    let game = setup.position.game();
    let (mut opponent, adviser) = (Engine::new(game), Engine::new(game));
    opponent.settings_mut().level = setup.level;
    opponent.settings_mut().seed = setup.seed;
    TerminalGame { position: setup.position.clone(), setup, opponent, adviser, input, output }.run()
}

struct TerminalGame<'a, W> {
    setup: Setup,
    position: Position,
    opponent: Engine,
    /// Apart from the opponent, which would otherwise learn from every hint.
    adviser: Engine,
    input: Lines<'a>,
    output: W,
}

impl<W: Write> TerminalGame<'_, W> {
    fn run(mut self) -> io::Result<()> {
        self.greet()?;
        self.draw()?;
        while self.position.outcome().is_none() {
            if self.seat(self.position.to_move()) == Seat::Engine {
                self.output.flush()?;
                let line = best_line(&mut self.opponent, &self.position, self.setup.movetime);
                let (mover, label) = (screen::name(self.position.to_move()), self.label(line.moves[0]));
                writeln!(self.output, "{mover} plays {label}.")?;
                self.push(line.moves[0])?;
                continue;
            }
            match self.ask()? {
                Command::Play(played) => self.push(played)?,
                Command::Undo => self.undo()?,
                Command::Hint => self.hint()?,
                Command::Verdict => self.verdict()?,
                Command::Board => self.draw()?,
                Command::Help => self.help()?,
                Command::Quit => break,
            }
        }
        self.print_result()
    }

    fn seat(&self, player: Player) -> Seat {
        if player == Player::X { self.setup.x } else { self.setup.o }
    }

    fn label(&self, played: Move) -> String {
        move_label(self.position.game(), played.cell())
    }

    fn greet(&mut self) -> io::Result<()> {
        let (game, Setup { level, seed, .. }) = (self.position.game(), &self.setup);
        let (x, o) = (screen::name(Player::X), screen::name(Player::O));
        let engine = format!("at level {level} (seed {seed})");
        let seats = match (self.setup.x, self.setup.o) {
            (Seat::Human, Seat::Human) => format!("{x} and {o} take turns."),
            (Seat::Human, Seat::Engine) => format!("You are {x}. The engine is {o}, {engine}."),
            (Seat::Engine, Seat::Human) => format!("You are {o}. The engine is {x}, {engine}."),
            (Seat::Engine, Seat::Engine) => format!("The engine plays both sides {engine}."),
        };
        writeln!(self.output, "Playing {game}: get {} in a row. {seats}", game.k())?;
        if game.rule() == Rule::Renju {
            writeln!(self.output, "Points forbidden to {x} are marked {}.", screen::FORBIDDEN_MARK)?;
        }
        if [self.setup.x, self.setup.o].contains(&Seat::Human) {
            writeln!(self.output, "Type {}; or undo, hint, verdict, help or quit.", input::move_form(game))?;
        }
        Ok(())
    }

    fn draw(&mut self) -> io::Result<()> {
        writeln!(self.output, "\n{}\n", screen::board(&self.position))
    }

    /// Prompts until a line makes sense. The end of the input quits.
    fn ask(&mut self) -> io::Result<Command> {
        loop {
            write!(self.output, "{} to move: ", screen::name(self.position.to_move()))?;
            self.output.flush()?;
            let Some(line) = self.input.next().transpose()? else {
                writeln!(self.output)?;
                return Ok(Command::Quit);
            };
            let text = line.text.trim();
            if self.setup.echo {
                writeln!(self.output, "{}", inarow_core::game::excerpt(text))?;
            }
            if text.is_empty() || text.starts_with('#') {
                continue;
            }
            match input::read(&self.position, text) {
                Ok(command) => return Ok(command),
                Err(reason) => writeln!(self.output, "{reason}")?,
            }
        }
    }

    fn push(&mut self, played: Move) -> io::Result<()> {
        self.position.push(played).expect("the move was made for this position");
        self.draw()
    }

    /// Goes back to a person's turn, as the engine would only answer again.
    fn undo(&mut self) -> io::Result<()> {
        let mut earlier = self.position.clone();
        while earlier.undo().is_some() {
            if self.seat(earlier.to_move()) == Seat::Human {
                self.position = earlier;
                return self.draw();
            }
        }
        writeln!(self.output, "There is no move to take back.")
    }

    fn hint(&mut self) -> io::Result<()> {
        let line = best_line(&mut self.adviser, &self.position, self.setup.movetime);
        writeln!(self.output, "Hint: play {}.", self.label(line.moves[0]))
    }

    fn verdict(&mut self) -> io::Result<()> {
        let Line { score, moves } = best_line(&mut self.adviser, &self.position, self.setup.movetime);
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

fn best_line(engine: &mut Engine, position: &Position, movetime: Duration) -> Line {
    engine.set_position(position.clone());
    engine.search(Limits::movetime(movetime)).lines.swap_remove(0)
}
