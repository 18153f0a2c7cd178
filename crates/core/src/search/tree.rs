//! The tree of a textbook search, recorded as that search runs.

use super::raw_score::{INFINITE, RawScore, WON, to_value};
use super::textbook::{Onlooker, Textbook};
use crate::bitboard::Square;
use crate::board::{Board, with_board};
use crate::framework::{Budget, NodeCounter, Signals, Value};
use crate::game::{Move, Position};

#[derive(Clone, Copy)]
pub struct TreeRequest {
    /// Alpha-beta if so, else minimax.
    pub prunes: bool,
    pub win_distance: bool,
    pub depth: u32,
    /// The most nodes, the root left out.
    pub max_size: u64,
}

/// For the side to move at the root, as books have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeValue {
    Number(i32),
    /// With the ply that ends the game, unless all wins are alike.
    Win(Option<u32>),
    Loss(Option<u32>),
}

/// What a node's value says of its minimax value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueBound {
    Exact,
    Lower,
    Upper,
}

pub struct SearchNode {
    /// `None` at the root.
    pub played: Option<Move>,
    /// Whether the side to move at the root is to move here.
    pub is_max: bool,
    /// Alpha and beta as the node was entered; `None` is infinite. Minimax has neither.
    pub window: [Option<TreeValue>; 2],
    pub value: TreeValue,
    pub bound: ValueBound,
    /// Whether it is on the principal variation.
    pub is_best: bool,
    pub children: Vec<SearchNode>,
    /// The moves that a cut-off left unsearched.
    pub cut: Vec<Move>,
}

pub struct SearchTree {
    pub root: SearchNode,
    /// The nodes, the root left out.
    pub size: u64,
    pub cut_offs: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum SearchTreeError {
    #[error("the game is over, so there is no tree")]
    GameOver,
    #[error("the tree of depth {depth} has more than {max_size} nodes; {}", advice(*.fitting))]
    TooLarge { depth: u32, max_size: u64, fitting: Option<(u32, u64)> },
}

fn advice(fitting: Option<(u32, u64)>) -> String {
    fitting
        .map_or("no depth would fit".into(), |(depth, size)| format!("depth {depth} would fit, with {size}"))
}

impl SearchTree {
    pub fn search(position: &Position, request: TreeRequest) -> Result<Self, SearchTreeError> {
        if position.outcome().is_some() {
            return Err(SearchTreeError::GameOver);
        }
        with_board!(position, |board| record(board, position, request))
    }
}

fn record<B: Board>(
    board: B,
    position: &Position,
    request: TreeRequest,
) -> Result<SearchTree, SearchTreeError> {
    let TreeRequest { prunes, win_distance, depth, max_size } = request;
    let mut textbook = Textbook::new(board.clone(), position, prunes, win_distance);
    let (moves, signals) = (board.legal_moves(), Signals::default());
    let budget = Budget::unlimited(&signals);

    // Counting first keeps a refusal cheap in memory.
    let mut size_at = |depth| {
        let mut counter = NodeCounter::new(&budget);
        counter.allow(max_size);
        textbook.rank(&moves, 1, depth, &mut counter, &mut ()).ok().map(|_| (depth, counter.nodes()))
    };
    let Some((_, size)) = size_at(depth) else {
        return Err(SearchTreeError::TooLarge {
            depth,
            max_size,
            fitting: (1..depth).map_while(size_at).last(),
        });
    };

    let mut recorder = TreeRecorder { board, request, path: Vec::new(), cut_offs: 0 };
    recorder.push(None, (-INFINITE, INFINITE));
    let ranked = textbook.rank(&moves, 1, depth, &mut NodeCounter::new(&budget), &mut recorder);
    let (score, line) = ranked.expect("nothing stops it").swap_remove(0);
    let mut root = recorder.pop(textbook.worth(score));
    root.is_best = true;
    line.iter().fold(&mut root, |node, &square| {
        let played = Some(recorder.board.move_at(square));
        let child = node.children.iter_mut().find(|child| child.played == played).expect("it was searched");
        child.is_best = true;
        child
    });
    Ok(SearchTree { root, size, cut_offs: recorder.cut_offs })
}

struct TreeRecorder<B> {
    board: B,
    request: TreeRequest,
    /// The nodes that are being searched, from the root, each with its window.
    path: Vec<(SearchNode, (RawScore, RawScore))>,
    cut_offs: u64,
}

impl<B: Board> TreeRecorder<B> {
    /// The window is for the side to move at the root.
    fn push(&mut self, played: Option<Move>, window: (RawScore, RawScore)) {
        let (alpha, beta) = if self.request.prunes { window } else { (-INFINITE, INFINITE) };
        let node = SearchNode {
            played,
            is_max: self.path.len().is_multiple_of(2),
            window: [alpha, beta].map(|edge| (edge.abs() < INFINITE).then(|| self.value(edge))),
            value: TreeValue::Number(0),
            bound: ValueBound::Exact,
            is_best: false,
            children: Vec::new(),
            cut: Vec::new(),
        };
        self.path.push((node, (alpha, beta)));
    }

    /// The score is for the side to move at the root.
    fn pop(&mut self, score: RawScore) -> SearchNode {
        let (node, (alpha, beta)) = self.path.pop().expect("a node was entered");
        // With all wins alike, nothing lies beyond one.
        let furthest = if self.request.win_distance { INFINITE } else { WON };
        let is_in_full =
            node.cut.is_empty() && node.children.iter().all(|child| child.bound == ValueBound::Exact);
        let bound = match () {
            () if is_in_full => ValueBound::Exact,
            () if score <= alpha && score > -furthest => ValueBound::Upper,
            () if score >= beta && score < furthest => ValueBound::Lower,
            () => ValueBound::Exact,
        };
        SearchNode { value: self.value(score), bound, ..node }
    }

    fn value(&self, score: RawScore) -> TreeValue {
        match to_value(score) {
            Value::Win(ply) => TreeValue::Win(self.request.win_distance.then_some(ply)),
            Value::Loss(ply) => TreeValue::Loss(self.request.win_distance.then_some(ply)),
            _ => TreeValue::Number(score),
        }
    }

    fn top(&mut self) -> &mut SearchNode {
        &mut self.path.last_mut().expect("the root stays to the end").0
    }
}

impl<B: Board> Onlooker for TreeRecorder<B> {
    fn enter(&mut self, square: Square, (alpha, beta): (RawScore, RawScore)) {
        let window = if self.top().is_max { (alpha, beta) } else { (-beta, -alpha) };
        self.push(Some(self.board.move_at(square)), window);
    }

    fn cut(&mut self, replies: &[Square]) {
        self.cut_offs += u64::from(!replies.is_empty());
        self.top().cut = replies.iter().map(|&square| self.board.move_at(square)).collect();
    }

    fn leave(&mut self, score: RawScore) {
        let score = if self.top().is_max { -score } else { score };
        let node = self.pop(score);
        self.top().children.push(node);
    }
}
