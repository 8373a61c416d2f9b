//! The list of all cases.

use crate::store::suite::case::SuiteCase;

pub(in crate::store::suite) fn all() -> Vec<SuiteCase> {
    let parts = [
        super::transactions::CASES,
        super::marks::CASES,
        super::parcels::CASES,
        super::tallies::CASES,
        super::windows::CASES,
        super::callers::CASES,
        super::retention::CASES,
        super::bounds::CASES,
        super::giving_back::CASES,
        super::races::CASES,
        super::saving::CASES,
    ];
    parts.concat()
}
