//! The board of the threat solver. It knows only where each side can make a five or a four, so a move costs a fraction
//! of a [`Grid`](super::Grid)'s. It has no side to move, as the solver lets the defender pass.

use arrayvec::ArrayVec;

use super::lines::{LineWords, locate, square_at};
use super::shape::Shape;
use super::tables::GridTables;
use crate::bitboard::{Square, SquareSet, square_of, stone_key};
use crate::eval::Stretch;
use crate::game::{Game, Player, Position};

/// Four sets of a line's cells: the five points of X and of O, then their four points.
type Points = [u32; 4];
const FIVES: usize = 0;
const FOURS: usize = 2;

/// By direction and then as [`Points`]: a bit for each line that has such a cell.
type BusyLines = [[u64; 4]; 4];

/// A board without gravity, under any rule but caro's. A *five point* wins, and a *four point* makes a five point.
#[derive(Clone)]
pub(crate) struct FourBoard {
    game: Game,
    /// By side: whether an overline wins nothing.
    is_exact: [bool; 2],
    lines: LineWords,
    points: Box<[[Points; 64]; 4]>,
    busy: BusyLines,
    empty: SquareSet,
    key: u64,
    /// Each move, and what it replaced.
    history: Vec<(usize, Square, [Points; 4], BusyLines)>,
}

impl FourBoard {
    /// [`FourBoard::promise`] is at least this for an open four or a double four.
    pub const DOUBLE_FOUR: u32 = 2 * Self::FOUR;
    pub const FOUR: u32 = 1000;

    pub fn new(position: &Position) -> Self {
        let game = position.game();
        let mut board = Self {
            game,
            is_exact: [Player::X, Player::O].map(|player| !game.win_condition(player).overline_wins),
            lines: LineWords::new(game, GridTables::of(game).shapes.clone()),
            points: Box::new([[[0; 4]; 64]; 4]),
            busy: BusyLines::default(),
            empty: game.cells().map(square_of).collect(),
            key: 0,
            history: Vec::new(),
        };
        for cell in game.cells() {
            let square = square_of(cell);
            if let Some(player) = position.stone(cell) {
                board.toggle(player as usize, square);
            }
            // Empty lines need it too: with k = 2 any stone is a four.
            board.refresh(square);
        }
        board
    }

    pub fn game(&self) -> Game {
        self.game
    }

    /// The four lines through `square`, as far as a network sees.
    pub fn stretches(&self, square: Square) -> [Stretch; 4] {
        self.lines.stretches(square)
    }

    /// A hash of the stones.
    pub fn key(&self) -> u64 {
        self.key
    }

    pub fn empty(&self) -> SquareSet {
        self.empty
    }

    pub fn play(&mut self, side: usize, square: Square) {
        let line = |direction: usize| self.points[direction][locate(square, direction).0];
        let points = [line(0), line(1), line(2), line(3)];
        self.history.push((side, square, points, self.busy));
        self.toggle(side, square);
        self.refresh(square);
    }

    pub fn undo(&mut self) {
        let (side, square, points, busy) = self.history.pop().expect("a move was played");
        self.toggle(side, square);
        self.busy = busy;
        for (direction, old) in points.into_iter().enumerate() {
            self.points[direction][locate(square, direction).0] = old;
        }
    }

