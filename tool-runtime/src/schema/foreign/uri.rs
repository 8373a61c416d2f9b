//! Resolves one URI against another, as RFC 3986 does. The result is a name, and is never fetched.

/// Neither `base` nor `reference` has a fragment.
pub(super) fn resolve(base: &str, reference: &str) -> String {
    if reference.is_empty() {
        return base.to_owned();
    }
    if scheme_end(reference) > 0 {
        return reference.to_owned();
    }
    let (scheme, rest) = base.split_at(scheme_end(base));
    if reference.starts_with("//") {
        return format!("{scheme}{reference}");
    }
    let host_end = match rest.strip_prefix("//") {
        Some(after) => 2 + after.find('/').unwrap_or(after.len()),
        None => 0,
    };
    let (host, path) = rest.split_at(host_end);
    let mut segments: Vec<&str> = Vec::new();
    if !reference.starts_with('/') {
        segments.extend(path.trim_start_matches('/').split('/'));
        segments.pop();
    }
    for segment in reference.trim_start_matches('/').split('/') {
        match segment {
            "." => {}
            ".." => _ = segments.pop(),
            _ => segments.push(segment),
        }
    }
    format!("{scheme}{host}/{}", segments.join("/"))
}

/// The position after the scheme's colon, or zero.
fn scheme_end(uri: &str) -> usize {
    match uri.find([':', '/', '?']) {
        Some(end) if uri[end..].starts_with(':') => end + 1,
        _ => 0,
    }
}
