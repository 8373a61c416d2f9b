//! No stream panics an assembler, the places at which it is split change nothing, and only a complete
//! reply has calls.
//!
//! The first byte picks the API, and the second the size of the pieces. If that is zero, each line is
//! a parsed event, which is the only way past the checksums of Bedrock's frames.
#![no_main]

use tool_runtime::provider::{Api, Finish, Reply, Stream};

fn assemble(api: Api, bytes: &[u8], size: usize) -> Option<Reply> {
    let mut stream = Stream::new(api).ok()?;
    if size == 0 {
        for line in str::from_utf8(bytes).ok()?.lines() {
            _ = stream.push_event(line);
        }
    } else {
        for piece in bytes.chunks(size) {
            _ = stream.push(piece);
        }
    }
    stream.finish().ok()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [api, size, bytes @ ..] = data else {
        return;
    };
    let api = Api::ALL[usize::from(*api) % Api::ALL.len()];
    let reply = assemble(api, bytes, usize::from(*size));
    if let Some(reply) = &reply
        && *reply.finish() != Finish::Complete
    {
        assert!(reply.calls().is_empty());
    }
    if *size > 0 {
        let complete =
            |reply: Option<Reply>| reply.filter(|reply| *reply.finish() == Finish::Complete);
        assert_eq!(complete(reply), complete(assemble(api, bytes, usize::MAX)));
    }
});
