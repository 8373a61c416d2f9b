//! The airports that the airline serves.

use std::collections::BTreeMap;

/// Each airport's city, by its IATA code.
pub fn airports() -> BTreeMap<&'static str, &'static str> {
    BTreeMap::from([
        ("ATL", "Atlanta"),
        ("BOS", "Boston"),
        ("CLT", "Charlotte"),
        ("DEN", "Denver"),
        ("DFW", "Dallas"),
        ("DTW", "Detroit"),
        ("EWR", "Newark"),
        ("IAH", "Houston"),
        ("JFK", "New York"),
        ("LAS", "Las Vegas"),
        ("LAX", "Los Angeles"),
        ("LGA", "LaGuardia"),
        ("MCO", "Orlando"),
        ("MIA", "Miami"),
        ("MSP", "Minneapolis"),
        ("ORD", "Chicago"),
        ("PHL", "Philadelphia"),
        ("PHX", "Phoenix"),
        ("SEA", "Seattle"),
        ("SFO", "San Francisco"),
    ])
}
