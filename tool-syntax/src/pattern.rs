//! Regular expressions that mean the same to JSON Schema (ECMA-262) and to the engine that runs them.

use std::ops::Range;
use std::sync::Arc;

use regex_syntax::ast::{self, Ast, ClassPerlKind, ClassSetItem, HexLiteralKind, LiteralKind};

use crate::matcher::Matcher;

/// What ECMA-262 means by `\s`. Rust's class lacks U+FEFF and adds U+0085.
const SPACE: &str = r"\t\n\x0B\f\r \xA0\u1680\u2000-\u200A\u2028\u2029\u202F\u205F\u3000\uFEFF";

const MAX_SOURCE_BYTES: usize = 10_000;

/// A compiled `pattern`.
#[derive(Clone, Debug)]
pub struct Pattern {
    published: String,
    matcher: Arc<Matcher>,
}

impl Pattern {
    /// Compiles `source`, or says why it cannot be both published and enforced.
    pub fn new(source: &str) -> Result<Self, String> {
        Self::new_counting(source, &mut 0)
    }

    /// Also adds roughly the bytes that it took to `spent`, whether or not it compiles.
    pub fn new_counting(source: &str, spent: &mut usize) -> Result<Self, String> {
        if source.len() > MAX_SOURCE_BYTES {
            return Err(format!(
                "the pattern is longer than {MAX_SOURCE_BYTES} bytes"
            ));
        }
        // Five bytes can be a Unicode class of many hundred ranges.
        *spent += 200 * source.len();
        let ast = ast::parse::Parser::new()
            .parse(source)
            .map_err(|error| format!("the pattern does not parse: {}", error.kind()))?;
        let edits = ast::visit(
            &ast,
            Translator {
                source,
                edits: Vec::new(),
            },
        )?;
        let mut compiled = apply(source, &edits, |edit| Some(&edit.compiled));
        if compiled.contains(r"\B") {
            // It holds between the bytes of a character too, so the search must go a character at a time.
            compiled = format!("^(?s:.)*?(?:{compiled})");
        }
        let matcher = Matcher::new(&compiled, spent)?;
        Ok(Self {
            published: apply(source, &edits, |edit| edit.published.as_deref()),
            matcher: Arc::new(matcher),
        })
    }

    /// The text to publish, with `\d` and `\w` written out as ASCII classes.
    pub fn as_str(&self) -> &str {
        &self.published
    }

    /// Whether the pattern matches anywhere in `text`.
    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        self.matcher.is_match(text)
    }
}

/// Other text for one part of the source.
struct Edit {
    range: Range<usize>,
    compiled: String,
    published: Option<String>,
}

fn apply(source: &str, edits: &[Edit], text: fn(&Edit) -> Option<&str>) -> String {
    let (mut out, mut done) = (String::new(), 0);
    for edit in edits {
        if let Some(text) = text(edit) {
            out.push_str(&source[done..edit.range.start]);
            out.push_str(text);
            done = edit.range.end;
        }
    }
    out + &source[done..]
}

struct Translator<'a> {
    source: &'a str,
    edits: Vec<Edit>,
}

impl Translator<'_> {
    fn text(&self, span: &ast::Span) -> &str {
        &self.source[span.start.offset..span.end.offset]
    }

    fn refuse(&self, span: &ast::Span, instead: &str) -> Result<(), String> {
        let part: String = self.text(span).chars().take(40).collect();
        Err(format!("JSON Schema reads `{part}` differently; {instead}"))
    }

    fn edit(&mut self, span: &ast::Span, compiled: String, publish: bool) -> Result<(), String> {
        let published = publish.then(|| compiled.clone());
        self.edits.push(Edit {
            range: span.start.offset..span.end.offset,
            compiled,
            published,
        });
        Ok(())
    }

    fn perl(&mut self, class: &ast::ClassPerl, in_brackets: bool) -> Result<(), String> {
        let members = match class.kind {
            ClassPerlKind::Digit => "0-9",
            ClassPerlKind::Word => "0-9A-Za-z_",
            ClassPerlKind::Space => SPACE,
        };
        let text = match (class.negated, in_brackets) {
            (true, _) => format!("[^{members}]"),
            (false, true) => members.to_owned(),
            (false, false) => format!("[{members}]"),
        };
        // ECMA-262 has no nested classes, so a negated one inside brackets is published as written.
        let publish = class.kind != ClassPerlKind::Space && !(class.negated && in_brackets);
        self.edit(&class.span, text, publish)
    }

    fn literal(&self, literal: &ast::Literal) -> Result<(), String> {
        match literal.kind {
            LiteralKind::HexBrace(_)
            | LiteralKind::HexFixed(HexLiteralKind::UnicodeLong)
            | LiteralKind::Special(ast::SpecialLiteralKind::Bell) => {
                self.refuse(&literal.span, r"write the character itself, or `\uXXXX`")
            }
            LiteralKind::Verbatim if literal.c == ']' => self.refuse(&literal.span, r"write `\]`"),
            _ => Ok(()),
        }
    }

    fn unicode(&self, class: &ast::ClassUnicode) -> Result<(), String> {
        use ast::ClassUnicodeKind::{Named, NamedValue, OneLetter};
        let portable = match &class.kind {
            OneLetter(_) => false,
            // A bare name must be a general category: ECMA-262 wants `Script=` before a script.
            Named(name) => {
                name.starts_with(char::is_uppercase)
                    && regex_syntax::parse(&format!(r"\p{{gc={name}}}")).is_ok()
            }
            NamedValue { op, name, .. } => {
                *op == ast::ClassUnicodeOpKind::Equal
                    && matches!(&**name, "Script" | "sc" | "General_Category" | "gc")
            }
        };
        if portable {
            Ok(())
        } else {
            self.refuse(&class.span, r"write it like `\p{L}` or `\p{Script=Greek}`")
        }
    }
}

