//! Reading the output of `inarow training network`. The engine's `src/app/training/samples.rs` gives its layout.

use anyhow::{Context, Result, ensure};

const NONE: u16 = u16::MAX;
const LONGEST_SIDE: usize = 26;

#[derive(Clone, Copy)]
pub struct Game<'a> {
    /// The width and the height.
    pub size: [usize; 2],
    steps: &'a [u16],
}

/// A move, and what the position after it teaches. Cells are counted by rows.
pub struct Step<'a> {
    pub cell: usize,
    /// The move was taken back.
    pub is_aside: bool,
    /// The mover's expected result, from 0 to 1.
    pub target: Option<f32>,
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
        games.push(Game { size, steps });
    }
    Ok(games)
}

fn step_words([width, height]: [usize; 2]) -> usize {
    5 + (width * height).div_ceil(16)
}

impl<'a> Game<'a> {
    pub fn steps(self) -> impl Iterator<Item = Step<'a>> {
        self.steps.chunks_exact(step_words(self.size)).map(|words| Step {
            cell: words[0].into(),
            is_aside: words[1] != 0,
            target: (words[2] != NONE).then(|| f32::from(words[2]) / f32::from(NONE - 1)),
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
