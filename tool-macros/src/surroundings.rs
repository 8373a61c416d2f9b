//! Finds whether an attribute stands in an `impl` block.
//!
//! A macro is given only its own item, and an associated function without `self` looks like a free
//! one. So this reads the source file. If that fails, rustc's own errors are all that is lost.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Put into the source at the attribute's place, to be found among its tokens.
const MARK: &str = "__tool_runtime_is_here";

pub(crate) fn is_in_an_impl() -> bool {
    let source = marked_source().and_then(|source| source.parse().ok());
    source
        .and_then(|tokens| search(tokens, false))
        .unwrap_or(false)
}

fn marked_source() -> Option<String> {
    let attribute = proc_macro::Span::call_site();
    // Most tools start their line, and need not pay for reading the file.
    if attribute.column() <= 1 {
        return None;
    }
    let mut source = std::fs::read_to_string(attribute.local_file()?).ok()?;
    let lines_before = source
        .split_inclusive('\n')
        .take(attribute.line().checked_sub(1)?);
    let line_start: usize = lines_before.map(str::len).sum();
    let (offset, first) = source[line_start..]
        .char_indices()
        .nth(attribute.column() - 1)?;
    // An editor's text may differ from the file.
    if first != '#' || !source[..line_start + offset].contains("impl") {
        return None;
    }
    source.insert_str(line_start + offset, &format!(" {MARK} "));
    Some(source)
}

/// `None` if the mark is not among `tokens`, at any depth.
fn search(tokens: TokenStream, are_in_an_impl: bool) -> Option<bool> {
    let mut first_word = None;
    for token in tokens {
        match token {
            TokenTree::Ident(word) if word == MARK => return Some(are_in_an_impl),
            TokenTree::Ident(word) if word != "unsafe" => _ = first_word.get_or_insert(word),
            TokenTree::Punct(mark) if mark.as_char() == ';' => first_word = None,
            TokenTree::Group(group) => {
                let is_a_block = group.delimiter() == Delimiter::Brace;
                let is_an_impl = is_a_block && first_word.take().is_some_and(|word| word == "impl");
                if let Some(found) = search(group.stream(), is_an_impl) {
                    return Some(found);
                }
            }
            _ => {}
        }
    }
    None
}
