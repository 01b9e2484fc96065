//! Finds the habits in an expression.
//!
//! As in the lexer, operands and operators take turns, which tells the operator `or` from the key.

use std::ops::Range;

use super::cursor::Cursor;
use super::jsonpath::{self, BracedPath, COMPARISONS, Step, Wanted, can_start_path};
use super::{Change, Habit};
use crate::options::Dialect;
use crate::syntax::format::starts_with_json;
use crate::syntax::functions::Function;

/// `None` if `source` has a habit that can't be rewritten.
pub(super) fn changes(source: &str, dialect: Dialect) -> Option<Vec<Change>> {
    let mut scanner = Scanner {
        cursor: Cursor { source, at: 0 },
        dialect,
        changes: Vec::new(),
        open: vec![Level::default()],
        place: Place::Start,
    };
    loop {
        let end_of_last = scanner.cursor.at;
        scanner.cursor.space();
        if scanner.cursor.rest().is_empty() {
            scanner.end_test(end_of_last)?;
            break;
        }
        match scanner.place {
            Place::Operator => scanner.operator(end_of_last)?,
            _ => scanner.operand()?,
        }
    }
    crate::sort::by_key(&mut scanner.changes, |it| it.span.start);
    Some(scanner.changes)
}

/// What comes next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// An operand with nothing more to it.
    Start,
    /// An operand after a comparison, where a bare word is no field.
    RightSide,
    /// An operand after `in`, or the first argument of a function over items.
    Items,
    /// A step after a `.` or a `|`.
    Step,
    Operator,
}

/// The inside of a bracket, or the whole.
#[derive(Default)]
struct Level {
    /// Each `not` before the current test, with the space after it.
    nots: Vec<Range<usize>>,
    /// Whether that test has an operator, which `not` takes in and `!` wouldn't.
    has_operator: bool,
}

struct Scanner<'a> {
    cursor: Cursor<'a>,
    dialect: Dialect,
    changes: Vec<Change>,
    open: Vec<Level>,
    place: Place,
}

impl<'a> Scanner<'a> {
    fn change(&mut self, habit: Habit, span: Range<usize>, replacement: &str, is_guess: bool) {
        self.changes.push(Change {
            habit,
            span,
            replacement: replacement.to_owned(),
            is_guess,
        });
    }

    /// `end_of_last` is where the operand before it ends.
    fn operator(&mut self, end_of_last: usize) -> Option<()> {
        let start = self.cursor.at;
        let word = self.cursor.word().to_ascii_lowercase();
        let symbols = ["&&", "||", ",", ".", "|", ")", "]", "}", "!%", "%", "+"];
        let operator = match word.as_str() {
            "" => (self.cursor.one_of(&symbols)).or_else(|| self.cursor.one_of(&COMPARISONS))?,
            word => word,
        };
        match operator {
            "or" | "and" => {
                self.end_test(end_of_last)?;
                let is_guess = self.is_before_second_value();
                let symbol = if operator == "or" { "||" } else { "&&" };
                self.change(Habit::Word, start..self.cursor.at, symbol, is_guess);
                self.place = Place::Start;
            }
            "&&" | "||" | "," => {
                self.end_test(end_of_last)?;
                self.place = Place::Start;
            }
            "." | "|" => self.place = Place::Step,
            ")" | "]" | "}" => {
                self.end_test(end_of_last)?;
                self.open.pop();
                // After `)#` a step applies to each match, and a subscript would seem not to.
                if !self.cursor.skip("#") {
                    self.place = Place::Step;
                    self.path(self.cursor.at, "")?;
                }
            }
            // The `in` of `not in` is next.
            "not" => {}
            _ => {
                self.open.last_mut()?.has_operator = true;
                self.place = if operator == "in" {
                    Place::Items
                } else {
                    Place::RightSide
                };
            }
        }
        Some(())
    }

    /// Whether a lone word with a capital is next, as in `phase == "Failed" or Error`.
    fn is_before_second_value(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.space();
        let is_capitalised = ahead.word().starts_with(char::is_uppercase);
        ahead.space();
        is_capitalised && !ahead.rest().starts_with(['.', '[', '=', '!', '<', '>'])
    }

    /// Turns each `not` before the test that ends at `end` into `!`.
    fn end_test(&mut self, end: usize) -> Option<()> {
        let Level { nots, has_operator } = std::mem::take(self.open.last_mut()?);
        for (index, not) in nots.iter().enumerate() {
            let is_last = index + 1 == nots.len();
            if is_last && (has_operator || starts_with_json(&self.cursor.source[not.end..])) {
                // An edit stays within a line.
                (!self.cursor.source[not.start..end].contains('\n')).then_some(())?;
                self.change(Habit::Word, not.clone(), "!(", false);
                self.change(Habit::Word, end..end, ")", false);
            } else {
                self.change(Habit::Word, not.clone(), "!", false);
            }
        }
        Some(())
    }

