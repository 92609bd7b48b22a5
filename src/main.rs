//! `karel`: differential fuzzing and verification for Karel the Robot.

mod arguments;
mod batch;
mod commands;
mod files;
mod html_files;
mod status;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use arguments::Arguments;
use status::Status;

fn main() -> ExitCode {
    let matches = Arguments::command().get_matches();
    let is_json =
        matches.subcommand().is_some_and(|(_, options)| matches!(options.try_get_one("json"), Ok(Some(true))));
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let languages_path =
        matches.subcommand().and_then(|(_, options)| options.try_get_one::<PathBuf>("languages").ok()?);
    let run_command = || {
        languages_path.map(|path| karel_runner::load_languages(path)).transpose()?;
        commands::run_command(arguments.command)
    };
    let status = run_command().unwrap_or_else(|error| {
        terminal::print_error(&error);
        if is_json {
            let _ = terminal::print_json(&karel_report::render_error_json(&format!("{error:#}")));
        }
        Status::Incomplete
    });
    status.into()
}
