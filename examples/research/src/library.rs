//! What the tools may read: the files under one root, and the pages of a few sites.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use reqwest::redirect::Policy;
use tool_runtime::{ToolError, rule};
use url::{Origin, Url};

const MAX_DOCUMENT_BYTES: usize = 1 << 20;
const MAX_REDIRECTS: usize = 5;

/// A folder of documents, and the sites that may be fetched.
pub struct Library {
    root: PathBuf,
    sites: Vec<Origin>,
    client: reqwest::Client,
}

impl Library {
    /// Of each site, only the scheme, the host and the port count.
    pub fn open(root: &Path, sites: &[Url]) -> Result<Self, Box<dyn Error>> {
        // `fetch` follows redirects itself, so that each is judged before it is requested.
        let client = reqwest::Client::builder()
            .redirect(Policy::none())
            .build()?;
        Ok(Self {
            root: root.canonicalize()?,
            sites: sites.iter().map(Url::origin).collect(),
            client,
        })
    }

    /// A missing file and a forbidden one get the same answer, which so tells nothing of the disk.
    fn locate(&self, file: &Path) -> Result<PathBuf, ToolError> {
        let real = file
            .canonicalize()
            .ok()
            .filter(|real| file.is_absolute() && real.starts_with(&self.root) && real.is_file());
        real.ok_or_else(|| {
            ToolError::new(
                "not_in_library",
                format!(
                    "Send the absolute path of a file under {}.",
                    self.root.display()
                ),
            )
            .retryable()
        })
    }

    pub(crate) fn read(&self, file: &Path) -> Result<String, ToolError> {
        let mut bytes = Vec::new();
        let opened = File::open(self.locate(file)?).map_err(ToolError::internal)?;
        opened
            .take(MAX_DOCUMENT_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(ToolError::internal)?;
        text(bytes)
    }

    /// Every file under the root, in order. Links are not followed.
    pub(crate) fn files(&self) -> io::Result<Vec<PathBuf>> {
        let (mut files, mut folders) = (Vec::new(), vec![self.root.clone()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                if entry.file_type()?.is_dir() {
                    &mut folders
                } else {
                    &mut files
                }
                .push(entry.path());
            }
        }
        files.sort();
        Ok(files)
    }

    fn judge(&self, url: &Url) -> Result<(), ToolError> {
        if self.sites.contains(&url.origin())
            && url.username().is_empty()
            && url.password().is_none()
        {
            return Ok(());
        }
        let sites: String = self
            .sites
            .iter()
            .map(|site| format!(" or one on {}", site.ascii_serialization()))
            .collect();
        Err(ToolError::new(
            "url_not_allowed",
            format!("That URL, or one that it redirects to, is not allowed. Send a URL from search{sites}."),
        )
        .retryable())
    }

    pub(crate) async fn fetch(&self, url: &Url) -> Result<String, ToolError> {
        if let Some(file) = as_file(url) {
            return self.read(&file);
        }
        let unreachable = |_: reqwest::Error| {
            ToolError::new(
                "site_unreachable",
                "The site did not answer. Try later, or use another source.",
            )
            .retryable()
        };
        let mut url = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            self.judge(&url)?;
            let mut response = self
                .client
                .get(url.clone())
                .send()
                .await
                .map_err(unreachable)?;
            let location = response
                .headers()
                .get("location")
                .and_then(|location| url.join(location.to_str().ok()?).ok());
            if let Some(next) = location.filter(|_| response.status().is_redirection()) {
                url = next;
                continue;
            }
            if !response.status().is_success() {
                return Err(ToolError::new(
                    "page_unavailable",
                    format!(
                        "The site answered {}. Use another source.",
                        response.status()
                    ),
                ));
            }
            let mut bytes = Vec::new();
            while bytes.len() <= MAX_DOCUMENT_BYTES
                && let Some(chunk) = response.chunk().await.map_err(unreachable)?
            {
                bytes.extend_from_slice(&chunk);
            }
            return text(bytes);
        }
        Err(ToolError::new(
            "page_unavailable",
            "The page redirects too often. Use another source.",
        ))
    }
}

fn as_file(url: &Url) -> Option<PathBuf> {
    url.to_file_path().ok().filter(|_| url.scheme() == "file")
}

fn text(bytes: Vec<u8>) -> Result<String, ToolError> {
    let text = String::from_utf8(bytes)
        .ok()
        .filter(|text| text.len() <= MAX_DOCUMENT_BYTES);
    let text = text.ok_or_else(|| {
        ToolError::new(
            "unreadable_document",
            "The document is over 1 MiB or is not UTF-8 text. Use another.",
        )
    })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// It must be the absolute path of a file in the library.
#[rule]
pub(crate) fn in_library(#[state] library: &Library, file: &Path) -> Result<(), ToolError> {
    library.locate(file).map(drop)
}

/// It must be a library file's URL, or on an allowed site.
#[rule]
pub(crate) fn allowed_url(#[state] library: &Library, url: &Url) -> Result<(), ToolError> {
    as_file(url).map_or_else(
        || library.judge(url),
        |file| library.locate(&file).map(drop),
    )
}

pub(crate) fn title(text: &str) -> &str {
    text.lines()
        .find(|line| !line.trim().is_empty())
        .unwrap_or_default()
        .trim_matches(['#', ' '])
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// The sentences of the body, which leaves out headings and `Key: value` lines.
pub(crate) fn sentences(text: &str) -> Vec<String> {
    let is_field = |line: &str| {
        line.split_once(": ")
            .is_some_and(|(key, _)| !key.contains(' '))
    };
    let body: Vec<&str> = text
        .lines()
        .filter(|line| !line.starts_with('#') && !is_field(line))
        .flat_map(str::split_whitespace)
        .collect();
    body.split_inclusive(|word| word.ends_with(['.', '!', '?']))
        .map(|sentence| sentence.join(" "))
        .collect()
}
