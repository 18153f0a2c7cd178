//! The slopes against differences of the loss, and a short run from end to end.

use bytemuck::cast_slice_mut;
use rand::RngExt;
use rand::seq::index::sample;

use super::*;
use crate::model::Colour;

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

/// The loss, with the policy at full weight, and its slopes.
fn judged(model: &Model, games: &[Game]) -> (f64, Vec<Colour>) {
    let (mut network, mut slopes, mut losses) = (Network::zeroed(), Network::zeroed(), Losses::default());
    let mut gathered = Adam::new(model).slopes;
    model.build(false, &mut network);
    network.learn(games, LossWeights { policy: 1.0, ..LossWeights::default() }, &mut slopes, &mut losses);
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
        let mut model = Model::random(colours, &mut random);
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
fn a_run_learns_and_goes_on_from_its_state_or_its_file() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let words = random_samples(&mut random, 120);
    let games = samples::games(&words).unwrap();
    let (lessons, held_out) = games.split_at(100);
    let mut model = Model::random(1, &mut random);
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
    let mut resumed = Model::random(1, &mut random);
    assert_eq!((checkpoint::load(&mut resumed, &state).unwrap(), judged(&resumed, held_out).0), (3, after));
    assert!(checkpoint::load(&mut Model::random(2, &mut random), &state).is_err());

    let mut network = Network::zeroed();
    model.build(true, &mut network);
    let start = file::read(&file::write(&mut network).unwrap()).unwrap();
    let again = judged(&Model::starting_from(start, 2).unwrap(), held_out).0;
    assert!((again / after - 1.0).abs() < 0.02, "{again} against {after}");
}

#[test]
fn the_margins_learn_how_far_searches_end_from_the_value() {
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let words = random_samples(&mut random, 100);
    let games = samples::games(&words).unwrap();
    let loss_after = |weight: &str| {
        let mut model = Model::random(1, &mut ChaCha8Rng::seed_from_u64(5));
        let args =
            ["trainer", "none", "--out", "none", "--batch", "2", "--epochs", "1", "--margin-weight", weight];
        let mut adam = Adam::new(&model);
        train(&Args::parse_from(args), 0, &games, &mut model, &mut adam).margins
    };
    let (taught, untaught) = (loss_after("1"), loss_after("0"));
    assert!(taught < 0.8 * untaught, "{taught} against {untaught}");
}

#[test]
fn advice_teaches_its_giver_nothing_and_brings_another_network_closer_to_it() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    let words = random_samples(&mut random, 60);
    let mut games = samples::games(&words).unwrap();
    let teacher = file::read(include_bytes!("../../crates/core/src/eval/network/gomoku.net")).unwrap();
    let advice = teacher.advise(&games);
    assert!(samples::attach(&mut games, &advice[1..]).is_err());
    samples::attach(&mut games, &advice).unwrap();
    let steepness = |network: &Network, advice: f32| {
        let (mut slopes, loss_weights) =
            (Network::zeroed(), LossWeights { advice, ..LossWeights::default() });
        network.learn(&games, loss_weights, &mut slopes, &mut Losses::default());
        cast_slice::<_, f32>(&slopes.rows).iter().map(|slope| slope.abs()).sum::<f32>()
    };
    assert!(steepness(&teacher, 1.0) < steepness(&teacher, 0.0) / 100.0);

    let distance_after = |share: &str| {
        let (mut model, mut student) = (Model::random(1, &mut random.clone()), Network::zeroed());
        let args =
            ["trainer", "none", "--out", "none", "--batch", "1", "--epochs", "1", "--advice-share", share];
        let mut adam = Adam::new(&model);
        train(&Args::parse_from(args), 0, &games, &mut model, &mut adam);
        model.build(false, &mut student);
        student
            .advise(&games)
            .iter()
            .zip(&advice)
            .map(|(&own, &given)| f32::from(own.abs_diff(given)))
            .sum::<f32>()
    };
    let (taught, untaught) = (distance_after("1"), distance_after("0"));
    assert!(taught < 0.8 * untaught, "{taught} against {untaught}");
}

#[test]
fn the_engines_own_file_is_written_as_it_was_read_and_a_spoilt_one_is_refused() {
    let own = include_bytes!("../../crates/core/src/eval/network/renju.net");
    let (mut network, mut spoilt) = (Network::zeroed(), own.to_vec());
    Model::starting_from(file::read(own).unwrap(), 2).unwrap().build(true, &mut network);
    assert!(file::write(&mut network).unwrap() == own);
    assert!(Model::starting_from(network, 1).is_err());
    spoilt[9999] ^= 1;
    assert!([&spoilt, &own[..own.len() - 1], &own[..9]].iter().all(|bytes| file::read(bytes).is_err()));
}

#[test]
fn samples_that_are_cut_or_foreign_are_refused() {
    let words = random_samples(&mut ChaCha8Rng::seed_from_u64(3), 2);
    assert!(samples::games(&words[..words.len() - 1]).is_err() && samples::games(&[0x227b; 50]).is_err());
}
