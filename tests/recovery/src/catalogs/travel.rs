//! An airline's desk.
#![expect(dead_code, reason = "the bodies give fixed results")]

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Cabin {
    BasicEconomy,
    Economy,
    Business,
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// The code of the airport to leave from.
    #[schemars(pattern("^[A-Z]{3}$"))]
    origin: String,
    /// The code of the airport to fly to.
    #[schemars(pattern("^[A-Z]{3}$"))]
    destination: String,
    /// The day of the flight.
    #[schemars(extend("format" = "date"))]
    date: String,
}

#[derive(Deserialize, JsonSchema)]
struct Reservation {
    /// The reservation's code.
    reservation_id: String,
}

#[derive(Deserialize, JsonSchema)]
struct ChangeCabin {
    /// The reservation's code.
    reservation_id: String,
    /// The new cabin.
    cabin: Cabin,
}

#[derive(Deserialize, JsonSchema)]
struct AddBags {
    /// The reservation's code.
    reservation_id: String,
    /// How many bags to add.
    bags: u8,
    /// Whether to insure them.
    insured: Option<bool>,
}

in_both_libraries! {
    /// Finds the flights between two airports on one day.
    #[tool(read_only)]
    fn search_flights(_call: Search) -> Value {
        json!(["HAT041", "HAT210"])
    }

    /// Gets a reservation's flight, cabin and bags.
    #[tool(read_only)]
    fn get_reservation(call: Reservation) -> Value {
        json!({"reservation_id": call.reservation_id, "flight": "HAT041", "bags": 0})
    }

    /// Moves a reservation to another cabin.
    #[tool(requires(get_reservation(reservation_id)), limit(successes = 1, per(reservation_id)))]
    fn change_cabin(_call: ChangeCabin) -> Value {
        json!({"changed": true})
    }

    /// Adds checked bags to a reservation.
    #[tool(requires(get_reservation(reservation_id)), limit(sum(bags) = 4))]
    fn add_bags(call: AddBags) -> Value {
        json!({"added": call.bags})
    }
}
