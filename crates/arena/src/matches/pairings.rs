//! Who meets whom, and how the games are numbered.

/// The pairings of a match or a tournament. In each round every pairing plays one opening with both colours.
#[derive(Clone)]
pub struct Pairings {
    /// The engines by their places in the call, the earlier first.
    list: Vec<[usize; 2]>,
    pub(super) is_gauntlet: bool,
}

impl Pairings {
    /// A round robin of two or more engines, or the first against each of the others.
    pub fn new(engines: usize, is_gauntlet: bool) -> Self {
        let firsts = 0..if is_gauntlet { 1 } else { engines };
        let list = firsts.flat_map(|first| (first + 1..engines).map(move |second| [first, second]));
        Self { list: list.collect(), is_gauntlet }
    }

    pub fn count(&self) -> u64 {
        self.list.len() as u64
    }

    /// The engines of the game with this number.
    pub(super) fn of(&self, number: u64) -> [usize; 2] {
        self.list[(pair_of(number) % self.count()) as usize]
    }

    /// The round, from 0, of the game with this number.
    pub(super) fn round_of(&self, number: u64) -> u64 {
        pair_of(number) / self.count()
    }
}

/// The pair, from 0, of the game with this number.
pub(super) fn pair_of(number: u64) -> u64 {
    (number - 1) / 2
}
