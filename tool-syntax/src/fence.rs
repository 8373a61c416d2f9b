//! Tells the lines of fenced code blocks from the prose around them.

/// What a line of Markdown is. The fences of a block count as its code.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LineKind {
    Prose,
    Rust,
    OtherCode,
}

/// Tracks whether a line is inside a fenced code block. It must be shown every line, in order.
#[derive(Default)]
pub(crate) struct Fence {
    open: Option<Block>,
}

struct Block {
    /// The backticks or tildes that opened the block, and that will close it.
    marker: String,
    kind: LineKind,
}

impl Fence {
    pub(crate) fn classify(&mut self, line: &str) -> LineKind {
        let line = line.trim();
        if let Some(block) = &self.open {
            let kind = block.kind;
            if line.starts_with(&block.marker) {
                self.open = None;
            }
            return kind;
        }
        if !line.starts_with("```") && !line.starts_with("~~~") {
            return LineKind::Prose;
        }

        let info = line.trim_start_matches(['`', '~']);
        let marker = line[..line.len() - info.len()].to_owned();
        let kind = if info.split([',', ' ']).all(is_rustdoc_word) {
            LineKind::Rust
        } else {
            LineKind::OtherCode
        };
        self.open = Some(Block { marker, kind });
        kind
    }
}

/// Whether rustdoc still takes a block for Rust with `word` after its fence, as it does with none.
fn is_rustdoc_word(word: &str) -> bool {
    const WORDS: [&str; 6] = [
        "rust",
        "rs",
        "no_run",
        "should_panic",
        "compile_fail",
        "standalone_crate",
    ];
    word.is_empty()
        || WORDS.contains(&word)
        || word.starts_with("edition")
        || word.starts_with("ignore")
}