impl ast::Visitor for Translator<'_> {
    type Output = Vec<Edit>;
    type Err = String;

    fn finish(self) -> Result<Vec<Edit>, String> {
        Ok(self.edits)
    }

    fn visit_pre(&mut self, ast: &Ast) -> Result<(), String> {
        use ast::AssertionKind::{EndLine, NotWordBoundary, StartLine, WordBoundary};
        const NO_FLAGS: &str = "it has no flags, so spell out the choices, as in `[aA]`";
        match ast {
            Ast::Flags(flags) => self.refuse(&flags.span, NO_FLAGS),
            Ast::Group(group) => match &group.kind {
                ast::GroupKind::NonCapturing(flags) if !flags.items.is_empty() => {
                    self.refuse(&flags.span, NO_FLAGS)
                }
                ast::GroupKind::CaptureName {
                    starts_with_p: true,
                    ..
                } => self.refuse(&group.span, "use a plain group"),
                _ => Ok(()),
            },
            Ast::Assertion(assertion) => match assertion.kind {
                StartLine | EndLine => Ok(()),
                WordBoundary => self.edit(&assertion.span, r"(?-u:\b)".to_owned(), false),
                NotWordBoundary => self.edit(&assertion.span, r"(?-u:\B)".to_owned(), false),
                _ => self.refuse(&assertion.span, r"use `^`, `$` or `\b`"),
            },
            Ast::Repetition(outer) if matches!(*outer.ast, Ast::Repetition(_)) => {
                self.refuse(&outer.span, "put the inner repetition in a group")
            }
            Ast::Repetition(counted)
                if self.text(&counted.op.span).contains(char::is_whitespace) =>
            {
                self.refuse(&counted.op.span, "remove the spaces")
            }
            Ast::ClassBracketed(class)
                if self.text(&class.span)[1..]
                    .trim_start_matches('^')
                    .starts_with("--") =>
            {
                self.refuse(&class.span, r"write `\-` for a hyphen")
            }
            Ast::Dot(span) => self.edit(span, r"[^\n\r\u2028\u2029]".to_owned(), false),
            Ast::Literal(literal) => self.literal(literal),
            Ast::ClassUnicode(class) => self.unicode(class),
            Ast::ClassPerl(class) => self.perl(class, false),
            _ => Ok(()),
        }
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), String> {
        match item {
            ClassSetItem::Ascii(class) => {
                self.refuse(&class.span, "list the characters, as in `[a-zA-Z]`")
            }
            ClassSetItem::Bracketed(class) => self.refuse(
                &class.span,
                r"classes do not nest; write `\[` for a bracket",
            ),
            ClassSetItem::Literal(literal) => self.literal(literal),
            ClassSetItem::Range(range) => self.literal(&range.start).and(self.literal(&range.end)),
            ClassSetItem::Unicode(class) => self.unicode(class),
            ClassSetItem::Perl(class) => self.perl(class, true),
            ClassSetItem::Empty(_) | ClassSetItem::Union(_) => Ok(()),
        }
    }

    fn visit_class_set_binary_op_pre(&mut self, op: &ast::ClassSetBinaryOp) -> Result<(), String> {
        self.refuse(
            &op.span,
            "it has no operations on classes, so list the characters",
        )
    }
}
