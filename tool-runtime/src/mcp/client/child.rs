//! The process of a server on stdio.

use std::ffi::OsStr;
use std::io;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::{ChildStdin, ChildStdout, Command};

/// How long a server has to end by itself, once its input is closed.
const GRACE: Duration = Duration::from_secs(1);

/// The variables of this process that a server gets. None of them holds a credential.
const INHERITED: &[&str] = if cfg!(windows) {
    &[
        "APPDATA",
        "COMSPEC",
        "HOMEDRIVE",
        "HOMEPATH",
        "LOCALAPPDATA",
        "PATH",
        "PATHEXT",
        "PROCESSOR_ARCHITECTURE",
        "PROGRAMFILES",
        "SYSTEMDRIVE",
        "SYSTEMROOT",
        "TEMP",
        "TMP",
        "USERNAME",
        "USERPROFILE",
    ]
} else {
    &[
        "HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER",
    ]
};

pub(super) struct Child(tokio::process::Child);

pub(super) struct Pipes {
    pub input: ChildStdin,
    pub output: ChildStdout,
}

impl Child {
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        withhold_the_environment(command);
        command.stdin(Stdio::piped());
        command.stdout(Stdio::piped());
        command.kill_on_drop(true);
        // A launcher such as `npx` starts the real server, which must end with it.
        #[cfg(unix)]
        command.process_group(0);
        command.spawn().map(Self)
    }

    pub(super) fn take_pipes(&mut self) -> io::Result<Pipes> {
        match (self.0.stdin.take(), self.0.stdout.take()) {
            (Some(input), Some(output)) => Ok(Pipes { input, output }),
            _ => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    pub(super) async fn end(&mut self) {
        if tokio::time::timeout(GRACE, self.0.wait()).await.is_ok() {
            return;
        }
        #[cfg(unix)]
        self.kill_group();
        _ = tokio::time::timeout(GRACE, self.0.kill()).await;
    }

    /// The child has not been reaped, so no other group can have its id.
    #[cfg(unix)]
    fn kill_group(&self) {
        use rustix::process::{Pid, Signal, kill_process_group};

        if let Some(id) = self.0.id()
            && let Some(group) = Pid::from_raw(id.cast_signed())
        {
            _ = kill_process_group(group, Signal::KILL);
        }
    }
}

/// Removes each variable in turn, since clearing them all would undo the command's own `env_clear`.
fn withhold_the_environment(command: &mut Command) {
    // Windows ignores the case of a name.
    let is = |one: &OsStr, other: &OsStr| {
        one == other || (cfg!(windows) && one.eq_ignore_ascii_case(other))
    };
    for (name, _) in std::env::vars_os() {
        let is_inherited = INHERITED.iter().any(|known| is(known.as_ref(), &name));
        let is_set = command.as_std().get_envs().any(|(own, _)| is(own, &name));
        if !is_inherited && !is_set {
            command.env_remove(name);
        }
    }
}
