//! Translates a pattern for the two dialects that read it, and refuses what they cannot agree on.
//!
//! JSON Schema's patterns are ECMA-262, while the matcher takes the syntax of Rust's regex crates.

use std::ops::Range;

use regex_syntax::ast::{self, Ast, ClassPerlKind, ClassSetItem, HexLiteralKind, LiteralKind};

/// What ECMA-262 means by `\s`. Rust's class lacks U+FEFF and adds U+0085.
const SPACE: &str = r"\t\n\x0B\f\r \xA0\u1680\u2000-\u200A\u2028\u2029\u202F\u205F\u3000\uFEFF";

/// What ECMA-262 means by `.`. Rust's leaves out only `\n`.
const DOT: &str = r"[^\n\r\u2028\u2029]";

/// One pattern in two spellings that match the same texts.
pub(crate) struct Translation {
    /// For the schema.
    pub published: String,
    /// For the matcher.
    pub compiled: String,
}

pub(crate) fn translate(source: &str) -> Result<Translation, String> {
    let ast = ast::parse::Parser::new()
        .parse(source)
        .map_err(|error| format!("the pattern does not parse: {}", error.kind()))?;
    let translator = Translator {
        source,
        published: Vec::new(),
        compiled: Vec::new(),
    };
    let mut translation = ast::visit(&ast, translator)?;
    if translation.compiled.contains(r"\B") {
        // It holds between the bytes of a character too, so the search must go a character at a
        // time.
        translation.compiled = format!("^(?s:.)*?(?:{})", translation.compiled);
    }
    Ok(translation)
}

/// Other text for one part of the source.
struct Edit {
    range: Range<usize>,
    text: String,
}

impl Edit {
    fn new(span: &ast::Span, text: &str) -> Self {
        Self {
            range: span.start.offset..span.end.offset,
            text: text.to_owned(),
        }
    }
}

/// `edits` must be in the order of the source, which is the order in which they are visited.
fn apply(source: &str, edits: &[Edit]) -> String {
    let mut edited = String::new();
    let mut done = 0;
    for edit in edits {
        edited.push_str(&source[done..edit.range.start]);
        edited.push_str(&edit.text);
        done = edit.range.end;
    }
    edited.push_str(&source[done..]);
    edited
}

/// Collects the edits that make each of the two spellings.
struct Translator<'a> {
    source: &'a str,
    published: Vec<Edit>,
    compiled: Vec<Edit>,
}

