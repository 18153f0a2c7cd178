//! One search for a win by threats: it finds a win, then shorter ones, and can pause between any two nodes.

use super::dfpn::Dfpn;
use super::expand::ThreatGame;
use super::main_line::main_line;
use super::table::{NodeStatus, ThreatTable};
use super::win_tree::{TreeError, WinTree};
use crate::bitboard::{Square, coordinates};
use crate::framework::{Budget, Line, NodeCounter, Score, Stopped, ThreatKind, Value};
use crate::game::{Move, Player, Position};

/// A win whose strategy has more steps than this gets no line. It bounds the memory that a line takes to find.
const MOST_STEPS_FOR_A_LINE: usize = 1 << 20;

pub(crate) struct ThreatSearch<'a> {
    root: &'a Position,
    first_moves: Option<&'a [Move]>,
    /// A search for each thread; the caller's is first.
    threads: Vec<Dfpn<'a>>,
    /// The most plies that the next win may take.
    plies: u32,
    /// The shortest win so far.
    pub best: Option<Line>,
    /// The root's proof number when [`ThreatSearch::advance`] last ended.
    pub proof_number: f32,
}

impl<'a> ThreatSearch<'a> {
    /// A search of an unfinished position, of a game that the solver serves. Beside `table` it uses as much memory again.
    /// If the defender is to move, all his moves must lose, whether or not he is threatened.
    pub fn new(
        root: &'a Position,
        attacker: Player,
        kind: ThreatKind,
        first_moves: Option<&'a [Move]>,
        table: &'a ThreatTable,
        threads: usize,
    ) -> Self {
        // A VCF is one search, which threads cannot share.
        let (threads, vcf_share) = if kind == ThreatKind::Vcf { (1, 1) } else { (threads, 4) };
        let bytes = table.bytes() / threads;
        let thread = |number| {
            let game = ThreatGame::new(root, attacker, kind, first_moves, bytes / vcf_share);
            Dfpn::new(game, table, bytes - bytes / vcf_share, number as u64)
        };
        let threads = (0..threads).map(thread).collect();
        Self { root, first_moves, threads, plies: u32::MAX, best: None, proof_number: 1.0 }
    }

    /// The same search, in which the attacker may also make moves that threaten nothing.
    pub fn with_positional_moves(mut self) -> Self {
        self.threads.iter_mut().for_each(|thread| thread.game.is_positional = true);
        self
    }

    /// Seeks only wins of at most `plies` from now on.
    pub fn limit_length(&mut self, plies: u32) {
        self.plies = self.plies.min(plies);
    }

    /// Searches until a win looks several times dearer than it did. Returns `false` if the search is decided instead, and
    /// [`ThreatSearch::improve`] then says how.
    pub fn advance(&mut self, budget: &Budget, counter: &mut NodeCounter) -> Result<bool, Stopped> {
        let NodeStatus::Open(numbers) = self.solve(3.0 * self.proof_number, budget, counter)? else {
            return Ok(false);
        };
        self.proof_number = numbers.proof;
        Ok(true)
    }

    /// Seeks a win that is shorter than `best`, and returns whether there was one. If there is no `best` and no limit
    /// of length, `false` rules out any win.
    pub fn improve(&mut self, budget: &Budget, counter: &mut NodeCounter) -> Result<bool, Stopped> {
        let tree = match self.strategy(MOST_STEPS_FOR_A_LINE, budget, counter) {
            Ok(tree) => tree,
            Err(TreeError::NoWin) => return Ok(false),
            Err(TreeError::Stopped | TreeError::TooLarge) => return Err(Stopped),
        };
        let plies = tree.steps.last().expect("a tree has a root").1;
        let mut moves: Vec<Move> = main_line(&tree, &mut self.threads[0].game)
            .into_iter()
            .map(|square| self.move_at(square))
            .collect();
        if let (1, Some(allowed)) = (plies, self.first_moves) {
            let wins =
                |first: &&Move| self.root.play(**first).is_ok_and(|next| !next.winning_cells().is_empty());
            moves = allowed.iter().filter(wins).take(1).copied().collect();
        }
        // A last four that leaves Black no legal move wins two plies early. Only a line of fours is sure to reach it.
        let is_forced = self.threads[0].game.kind() == ThreatKind::Vcf || tree.steps.len() == 1;
        let length = if is_forced { moves.len() as u32 } else { plies };
        self.best = Some(Line { score: Score { value: Value::Win(length), exact: length == 1 }, moves });
        self.plies = plies.saturating_sub(2);
        Ok(true)
    }

    /// The whole strategy of a win, in at most `most_steps`.
    pub fn strategy(
        &mut self,
        most_steps: usize,
        budget: &Budget,
        counter: &mut NodeCounter,
    ) -> Result<WinTree, TreeError> {
        let NodeStatus::Proven { plies, .. } = self.solve(f32::INFINITY, budget, counter)? else {
            return Err(TreeError::NoWin);
        };
        WinTree::build(&mut self.threads[0], plies, most_steps, counter)
    }

    /// Every thread searches the root. What the helpers prove reaches the caller's through the table.
    fn solve(
        &mut self,
        limit: f32,
        budget: &Budget,
        counter: &mut NodeCounter,
    ) -> Result<NodeStatus, Stopped> {
        let plies = self.plies;
        let (leader, helpers) = self.threads.split_first_mut().expect("there is a thread");
        let help = |helper: &mut Dfpn, mut counter: NodeCounter| {
            let _ = helper.solve(plies, limit, &mut counter);
            counter.flush();
        };
        budget.with_helpers(helpers, help, || leader.solve(plies, limit, counter))
    }

    pub fn move_at(&self, square: Square) -> Move {
        let (game, (column, row)) = (self.root.game(), coordinates(square));
        Move::new(game, game.cell(column, row).expect("the square is a cell"))
    }
}
