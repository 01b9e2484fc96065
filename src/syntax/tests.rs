//! Keeps `grammar/jobcond.ebnf` true: the parser accepts a run of tokens exactly when the grammar does.

use std::collections::{BTreeSet, HashMap};

use proptest::prelude::*;

use super::ast::{Arithmetic, Comparison, Span};
use super::token::{Infix, Token};
use crate::options::Options;
use crate::testing::seeded;

/// Each terminal's spelling in the grammar, its token, and text in which the lexer finds that token.
fn terminals() -> Vec<(String, Token, &'static str)> {
    use Comparison::*;
    let mut terminals: Vec<_> = [
        ("KEY", Token::Key, "a"),
        ("QUOTED_KEY", Token::QuotedKey, "a.\"b\""),
        ("NAME", Token::Name, "{n:a}"),
        ("FUNCTION", Token::Function, "f()"),
        ("MODIFIER", Token::Modifier, "@this"),
        ("JSON", Token::Json, "!1"),
        ("NUMBER", Token::Number, "1"),
        ("STRING", Token::String, "'s'"),
        ("BARE", Token::Bare, "~true"),
        ("DIG_END", Token::DigEnd, "@dig:a"),
        ("QUERY_END", Token::QueryClose, "#(a)"),
    ]
    .map(|(name, token, sample)| (name.to_owned(), token, sample))
    .into();
    let infixes = "a||a&&a ?? a + a - a * a / a==a!=a<a<=a>a>=a%a!%a in a not in a";
    let spelled = "[true,false,null,$,@,..,!(a.#|b),{},#(a)#,@dig:a]";
    for sample in [infixes, spelled] {
        for (token, span) in super::lexer::lex(sample, &Options::new()).unwrap() {
            if terminals.iter().all(|known| known.1 != token) {
                terminals.push((format!("\"{}\"", span.text(sample)), token, sample));
            }
        }
    }
    let has = |infix| {
        terminals
            .iter()
            .any(|terminal| terminal.1 == Token::Infix(infix))
    };
    assert!(has(Infix::Compare(NotIn)) && has(Infix::Arithmetic(Arithmetic::Divide)));
    terminals
}

#[derive(Debug)]
enum Term {
    Symbol(String),
    Sequence(Vec<Term>),
    Choice(Vec<Term>),
    Optional(Box<Term>),
    Repeated(Box<Term>),
}

fn read_term<'a>(words: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>) -> Term {
    let mut choices = vec![Vec::new()];
    // The loop also takes the closing bracket or semicolon.
    while let Some(word) = words
        .next()
        .filter(|word| !matches!(*word, ";" | ")" | "]" | "}"))
    {
        let term = match word {
            "," => continue,
            "|" => {
                choices.push(Vec::new());
                continue;
            }
            "(" => read_term(words),
            "[" => Term::Optional(Box::new(read_term(words))),
            "{" => Term::Repeated(Box::new(read_term(words))),
            symbol => Term::Symbol(symbol.to_owned()),
        };
        choices.last_mut().unwrap().push(term);
    }
    Term::Choice(choices.into_iter().map(Term::Sequence).collect())
}

