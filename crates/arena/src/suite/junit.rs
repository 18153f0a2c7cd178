//! Results as JUnit XML, with only the attributes that the schema of Jenkins's xUnit plugin allows.

use super::check::{CaseVerdict, Checked};
use super::file::Suite;

/// A `testsuite` for each file and a `testcase` for each case.
pub fn junit_xml(results: &[(&Suite, Vec<Checked>)]) -> String {
    let totals = counts(results.iter().flat_map(|(_, checked)| checked));
    let mut xml = format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n");
    for (suite, checked) in results {
        let file = escape(&suite.path.to_string_lossy());
        let skipped = checked.iter().filter(|one| one.verdict == CaseVerdict::Skipped).count();
        xml += &format!("  <testsuite name=\"{file}\" {} skipped=\"{skipped}\">\n", counts(checked.iter()));
        xml.extend(checked.iter().map(|case| test_case(&file, case)));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn test_case(file: &str, Checked { entry, verdict, text, time }: &Checked) -> String {
    let name = entry.id.as_deref().map_or_else(|| format!("line {}", entry.line), escape);
    let head = format!(r#"    <testcase name="{name}" classname="{file}" time="{:.3}""#, time.as_secs_f64());
    let tag = match verdict {
        CaseVerdict::Passed | CaseVerdict::Blessed => return head + "/>\n",
        CaseVerdict::Failed => "failure",
        CaseVerdict::Refused => "error",
        CaseVerdict::Skipped => "skipped",
    };
    let message = escape(text.lines().next().unwrap_or_default());
    let body = escape(&format!("{}: {}\n{text}", entry.line, entry.text));
    format!("{head}>\n      <{tag} message=\"{message}\">{file}:{body}</{tag}>\n    </testcase>\n")
}

fn counts<'a>(checked: impl Iterator<Item = &'a Checked<'a>> + Clone) -> String {
    let count = |verdict| checked.clone().filter(|one| one.verdict == verdict).count();
    let (failures, errors) = (count(CaseVerdict::Failed), count(CaseVerdict::Refused));
    let time: f64 = checked.clone().map(|one| one.time.as_secs_f64()).sum();
    format!(r#"tests="{}" failures="{failures}" errors="{errors}" time="{time:.3}""#, checked.count())
}

/// Control characters become spaces, as XML has no way to write most of them.
fn escape(text: &str) -> String {
    let is_illegal =
        |letter: char| letter.is_control() && letter != '\n' || "\u{fffe}\u{ffff}".contains(letter);
    quick_xml::escape::escape(text.replace(is_illegal, " ")).into()
}