impl Translator<'_> {
    fn text(&self, span: &ast::Span) -> &str {
        &self.source[span.start.offset..span.end.offset]
    }

    fn refuse(&self, span: &ast::Span, instead: &str) -> Result<(), String> {
        let part: String = self.text(span).chars().take(40).collect();
        Err(format!("JSON Schema reads `{part}` differently; {instead}"))
    }

    /// Spells out `\d`, `\w` or `\s`, which Rust takes to cover all of Unicode.
    fn perl_class(&mut self, class: &ast::ClassPerl) {
        let members = members(class);
        let text = if class.negated {
            format!("[^{members}]")
        } else {
            format!("[{members}]")
        };
        self.replace_perl_class(class, &text);
    }

    fn perl_class_in_brackets(&mut self, class: &ast::ClassPerl) {
        let members = members(class);
        if class.negated {
            // ECMA-262 has no nested classes, so this one is published as written.
            let nested = format!("[^{members}]");
            self.compiled.push(Edit::new(&class.span, &nested));
        } else {
            self.replace_perl_class(class, members);
        }
    }

    fn replace_perl_class(&mut self, class: &ast::ClassPerl, text: &str) {
        self.compiled.push(Edit::new(&class.span, text));
        // `\s` is published as written, since its members are many and hard to read.
        if class.kind != ClassPerlKind::Space {
            self.published.push(Edit::new(&class.span, text));
        }
    }

    fn assertion(&mut self, assertion: &ast::Assertion) -> Result<(), String> {
        use ast::AssertionKind::{EndLine, NotWordBoundary, StartLine, WordBoundary};
        // ECMA-262's words are ASCII, so Unicode is turned off for their boundaries.
        let text = match assertion.kind {
            StartLine | EndLine => return Ok(()),
            WordBoundary => r"(?-u:\b)",
            NotWordBoundary => r"(?-u:\B)",
            _ => return self.refuse(&assertion.span, r"use `^`, `$` or `\b`"),
        };
        self.compiled.push(Edit::new(&assertion.span, text));
        Ok(())
    }

    fn refuse_flags(&self, span: &ast::Span) -> Result<(), String> {
        let instead = "it has no flags, so spell out the choices, as in `[aA]`";
        self.refuse(span, instead)
    }

    fn group(&self, group: &ast::Group) -> Result<(), String> {
        match &group.kind {
            ast::GroupKind::NonCapturing(flags) if !flags.items.is_empty() => {
                self.refuse_flags(&flags.span)
            }
            ast::GroupKind::CaptureName { starts_with_p, .. } if *starts_with_p => {
                self.refuse(&group.span, "use a plain group")
            }
            _ => Ok(()),
        }
    }

    fn repetition(&self, repetition: &ast::Repetition) -> Result<(), String> {
        if matches!(*repetition.ast, Ast::Repetition(_)) {
            return self.refuse(&repetition.span, "put the inner repetition in a group");
        }
        // ECMA-262 does not take `{1, 2}` for a count.
        let operator = &repetition.op.span;
        if self.text(operator).contains(char::is_whitespace) {
            return self.refuse(operator, "remove the spaces");
        }
        Ok(())
    }

    fn brackets(&self, class: &ast::ClassBracketed) -> Result<(), String> {
        // Rust takes leading hyphens literally, where ECMA-262 starts a range with `--`.
        let inside = self.text(&class.span)[1..].trim_start_matches('^');
        if inside.starts_with("--") {
            return self.refuse(&class.span, r"write `\-` for a hyphen");
        }
        Ok(())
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

    fn unicode_class(&self, class: &ast::ClassUnicode) -> Result<(), String> {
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

/// What ECMA-262 has in `class`, or in its opposite if it is negated.
fn members(class: &ast::ClassPerl) -> &'static str {
    match class.kind {
        ClassPerlKind::Digit => "0-9",
        ClassPerlKind::Word => "0-9A-Za-z_",
        ClassPerlKind::Space => SPACE,
    }
}

impl ast::Visitor for Translator<'_> {
    type Output = Translation;
    type Err = String;

    fn finish(self) -> Result<Translation, String> {
        Ok(Translation {
            published: apply(self.source, &self.published),
            compiled: apply(self.source, &self.compiled),
        })
    }

    fn visit_pre(&mut self, ast: &Ast) -> Result<(), String> {
        match ast {
            Ast::Flags(flags) => self.refuse_flags(&flags.span),
            Ast::Group(group) => self.group(group),
            Ast::Assertion(assertion) => self.assertion(assertion),
            Ast::Repetition(repetition) => self.repetition(repetition),
            Ast::ClassBracketed(class) => self.brackets(class),
            Ast::Literal(literal) => self.literal(literal),
            Ast::ClassUnicode(class) => self.unicode_class(class),
            Ast::ClassPerl(class) => {
                self.perl_class(class);
                Ok(())
            }
            Ast::Dot(span) => {
                self.compiled.push(Edit::new(span, DOT));
                Ok(())
            }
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
            ClassSetItem::Range(range) => {
                self.literal(&range.start)?;
                self.literal(&range.end)
            }
            ClassSetItem::Unicode(class) => self.unicode_class(class),
            ClassSetItem::Perl(class) => {
                self.perl_class_in_brackets(class);
                Ok(())
            }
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
