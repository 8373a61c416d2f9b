//! Tells which call each piece of a Chat stream belongs to.
//!
//! OpenAI numbers its calls, and names each once. Compatible servers leave the index out or keep it
//! at 0, repeat the name or the id in each piece, split the name, or change the id within one call.
//! No one field can therefore be trusted, and it also matters whether the arguments so far are whole.

use std::collections::HashMap;

use super::assembler::Deltas;
use super::draft::{PartialObject, fields, string};
use crate::json::Json;
use crate::provider::wire::response::At;
use crate::util::text::shorten;

/// No tool has a longer name, and copying one for each piece would be slow.
const MAX_NAME_CHARACTERS: usize = 256;

#[derive(Default)]
pub(super) struct Calls {
    all: Vec<PartialCall>,
    /// The place in `all` of the last call with each index, and with each id.
    by_index: HashMap<u64, usize>,
    by_id: HashMap<String, usize>,
    /// The calls before this place have all been announced.
    announced: usize,
}

#[derive(Default)]
struct PartialCall {
    index: Option<u64>,
    id: String,
    /// The name of a whole call whose place it took. Unless it has arguments or another name, it is
    /// only that call's last piece, under a changed id.
    may_echo: Option<String>,
    name: String,
    is_announced: bool,
    arguments: String,
    nesting: Nesting,
    /// Any other fields, such as Gemini's signature, which must be sent back.
    rest: PartialObject,
}

struct Piece<'j> {
    index: Option<u64>,
    id: Option<&'j str>,
    name: Option<&'j str>,
    arguments: String,
}

impl<'j> Piece<'j> {
    fn of(piece: At<'j>) -> Self {
        let function = piece.get("function");
        Self {
            index: piece.get("index").whole(),
            id: piece.get("id").word(),
            name: function.get("name").word(),
            arguments: match function.get("arguments").0 {
                Json::Null => String::new(),
                Json::String(text) => text.to_string(),
                whole => whole.to_string(),
            },
        }
    }
}

impl Calls {
    pub(super) fn take(&mut self, fields_of_piece: At<'_>, deltas: &mut Deltas) {
        let piece = Piece::of(fields_of_piece);
        let place = match self.likeliest(&piece) {
            Some(place) if self.all[place].is_repeated_by(&piece) => return,
            Some(place) if !self.all[place].is_followed_by(&piece) => place,
            // It has nothing that a call could start with.
            _ if piece.id.is_none() && piece.name.is_none() && piece.arguments.is_empty() => return,
            before => {
                self.announce_all(deltas);
                let before = before
                    .map(|place| &self.all[place])
                    .filter(|call| call.nesting.is_whole);
                self.all.push(PartialCall {
                    index: piece.index,
                    may_echo: before
                        .map(|call| shorten(&call.name, MAX_NAME_CHARACTERS).into_owned()),
                    ..PartialCall::default()
                });
                self.all.len() - 1
            }
        };
        if let Some(index) = piece.index {
            self.by_index.insert(index, place);
        }
        if let Some(id) = piece.id {
            self.by_id.insert(id.to_owned(), place);
        }
        let call = &mut self.all[place];
        call.take(&piece);
        for (key, value) in fields(fields_of_piece) {
            if value.exists() && !matches!(key, "index" | "id" | "function") {
                call.rest.overwrite(key, value);
            }
        }
        // The name is whole once the arguments begin.
        if !piece.arguments.is_empty() {
            call.announce(deltas);
        }
    }

    /// The call that the piece belongs to, unless it starts a new one.
    fn likeliest(&self, piece: &Piece<'_>) -> Option<usize> {
        let by_id = piece.id.and_then(|id| self.by_id.get(id)).copied();
        let Some(index) = piece.index else {
            return by_id.or(self.all.len().checked_sub(1));
        };
        let by_index = self.by_index.get(&index).copied();
        match by_id {
            Some(place) if self.all[place].index == piece.index => by_id,
            // The index counts pieces, and not calls.
            Some(_) if by_index.is_none() && piece.name.is_none() => by_id,
            _ => by_index,
        }
    }

