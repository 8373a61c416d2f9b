//! What the library writes for the people who approve a call or read a catalog's page.

pub(crate) enum Label<'a> {
    #[cfg_attr(not(feature = "mcp"), expect(dead_code))]
    AllowCall {
        tool: &'a str,
        arguments: &'a str,
    },
    /// The box that approves it.
    #[cfg_attr(not(feature = "mcp"), expect(dead_code))]
    RunThisCall,

    // The rest are for the page in Markdown.
    Tools,
    ReadOnly,
    Idempotent,
    Destructive,
    Role {
        name: &'a str,
    },
    ParameterColumn,
    TypeColumn,
    RequiredColumn,
    DescriptionColumn,
    Yes,
    No,
    EitherType {
        types: &'a [String],
    },
    RecursiveType,
    AnyType,
    ArrayType {
        items: &'a str,
    },
    EachItem {
        about: &'a str,
    },
}
