//! Ends an engine, and all that it started, when the runner is gone, however the runner went.
//!
//! On Unix each engine joins a process group led by a watchdog: a copy of our own program that waits for the
//! end of a pipe which only the runner holds, and then kills the group. The watchdog starts first, so there
//! is no moment at which the engine is unguarded. The group also keeps the terminal's Ctrl-C from the
//! engine, where it would look like a crash.
//!
//! On Windows a job object does the same: the system kills its processes once its last handle closes.

pub(super) use platform::Watchdog;

/// The watchdog's whole life.
pub fn keep_watch() {
    // A failed read means the same as the end of the input.
    let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
    #[cfg(unix)]
    platform::kill_group(std::process::id());
}

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;

    use crate::driver::own_program::OwnProgram;

    pub struct Watchdog(Child);

    impl Watchdog {
        /// Starts a watchdog for the process that `engine` will spawn. Dropping it kills that process.
        pub fn guard(engine: &mut Command) -> io::Result<Self> {
            let program = OwnProgram::find()?;
            let mut command = Command::new(program.path);
            // A host such as Python finds its files by the name that it is started with.
            if program.arguments.is_empty() {
                command.arg0("inarow");
            }
            let child = command
                .args(program.arguments)
                .args(["match", "--watchdog"])
                .process_group(0)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?;
            engine.process_group(child.id() as i32);
            Ok(Self(child))
        }

        /// The engine has joined the group as it started.
        pub fn adopt(&self, _engine: &Child) {}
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

#[cfg(windows)]
mod platform {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::LazyLock;

    use win32job::{ExtendedLimitInfo, Job, JobError};

    /// The job of one engine. Dropping it kills what the engine started, such as the program behind a batch file.
    pub struct Watchdog(Job);

    impl Watchdog {
        pub fn guard(engine: &mut Command) -> io::Result<Self> {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            // An engine is born into the runner's job, so it is guarded before it can be given its own.
            static RUNNER: LazyLock<Result<Job, JobError>> =
                LazyLock::new(|| deadly_job().and_then(|job| job.assign_current_process().map(|()| job)));
            if let Err(error) = &*RUNNER {
                log::warn!("the runner has no job object: {error}");
            }
            engine.creation_flags(CREATE_NEW_PROCESS_GROUP);
            deadly_job().map(Self).map_err(io::Error::other)
        }

        pub fn adopt(&self, engine: &Child) {
            // It fails for an engine that has ended already, which shows at the next read.
            if let Err(error) = self.0.assign_process(engine.as_raw_handle() as isize) {
                log::debug!("the engine has no job object: {error}");
            }
        }
    }

    fn deadly_job() -> Result<Job, JobError> {
        Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())
    }
}
