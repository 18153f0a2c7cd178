//! Reading the output of `inarow training network`. The engine's `src/app/training/samples.rs` gives its layout.

use anyhow::{Context, Result, ensure};

const NONE: u16 = u16::MAX;
/// The word for an expected result of 1.
pub const WIN: f32 = (NONE - 1) as f32;
const LONGEST_SIDE: usize = 26;

#[derive(Clone, Copy)]
pub struct Game<'a> {
    /// The width and the height.
    pub size: [usize; 2],
    steps: &'a [u16],
    /// By step: a teacher's value, in the unit of a target. It is empty without a teacher.
    advice: &'a [u16],
}

/// A move, and what the position after it teaches. Cells are counted by rows.
pub struct Step<'a> {
    pub cell: usize,
    /// The move was taken back.
    pub is_aside: bool,
    /// The mover's expected result, from 0 to 1.
    pub target: Option<f32>,
    /// The same, as a teacher has it. It is far less noisy.
    pub advice: Option<f32>,
    /// The search's score, which knows nothing of the rest of the game.
    pub score: i16,
    pub best: Option<usize>,
    choices: &'a [u16],
}

pub fn games(mut words: &[u16]) -> Result<Vec<Game<'_>>> {
    let mut games = Vec::new();
    while let [width, height, moves, rest @ ..] = words {
        let size = [*width, *height].map(usize::from);
        ensure!(size.iter().all(|side| (1..=LONGEST_SIDE).contains(side)), "these are not samples");
        let steps;
        (steps, words) = rest
            .split_at_checked(usize::from(*moves) * step_words(size))
            .context("the samples are cut short")?;
        games.push(Game { size, steps, advice: &[] });
    }
    Ok(games)
}

/// Hands each game its part of the advice that was given on all of them.
pub fn attach<'a>(games: &mut [Game<'a>], mut advice: &'a [u16]) -> Result<()> {
    let steps = |game: &Game| game.steps.len() / step_words(game.size);
    ensure!(games.iter().map(steps).sum::<usize>() == advice.len(), "the advice is for other samples");
    for game in games {
        (game.advice, advice) = advice.split_at(steps(game));
    }
    Ok(())
}

fn step_words([width, height]: [usize; 2]) -> usize {
    5 + (width * height).div_ceil(16)
}

impl<'a> Game<'a> {
    pub fn steps(self) -> impl Iterator<Item = Step<'a>> {
        self.steps.chunks_exact(step_words(self.size)).enumerate().map(move |(number, words)| Step {
            cell: words[0].into(),
            is_aside: words[1] != 0,
            target: (words[2] != NONE).then(|| f32::from(words[2]) / WIN),
            advice: self.advice.get(number).map(|&value| f32::from(value) / WIN),
            score: words[3] as i16,
            best: (words[4] != NONE).then_some(words[4].into()),
            choices: &words[5..],
        })
    }
}

impl Step<'_> {
    #[inline(always)]
    pub fn for_each_choice(&self, mut visit: impl FnMut(usize)) {
        for (index, mut bits) in self.choices.iter().copied().enumerate() {
            while bits != 0 {
                visit(16 * index + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }
}
