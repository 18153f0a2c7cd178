//! Ctrl-C, `kill` and a hang-up, which ask a long command to save its work and end.
#![allow(unsafe_code)]

use inarow_core::framework::Signals;

/// Signals that any of them stops. Where no handler can be set they simply kill us, which every file survives.
pub(super) fn stopped_by_ctrl_c() -> Signals {
    let signals = Signals::default();
    let handle = signals.clone();
    #[cfg(unix)]
    let ignored =
        [libc::SIGINT, libc::SIGTERM, libc::SIGHUP].map(|signal| is_ignored(signal).then_some(signal));
    let _ = ctrlc::set_handler(move || handle.stop());
    // That takes over all three. But `nohup` has us ignore a hang-up, and a script's `&` Ctrl-C.
    #[cfg(unix)]
    for signal in ignored.into_iter().flatten() {
        // SAFETY: ignoring a signal runs no code.
        unsafe { libc::signal(signal, libc::SIG_IGN) };
    }
    signals
}

#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
