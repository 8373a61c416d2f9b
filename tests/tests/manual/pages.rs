//! The manual's links resolve, and none of its pages is left out of the index or the doctests.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn entries_of(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(ROOT).join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

/// Each example must have a README.
pub fn pages() -> Vec<PathBuf> {
    let mut pages = entries_of("docs");
    for page in ["README.md", "CHANGELOG.md", "CONTRIBUTING.md"] {
        pages.push(Path::new(ROOT).join(page));
    }
    for example in entries_of("examples") {
        pages.push(example.join("README.md"));
    }
    pages
}

pub fn read(page: &Path) -> String {
    fs::read_to_string(page).unwrap_or_else(|error| panic!("{}: {error}", page.display()))
}

fn links(page: &Path) -> Vec<String> {
    let mut links = Vec::new();
    for event in Parser::new_ext(&read(page), Options::ENABLE_TABLES) {
        if let Event::Start(Tag::Link { dest_url, .. }) = event {
            links.push(dest_url.into_string());
        }
    }
    links
}

/// The anchors that GitHub gives to the page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let mut anchors = Vec::new();
    let mut heading = String::new();
    for event in Parser::new(&read(page)) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading += &text,
            Event::End(TagEnd::Heading(_)) => {
                heading.retain(|one| one.is_alphanumeric() || " -_".contains(one));
                anchors.push(heading.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

fn resolves(page: &Path, link: &str) -> bool {
    let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = match path {
        "" => page.to_owned(),
        _ => page.with_file_name(path),
    };
    target.exists() && (anchor.is_empty() || anchors(&target).iter().any(|one| one == anchor))
}

#[test]
fn every_link_within_the_repository_resolves() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in links(&page) {
            if !link.starts_with("https://") && !resolves(&page, &link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_leads_to_every_page_and_example() {
    let links = links(&Path::new(ROOT).join("README.md"));
    for folder in ["docs", "examples"] {
        for entry in entries_of(folder) {
            let link = format!("{folder}/{}", entry.file_name().unwrap().display());
            assert!(links.contains(&link), "{link}");
        }
    }
}

#[test]
fn every_page_is_among_the_doctests() {
    let doctests = include_str!("../../src/lib.rs");
    for page in entries_of("docs") {
        let name = page.file_stem().unwrap().to_str().unwrap();
        let is_listed = doctests.contains(&format!("\"docs/{name}\""));
        // The tests of `examples/guide` compare the guide with whole programs.
        assert!(is_listed || name == "guide", "{name}");
    }
}
