//! Each file under `ui/` holds a mistake, and its `.stderr` the error that it must give.

use std::fs;
use std::path::PathBuf;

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
    let files = stderr_files();
    assert!(files.len() >= 60);
    for path in files {
        let text = fs::read_to_string(&path).unwrap();
        let places = error_places(&text);
        let mistakes = if path.ends_with("several_together.stderr") {
            5
        } else {
            1
        };
        assert_eq!(places.len(), mistakes, "{text}");
        for place in places {
            assert!(place.starts_with("--> ui/"), "{text}");
        }
    }
}

fn stderr_files() -> Vec<PathBuf> {
    let mut files = Vec::new();
    for folder in fs::read_dir("ui").unwrap() {
        for file in fs::read_dir(folder.unwrap().path()).unwrap() {
            let path = file.unwrap().path();
            if path.extension().unwrap() == "stderr" {
                files.push(path);
            }
        }
    }
    files
}

/// rustc gives an error's place on the line after its message.
fn error_places(stderr: &str) -> Vec<&str> {
    let lines: Vec<&str> = stderr.lines().collect();
    lines
        .windows(2)
        .filter(|pair| pair[0].starts_with("error"))
        .map(|pair| pair[1].trim())
        .collect()
}