struct Grammar {
    rules: HashMap<String, Term>,
    /// By spelling: the token, and text that it can have.
    terminals: HashMap<String, (Token, &'static str)>,
}

impl Grammar {
    fn load() -> Self {
        let (_, text) = include_str!("../../grammar/jobcond.ebnf")
            .split_once("*)\n")
            .unwrap();
        let word = regex_automata::meta::Regex::new(r#""[^"]+"|\w+|\S"#).unwrap();
        let mut words = word
            .find_iter(text)
            .map(|found| &text[found.range()])
            .peekable();
        let mut rules = HashMap::new();
        while let (Some(name), Some("=")) = (words.next(), words.next()) {
            rules.insert(name.to_owned(), read_term(&mut words));
        }
        let terminals = terminals().into_iter().map(|(name, token, sample)| {
            let tokens = super::lexer::lex(sample, &Options::new()).unwrap();
            (
                name,
                (
                    token,
                    tokens
                        .iter()
                        .find(|found| found.0 == token)
                        .unwrap()
                        .1
                        .text(sample),
                ),
            )
        });
        Self {
            rules,
            terminals: terminals.collect(),
        }
    }

    /// Where a match of `term` can end, if it starts at any of `starts`.
    fn ends(&self, term: &Term, input: &[&str], starts: BTreeSet<usize>) -> BTreeSet<usize> {
        match term {
            _ if starts.is_empty() => starts,
            Term::Symbol(name) => match self.rules.get(name) {
                Some(rule) => self.ends(rule, input, starts),
                None => starts
                    .into_iter()
                    .filter(|&at| input.get(at) == Some(&name.as_str()))
                    .map(|at| at + 1)
                    .collect(),
            },
            Term::Sequence(terms) => terms
                .iter()
                .fold(starts, |starts, term| self.ends(term, input, starts)),
            Term::Choice(terms) => terms
                .iter()
                .flat_map(|term| self.ends(term, input, starts.clone()))
                .collect(),
            Term::Optional(inner) => &self.ends(inner, input, starts.clone()) | &starts,
            Term::Repeated(inner) => {
                &self.ends(term, input, self.ends(inner, input, starts.clone())) | &starts
            }
        }
    }

    /// Derives a sentence. Once `choices` runs out it takes the shortest way, the first.
    fn derive<'a>(
        &'a self,
        term: &'a Term,
        choices: &mut impl Iterator<Item = usize>,
        out: &mut Vec<&'a str>,
    ) {
        match term {
            Term::Symbol(name) => match self.rules.get(name) {
                Some(rule) => self.derive(rule, choices, out),
                None => out.push(name),
            },
            Term::Sequence(terms) => terms
                .iter()
                .for_each(|term| self.derive(term, choices, out)),
            Term::Choice(terms) => {
                let index = if terms.len() > 1 {
                    choices.next().unwrap_or(0) % terms.len()
                } else {
                    0
                };
                self.derive(&terms[index], choices, out);
            }
            Term::Optional(inner) | Term::Repeated(inner) => {
                while choices.next().is_some_and(|choice| choice % 4 == 0) {
                    self.derive(inner, choices, out);
                    if matches!(term, Term::Optional(_)) {
                        break;
                    }
                }
            }
        }
    }

    fn parser_accepts(&self, sentence: &[&str]) -> bool {
        let (mut source, mut tokens) = (String::new(), Vec::new());
        for name in sentence {
            let (token, text) = self.terminals[*name];
            tokens.push((token, Span::new(source.len(), source.len() + text.len())));
            source += text;
        }
        super::parser::parse(&source, &tokens, &Options::new()).is_ok()
    }
}

#[test]
fn the_parser_accepts_what_the_grammar_does_and_no_more() {
    let grammar = Grammar::load();
    let start = &grammar.rules["expression"];
    let mut names: Vec<_> = grammar.terminals.keys().map(String::as_str).collect();
    names.sort_unstable();
    let used = std::cell::RefCell::new(BTreeSet::new());

    proptest!(seeded(1500), |(choices in prop::collection::vec(0..840usize, 0..90), at: usize, name in 0..names.len(), action in 0..3)| {
        let mut sentence = Vec::new();
        grammar.derive(start, &mut choices.into_iter(), &mut sentence);
        prop_assert!(grammar.parser_accepts(&sentence), "{sentence:?}");
        used.borrow_mut().extend(sentence.clone());

        let at = at % sentence.len();
        match action {
            0 => sentence[at] = names[name],
            1 => sentence.insert(at, names[name]),
            _ => drop(sentence.remove(at)),
        }
        let derivable = grammar.ends(start, &sentence, [0].into()).contains(&sentence.len());
        prop_assert_eq!(grammar.parser_accepts(&sentence), derivable, "{:?}", sentence);
    });
    assert_eq!(
        Vec::from_iter(used.into_inner()),
        names,
        "every token is in the grammar"
    );
}
