//! The `--engine` arguments: each is a command, followed by that engine's own settings.

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};

use super::entrant::Setting;

/// Clap's derive would run the words of all the engines together.
pub struct Roster(pub Vec<(String, Vec<Setting>)>);

impl clap::Args for Roster {
    fn augment_args(command: Command) -> Command {
        command.arg(
            Arg::new("engine")
                .long("engine")
                .value_names(["CMD", "KEY=VALUE"])
                .num_args(1..)
                .action(ArgAction::Append)
                .required_unless_present_any(["report", "watchdog"])
                .help_heading("Engines")
                .help(
                    "An engine's command, split into words without a shell; give it twice or more. Then, for this \
                     engine alone: name, option.NAME, tc, movetime, depth, nodes, dir, \
                     protocol (inarow, uci, ugi, gomocup) or moves (inarow, pons, cells, drops)",
                ),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Roster {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut engines = Vec::new();
        for mut words in matches.get_occurrences::<String>("engine").into_iter().flatten() {
            let command = words.next().cloned().unwrap_or_default();
            let read = |word: &String| {
                Setting::parse(word).map_err(|error| {
                    let hint =
                        if word.contains('=') { "" } else { "; a command of several words needs quotes" };
                    let message = format!("invalid setting '{word}' for '--engine {command}': {error}{hint}");
                    clap::Error::raw(ErrorKind::ValueValidation, message)
                })
            };
            let settings = words.map(read).collect::<Result<_, _>>()?;
            engines.push((command, settings));
        }
        Ok(Self(engines))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|roster| *self = roster)
    }
}
