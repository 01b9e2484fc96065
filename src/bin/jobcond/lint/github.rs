//! Annotations for GitHub Actions.

use jobcond::lint::Finding;

use super::source_file::SourceFile;

/// A workflow command, after its `::`. Its own separators are escaped, so no text can start another.
pub(super) fn annotation(file: Option<SourceFile<'_>>, finding: &Finding) -> String {
    let place = match file {
        Some(file) => place(file, finding),
        None => String::new(),
    };
    format!(
        "{} {place}title={}::{}%0Ahelp: {}",
        finding.severity(),
        finding.rule(),
        escaped(finding.message()),
        escaped(finding.help())
    )
}

fn place(file: SourceFile<'_>, finding: &Finding) -> String {
    let name = escaped(file.name).replace(':', "%3A").replace(',', "%2C");
    let (line, column) = finding.position();
    let (end_line, end_column) = file.end_position(finding);
    let mut place = format!("file={name},line={line},endLine={end_line},");
    // GitHub takes columns only within one line, and counts the last one in.
    if line == end_line {
        place += &format!("col={column},endColumn={},", column.max(end_column - 1));
    }
    place
}

/// GitHub decodes only a few escapes, so general percent-encoding would garble text that isn't ASCII.
fn escaped(text: &str) -> String {
    text.replace('%', "%25")
}