    fn operand(&mut self) -> Option<()> {
        let start = self.cursor.at;
        let rest = self.cursor.rest();
        if self.place != Place::Step {
            if let Some(after) = self.after_not() {
                self.open.last_mut()?.nots.push(start..after.at);
                self.cursor = after;
                return Some(());
            }
            if let Some(braced) = BracedPath::read(self.cursor) {
                self.cursor = braced.end;
                return self.rewrite(start, braced.anchor, &braced.steps, &braced.test);
            }
            if rest.starts_with('.') && !rest.starts_with("..") {
                // `.5` is meant for a number.
                (!rest[1..].starts_with(|c: char| c.is_ascii_digit())).then_some(())?;
                let steps = jsonpath::steps(&mut self.cursor, true)?;
                return self.rewrite(start, "@", &steps, "");
            }
        }
        if self.cursor.one_of(&["#(", "#[", "(", "[", "{"]).is_some() {
            self.open.push(Level::default());
            self.place = Place::Start;
        } else if rest.starts_with([')', ']', '}', '=', '<', '>', '%'])
            || rest.starts_with("!=")
            || rest.starts_with("!%")
        {
            self.place = Place::Operator;
        } else if self.cursor.skip("..") {
            self.place = Place::Step;
        } else if self.cursor.one_of(&["!", "~"]).is_none() {
            return self.path_or_call();
        }
        Some(())
    }

    /// The place after `not` and its space, if it negates here and is no key.
    fn after_not(&self) -> Option<Cursor<'a>> {
        let mut after = self.cursor;
        let is_not = self.place == Place::Start && after.word().eq_ignore_ascii_case("not");
        let has_space = !after.space().is_empty();
        let mut beyond = after;
        let next = beyond.word().to_ascii_lowercase();
        let is_operator = matches!(&*next, "in" | "or" | "and" | "-" | "*" | "/" | "??")
            && !beyond.rest().starts_with('.');
        let is_operand = !next.is_empty() || after.rest().starts_with(['"', '\'', '[', '.']);
        let negates = after.rest().starts_with('(') || (has_space && is_operand && !is_operator);
        (is_not && negates).then_some(after)
    }

    fn path_or_call(&mut self) -> Option<()> {
        let start = self.cursor.at;
        let head = (self.cursor.string().or_else(|| self.cursor.one_of(&["#"])))
            .unwrap_or_else(|| self.cursor.word());
        (!head.is_empty()).then_some(())?;
        if self.cursor.skip("(") {
            self.open.push(Level::default());
            self.place = if Function::named(head).is_some_and(Function::takes_array) {
                Place::Items
            } else {
                Place::Start
            };
        } else if head.ends_with(':') {
            // A member's name, or a modifier before its argument.
            self.place = Place::Start;
        } else {
            self.path(start, head)?;
        }
        Some(())
    }

    /// Takes the steps after `head`, which starts at `start`.
    fn path(&mut self, start: usize, head: &str) -> Option<()> {
        let steps = jsonpath::steps(&mut self.cursor, true)?;
        let is_foreign_root = self.dialect == Dialect::Gjson && head == "$" && start == 0;
        if is_foreign_root || steps.iter().any(|it| !matches!(it, Step::Own(_))) {
            return self.rewrite(start, head, &steps, "");
        }
        self.place = Place::Operator;
        Some(())
    }

    /// Replaces the text from `start` to here. `test` is what is to follow the path.
    fn rewrite(&mut self, start: usize, head: &str, steps: &[Step<'_>], test: &str) -> Option<()> {
        let last = steps.last()?;
        let next = self.cursor.rest();
        (!matches!(last, Step::Every) || !next.starts_with('.')).then_some(())?;
        let is_compared =
            !test.is_empty() || next.trim_start().starts_with(['=', '!', '<', '>', '%']);
        let wanted = match self.place {
            Place::RightSide => Wanted::One,
            _ if is_compared => Wanted::One,
            Place::Items => Wanted::List,
            _ => Wanted::Any,
        };
        let (text, is_list) = jsonpath::written(steps, wanted)?;
        let is_guess = match wanted {
            Wanted::One => steps.iter().any(Step::finds_several),
            // The items may be the matches, or be in the one match.
            Wanted::List => !is_list && steps.iter().any(|it| matches!(it, Step::Filter { .. })),
            Wanted::Any => false,
        };
        let is_idle = matches!(self.place, Place::Start | Place::Items)
            && (head == "@" || (head == "$" && self.open.len() == 1));
        let path = match text.strip_prefix('.') {
            Some(bare) if is_idle && can_start_path(bare) => format!("{bare}{test}"),
            _ => format!("{head}{text}{test}"),
        };
        self.change(Habit::JsonPath, start..self.cursor.at, &path, is_guess);
        self.place = Place::Operator;
        Some(())
    }
}
