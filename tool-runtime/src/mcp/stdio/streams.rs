//! Takes standard input and output away from the rest of the process.

use std::io::{self, Read};

use tokio::io::AsyncWrite;

pub(super) struct Streams {
    pub input: Box<dyn Read + Send>,
    pub output: Box<dyn AsyncWrite + Send + Unpin>,
    /// Whether nobody reads the output any more, which shows before anything is written to it.
    pub is_output_closed: Box<dyn Fn() -> bool + Send + Sync>,
}

/// The copies are closed in a child process, which gets an empty input and our standard error.
#[cfg(unix)]
pub(super) fn take() -> io::Result<Streams> {
    use std::fs::File;
    use std::os::fd::AsFd;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let input = io::stdin().as_fd().try_clone_to_owned()?;
    let output = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdin(File::open("/dev/null")?)?;
    rustix::stdio::dup2_stdout(io::stderr())?;

    let watched = output.try_clone()?;
    let is_output_closed = move || {
        let mut asked = [PollFd::new(&watched, PollFlags::OUT)];
        _ = poll(&mut asked, Some(&Timespec::default()));
        asked[0]
            .revents()
            .intersects(PollFlags::ERR | PollFlags::HUP)
    };
    Ok(Streams {
        input: Box::new(File::from(input)),
        output: Box::new(tokio::fs::File::from_std(output.into())),
        is_output_closed: Box::new(is_output_closed),
    })
}

#[cfg(not(unix))]
pub(super) fn take() -> io::Result<Streams> {
    Ok(Streams {
        input: Box::new(io::stdin()),
        output: Box::new(tokio::io::stdout()),
        is_output_closed: Box::new(|| false),
    })
}
