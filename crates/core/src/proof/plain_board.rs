//! A position under the plain rules, and the check of a win by fours. It uses none of the search's code.

use crate::game::{Cell, DIRECTIONS, Move, Outcome, Player, Position, Rule};

pub(super) struct PlainBoard {
    position: Position,
    /// Every cell on which a stone of either side would make a row of k or more, and perhaps others. No other move can
    /// make a line, so only these are put to the rules.
    ripe: Vec<Cell>,
    /// The length of `ripe` before each move.
    marks: Vec<usize>,
    /// The moves in the position's history before the first that was played here.
    start: usize,
}

impl PlainBoard {
    pub fn new(position: &Position) -> Self {
        let mut board = Self {
            position: position.clone(),
            ripe: Vec::new(),
            marks: Vec::new(),
            start: position.history().len(),
        };
        position.game().cells().for_each(|cell| board.ripen_around(cell));
        board
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves since the board was made.
    pub fn line(&self) -> &[Move] {
        &self.position.history()[self.start..]
    }

    /// The move that `word` names, if it is legal.
    pub fn legal_move(&self, word: &str) -> Result<Move, String> {
        let played = self.position.parse_move(word).map_err(|error| error.to_string())?;
        match self.position.foul(played.cell()) {
            _ if played.is_pass() => Err("a pass is no move in a proof without passes".into()),
            Some(foul) => Err(format!("{played} is forbidden ({foul})")),
            None => Ok(played),
        }
    }

    pub fn play(&mut self, played: Move) {
        self.position.push(played).expect("the move is legal");
        self.marks.push(self.ripe.len());
        self.ripen_around(played.cell());
    }

    /// Takes moves back until [`PlainBoard::line`] has `length`.
    pub fn rewind(&mut self, length: usize) {
        while self.marks.len() > length {
            self.position.undo();
            self.ripe.truncate(self.marks.pop().expect("a move was played"));
        }
    }

    /// Plays `fours` in order, and the one reply to each that does not lose at once, until the side to move wins. The
    /// moves stay on the board, up to the win or the fault.
    pub fn finish(&mut self, fours: &[String]) -> Result<(), String> {
        let (player, mut fours) = (self.position.to_move(), fours.iter());
        loop {
            if let Some(win) = self.winning_move() {
                self.play(win);
                return Ok(());
            }
            let four =
                fours.next().ok_or_else(|| format!("{player} has no more fours, and cannot win at once"))?;
            self.play(self.legal_move(four)?);
            if self.position.outcome() == Some(Outcome::Win(player)) {
                return Ok(());
            }
            let reply = self.best_reply(player)?;
            self.play(reply);
        }
    }

    /// As [`PlainBoard::finish`] after `reply`, leaving the board as it was.
    pub fn is_answered(&mut self, reply: Move, fours: &[String]) -> bool {
        let length = self.line().len();
        self.play(reply);
        let is_answered = self.position.outcome().is_none() && self.finish(fours).is_ok();
        self.rewind(length);
        is_answered
    }

    /// A move that completes a winning line.
    fn winning_move(&mut self) -> Option<Move> {
        let win = Some(Outcome::Win(self.position.to_move()));
        self.ripe.iter().find_map(|&cell| {
            let played = self.position.place_on(cell).ok()?;
            self.position.push(played).ok()?;
            let wins = self.position.outcome() == win;
            self.position.undo();
            wins.then_some(played)
        })
    }

    /// The one reply after which `player` cannot win at once, or any reply if all lose so.
    fn best_reply(&mut self, player: Player) -> Result<Move, String> {
        let (replies, stand_in) = self.distinct_replies();
        let mut block = None;
        for reply in replies.iter().copied().chain(stand_in) {
            let length = self.line().len();
            self.play(reply);
            if self.position.outcome().is_some() {
                return Err(format!("the game ends, and {player} has not won"));
            }
            if self.winning_move().is_none() && (Some(reply) == stand_in || block.replace(reply).is_some()) {
                return Err(format!("the move before was no four: {player} cannot win at once"));
            }
            self.rewind(length);
        }
        let any = replies.last().copied().or(stand_in);
        block.or(any).ok_or_else(|| format!("the game is drawn, and {player} has not won"))
    }

    /// The legal moves on ripe cells, and one that stands for all others: a stone on an unripe cell neither wins nor
    /// changes which of the other side's moves do. Gravity and caro break that rule, so there every move is listed.
    fn distinct_replies(&self) -> (Vec<Move>, Option<Move>) {
        let (position, game) = (&self.position, self.position.game());
        if game.has_gravity() || !matches!(game.rule(), Rule::Freestyle | Rule::Exact | Rule::Renju) {
            return (position.legal_moves(), None);
        }
        let legal = |&cell: &Cell| position.place_on(cell).ok().filter(|_| position.foul(cell).is_none());
        let stand_in = game.cells().filter(|cell| !self.ripe.contains(cell)).find_map(|cell| legal(&cell));
        (self.ripe.iter().filter_map(legal).collect(), stand_in)
    }

    /// A stone can only ripen the cells at the ends of its own rows.
    fn ripen_around(&mut self, cell: Cell) {
        let (position, game) = (&self.position, self.position.game());
        let Some(player) = position.stone(cell) else { return };
        let row_beyond = |from: Cell, direction: (i32, i32)| {
            let holds = |&distance: &i32| {
                game.step(from, direction, distance).and_then(|cell| position.stone(cell)) == Some(player)
            };
            (1..).take_while(holds).count() as i32
        };
        for (across, up) in DIRECTIONS.into_iter().flat_map(|(across, up)| [(across, up), (-across, -up)]) {
            if let Some(end) = game.step(cell, (across, up), row_beyond(cell, (across, up)) + 1)
                && position.stone(end).is_none()
                && row_beyond(end, (across, up)) + 1 + row_beyond(end, (-across, -up)) >= game.k() as i32
                && !self.ripe.contains(&end)
            {
                self.ripe.push(end);
            }
        }
    }
}
