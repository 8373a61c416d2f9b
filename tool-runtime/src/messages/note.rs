//! What the library says beside results, and between the turns of a conversation.

/// Text that stands in a result, or next to one.
pub(crate) enum Note<'a> {
    /// The result of a tool that returns `()`.
    Done,
    Cut {
        missing_bytes: usize,
        total_bytes: usize,
    },
    MediaNotShown {
        mime_type: &'a str,
        bytes: usize,
    },
    LookupNotStored,
    LookupTooLarge,
    FactsNotStored,
    Empty,
    OnlyImages,
    ImagesOf {
        tool: &'a str,
    },
    /// Why a waiting call was denied.
    UserMovedOn,
}

/// A tool choice that the provider cannot be asked for.
pub(crate) enum Instruction<'a> {
    UseAnyTool,
    CallTool { tool: &'a str },
    AnswerInWords,
    CallAtMostOne,
}
