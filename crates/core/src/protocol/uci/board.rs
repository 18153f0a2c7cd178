//! The commands that change the board or ask about it.

use super::{Doubt, Uci};
use crate::game::{
    Game, Opening, Outcome, Player, Position, Result, ensure, excerpt, refuse, spaced, split_word,
};
use crate::notation::{play_digits, play_words, split_cells};
use crate::protocol::words::{integer, split_at_keyword};

impl Uci {
    /// The position, unless there is a doubt about it beyond what the command at hand `mends`.
    pub(super) fn position(&self, mends: Option<Doubt>) -> Result<&Position> {
        let (refused, cure) = match self.doubt.filter(|_| self.doubt > mends) {
            None => return Ok(self.engine.position()),
            Some(Doubt::Move) => ("'play' or 'undo'", "play, undo, position or newgame"),
            Some(Doubt::Position) => ("'position'", "position or newgame"),
            Some(Doubt::Game) => ("choice of game", "newgame"),
        };
        refuse!("the last {refused} was refused; expected a good {cure}")
    }

    pub(super) fn unfinished_opening(&self) -> Option<&Opening> {
        self.opening.as_ref().filter(|opening| !opening.is_over())
    }

    fn go_to(&mut self, position: Position) -> Result<()> {
        self.engine.set_position(position);
        self.doubt = None;
        Ok(())
    }

    pub(super) fn new_game(&mut self, game: Game) {
        self.engine.new_game(game);
        (self.doubt, self.opening) = (None, None);
        if let Some(Err(error)) = self.engine.settings().eval_file.as_ref().map(|network| network.check(game))
        {
            self.complain(format!("EvalFile is left aside: {error}"));
        }
    }

    /// This names no game, so it cannot mend the refusal of one.
    pub(super) fn restart(&mut self) {
        self.engine.new_game(self.engine.position().game());
        self.opening = None;
        self.doubt.take_if(|doubt| *doubt != Doubt::Game);
    }

    pub(super) fn set_position(&mut self, text: &str) -> Result<()> {
        let game = self.position(Some(Doubt::Position))?.game();
        let (head, moves) = split_at_keyword(text, "moves").unwrap_or((text, ""));
        let (kind, rest) = split_word(head);
        let mut opening = None;
        let (empty, (second, after_second)) = (Position::new(game), split_word(rest));
        let (start, extra) = match kind.to_ascii_lowercase().as_str() {
            "" | "startpos" => (Ok(empty), rest),
            // cutegames calls every opening a FEN.
            "fen" if second.eq_ignore_ascii_case("startpos") => (Ok(empty), after_second),
            "fen" => (Position::from_fen(game, rest), ""),
            "opening" => (Ok(opening.insert(Opening::read(game, rest)?).position().clone()), ""),
            "pos" if rest == "-" => (Ok(empty), ""),
            "pos" => (play_words(empty, rest.split_whitespace().flat_map(split_cells)), ""),
            "pons" => (play_digits(empty, second, 1), after_second),
            _ => (Ok(empty), kind),
        };
        if !extra.is_empty() {
            refuse!(
                "unexpected '{}'; expected 'position [startpos | fen FEN | pons DIGITS | pos CELLS | opening RULE STEPS] [moves M...]', \
                 such as 'position moves 3 3 4'",
                excerpt(split_word(extra).0)
            );
        }
        // cutegames adds `moves` to an opening that may already have the word.
        let words = moves.split_whitespace().filter(|word| !word.eq_ignore_ascii_case("moves"));
        if let Some(opening) = opening.as_ref().filter(|opening| !opening.is_over() && !moves.is_empty()) {
            refuse!("the opening is not over, so no move can follow; expected {}", opening.expected());
        }
        let position = play_words(start?, words)?;
        self.opening = opening;
        self.go_to(position)
    }

    pub(super) fn play(&mut self, moves: &str) -> Result<()> {
        ensure!(!moves.is_empty(), "'play' needs a move; expected 'play M', such as 'play 3' or 'play b2'");
        let before = self.position(Some(Doubt::Move))?.clone();
        if let Some(mut opening) = self.unfinished_opening().cloned() {
            opening.play(moves)?;
            let position = self.opening.insert(opening).position().clone();
            return self.go_to(position);
        }
        self.go_to(play_words(before, moves.split_whitespace())?)
    }

    pub(super) fn undo(&mut self, text: &str) -> Result<()> {
        let Some(count @ 0..) = integer(if text.is_empty() { "1" } else { text }) else {
            refuse!("bad count '{}'; expected 'undo [N]'", excerpt(text));
        };
        let mut position = self.position(Some(Doubt::Move))?.clone();
        // Within an opening, each step counts as a move.
        let (mut steps, given) =
            self.opening.as_ref().map_or((&[][..], 0), |it| (it.actions(), it.position().history().len()));
        let (moves, count) = (position.history().len() - given, usize::try_from(count).unwrap_or(usize::MAX));
        match moves + steps.len() {
            0 if count > 0 => refuse!("there is no move to undo"),
            played => ensure!(count <= played, "too many moves to undo; expected at most {played}"),
        }
        (0..count.min(moves)).for_each(|_| _ = position.undo());
        if let Some(rule) = self.opening.as_ref().map(Opening::rule).filter(|_| count > moves) {
            steps = &steps[..moves + steps.len() - count];
            let mut opening = Opening::new(rule, &Position::new(position.game()))?;
            steps.iter().try_for_each(|step| opening.act(step))?;
            position = self.opening.insert(opening).position().clone();
        }
        self.go_to(position)
    }

    pub(super) fn query(&self, word: &str) -> Result<String> {
        let position = self.position(None)?;
        Ok(match word.to_ascii_lowercase().as_str() {
            "p1turn" => (position.to_move() == Player::X).to_string(),
            "gameover" => position.outcome().is_some().to_string(),
            "result" => position.outcome().map_or("none".into(), |outcome| outcome.to_string()),
            "moves" => self.spell(&position.legal_moves()),
            "forbidden" => spaced(position.forbidden_cells()),
            "threats" => crate::reasons::Reasons::of(position).to_string(),
            "fen" => position.fen(),
            "opening" => self.opening.as_ref().map_or("none".into(), Opening::to_string),
            "step" => self.unfinished_opening().map_or("none".into(), Opening::expected),
            "line" => spaced(position.winning_cells()),
            _ => {
                const KNOWN: &str =
                    "p1turn, gameover, result, moves, forbidden, threats, opening, step, fen or line";
                refuse!("unknown query '{}'; expected {KNOWN}", excerpt(word));
            }
        })
    }

    pub(super) fn show(&mut self) {
        if self.doubt.is_some() {
            self.note("this is the board from before the refused command");
        }
        let position = self.engine.position();
        let state = match position.outcome() {
            Some(Outcome::Win(winner)) => format!("{winner} has won"),
            Some(Outcome::Draw) => "The game is drawn".into(),
            None => match self.unfinished_opening() {
                Some(opening) => format!("{} to act: {}", opening.actor(), opening.expected()),
                None => format!("{} to move", position.to_move()),
            },
        };
        let (game, fen) = (position.game(), position.fen());
        self.out.send(format_args!("{position}\n{state}\nGame: {game}\nFEN: {fen}"));
        let names = [
            position.opening_name().map(|name| name.to_string()),
            self.opening.as_ref().map(Opening::to_string),
        ];
        names
            .into_iter()
            .flatten()
            .reduce(|name, steps| format!("{name}, {steps}"))
            .inspect(|text| self.out.send(format_args!("Opening: {text}")));
    }
}
