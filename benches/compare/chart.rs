//! Draws the headline figures as an SVG, a panel for each document.

use std::fmt::Write;

/// Each row is a contestant and its nanoseconds on each document.
pub fn svg(documents: &[String], rows: &[(&str, Vec<f64>)]) -> String {
    const LABELS: usize = 190;
    const PANEL: usize = 230;
    const LONGEST_BAR: f64 = 150.0;
    let (width, height) = (LABELS + PANEL * documents.len(), 70 + 24 * rows.len());
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="#fff"/>
<text x="10" y="20" font-weight="bold">Time for one verdict (shorter is better; each panel has its own scale)</text>
"##
    );
    for (column, document) in documents.iter().enumerate() {
        let (x, slowest) = (
            LABELS + PANEL * column,
            rows.iter().map(|row| row.1[column]).fold(0.0, f64::max),
        );
        writeln!(
            svg,
            r#"<text x="{x}" y="48" font-weight="bold">{document}</text>"#
        )
        .unwrap();
        for (index, (name, times)) in rows.iter().enumerate() {
            let (y, bar) = (
                58 + 24 * index,
                (times[column] / slowest * LONGEST_BAR).max(1.0),
            );
            let fill = if name.starts_with("jobcond") {
                "#1f6feb"
            } else {
                "#9aa4af"
            };
            writeln!(
                svg,
                r#"<rect x="{x}" y="{y}" width="{bar:.1}" height="16" fill="{fill}"/>"#
            )
            .unwrap();
            writeln!(
                svg,
                r#"<text x="{:.0}" y="{}">{}</text>"#,
                x as f64 + bar + 5.0,
                y + 13,
                super::time(times[column])
            )
            .unwrap();
            if column == 0 {
                writeln!(
                    svg,
                    r#"<text x="10" y="{}">{}</text>"#,
                    y + 13,
                    name.replace('`', "")
                )
                .unwrap();
            }
        }
    }
    svg + "</svg>\n"
}
