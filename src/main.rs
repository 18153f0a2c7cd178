//! The `inarow` command.

fn main() -> std::process::ExitCode {
    inarow::run_command_line()
}
