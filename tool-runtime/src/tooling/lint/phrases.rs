//! The words that the rules look for, in English and Portuguese.

use std::collections::BTreeSet;

pub(super) const FILLER: &[&str] = &[
    "a",
    "an",
    "the",
    "of",
    "in",
    "on",
    "to",
    "for",
    "from",
    "with",
    "by",
    "and",
    "or",
    "is",
    "it",
    "its",
    "this",
    "that",
    "tool",
    "use",
    "be",
    "o",
    "os",
    "as",
    "um",
    "uma",
    "de",
    "do",
    "da",
    "dos",
    "das",
    "em",
    "no",
    "na",
    "para",
    "por",
    "com",
    "e",
    "ou",
    "que",
    "esta",
    "ferramenta",
];
pub(super) const VAGUE_VERBS: &[&str] = &[
    "process",
    "handle",
    "do",
    "does",
    "run",
    "execute",
    "perform",
    "manage",
    "helper",
    "util",
    "tool",
    "action",
    "call",
    "processar",
    "processa",
    "executar",
    "executa",
    "fazer",
    "faz",
    "tratar",
    "trata",
    "gerenciar",
    "gerencia",
];
pub(super) const VAGUE_NOUNS: &[&str] = &[
    "data",
    "stuff",
    "thing",
    "things",
    "input",
    "info",
    "payload",
    "params",
    "args",
    "obj",
    "it",
    "something",
    "dados",
    "coisa",
    "coisas",
    "entrada",
    "algo",
];
pub(super) const WHEN: &[&str] = &[
    "when",
    "whenever",
    "if",
    "only",
    "use this",
    "use it",
    "use for",
    "use with caution",
    "useful for",
    "do not use",
    "não use",
    "must",
    "confirm",
    "confirms",
    "quando",
    "se",
    "só",
    "somente",
    "apenas",
    "use para",
    "deve",
];
pub(super) const WHEN_NOT: &[&str] = &[
    "do not use",
    "don't use",
    "not for",
    "instead",
    "never",
    "unlike",
    "only",
    "rather than",
    "deprecated",
    "não use",
    "não usar",
    "não utilize",
    "em vez",
    "ao invés",
    "nunca",
    "somente",
    "apenas",
];
/// Stems, so that "returns" and "retorna" match too.
pub(super) const RETURNS: &[&str] = &[
    "return", "result", "get", "give", "list", "search", "find", "read", "show", "fetch",
    "retriev", "echo", "look", "output", "view", "download", "retorn", "devolv", "obt", "busc",
    "mostr", "consult", "lê", "procur", "exib",
];
pub(super) const CALL: &[&str] = &[
    "use", "using", "call", "calling", "invoke", "see", "chame", "chamar", "usar", "utilize",
    "veja",
];
pub(super) const DEMAND: &[&str] = &[
    "must",
    "always",
    "required",
    "requires",
    "never",
    "refuses",
    "deve",
    "sempre",
    "obrigatório",
    "exige",
    "nunca",
    "recusa",
];
pub(super) const ORDER: &[&str] = &[
    "first",
    "before",
    "beforehand",
    "after",
    "without",
    "prior",
    "primeiro",
    "antes",
    "depois",
    "após",
    "sem",
];
pub(super) const CHOICES: &[&str] = &[
    "one of",
    "either",
    "must be",
    "can be",
    "valid values",
    "allowed values",
    "possible values",
    "options",
    "supported values",
    "um de",
    "um dos",
    "uma das",
    "deve ser",
    "pode ser",
    "valores válidos",
    "valores possíveis",
    "valores aceitos",
    "opções",
];
pub(super) const EXAMPLE: &[&str] = &[
    "e g",
    "such as",
    "for example",
    "example",
    "examples",
    "like",
    "etc",
    "ex",
    "por exemplo",
    "como",
    "any",
];

/// Lower-case words, split at `_` and at capitals too.
pub(super) fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in text.chars() {
        spaced.extend((after_lower && c.is_uppercase()).then_some(' '));
        spaced.extend(c.to_lowercase());
        after_lower = c.is_lowercase();
    }
    spaced
        .split(|c: char| !c.is_alphanumeric() && c != '\'')
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The words that carry meaning, without a plural's or a verb's `s`.
pub(super) fn content(text: &str) -> BTreeSet<String> {
    words(text)
        .into_iter()
        .filter(|word| !FILLER.contains(&word.as_str()))
        .map(|word| word.trim_end_matches(['s', '\'']).to_owned())
        .collect()
}

pub(super) fn has_any(text: &str, phrases: &[&str]) -> bool {
    let text = format!(" {} ", words(text).join(" "));
    phrases
        .iter()
        .any(|phrase| text.contains(&format!(" {phrase} ")))
}

/// Sentences and list items, each with the number of the line where it starts.
pub(super) fn sentences(text: &str) -> Vec<(usize, String)> {
    let (mut all, mut is_open): (Vec<(usize, String)>, bool) = (Vec::new(), false);
    for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        let item = tool_syntax::prose::list_item(line.trim());
        is_open &= item.is_none() && !line.trim().is_empty() && !line.starts_with('#');
        for word in item.unwrap_or(line).split_whitespace() {
            match all.last_mut().filter(|_| is_open) {
                Some((_, sentence)) => sentence.extend([" ", word]),
                None => all.push((index + 1, word.to_owned())),
            }
            is_open = !word.ends_with(['.', '!', '?'])
                || matches!(word.trim_start_matches('('), "e.g." | "i.e." | "ex.");
        }
        is_open &= !line.starts_with('#');
    }
    all
}

/// A word that could be a tool's name, and what stands round it.
pub(super) struct Mention<'t> {
    pub name: &'t str,
    /// In backticks or quotes, or with parentheses after it.
    is_marked: bool,
    before: String,
    after: String,
}

impl Mention<'_> {
    /// Whether it is more than the ordinary word: `search` may be just that, `search_code` is not.
    pub(super) fn is_code(&self) -> bool {
        self.is_marked
            || self.is_called_a_tool()
            || self.name.contains(['_', '-'])
            || self.name.chars().skip(1).any(char::is_uppercase)
            || matches!(&*self.before, "call" | "chame")
    }

    pub(super) fn is_called_a_tool(&self) -> bool {
        self.after == "tool" || matches!(&*self.before, "tool" | "ferramenta")
    }

    pub(super) fn follows_a_call(&self) -> bool {
        CALL.contains(&self.before.as_str())
    }
}

pub(super) fn mentions(sentence: &str) -> Vec<Mention<'_>> {
    let tokens: Vec<&str> = sentence.split_whitespace().collect();
    let plain = |index: usize| {
        tokens
            .get(index)
            .map(|token| {
                token
                    .trim_matches(|c: char| !c.is_alphanumeric())
                    .to_lowercase()
            })
            .unwrap_or_default()
    };
    let mut all = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_marked = token.contains(['`', '"'])
            || token.starts_with('\'')
            || token.trim_start_matches('(').contains('(');
        let names = token
            .split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-'))
            .filter(|name| !name.is_empty());
        all.extend(names.map(|name| Mention {
            name,
            is_marked,
            before: plain(index.wrapping_sub(1)),
            after: plain(index + 1),
        }));
    }
    all
}
