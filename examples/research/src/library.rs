//! What the tools may read: the files under one root, and the pages of a few sites.

use std::error::Error;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use reqwest::Response;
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

    /// The real path of a file in the library. A missing file and a forbidden one get the same
    /// answer, so that the answer tells nothing about the rest of the disk.
    fn locate(&self, file: &Path) -> Result<PathBuf, ToolError> {
        // Links and `..` are resolved before the comparison, so that neither leads out of the root.
        if file.is_absolute()
            && let Ok(real) = file.canonicalize()
            && real.starts_with(&self.root)
            && real.is_file()
        {
            return Ok(real);
        }
        let root = self.root.display();
        let message = format!("Send the absolute path of a file under {root}.");
        Err(ToolError::new("not_in_library", message).retryable())
    }

    pub(crate) fn read(&self, file: &Path) -> Result<String, ToolError> {
        let opened = File::open(self.locate(file)?).map_err(ToolError::internal)?;
        let mut bytes = Vec::new();
        // One byte more than the limit is enough to tell that a file is too large.
        opened
            .take(MAX_DOCUMENT_BYTES as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(ToolError::internal)?;
        decode(bytes)
    }

    /// Every file under the root, in order. Links are not followed.
    pub(crate) fn files(&self) -> io::Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        let mut folders = vec![self.root.clone()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder)? {
                let entry = entry?;
                if entry.file_type()?.is_dir() {
                    folders.push(entry.path());
                } else {
                    files.push(entry.path());
                }
            }
        }
        files.sort();
        Ok(files)
    }

    /// Refuses a URL that is on another site, or that would send credentials.
    fn judge(&self, url: &Url) -> Result<(), ToolError> {
        let has_credentials = !url.username().is_empty() || url.password().is_some();
        if self.sites.contains(&url.origin()) && !has_credentials {
            return Ok(());
        }
        let mut sites = String::new();
        for site in &self.sites {
            sites += &format!(" or one on {}", site.ascii_serialization());
        }
        let message = format!(
            "That URL, or one that it redirects to, is not allowed. Send a URL from search{sites}."
        );
        Err(ToolError::new("url_not_allowed", message).retryable())
    }

    pub(crate) async fn fetch(&self, url: &Url) -> Result<String, ToolError> {
        if let Some(file) = as_file(url) {
            return self.read(&file);
        }
        let mut url = url.clone();
        for _ in 0..=MAX_REDIRECTS {
            self.judge(&url)?;
            let request = self.client.get(url.clone());
            let response = request.send().await.map_err(site_unreachable)?;
            match redirect_target(&url, &response) {
                Some(target) => url = target,
                None => return read_page(response).await,
            }
        }
        Err(ToolError::new(
            "page_unavailable",
            "The page redirects too often. Use another source.",
        ))
    }
}

fn as_file(url: &Url) -> Option<PathBuf> {
    // `to_file_path` does not look at the scheme.
    if url.scheme() != "file" {
        return None;
    }
    url.to_file_path().ok()
}

fn redirect_target(url: &Url, response: &Response) -> Option<Url> {
    if !response.status().is_redirection() {
        return None;
    }
    let location = response.headers().get("location")?.to_str().ok()?;
    url.join(location).ok()
}

async fn read_page(mut response: Response) -> Result<String, ToolError> {
    let status = response.status();
    if !status.is_success() {
        let message = format!("The site answered {status}. Use another source.");
        return Err(ToolError::new("page_unavailable", message));
    }
    // Reading in chunks keeps an endless page from filling the memory.
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(site_unreachable)? {
        bytes.extend_from_slice(&chunk);
        if bytes.len() > MAX_DOCUMENT_BYTES {
            break;
        }
    }
    decode(bytes)
}

fn site_unreachable(_: reqwest::Error) -> ToolError {
    let message = "The site did not answer. Try later, or use another source.";
    ToolError::new("site_unreachable", message).retryable()
}

/// A document's text, without the byte order mark that some editors put first.
fn decode(bytes: Vec<u8>) -> Result<String, ToolError> {
    match String::from_utf8(bytes) {
        Ok(text) if text.len() <= MAX_DOCUMENT_BYTES => {
            Ok(text.trim_start_matches('\u{feff}').to_owned())
        }
        _ => Err(ToolError::new(
            "unreadable_document",
            "The document is over 1 MiB or is not UTF-8 text. Use another.",
        )),
    }
}

/// It must be the absolute path of a file in the library.
#[rule]
pub(crate) fn in_library(#[state] library: &Library, file: &Path) -> Result<(), ToolError> {
    library.locate(file)?;
    Ok(())
}

/// It must be a library file's URL, or on an allowed site.
#[rule]
pub(crate) fn allowed_url(#[state] library: &Library, url: &Url) -> Result<(), ToolError> {
    match as_file(url) {
        Some(file) => in_library(library, &file),
        None => library.judge(url),
    }
}