    /// Calls `look`, and takes back all that it played.
    pub fn trying<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        let played = self.history.len();
        let seen = look(self);
        while self.history.len() > played {
            self.undo();
        }
        seen
    }

    /// At most two of the five points of `side`. More are no better.
    #[inline]
    pub fn five_points(&self, side: usize) -> ArrayVec<Square, 2> {
        let mut found = ArrayVec::new();
        self.for_each(FIVES + side, |square| {
            if !found.is_full() && !found.contains(&square) {
                found.push(square);
            }
        });
        found
    }

    /// Calls `visit` with each four point of `side`, once for each line on which it is one.
    #[inline]
    pub fn for_each_four_point(&self, side: usize, visit: impl FnMut(Square)) {
        self.for_each(FOURS + side, visit);
    }

    pub fn makes_five(&self, side: usize, square: Square) -> bool {
        self.is_point(FIVES + side, square)
    }

    pub fn makes_four(&self, side: usize, square: Square) -> bool {
        self.is_point(FOURS + side, square)
    }

    /// How much a stone on the empty `square` would build, to order fours by.
    #[inline]
    pub fn promise(&self, side: usize, square: Square) -> u32 {
        let shapes = self.lines.all_shapes(square).of(side);
        let worth = |direction| match shapes.along(direction) {
            Shape::OpenFour | Shape::Five => Self::DOUBLE_FOUR,
            Shape::Four => Self::FOUR,
            Shape::OpenThree | Shape::FreeThree => 60,
            Shape::Three => 20,
            Shape::OpenTwo | Shape::WideTwo | Shape::FreeTwo => 6,
            Shape::Two => 3,
            Shape::One | Shape::OpenOne => 1,
            Shape::Dead | Shape::Foul => 0,
        };
        (0..4).map(worth).sum()
    }

    /// Whether the rules forbid some points to `side`.
    pub fn can_foul(&self, side: usize) -> bool {
        side == 0 && self.game.has_fouls()
    }

    #[inline]
    pub fn is_forbidden(&mut self, side: usize, square: Square) -> bool {
        self.can_foul(side) && self.lines.is_forbidden(square)
    }

    /// Whether `side` has a legal move. Without one the game is over.
    pub fn can_move(&mut self, side: usize) -> bool {
        self.empty().iter().any(|square| !self.is_forbidden(side, square))
    }

    /// Whether Black's stone on the empty `square` would seem to make two open threes. Only then can a stone of White's
    /// turn a legal move into a forbidden one, by making a false three real.
    pub fn looks_like_double_three(&self, square: Square) -> bool {
        let shapes = self.lines.all_shapes(square).of(0);
        (0..4).filter(|&direction| shapes.along(direction).is_open_three()).count() >= 2
    }

    /// The cells on which a stone of `side` would change whether `point` is forbidden to Black.
    pub fn foul_changers(&mut self, side: usize, point: Square) -> SquareSet {
        let (lines, mut judged) = (&mut self.lines, SquareSet::default());
        let was_forbidden = lines.judge_foul(point, &mut |square| judged.insert(square));
        let mut nearby = SquareSet::default();
        for (square, direction) in judged.iter().flat_map(|square| (0..4).map(move |line| (square, line))) {
            lines.for_each_neighbour(square, direction, |neighbour, _| nearby.insert(neighbour));
        }
        let changes = |&square: &Square| {
            lines.toggle(side, square);
            let is_forbidden = lines.is_forbidden(point);
            lines.toggle(side, square);
            is_forbidden != was_forbidden
        };
        nearby.iter().filter(|&square| square != point).filter(changes).collect()
    }

    fn toggle(&mut self, side: usize, square: Square) {
        self.lines.toggle(side, square);
        self.empty.toggle(square);
        self.key ^= stone_key(side, square);
    }

    fn is_point(&self, kind: usize, square: Square) -> bool {
        (0..4).any(|direction| {
            let (line, place) = locate(square, direction);
            self.points[direction][line][kind] >> place & 1 == 1
        })
    }

    #[inline(always)]
    fn for_each(&self, kind: usize, mut visit: impl FnMut(Square)) {
        for direction in 0..4 {
            let mut lines = self.busy[direction][kind % 4];
            while lines != 0 {
                let line = lines.trailing_zeros() as usize % 64;
                lines &= lines - 1;
                let mut places = self.points[direction][line][kind % 4];
                while places != 0 {
                    visit(square_at(direction, line, places.trailing_zeros()));
                    places &= places - 1;
                }
            }
        }
    }

    /// Works out the points of the four lines through `square`.
    fn refresh(&mut self, square: Square) {
        let words = self.lines.words_through(square);
        let (mut xs, mut os) = ([0; 4], [0; 4]);
        for direction in 0..4 {
            (xs[direction], os[direction]) = (words[direction] as u32, (words[direction] >> 32) as u32);
        }
        let [x_is_exact, o_is_exact] = self.is_exact;
        // The usual length is a constant, so that its loops unroll.
        let (x, o) = match self.game.k() as u32 {
            5 => (find_points(xs, os, 5, x_is_exact), find_points(os, xs, 5, o_is_exact)),
            k => (find_points(xs, os, k, x_is_exact), find_points(os, xs, k, o_is_exact)),
        };
        for direction in 0..4 {
            let line = locate(square, direction).0;
            let points = [x[0][direction], o[0][direction], x[1][direction], o[1][direction]];
            self.points[direction][line] = points;
            for (busy, places) in self.busy[direction].iter_mut().zip(points) {
                *busy = *busy & !(1 << line) | u64::from(places != 0) << line;
            }
        }
    }
}

/// One side's five points and four points on four lines. A cell off the board is set in both `ours` and `theirs`.
#[inline(always)]
fn find_points(ours: [u32; 4], theirs: [u32; 4], k: u32, is_exact: bool) -> [[u32; 4]; 2] {
    // The loops over the lines are innermost, so that they become vector instructions.
    let [mut own, mut empty, mut full, mut lacks_one, mut lacks_two] = [[0_u32; 4]; 5];
    for line in 0..4 {
        (own[line], empty[line]) = (ours[line] & !theirs[line], !(ours[line] | theirs[line]));
        // Where an overline does not win, a window that touches another of our stones is of no use.
        full[line] = if is_exact { !(own[line] << 1 | own[line] >> k) } else { u32::MAX };
    }
    // The starts of the windows of k cells that lack no stone, one and two.
    for offset in 0..k {
        for line in 0..4 {
            let (stone, gap) = (own[line] >> offset, empty[line] >> offset);
            lacks_two[line] = lacks_two[line] & stone | lacks_one[line] & gap;
            lacks_one[line] = lacks_one[line] & stone | full[line] & gap;
            full[line] &= stone;
        }
    }
    let [mut fives, mut fours] = [[0; 4]; 2];
    for offset in 0..k {
        for line in 0..4 {
            fives[line] |= lacks_one[line] << offset & empty[line];
            fours[line] |= lacks_two[line] << offset & empty[line];
        }
    }
    [fives, fours]
}
