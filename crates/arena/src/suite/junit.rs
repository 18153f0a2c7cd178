//! Results as JUnit XML, with only the attributes that the schema of Jenkins's xUnit plugin allows.

use std::io;

use quick_xml::Writer;
use quick_xml::events::BytesText;

use super::check::{CaseVerdict, Checked};
use super::file::Suite;

/// A `testsuite` for each file and a `testcase` for each case.
pub fn junit_xml(results: &[(&Suite, Vec<Checked>)]) -> io::Result<Vec<u8>> {
    let mut xml = Writer::new_with_indent(Vec::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"), ' ', 2);
    let totals = counts(results.iter().flat_map(|(_, checked)| checked));
    xml.create_element("testsuites").with_attributes(borrowed(&totals[..4])).write_inner_content(|xml| {
        results.iter().try_for_each(|(suite, checked)| {
            let file = legal(&suite.path.to_string_lossy());
            let element = xml.create_element("testsuite").with_attribute(("name", &*file));
            let element = element.with_attributes(borrowed(&counts(checked.iter())));
            element
                .write_inner_content(|xml| checked.iter().try_for_each(|it| write_case(xml, &file, it)))
                .map(drop)
        })
    })?;
    Ok([xml.into_inner(), vec![b'\n']].concat())
}

fn write_case(
    xml: &mut Writer<Vec<u8>>,
    file: &str,
    Checked { entry, verdict, text, time }: &Checked,
) -> io::Result<()> {
    let name = entry.id.as_deref().map_or_else(|| format!("line {}", entry.line), legal);
    let time = format!("{:.3}", time.as_secs_f64());
    let case = xml.create_element("testcase").with_attributes([
        ("name", &*name),
        ("classname", file),
        ("time", &time),
    ]);
    let tag = match verdict {
        CaseVerdict::Passed | CaseVerdict::Blessed => return case.write_empty().map(drop),
        CaseVerdict::Failed => "failure",
        CaseVerdict::Refused => "error",
        CaseVerdict::Skipped => "skipped",
    };
    let (text, body) = (legal(text), legal(&format!("{file}:{}: {}\n{text}", entry.line, entry.text)));
    case.write_inner_content(|xml| {
        let element =
            xml.create_element(tag).with_attribute(("message", text.lines().next().unwrap_or_default()));
        element.write_text_content(BytesText::new(&body)).map(drop)
    })
    .map(drop)
}

/// The last is allowed only on a `testsuite`.
fn counts<'a>(checked: impl Iterator<Item = &'a Checked<'a>> + Clone) -> [(&'static str, String); 5] {
    let count = |verdict| checked.clone().filter(|one| one.verdict == verdict).count().to_string();
    [
        ("tests", checked.clone().count().to_string()),
        ("failures", count(CaseVerdict::Failed)),
        ("errors", count(CaseVerdict::Refused)),
        ("time", format!("{:.3}", checked.clone().map(|one| one.time.as_secs_f64()).sum::<f64>())),
        ("skipped", count(CaseVerdict::Skipped)),
    ]
}

fn borrowed<'a>(attributes: &'a [(&'a str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

/// XML has no way to write most control characters.
fn legal(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() && letter != '\n' || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
