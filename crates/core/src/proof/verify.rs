//! The verifier: it plays each strategy against every legal reply, by the plain rules alone.

use super::document::{ProofDocument, ProofNode, Strategy};
use super::error::ProofError;
use super::plain_board::PlainBoard;
use crate::game::{Game, Move, Outcome, Player, Position, excerpt};

/// The position and its result, if the document proves it. It fails if `may_go_on` says no before a node.
pub(super) fn verify(
    document: &ProofDocument,
    may_go_on: &dyn Fn() -> bool,
) -> Result<(Position, Outcome), ProofError> {
    let malformed = |field: &str, error: String| ProofError::Malformed(format!("bad {field}: {error}"));
    let game = document.game.parse::<Game>().map_err(|error| malformed("game", error.to_string()))?;
    let start = Position::from_fen(game, &document.position)
        .map_err(|error| malformed("position", error.to_string()))?;
    // A win needs the winner's strategy. A draw needs one for each side, by which it does not lose.
    let (result, players): (_, &[Player]) = match document.result.as_str() {
        "p1win" => (Outcome::Win(Player::X), &[Player::X]),
        "p2win" => (Outcome::Win(Player::O), &[Player::O]),
        "draw" => (Outcome::Draw, &[Player::X, Player::O]),
        other => {
            return Err(malformed("result", format!("'{}'; expected p1win, p2win or draw", excerpt(other))));
        }
    };
    let given = document.strategies.iter().map(|strategy| strategy.player);
    if !given.eq(players.iter().map(|player| player.letter())) {
        let expected: Vec<String> =
            players.iter().map(|player| format!("one for {}", player.letter())).collect();
        return Err(malformed("strategies", format!("{result} needs {}", expected.join(" and then "))));
    }
    for (Strategy { nodes, .. }, &player) in document.strategies.iter().zip(players) {
        let mut verifier = Verifier {
            nodes,
            player,
            result,
            board: PlainBoard::new(&start),
            checked: vec![None; nodes.len()],
            path: Vec::new(),
            may_go_on,
        };
        // A fault leaves the verifier where it was found.
        verifier.go_on(Some(0).filter(|_| !nodes.is_empty())).map_err(|cause| verifier.fault(cause))?;
    }
    Ok((start, result))
}

struct Verifier<'a> {
    nodes: &'a [ProofNode],
    player: Player,
    result: Outcome,
    board: PlainBoard,
    /// The FEN of each node that has passed. A node stands for one position, so it is checked once.
    checked: Vec<Option<String>>,
    /// The nodes from the first to the one at hand.
    path: Vec<usize>,
    may_go_on: &'a dyn Fn() -> bool,
}

impl Verifier<'_> {
    /// Checks the position on the board: the game is over with a good result, or the node `next` takes it on.
    fn go_on(&mut self, next: Option<usize>) -> Result<(), String> {
        match (self.board.position().outcome(), next) {
            (None, Some(index)) => self.visit(index),
            (None, None) => Err("the game goes on, but the proof does not".into()),
            (Some(outcome), _) if outcome != self.result && outcome != Outcome::Win(self.player) => {
                Err(format!("the game ends as {outcome}"))
            }
            (Some(_), Some(index)) => Err(format!("the game is over, but the proof goes on to node {index}")),
            (Some(_), None) => Ok(()),
        }
    }

    fn visit(&mut self, index: usize) -> Result<(), String> {
        let node = self.nodes.get(index).ok_or_else(|| format!("there is no node {index}"))?;
        let fen = self.board.position().fen();
        match &self.checked[index] {
            _ if self.path.contains(&index) => {
                return Err(format!("the proof goes in a circle, back to node {index}"));
            }
            Some(known) if *known == fen => return Ok(()),
            Some(known) => return Err(format!("node {index} stands for another position, {known}")),
            None if !(self.may_go_on)() => return Err("the check was stopped".into()),
            None => self.path.push(index),
        }
        if self.board.position().to_move() == self.player {
            self.check_own_turn(node)?;
        } else {
            self.check_every_reply(node)?;
        }
        self.path.pop();
        self.checked[index] = Some(fen);
        Ok(())
    }

    fn check_own_turn(&mut self, node: &ProofNode) -> Result<(), String> {
        let length = self.board.line().len();
        match (&node.r#move, &node.finish) {
            (Some(word), None) => {
                self.board.play(self.board.legal_move(word)?);
                self.go_on(node.next)?;
            }
            (None, Some(fours)) => self.board.finish(fours)?,
            _ => return Err(format!("it is {}'s turn; expected either a move or a finish", self.player)),
        }
        self.board.rewind(length);
        Ok(())
    }

    fn check_every_reply(&mut self, node: &ProofNode) -> Result<(), String> {
        if node.r#move.is_some() || node.finish.is_some() {
            return Err(format!("it is {}'s turn; expected replies", !self.player));
        }
        let mut listed: Vec<(Move, usize)> = Vec::new();
        for (word, next) in &node.replies {
            let reply = self.board.legal_move(word)?;
            if listed.iter().any(|&(other, _)| other == reply) {
                return Err(format!("the reply {reply} is listed twice"));
            }
            listed.push((reply, *next));
        }
        let length = self.board.line().len();
        for reply in self.board.position().legal_moves() {
            let next = listed.iter().find(|&&(other, _)| other == reply).map(|&(_, next)| next);
            self.board.play(reply);
            if next.is_some() || self.board.position().outcome().is_some() {
                self.go_on(next)?;
            } else {
                let fours =
                    node.otherwise.as_ref().ok_or_else(|| format!("the reply {reply} has no answer"))?;
                self.board
                    .finish(fours)
                    .map_err(|cause| format!("the reply {reply} has no answer: {cause}"))?;
            }
            self.board.rewind(length);
        }
        Ok(())
    }

    fn fault(&self, cause: String) -> ProofError {
        let moves: Vec<String> = self.board.line().iter().map(Move::to_string).collect();
        let line =
            if moves.is_empty() { "at the start".into() } else { format!("after {}", moves.join(" ")) };
        let node = self.path.last().unwrap_or(&0);
        ProofError::Refuted(format!("{}'s strategy, node {node}, {line}: {cause}", self.player))
    }
}