    pub(super) fn announce_all(&mut self, deltas: &mut Deltas) {
        for call in &mut self.all[self.announced..] {
            call.announce(deltas);
        }
        self.announced = self.all.len();
    }

    pub(super) fn into_json(self) -> Json<'static> {
        let calls = self.all.into_iter().filter(|call| !call.is_an_echo());
        Json::Array(calls.map(PartialCall::into_json).collect())
    }

    pub(super) fn count(&self) -> usize {
        self.all.len()
    }
}

impl PartialCall {
    /// Whether the piece is this whole call once more.
    fn is_repeated_by(&self, piece: &Piece<'_>) -> bool {
        self.nesting.is_whole
            && piece.id == Some(&self.id)
            && piece.name.is_none_or(|name| name == self.name)
            && piece.arguments == self.arguments
    }

    /// Whether the piece starts another call, or may do so.
    fn is_followed_by(&self, piece: &Piece<'_>) -> bool {
        let has_another_id = piece
            .id
            .is_some_and(|id| !self.id.is_empty() && id != self.id);
        let has_a_name = piece.name.is_some();
        let has_another_name = piece
            .name
            .is_some_and(|name| !self.name.is_empty() && name != self.name);
        let arguments = piece.arguments.trim();
        if !self.nesting.is_whole {
            let starts_afresh =
                has_a_name && arguments.starts_with('{') && self.nesting.is_after_a_value;
            has_another_id && (has_another_name || starts_afresh)
        } else if arguments.is_empty() {
            has_another_id || has_another_name || (has_a_name && piece.id.is_none())
        } else {
            has_a_name
        }
    }

    fn is_an_echo(&self) -> bool {
        let has_no_name_of_its_own = |before: &String| self.name.is_empty() || self.name == *before;
        self.may_echo.as_ref().is_some_and(has_no_name_of_its_own) && !self.nesting.has_begun
    }

    fn take(&mut self, piece: &Piece<'_>) {
        if self.id.is_empty() {
            self.id = piece.id.unwrap_or_default().to_owned();
        }
        match piece.name {
            // It is the name again, or all of the name so far.
            Some(name) if name.starts_with(&self.name) => self.name = name.to_owned(),
            Some(more) => self.name += more,
            None => {}
        }
        self.nesting.follow(&piece.arguments);
        self.arguments += &piece.arguments;
    }

    fn announce(&mut self, deltas: &mut Deltas) {
        if !self.is_announced && !self.name.is_empty() && !self.is_an_echo() {
            self.is_announced = true;
            deltas.call(&self.name);
        }
    }

    fn into_json(self) -> Json<'static> {
        let mut function = PartialObject::default().with("arguments", string(&self.arguments));
        if !self.name.is_empty() {
            function.set("name", string(&self.name));
        }
        let mut call = self.rest.with("function", function.into_json());
        if !self.id.is_empty() {
            call.set("id", string(&self.id));
        }
        if !call.get("type").exists() {
            call.set("type", string("function"));
        }
        call.into_json()
    }
}

/// Follows JSON text far enough to tell when its outermost bracket has closed, reading each byte once.
#[derive(Default)]
struct Nesting {
    depth: usize,
    is_in_a_string: bool,
    is_after_a_backslash: bool,
    /// No object can start here.
    is_after_a_value: bool,
    is_whole: bool,
    has_begun: bool,
}

impl Nesting {
    fn follow(&mut self, text: &str) {
        for byte in text.bytes() {
            match byte {
                _ if self.is_after_a_backslash => self.is_after_a_backslash = false,
                b'\\' if self.is_in_a_string => self.is_after_a_backslash = true,
                b'"' => self.is_in_a_string = !self.is_in_a_string,
                _ if self.is_in_a_string => {}
                b'{' | b'[' => {
                    self.depth += 1;
                    self.is_whole = false;
                }
                b'}' | b']' => {
                    self.depth = self.depth.saturating_sub(1);
                    self.is_whole = self.depth == 0;
                }
                _ => {}
            }
            if !byte.is_ascii_whitespace() {
                self.has_begun = true;
                self.is_after_a_value = !self.is_in_a_string && !matches!(byte, b':' | b',' | b'[');
            }
        }
    }
}
