//! Reads `{PATH}` or `{PATH}=VALUE` as `kubectl wait` does, and writes the same test as an expression.

use serde_json::{Number, json};

/// What ends a key, unless a backslash stands before it.
const KEY_ENDS: &str = " \t\r\n.,[]$@{}()=!<>'";
const COMPARISONS: [&str; 6] = ["==", "!=", "<=", ">=", "<", ">"];

enum Step {
    /// It leads to one value at most. The text is what follows the dot in an expression.
    One(String),
    EveryElement,
    Filter(String),
}

pub(super) fn expression(test: &str) -> Result<String, String> {
    let mut parser = JsonPathParser { rest: test };
    let has_braces = parser.skip("{");
    let steps = parser.path()?;
    if has_braces {
        parser.expect("}")?;
    }
    let (path, is_list) = written(&steps);
    Ok(match (parser.value()?, is_list) {
        (None, false) => format!("exists({path})"),
        (None, true) => format!("len({path}) > 0"),
        (Some(value), false) => format!("{path} == {}", json!(value)),
        // kubectl gives up on more than one value.
        (Some(value), true) => format!("all({path}, @ == {})", json!(value)),
    })
}

/// The path, and whether it gives a list of all that the JSONPath matches.
fn written(steps: &[Step]) -> (String, bool) {
    let mut path = "$".to_owned();
    let mut is_list = false;
    // What it takes for the next step to apply to each element of the list.
    let mut to_each = "";
    for step in steps {
        match step {
            Step::One(text) => path += &format!("{to_each}.{text}"),
            Step::Filter(test) => path += &format!("{to_each}.#({test})#"),
            Step::EveryElement => {}
        }
        to_each = "";
        match step {
            Step::One(_) => continue,
            _ if is_list => {
                path += "|@flatten";
                to_each = ".#";
            }
            Step::EveryElement => to_each = ".#",
            Step::Filter(_) => {}
        }
        is_list = true;
    }
    (path, is_list)
}

struct JsonPathParser<'a> {
    rest: &'a str,
}

impl<'a> JsonPathParser<'a> {
    fn skip(&mut self, text: &str) -> bool {
        self.rest = self.rest.trim_start();
        let Some(rest) = self.rest.strip_prefix(text) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn expect(&mut self, text: &str) -> Result<(), String> {
        if self.skip(text) {
            return Ok(());
        }
        Err(self.expected(&format!("`{text}`")))
    }

    fn expected(&self, what: &str) -> String {
        match self.rest {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} at `{rest}`"),
        }
    }

    fn take_while(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        self.rest = self.rest.trim_start();
        let len = self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(len);
        self.rest = rest;
        taken
    }

