//! Makes documents and expressions from a run of bytes. Few keys and values, so that they meet often.

use serde_json::{Value, json};

use super::{Action, Expr, Start, Step};

pub const KEYS: [&str; 8] = [
    "a",
    "b",
    "type",
    "status",
    "reason",
    "message",
    "conditions",
    "0",
];
const TEXTS: [&str; 12] = [
    "x",
    "True",
    "Failed",
    "1",
    "true",
    "",
    "0-2,5",
    "x}\"]\\",
    "é",
    "2026-01-01T11:00:00Z",
    "500m",
    "1Ki",
];
const COMPARISONS: [&str; 10] = ["==", "==", "==", "!=", "<", "<=", ">", ">=", "%", "!%"];

pub struct Choices<'a> {
    bytes: std::slice::Iter<'a, u8>,
    depth: usize,
}

impl<'a> Choices<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes: bytes.iter(),
            depth: 0,
        }
    }

    /// Zero once the bytes run out, which is always the simplest choice.
    pub fn below(&mut self, bound: usize) -> usize {
        usize::from(self.bytes.next().copied().unwrap_or(0)) % bound
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub fn many<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| make(self)).collect()
    }

    /// Picks among `all` kinds, or only the first `simple` ones once it is deep.
    fn nested<T>(
        &mut self,
        simple: usize,
        all: usize,
        make: impl FnOnce(&mut Self, usize) -> T,
    ) -> T {
        self.depth += 1;
        let kind = self.below(if self.depth > 3 { simple } else { all });
        let made = make(self, kind);
        self.depth -= 1;
        made
    }

    fn scalar(&mut self) -> Value {
        match self.below(5) {
            0 | 1 => json!(self.pick(&TEXTS)),
            2 | 3 => self.pick(&[json!(1), json!(0), json!(2), json!(-3), json!(2.5)]),
            _ => self.pick(&[json!(true), json!(false), Value::Null]),
        }
    }

    fn object(&mut self) -> Value {
        Value::Object(
            self.many(5, |this| (this.pick(&KEYS).to_owned(), this.value()))
                .into_iter()
                .collect(),
        )
    }

    fn value(&mut self) -> Value {
        self.nested(1, 5, |this, kind| match kind {
            0 | 1 => this.scalar(),
            2 => this.object(),
            3 => this.many(3, Self::object).into(),
            _ => this.many(4, Self::value).into(),
        })
    }

    pub fn document(&mut self) -> Value {
        let conditions = self.many(4, |this| {
            json!({"type": this.pick(&TEXTS[..3]), "status": this.pick(&TEXTS[..2]), "reason": this.scalar(), "a": this.scalar()})
        });
        // Long enough for the scanners to leave a landmark.
        let padding = json!({"b": "p".repeat(self.pick(&[0, 30, 600]))});
        let status = json!({"conditions": conditions, "0": padding, "message": self.scalar(), "a": self.value()});
        let mut members = vec![
            ("a", self.value()),
            ("b", self.value()),
            ("status", status),
            ("type", self.scalar()),
        ];
        members.rotate_left(self.below(4));
        members.into_iter().collect()
    }

    /// JSON text for a value, with white space and needless escapes.
    pub fn spelling(&mut self, value: &Value) -> String {
        let text = if self.below(3) == 1 {
            format!("{value:#}\n")
        } else {
            value.to_string()
        };
        if self.below(4) == 1 {
            text.replace("atu", "a\\u0074u")
                .replace("\"x", "\"\\u0078")
                .replace('é', "\\u00e9")
        } else {
            text
        }
    }

    fn steps(&mut self, most: usize) -> Vec<Step> {
        self.many(most, Self::step).concat()
    }

    fn step(&mut self) -> Vec<Step> {
        let piped = self.below(4) == 1;
        let action = self.nested(5, 16, |this, kind| match kind {
            0..=2 => Action::Key(this.pick(&KEYS)),
            3 => Action::Wildcard(this.pick(&["*", "?", "*e", "s*t?s"])),
            4 => Action::Hash,
            5..=9 => Action::Query(this.query(), this.below(3) > 0),
            10 => Action::Modifier(this.pick(&[
                "this", "values", "keys", "reverse", "flatten", "join", "group", "ugly", "pretty",
            ])),
            11 => this.pick(&[
                Action::Modifier("values"),
                Action::Modifier("flatten:{\"deep\":true}"),
                Action::Dig("a"),
            ]),
            12 | 13 => Action::Array(vec![Expr::Path(Start::Current, Vec::new())]),
            14 => Action::Array(this.many(3, Self::expr)),
            _ => Action::Object(this.many(3, Self::expr)),
        });
        // These are the pairs that the compiler fuses.
        let then = match (&action, self.below(4)) {
            (Action::Query(..) | Action::Array(_) | Action::Modifier(_), 1) if self.depth < 3 => {
                Some(Action::Query(self.query(), self.below(2) == 0))
            }
            (Action::Query(..), 2) => Some(Action::Hash),
            _ => None,
        };
        [Step { piped, action }]
            .into_iter()
            .chain(then.map(|action| Step {
                piped: true,
                action,
            }))
            .collect()
    }

    fn test(&mut self) -> Expr {
        let mut steps = self.many(1, |this| Step {
            piped: false,
            action: Action::Key(this.pick(&KEYS[..4])),
        });
        if steps.is_empty() && self.below(3) > 0 {
            steps.push(Step {
                piped: false,
                action: Action::Key("type"),
            });
        }
        if !steps.is_empty() && self.below(4) == 1 {
            steps.extend(self.steps(1));
        }
        let value = match self.below(8) {
            1 => json!(self.pick(&["~true", "~false", "~null", "~*", "*", "?*e"])),
            _ => self.scalar(),
        };
        Expr::Test(
            steps,
            Some((
                if value.is_null() {
                    "=="
                } else {
                    self.pick(&COMPARISONS)
                },
                value,
            )),
        )
    }

    fn query(&mut self) -> Expr {
        self.nested(3, 7, |this, kind| match (kind, this.test()) {
            (2, Expr::Test(steps, _)) if !steps.is_empty() => Expr::Test(steps, None),
            (0..=3, test) => test,
            (4, test) => Expr::Binary(
                test.into(),
                this.pick(&["&&", "&&", "||"]),
                this.test().into(),
            ),
            _ => Expr::Not(Expr::Not(this.condition().into()).into()),
        })
    }

    fn path(&mut self) -> Expr {
        let key = |key| Step {
            piped: false,
            action: Action::Key(key),
        };
        let (start, lead) = match self.below(6) {
            0 | 1 => (Start::Current, vec![key(self.pick(&KEYS[..4]))]),
            2 => (Start::Current, Vec::new()),
            3 => (Start::Root, vec![key(self.pick(&KEYS[..4]))]),
            _ => (Start::Root, vec![key("status"), key("conditions")]),
        };
        Expr::Path(start, [lead, self.steps(2)].concat())
    }

    pub fn condition(&mut self) -> Expr {
        self.nested(3, 12, |this, kind| match kind {
            0 | 1 => this.path(),
            2 => Expr::Call(
                "condition_of",
                [
                    vec![this.path(), Expr::Literal(json!(this.pick(&TEXTS[..3])))],
                    this.many(1, Self::expr),
                ]
                .concat(),
            ),
            3 => Expr::Call(
                "condition",
                [
                    vec![Expr::Literal(json!(this.pick(&TEXTS[..3])))],
                    this.many(1, Self::expr),
                ]
                .concat(),
            ),
            4 | 5 => Expr::Binary(
                this.condition().into(),
                this.pick(&["&&", "||"]),
                this.condition().into(),
            ),
            6 => Expr::Not(this.condition().into()),
            7 | 8 => Expr::Binary(
                this.expr().into(),
                this.pick(&[&COMPARISONS[..], &["in", "not in"]].concat()),
                this.expr().into(),
            ),
            9 => Expr::Call(
                this.pick(&["any", "all"]),
                vec![this.path(), this.condition()],
            ),
            10 => Expr::Call("if", vec![this.condition(), this.expr(), this.condition()]),
            _ => Expr::Call(
                this.pick(&["contains", "starts_with", "ends_with"]),
                vec![this.expr(), this.expr()],
            ),
        })
    }

    pub fn expr(&mut self) -> Expr {
        const UNARY: [&str; 10] = [
            "exists", "len", "sum", "min", "max", "lower", "number", "entries", "indexes",
            "quantity",
        ];
        self.nested(2, 14, |this, kind| match kind {
            0 | 2..=5 => this.path(),
            1 => Expr::Literal(this.scalar()),
            6 | 7 => this.condition(),
            8 => Expr::Binary(
                this.expr().into(),
                this.pick(&["??", "??", "+", "-", "*", "/"]),
                this.expr().into(),
            ),
            9 | 10 => Expr::Call(this.pick(&UNARY), vec![this.expr()]),
            11 => match this.pick(&["count", "max_by", "min_by"]) {
                "count" => Expr::Call("count", vec![this.path(), this.condition()]),
                name => Expr::Call(name, vec![this.path(), this.expr()]),
            },
            12 => match this.pick(&["format", "join", "split"]) {
                "format" => Expr::Call("format", vec![Expr::Literal(json!("<{}>")), this.expr()]),
                name => {
                    let separator = Expr::Literal(json!(this.pick(&["", "-", "x"])));
                    Expr::Call(name, vec![this.expr(), separator])
                }
            },
            _ => Expr::Path(
                Start::Result(this.expr().into()),
                [this.step(), this.steps(1)].concat(),
            ),
        })
    }
}
