//! Every provider limit, as data, with its source. All were read on 2026-12-25, and none was tried
//! against a hosted API. "Second-hand" marks what the vendor's own SDK, spec or docs do not state.

use super::Api;

/// What a provider's schemas may hold. Any other keyword moves into the description.
pub(super) struct Dialect {
    pub keywords: &'static [&'static str],
    pub formats: &'static [&'static str],
    /// The largest `minItems`.
    pub max_min_items: u64,
    /// Whether it takes any pattern, or only one without `\b` and without counts of three digits.
    pub any_pattern: bool,
}

/// What every dialect has.
pub(super) const STRUCTURE: &[&str] = &[
    "type",
    "description",
    "properties",
    "required",
    "items",
    "enum",
    "anyOf",
];

/// Anthropic's docs, "structured-outputs/schema-rules". Bedrock rejects no more than this (second-hand:
/// pydantic-ai 2.82.0).
pub(super) const ANTHROPIC_STRICT: Dialect = Dialect {
    keywords: &[
        "additionalProperties",
        "default",
        "format",
        "minItems",
        "pattern",
    ],
    formats: &[
        "date-time",
        "time",
        "date",
        "duration",
        "email",
        "hostname",
        "uri",
        "ipv4",
        "ipv6",
        "uuid",
    ],
    max_min_items: 1,
    any_pattern: false,
};

/// OpenAI's "structured-outputs" guide (second-hand: public quotations, and pydantic-ai 2.82.0).
pub(super) const OPENAI_STRICT: Dialect = Dialect {
    keywords: &[
        "additionalProperties",
        "$defs",
        "$ref",
        "format",
        "pattern",
        "minimum",
        "maximum",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "multipleOf",
        "minItems",
        "maxItems",
    ],
    formats: &[
        "date-time",
        "time",
        "date",
        "duration",
        "email",
        "hostname",
        "ipv4",
        "ipv6",
        "uuid",
    ],
    max_min_items: u64::MAX,
    any_pattern: true,
};

/// google-genai 3.12.0, `response_json_schema`; that tools take the same is unconfirmed. `$ref` is left
/// out because cycles must avoid required properties, and `format` because pydantic-ai drops it.
pub(super) const GEMINI: Dialect = Dialect {
    keywords: &[
        "additionalProperties",
        "prefixItems",
        "minItems",
        "maxItems",
        "minimum",
        "maximum",
    ],
    formats: &[],
    max_min_items: u64::MAX,
    any_pattern: false,
};

/// ollama/ollama fb3076099, `api/types.go`: a property is decoded into a fixed struct.
pub(super) const OLLAMA: Dialect = Dialect {
    keywords: &[],
    formats: &[],
    max_min_items: 0,
    any_pattern: false,
};

/// Seen with llama.cpp build 9222. Many patterns and large lengths break its grammar. Those that do not,
/// and bounds, make it write some other value that fits, where a refusal would have taught the model.
pub(super) const LLAMA_CPP: Dialect = Dialect {
    keywords: &["additionalProperties", "prefixItems", "default"],
    formats: &[],
    max_min_items: 0,
    any_pattern: false,
};

/// Anthropic's strict limits for one request, also on Bedrock (second-hand: pydantic-ai 2.82.0).
pub(super) const MAX_STRICT_TOOLS: usize = 20;
pub(super) const MAX_STRICT_OPTIONALS: usize = 24;
pub(super) const MAX_STRICT_UNIONS: usize = 16;

/// OpenAI's strict limits for one schema (second-hand, as its dialect).
pub(super) const MAX_PROPERTIES: usize = 5000;
pub(super) const MAX_LEVELS: usize = 10;
pub(super) const MAX_ENUM_VALUES: usize = 1000;
pub(super) const MAX_CHARACTERS: usize = 120_000;
/// An enum with more values than the first may have no more characters than the second.
pub(super) const LARGE_ENUM: (usize, usize) = (250, 15_000);

/// OpenAI Chat: second-hand error reports. Gemini: google-genai 3.12.0, `Tool`.
pub(super) fn max_tools(api: Api) -> Option<usize> {
    match api {
        Api::OpenAiChat => Some(128),
        Api::Gemini => Some(512),
        _ => None,
    }
}

/// The longest tool name, and what it may hold besides letters, digits, `_` and `-`. From openai 3.76.1,
/// google-genai 3.12.0 and botocore 1.45.8; Anthropic's is second-hand.
pub(super) fn names(api: Api) -> Option<(usize, &'static str)> {
    match api {
        Api::Anthropic | Api::OpenAiResponses => Some((128, "")),
        Api::OpenAiChat | Api::Bedrock => Some((64, "")),
        Api::Gemini | Api::GeminiInteractions => Some((128, ".:")),
        Api::Ollama => None,
    }
}

/// The same for Anthropic's parameter names (second-hand error reports).
pub(super) const ANTHROPIC_KEYS: (usize, &str) = (64, ".");

/// Models that answer 400 to a forced choice. Anthropic's "what's new" pages, and pydantic-ai 2.82.0;
/// `claude-sonnet-5-6` is inferred from 5.5.
pub(super) const NO_FORCED_CHOICE: &[&str] = &[
    "claude-opus-5-5",
    "claude-opus-5-6",
    "claude-sonnet-5-5",
    "claude-sonnet-5-6",
    "claude-fable-5-1",
    "claude-fable-5-2",
    "claude-mythos-5-1",
    "claude-mythos-5-2",
];

/// Models that cannot turn reasoning off, and so take no tools on Chat (second-hand: pydantic-ai 2.82.0).
pub(super) const RESPONSES_ONLY: &[&str] = &[
    "gpt-6-astra",
    "gpt-6.1-sol",
    "gpt-6.2-sol",
    "gpt-6.2-astra",
    "gpt-6.3-astra",
];

/// Models without strict mode on Bedrock (second-hand: pydantic-ai 2.82.0).
pub(super) const NO_STRICT_ON_BEDROCK: &[&str] = &["claude-fable-5"];

/// Hosts put their own prefixes and suffixes round an id.
pub(super) fn is_listed(model: &str, list: &[&str]) -> bool {
    list.iter().any(|id| model.contains(id))
}
