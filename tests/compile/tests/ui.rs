//! Each file under `ui/` holds a mistake, and its `.stderr` the error that it must give.

use std::fs;

#[test]
#[rustversion::attr(
    not(stable(1.95)),
    ignore = "the expected errors are in rustc 1.95's words"
)]
fn mistakes_do_not_compile() {
    trybuild::TestCases::new().compile_fail("ui/*/*.rs");
}

#[test]
fn one_mistake_gives_one_error_in_the_users_own_file() {
    let cases = fs::read_dir("ui")
        .unwrap()
        .flat_map(|kind| fs::read_dir(kind.unwrap().path()).unwrap());
    let expectations: Vec<_> = cases
        .map(|case| case.unwrap().path())
        .filter(|path| path.extension().unwrap() == "stderr")
        .collect();
    assert!(expectations.len() >= 60);
    for path in expectations {
        let text = fs::read_to_string(&path).unwrap();
        let lines: Vec<&str> = text.lines().collect();
        let places: Vec<&str> = lines
            .windows(2)
            .filter(|pair| pair[0].starts_with("error"))
            .map(|pair| pair[1].trim())
            .collect();
        assert_eq!(
            places.len(),
            if path.ends_with("several_together.stderr") {
                5
            } else {
                1
            },
            "{text}"
        );
        assert!(
            places.iter().all(|place| place.starts_with("--> ui/")),
            "{text}"
        );
    }
}
