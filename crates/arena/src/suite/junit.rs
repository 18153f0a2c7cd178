//! Results as JUnit XML, which CI systems display.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::check::{CaseVerdict, Checked};
use super::file::Suite;

/// A `testsuite` for each file and a `testcase` for each case.
pub fn write_junit(sink: impl Write, results: &[(&Suite, Vec<Checked>)]) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(sink, ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let totals = counts(results.iter().flat_map(|(_, checked)| checked));
    xml.create_element("testsuites").with_attributes(borrowed(&totals)).write_inner_content(|xml| {
        for (suite, checked) in results {
            let file = legal(&suite.path.to_string_lossy());
            xml.create_element("testsuite")
                .with_attribute(("name", file.as_str()))
                .with_attributes(borrowed(&counts(checked.iter())))
                .write_inner_content(|xml| {
                    checked.iter().try_for_each(|checked| write_case(xml, &file, checked))
                })?;
        }
        Ok(())
    })?;
    writeln!(xml.get_mut())?;
    xml.get_mut().flush()
}

fn write_case(
    xml: &mut Writer<impl Write>,
    file: &str,
    Checked { entry, verdict, time }: &Checked,
) -> io::Result<()> {
    let attributes = [
        ("name", entry.id.as_deref().map_or_else(|| format!("line {}", entry.line), legal)),
        ("classname", file.to_string()),
        ("file", file.to_string()),
        ("line", entry.line.to_string()),
        ("time", format!("{:.3}", time.as_secs_f64())),
    ];
    let case = xml.create_element("testcase").with_attributes(borrowed(&attributes));
    let (tag, message, body) = match verdict {
        CaseVerdict::Passed | CaseVerdict::Blessed(_) => return case.write_empty().map(drop),
        CaseVerdict::Failed { message, board } => ("failure", message, board),
        CaseVerdict::Refused(cause) => ("error", cause, &entry.text),
        CaseVerdict::Skipped(cause) => ("skipped", cause, &entry.text),
    };
    case.write_inner_content(|xml| {
        let element = xml.create_element(tag).with_attribute(("message", legal(message).as_str()));
        element.write_text_content(BytesText::new(&legal(body))).map(drop)
    })?;
    Ok(())
}

fn counts<'a>(checked: impl Iterator<Item = &'a Checked<'a>> + Clone) -> [(&'static str, String); 5] {
    let count = |is_kind: fn(&CaseVerdict) -> bool| {
        checked.clone().filter(|one| is_kind(&one.verdict)).count().to_string()
    };
    [
        ("tests", count(|_| true)),
        ("failures", count(|verdict| matches!(verdict, CaseVerdict::Failed { .. }))),
        ("errors", count(|verdict| matches!(verdict, CaseVerdict::Refused(_)))),
        ("skipped", count(|verdict| matches!(verdict, CaseVerdict::Skipped(_)))),
        ("time", format!("{:.3}", checked.clone().map(|one| one.time.as_secs_f64()).sum::<f64>())),
    ]
}

fn borrowed<'a>(attributes: &'a [(&'a str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

/// XML has no way to write most control characters.
fn legal(text: &str) -> String {
    let is_illegal =
        |letter: char| letter.is_control() && letter != '\n' || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace(is_illegal, " ")
}
