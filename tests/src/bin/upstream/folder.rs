//! The folder through which a test steers and watches a server.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use serde_json::Value;

#[derive(Clone)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn new(path: &str) -> Self {
        Self(path.into())
    }

    pub fn list(&self) -> Value {
        serde_json::from_slice(&fs::read(self.0.join("list.json")).unwrap()).unwrap()
    }

    pub fn log(&self, event: &str) {
        let path = self.0.join("log");
        let mut log = File::options()
            .create(true)
            .append(true)
            .open(path)
            .unwrap();
        log.write_all(format!("{event}\n").as_bytes()).unwrap();
    }
}
