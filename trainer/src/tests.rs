//! The slopes against differences of the loss, and a short run from end to end.

use bytemuck::cast_slice_mut;
use rand::RngExt;
use rand::seq::index::sample;

use super::*;

/// Random games with asides, on two sizes of board. A reply is best beside the last move, and X is winning.
fn random_samples(random: &mut ChaCha8Rng, games: usize) -> Vec<u16> {
    let mut words = Vec::new();
    for width in [9, 10].into_iter().cycle().take(games) {
        let (area, mut stones) = (9 * width, Vec::new());
        words.extend([width as u16, 9, 16]);
        for cell in sample(random, area - 1, 16) {
            let is_aside = random.random_bool(0.3);
            stones.push(cell);
            let best = if stones.contains(&(cell + 1)) { u16::MAX } else { cell as u16 + 1 };
            words.extend([
                cell as u16,
                is_aside.into(),
                if stones.len() % 2 == 0 { 60_000 } else { 5_000 },
                300,
                best,
            ]);
            let mut choices = vec![0; area.div_ceil(16)];
            (0..area)
                .filter(|cell| !stones.contains(cell))
                .for_each(|cell| choices[cell / 16] |= 1 << (cell % 16));
            words.extend(choices);
            stones.truncate(stones.len() - usize::from(is_aside));
        }
    }
    words
}

fn random_model(random: &mut ChaCha8Rng, colours: usize) -> Model {
    let traits = Traits::new();
    Model { colours: (0..colours).map(|_| Colour::random(&traits, random)).collect(), traits }
}

/// The loss, with the policy at full weight, and its slopes.
fn judged(model: &Model, games: &[Game]) -> (f64, Vec<Colour>) {
    let (mut network, mut slopes, mut losses) = (Network::zeroed(), Network::zeroed(), Losses::default());
    let mut gathered = Adam::new(model).slopes;
    model.build(false, &mut network);
    network.learn(games, LossWeights { policy: 1.0, margins: 0.0 }, &mut slopes, &mut losses);
    model.gather(&network, &mut slopes, &mut gathered);
    (losses.value + losses.policy, gathered)
}

#[test]
fn a_small_step_changes_the_loss_as_the_slopes_say() {
    const CHANGE: f32 = 0.02;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let words = random_samples(&mut random, 3);
    let games = samples::games(&words).unwrap();
    for colours in [1, 2] {
        let mut model = random_model(&mut random, colours);
        // Gates start at zero, where they pass no slope on to the lines.
        let args = Args::parse_from(["trainer", "none", "--out", "none", "--batch", "1", "--epochs", "2"]);
        let mut adam = Adam::new(&model);
        train(&args, 0, &games, &mut model, &mut adam);
        let mut slopes = judged(&model, &games).1.pop().unwrap();
        // Each eight channels of the rows on their own, and then the dense weights.
        for (group, part, parts) in (0..12).map(|part| (1, part, 12)).chain([(0, 0, 1), (2, 0, 1)]) {
            let direction: Vec<f32> = cast_slice_mut(slopes.groups(&model.traits)[group]).to_vec();
            let direction = || direction.iter().enumerate().filter(|(index, _)| index / 8 % parts == part);
            let length: f32 = direction().map(|(_, slope)| slope * slope).sum();
            let mut loss_after = |step: f32| {
                let weights =
                    model.colours[colours - 1].groups(&model.traits).into_iter().nth(group).unwrap();
                direction().for_each(|(index, slope)| {
                    cast_slice_mut::<_, f32>(weights)[index] += step * slope / length
                });
                judged(&model, &games).0
            };
            let [above, below, _] = [CHANGE, -2.0 * CHANGE, CHANGE].map(&mut loss_after);
            let ratio = (above - below) / f64::from(2.0 * CHANGE);
            assert!(
                (ratio - 1.0).abs() < 0.15,
                "{ratio} in group {group}, part {part}, of {colours} colours"
            );
        }
    }
}

#[test]
fn a_run_learns_and_its_state_loads_into_either_kind_of_model() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let words = random_samples(&mut random, 120);
    let games = samples::games(&words).unwrap();
    let (lessons, held_out) = games.split_at(100);
    let mut model = random_model(&mut random, 1);
    let (before, mut adam) = (judged(&model, held_out).0, Adam::new(&model));
    train(
        &Args::parse_from(["trainer", "none", "--out", "none", "--batch", "2", "--epochs", "1"]),
        0,
        lessons,
        &mut model,
        &mut adam,
    );
    let after = judged(&model, held_out).0;
    assert!(after < 0.9 * before, "from {before} to {after}");

    let folder = tempfile::tempdir().unwrap();
    let state = folder.path().join("run.state");
    checkpoint::save(&mut model, 3, &state).unwrap();
    let mut by_colour = random_model(&mut random, 2);
    assert_eq!(
        (checkpoint::load(&mut by_colour, &state).unwrap(), judged(&by_colour, held_out).0),
        (3, after)
    );
    checkpoint::save(&mut by_colour, 1, &state).unwrap();
    assert!(checkpoint::load(&mut model, &state).is_err());
}

#[test]
fn the_margins_learn_how_far_searches_end_from_the_value() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let words = random_samples(&mut random, 100);
    let games = samples::games(&words).unwrap();
    let loss_after = |weight: &str| {
        let mut model = random_model(&mut ChaCha8Rng::seed_from_u64(5), 1);
        let args =
            ["trainer", "none", "--out", "none", "--batch", "2", "--epochs", "1", "--margin-weight", weight];
        let mut adam = Adam::new(&model);
        train(&Args::parse_from(args), 0, &games, &mut model, &mut adam).margins
    };
    let (taught, untaught) = (loss_after("1"), loss_after("0"));
    assert!(taught < 0.8 * untaught, "{taught} against {untaught}");
}

#[test]
fn the_file_has_the_header_and_the_length_of_the_engines_own() {
    let (file, own) =
        (export::export(&Network::zeroed()).unwrap(), include_bytes!("../../src/eval/network/gomoku.net"));
    assert_eq!((&file[..64], file.len()), (&own[..64], own.len()));
}

#[test]
fn samples_that_are_cut_or_foreign_are_refused() {
    let words = random_samples(&mut ChaCha8Rng::seed_from_u64(3), 2);
    assert!(samples::games(&words[..words.len() - 1]).is_err() && samples::games(&[0x227b; 50]).is_err());
}
