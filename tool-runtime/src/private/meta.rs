//! What is known of a tool at compile time, and the checks across tools that rustc runs on it.

use super::param::{Field, Param};

/// The hidden struct beside a `#[tool]` function.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tool",
    label = "put `#[tool]` on its function"
)]
pub trait Declared: Sized {
    /// The name that the model sees.
    const NAME: &'static str;
    /// A hash of where the function is defined.
    const ID: u64;
    /// A field for each parameter.
    const PARAMS: Self;
    /// What has a field for each name that another tool's key may use.
    ///
    /// A macro cannot see a flattened struct's fields. For a tool that has one, this also derefs to
    /// `F`, in which the other tool's macro has put the name that it is looking for.
    type Keys<F>;
    /// Makes the [`Keys`](Self::Keys).
    fn keys<F>(fields: F) -> Self::Keys<F>;
    /// The other tools that its guards name.
    const NEEDS: &'static [Needs];
    /// All that `catalog!` checks.
    const META: Meta = Meta {
        name: hash(Self::NAME),
        id: Self::ID,
        needs: Self::NEEDS,
    };
}

/// A tool as numbers, which const evaluation compares far faster than text.
pub struct Meta {
    name: u64,
    id: u64,
    needs: &'static [Needs],
}

/// One tool that a guard names.
pub struct Needs {
    /// Its [`Declared::ID`].
    pub id: u64,
    /// Whether it is a lookup, which must be in each role that the guarded tool is in.
    pub is_a_lookup: bool,
    /// Whether the guarded tool can never run before it.
    pub comes_first: bool,
    /// The compile errors for a catalog and for a role that lack the tool.
    pub missing: [&'static str; 2],
}

/// FNV-1a.
pub const fn hash(text: &str) -> u64 {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    let mut rest = text.as_bytes();
    while let [byte, tail @ ..] = rest {
        hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01b3);
        rest = tail;
    }
    hash
}

/// The name of `mine`. It compiles only if the two parameters have one type.
pub fn whole_key<A: ?Sized, B: ?Sized + SameKey<A>>(
    _theirs: Param<A>,
    mine: Param<B>,
) -> &'static str {
    mine.name
}

#[diagnostic::on_unimplemented(
    message = "this key is a `{Self}` here, but a `{Theirs}` in the required tool",
    label = "give both parameters one type"
)]
pub trait SameKey<Theirs: ?Sized> {}
#[diagnostic::do_not_recommend]
impl<T> SameKey<T> for T {}
#[diagnostic::do_not_recommend]
impl<T> SameKey<T> for Option<T> {}
#[diagnostic::do_not_recommend]
impl<T> SameKey<Option<T>> for T {}
#[diagnostic::do_not_recommend]
impl<T: ?Sized> SameKey<Field> for T {}
#[diagnostic::do_not_recommend]
impl<T> SameKey<T> for Field {}

/// One entry of `catalog!`.
pub struct Listing {
    /// Its place in the list as written, which `#[cfg]` does not change.
    pub place: usize,
    /// A number that the entries of one role share, or 0 for none.
    pub role: usize,
    /// The tool that it lists.
    pub tool: Meta,
}

// A constant cannot use `for` or iterators, hence the `while` loops.
impl Listing {
    /// What is wrong with the entry at `place`.
    pub const fn fault(all: &[Self], place: usize) -> Option<&'static str> {
        let mut index = 0;
        while all[index].place != place {
            index += 1;
        }
        let (mut earlier, [Self { role, tool, .. }, ..]) = all.split_at(index) else {
            return None;
        };
        while let [other, rest @ ..] = earlier {
            if other.tool.name == tool.name && other.tool.id != tool.id {
                return Some(
                    "another tool in this catalog has the same name; \
                     rename one with `#[tool(name = \"..\")]`",
                );
            }
            if other.tool.id == tool.id && other.role == *role {
                return Some("this tool is listed twice; remove one");
            }
            earlier = rest;
        }
        let mut needs = tool.needs;
        while let [need, rest @ ..] = needs {
            // A tool that is in no role may find its lookup in any role.
            if need.is_a_lookup && *role != 0 && Self::find(all, need.id, *role).is_none() {
                return Some(need.missing[1]);
            }
            if !Self::has(all, need.id) {
                return Some(need.missing[0]);
            }
            needs = rest;
        }
        if Self::starts_a_cycle(all, *role, index, tool.needs, &mut [0; 16]) {
            return Some(
                "this tool's prerequisites lead back to it, so it could never run; \
                 remove one `requires`",
            );
        }
        None
    }

    const fn has(mut all: &[Self], id: u64) -> bool {
        while let [first, rest @ ..] = all {
            if first.tool.id == id {
                return true;
            }
            all = rest;
        }
        false
    }

    const fn find(all: &[Self], id: u64, role: usize) -> Option<usize> {
        let mut index = 0;
        while index < all.len() {
            if all[index].tool.id == id && all[index].role == role {
                return Some(index);
            }
            index += 1;
        }
        None
    }

    /// Follows only later entries, so that a cycle is reported once, at its first tool. Entries
    /// beyond the bits of `seen` are left to the catalog's build.
    const fn starts_a_cycle(
        all: &[Self],
        role: usize,
        start: usize,
        mut needs: &[Needs],
        seen: &mut [u64; 16],
    ) -> bool {
        while let [need, rest @ ..] = needs {
            match Self::find(all, need.id, role) {
                _ if !need.comes_first => {}
                Some(next) if next == start => return true,
                Some(next)
                    if next > start
                        && next / 64 < seen.len()
                        && seen[next / 64] & (1 << (next % 64)) == 0 =>
                {
                    seen[next / 64] |= 1 << (next % 64);
                    if Self::starts_a_cycle(all, role, start, all[next].tool.needs, seen) {
                        return true;
                    }
                }
                _ => {}
            }
            needs = rest;
        }
        false
    }
}
