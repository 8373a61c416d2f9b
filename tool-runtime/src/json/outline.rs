//! Measures JSON text without parsing it, so that limits apply before memory is spent.

/// The brackets and commas of `text` that are outside strings.
fn punctuation(text: &str) -> impl Iterator<Item = u8> {
    let mut bytes = text.bytes();
    std::iter::from_fn(move || {
        loop {
            match bytes.next()? {
                mark @ (b'[' | b'{' | b']' | b'}' | b',') => return Some(mark),
                b'"' => {
                    while bytes.find(|byte| matches!(byte, b'"' | b'\\'))? == b'\\' {
                        bytes.next();
                    }
                }
                _ => {}
            }
        }
    })
}

/// At least the number of values in `text`, and more by one for each empty array or object.
#[cfg(feature = "tooling")]
pub(crate) fn count_values(text: &str) -> usize {
    1 + punctuation(text).filter(|mark| !matches!(mark, b']' | b'}')).count()
}

struct Container {
    members: usize,
    parent: usize,
}

/// The room that each array and object needs, in the order that they open. Vectors that grew by
/// doubling would take up to four times as much.
pub(super) struct Sizes(std::vec::IntoIter<Container>);

impl Sizes {
    pub(super) fn take_next(&mut self) -> usize {
        self.0.next().map_or(0, |container| container.members)
    }
}

/// `None` if `text` is nested more than `max_depth` levels deep.
pub(super) fn sizes(text: &str, max_depth: usize) -> Option<Sizes> {
    let (mut all, mut open, mut depth) = (Vec::new(), 0, 0);
    for mark in punctuation(text) {
        match mark {
            b'[' | b'{' if depth == max_depth => return None,
            b'[' | b'{' => {
                all.push(Container { members: 1, parent: open });
                (open, depth) = (all.len() - 1, depth + 1);
            }
            _ if depth == 0 => {}
            b',' => all[open].members += 1,
            _ => (open, depth) = (all[open].parent, depth - 1),
        }
    }
    Some(Sizes(all.into_iter()))
}
