//! Ends an engine, and all that it started, when the runner is gone, however the runner went.
//!
//! On Unix each engine joins a process group led by a watchdog: a copy of our own program that waits for the
//! end of a pipe which only the runner holds, and then kills the group. The watchdog starts first, so there
//! is no moment at which the engine is unguarded. The group also keeps the terminal's Ctrl-C from the
//! engine, where it would look like a crash.

pub(super) use platform::Watchdog;

/// The watchdog's whole life.
pub(crate) fn keep_watch() {
    // A failed read means the same as the end of the input.
    let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
    #[cfg(unix)]
    platform::kill_group(std::process::id());
}

#[cfg(unix)]
mod platform {
    use std::os::unix::process::CommandExt;
    use std::path::Path;
    use std::process::{Child, Command, Stdio};
    use std::{env, io};

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;

    pub struct Watchdog(Child);

    impl Watchdog {
        /// Starts a watchdog for the process that `engine` will spawn. Dropping it kills that process.
        pub fn guard(engine: &mut Command) -> io::Result<Self> {
            // This link still works after a rebuild has replaced the file, as happens during long matches.
            let link = Path::new("/proc/self/exe");
            let program = if link.exists() { link.to_path_buf() } else { env::current_exe()? };
            let child = Command::new(program)
                .arg0("inarow")
                .args(["match", "--watchdog"])
                .process_group(0)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?;
            engine.process_group(child.id() as i32);
            Ok(Self(child))
        }
    }

    impl Drop for Watchdog {
        fn drop(&mut self) {
            kill_group(self.0.id());
            let _ = self.0.wait();
        }
    }

    /// Does nothing unless `leader` leads a group.
    pub fn kill_group(leader: u32) {
        let _ = killpg(Pid::from_raw(leader as i32), Signal::SIGKILL);
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;
    use std::process::Command;

    /// Without process groups, the engine of a killed runner only sees the end of its input.
    pub struct Watchdog;

    impl Watchdog {
        pub fn guard(engine: &mut Command) -> io::Result<Self> {
            #[cfg(windows)]
            {
                const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
                std::os::windows::process::CommandExt::creation_flags(engine, CREATE_NEW_PROCESS_GROUP);
            }
            Ok(Self)
        }
    }
}
