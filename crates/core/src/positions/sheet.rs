//! Problems as a page to print, with the solutions on pages of their own.

use quick_xml::escape::escape;

use super::criteria::Verdict;
use super::problem::Problem;
use crate::diagram::Diagram;
use crate::game::Move;

const HEAD: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="inarow positions">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Problems</title>
<style>
@page { margin: 12mm }
body { font: 10pt/1.3 sans-serif; max-width: 186mm; margin: auto; color: #111; background: #fff }
h1 { font-size: 14pt; margin: 0 0 3mm; break-after: avoid }
figure { display: inline-block; vertical-align: top; box-sizing: border-box; width: 50%; margin: 0; padding: 0 4mm 3mm 0; break-inside: avoid }
svg { display: block; width: 100%; height: auto; max-height: 62mm; margin: 1mm 0 }
small { display: block; color: #555; overflow-wrap: anywhere }
p { margin: 0 }
#solutions { break-before: page }
@media screen { body { padding: 5mm } #solutions { margin-top: 100vh } }
@media screen and (max-width: 120mm) { figure { width: 100% } }
</style>
"#;

/// A page that needs no other file. Columns count from 1, as people count them.
pub fn to_html(problems: &[Problem]) -> String {
    let all = |figure: fn(&Problem, usize) -> String| -> String {
        problems
            .iter()
            .zip(1..)
            .map(|(problem, number)| format!("<figure>\n{}\n</figure>", figure(problem, number)))
            .collect()
    };
    let (questions, solutions) = (all(question), all(solution));
    format!(
        "{HEAD}<section id=\"problems\"><h1>Problems</h1>{questions}</section>\n\
         <section id=\"solutions\"><h1>Solutions</h1>{solutions}</section>\n</html>\n"
    )
}

fn question(problem: &Problem, number: usize) -> String {
    let diagram = Diagram { first_column: 1, ..Diagram::new(problem.position.clone()) };
    let is_unique = problem.moves.len() == 1 && problem.result() != Some(Verdict::Loss);
    let (task, game) = (problem.task(), problem.position.game());
    let unique = if is_unique { " · one solution" } else { "" };
    format!("<figcaption><b>{number}.</b> {task}<small>{game}{unique}</small></figcaption>{diagram}")
}

fn solution(problem: &Problem, number: usize) -> String {
    let label = |played: &Move| match problem.position.game().has_gravity() {
        true => format!("column {}", played.cell().column() + 1),
        false => played.to_string(),
    };
    let (line, end) = problem.explained_line();
    // The numbers in the picture show the replies, so the words follow the side that wins.
    let winner = usize::from(problem.result() == Some(Verdict::Loss));
    let steps = line.iter().zip(1..).skip(winner).step_by(2);
    let mut steps: Vec<_> = steps
        .map(|((played, why), ply)| {
            format!("<b>{ply}</b>&nbsp;{} {}", label(played), why.words(1)).trim_end().to_string() + "."
        })
        .collect();
    let others: Vec<_> =
        problem.moves.iter().filter(|&other| Some(other) != problem.line.first()).map(label).collect();
    if !others.is_empty() && winner == 0 {
        steps.push(format!("Also right: {}.", others.join(", ")));
    }
    let diagram = Diagram { numbered: line.len(), first_column: 1, ..Diagram::new(end) };
    let (steps, origin) = (steps.join(" "), problem.origin().replace(char::is_control, " "));
    format!(
        "<figcaption><b>Solution {number}</b></figcaption>{diagram}<p>{steps}</p><small>{}</small>",
        escape(origin)
    )
}
