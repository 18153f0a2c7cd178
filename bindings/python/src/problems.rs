//! Finding positions, and writing them as problems.

use inarow::positions::{self, Candidate, Criteria, Detail, Finder, Problem};
use pyo3::prelude::*;

use crate::interrupt::interruptibly;
use crate::position::{Position, read_move};
use crate::values::{instance, parse, plain_moves, python_score, refusal, sizes, threat_kind, within};

/// The arguments of Python's `positions`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wanted {
    game: String,
    count: Option<i128>,
    seed: i128,
    plies: Option<(usize, usize)>,
    result: Option<String>,
    mate: Option<(u32, u32)>,
    unique: bool,
    balanced: bool,
    kind: Option<String>,
    solutions: bool,
    per_game: Option<i128>,
    nodes: Option<i128>,
    threads: i128,
}

/// Mines the games that lead to `ends`, or with `None` seeded play.
#[pyfunction]
pub fn find_problems(
    py: Python<'_>,
    wanted: Wanted,
    ends: Option<Vec<Py<Position>>>,
) -> PyResult<Vec<Py<PyAny>>> {
    let criteria = Criteria {
        plies: wanted.plies.map(|(first, last)| first..=last),
        result: wanted.result.as_deref().map(parse).transpose()?,
        mate: wanted.mate.map(|(first, last)| first..=last),
        threats: wanted.kind.as_deref().map(threat_kind).transpose()?,
        unique: wanted.unique,
        nodes: wanted.nodes.map(|nodes| within("nodes", nodes, 1..=u64::MAX)).transpose()?,
        detail: if wanted.solutions { Detail::Solution } else { Detail::Score },
    };
    let finder = Finder {
        criteria,
        count: wanted.count.map(|count| within("count", count, 1..=10_000_000)).transpose()?,
        balanced: wanted.balanced,
        per_game: wanted.per_game.map(|most| within("per_game", most, 1..=1000)).transpose()?,
        seed: within("seed", wanted.seed, 0..=u64::MAX)?,
        threads: sizes(1, wanted.threads)?.1,
    };
    finder.check().map_err(refusal)?;
    let game = parse(&wanted.game)?;
    finder
        .criteria
        .threats
        .filter(|_| ends.is_none())
        .map_or(Ok(()), |kind| kind.check(game))
        .map_err(refusal)?;
    let work = |signals: &_| {
        let of_game = |(end, number): (&Py<Position>, u64)| {
            positions::positions_of(end.get().0.clone(), format!("game {number}"))
        };
        let source: Box<dyn Iterator<Item = Candidate>> = match &ends {
            Some(ends) => Box::new(ends.iter().zip(1..).flat_map(of_game)),
            None => Box::new(positions::random_play(game, &finder.criteria, finder.seed)),
        };
        finder.find(source, signals, |_| ())
    };
    let python_problem = |Problem { position, score, line, moves, threats, source }| {
        instance!(py => Problem {
            position: Position(position),
            score: score.map(|score| python_score(py, score)).transpose()?,
            pv: plain_moves(&line),
            moves: plain_moves(&moves),
            kind: threats.map(|kind| kind.to_string()),
            source: source,
        })
    };
    interruptibly(py, work, || Ok(()))??.problems.into_iter().map(python_problem).collect()
}

/// Problems as a `"suite"`, as `"sgf"`, or as a sheet in `"html"`, as `inarow positions` writes them.
///
/// Find them with `solutions=True`.
#[pyfunction]
pub fn format_problems(problems: Vec<Bound<'_, PyAny>>, output: &str) -> PyResult<String> {
    let problems = problems.iter().map(read_problem).collect::<PyResult<Vec<_>>>()?;
    match output {
        "suite" => Ok(positions::to_suite(&problems)),
        "sgf" => Ok(positions::to_sgf(&problems)),
        "html" => Ok(positions::to_html(&problems)),
        _ => Err(refusal(format!("output is '{output}'; expected 'suite', 'sgf' or 'html'"))),
    }
}

fn read_problem(problem: &Bound<'_, PyAny>) -> PyResult<Problem> {
    let (position, score, pv, moves, kind, source): (
        Py<Position>,
        Option<Bound<'_, PyAny>>,
        Vec<_>,
        Vec<_>,
        Option<String>,
        _,
    ) = problem.extract()?;
    let (position, mut end) = (position.get().0.clone(), position.get().0.clone());
    for played in &pv {
        read_move(&end, played)?.and_then(|played| end.push(played)).map_err(refusal)?;
    }
    Ok(Problem {
        score: score.map(|score| parse(&score.to_string())).transpose()?,
        line: end.history()[position.history().len()..].into(),
        moves: moves
            .iter()
            .map(|played| read_move(&position, played)?.map_err(refusal))
            .collect::<PyResult<_>>()?,
        threats: kind.as_deref().map(threat_kind).transpose()?,
        position,
        source,
    })
}
