//! An office's meeting rooms.
#![expect(dead_code, reason = "the bodies give fixed results")]

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Room {
    Attic,
    Garden,
    Library,
}

#[derive(Deserialize, JsonSchema)]
struct Check {
    /// The room.
    room: Room,
}

#[derive(Deserialize, JsonSchema)]
struct Book {
    /// The room.
    room: Room,
    /// The hour at which the meeting starts, on a 24-hour clock.
    #[schemars(range(min = 8, max = 18))]
    hour: u8,
    /// How long the meeting lasts, in minutes.
    #[schemars(range(min = 15, max = 240))]
    minutes: u32,
}

#[derive(Deserialize, JsonSchema)]
struct Invite {
    /// The guests' e-mail addresses.
    guests: Vec<String>,
    /// What the meeting is about.
    subject: String,
}

#[derive(Deserialize, JsonSchema)]
struct Coffee {
    /// How many cups.
    cups: u32,
}

in_both_libraries! {
    /// Tells when a room is free today.
    #[tool(read_only)]
    fn check_room(_call: Check) -> Value {
        json!({"free_from": 8, "free_until": 19})
    }

    /// Books a room for today.
    #[tool(requires(check_room(room)), limit(successes = 1))]
    fn book_room(_call: Book) -> Value {
        json!({"booked": true})
    }

    /// Invites people to a meeting.
    #[tool()]
    fn send_invitation(call: Invite) -> Value {
        json!({"invited": call.guests.len()})
    }

    /// Orders coffee for a meeting.
    #[tool(limit(calls = 1))]
    fn order_coffee(call: Coffee) -> Value {
        json!({"cups": call.cups})
    }
}