    /// What follows the path.
    fn value(&mut self) -> Result<Option<&'a str>, String> {
        if self.rest.trim().is_empty() {
            return Ok(None);
        }
        self.expect("=")?;
        if self.rest.starts_with('=') {
            return Err("write one `=` before the value".to_owned());
        }
        match self.rest.trim_matches(['\'', '"']) {
            "" => Err(self.expected("a value")),
            value => Ok(Some(value.trim())),
        }
    }

    fn path(&mut self) -> Result<Vec<Step>, String> {
        self.skip("$");
        let mut steps = Vec::new();
        // The first dot may be left out.
        if !self.rest.starts_with(['.', '[']) {
            steps.push(Step::One(self.key()?));
        }
        loop {
            if self.skip("[?(") {
                steps.push(Step::Filter(self.filter()?));
                self.expect(")]")?;
            } else if self.skip("[*]") {
                steps.push(Step::EveryElement);
            } else if self.skip(".*") {
                steps.extend([Step::One("@values".to_owned()), Step::EveryElement]);
            } else if let Some(text) = self.single_step()? {
                steps.push(Step::One(text));
            } else {
                return Ok(steps);
            }
        }
    }

    /// A key or an index, if one is next.
    fn single_step(&mut self) -> Result<Option<String>, String> {
        if self.skip("..") {
            return Err(unsupported("`..`"));
        }
        if self.skip(".") {
            return self.key().map(Some);
        }
        if !self.skip("[") {
            return Ok(None);
        }
        let step = if self.skip("'") {
            let key = self.key()?;
            if self.rest.starts_with('.') {
                return Err(r"write a dot in a key as `\.`".to_owned());
            }
            self.expect("'")?;
            key
        } else {
            self.index()?
        };
        if self.rest.starts_with([':', ',']) {
            return Err(unsupported("a slice or a union"));
        }
        self.expect("]")?;
        Ok(Some(step))
    }

    fn key(&mut self) -> Result<String, String> {
        let mut key = String::new();
        let mut chars = self.rest.chars();
        while let Some(c) = chars.next().filter(|&c| !KEY_ENDS.contains(c)) {
            key.extend(if c == '\\' { chars.next() } else { Some(c) });
            self.rest = chars.as_str();
        }
        if key.is_empty() {
            return Err(self.expected("a key"));
        }
        if key.chars().all(|c| c.is_ascii_alphabetic()) {
            return Ok(key);
        }
        Ok(json!(key).to_string())
    }

    fn index(&mut self) -> Result<String, String> {
        if self.rest.starts_with(':') {
            return Err(unsupported("a slice"));
        }
        let expected = self.expected("an index, `*`, `'KEY'` or `?(TEST)`");
        let index: i32 = self
            .take_while(|c| c == '-' || c.is_ascii_digit())
            .parse()
            .map_err(|_| expected)?;
        if index < 0 {
            return Ok(format!("@reverse.{}", index.unsigned_abs() - 1));
        }
        Ok(index.to_string())
    }

    fn filter(&mut self) -> Result<String, String> {
        self.expect("@")?;
        let left = self.path_in_filter()?;
        let Some(comparison) = COMPARISONS.into_iter().find(|it| self.skip(it)) else {
            return Ok(format!("exists({left})"));
        };
        let right = if self.skip("@") {
            self.path_in_filter()?
        } else {
            self.literal()?
        };
        if self.skip("&&") || self.skip("||") {
            return Err(unsupported("more than one test in a filter"));
        }
        Ok(format!("{left} {comparison} {right}"))
    }

    /// What follows an `@`.
    fn path_in_filter(&mut self) -> Result<String, String> {
        let mut path = "@".to_owned();
        loop {
            if ["[?(", "[*]", ".*"].into_iter().any(|it| self.skip(it)) {
                return Err(unsupported("a filter or a wildcard within a filter"));
            }
            match self.single_step()? {
                Some(step) => path += &format!(".{step}"),
                None => return Ok(path),
            }
        }
    }

    fn literal(&mut self) -> Result<String, String> {
        if let Some(quote) = ["\"", "'"].into_iter().find(|it| self.skip(it)) {
            return self.quoted_text(quote).map(|text| json!(text).to_string());
        }
        let expected = self.expected("a quoted text, a number, `true` or `false`");
        match self.take_while(|c| c.is_ascii_alphanumeric() || "-.".contains(c)) {
            word @ ("true" | "false") => Ok(word.to_owned()),
            word if word.parse::<Number>().is_ok() => Ok(word.to_owned()),
            _ => Err(expected),
        }
    }

    /// What follows an opening `quote`.
    fn quoted_text(&mut self, quote: &str) -> Result<String, String> {
        let mut text = String::new();
        let mut chars = self.rest.chars();
        loop {
            if let Some(rest) = chars.as_str().strip_prefix(quote) {
                self.rest = rest;
                return Ok(text);
            }
            match chars.next() {
                Some('\\') => match chars.next() {
                    Some(c @ ('\\' | '"' | '\'')) => text.push(c),
                    _ => {
                        return Err(unsupported(
                            "an escape of anything but a quote or a backslash",
                        ));
                    }
                },
                Some(c) => text.push(c),
                None => return Err(format!("expected `{quote}` at the end")),
            }
        }
    }
}

fn unsupported(what: &str) -> String {
    format!("{what} is not supported in `--for`; `--success` takes any expression")
}
