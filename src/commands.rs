//! One function for each command: it calls the libraries with the parsed arguments, and prints the result.

mod data;
mod inputs;
mod searches;

use clap::CommandFactory;

use crate::arguments::{Arguments, Command};
use crate::status::Status;
use crate::terminal;

pub fn run_command(command: Command) -> anyhow::Result<Status> {
    match command {
        Command::Solve(arguments) => inputs::run_solve(&arguments),
        Command::Explain(arguments) => inputs::run_explain(&arguments),
        Command::Validate(arguments) => data::run_validate(&arguments),
        Command::Gen(arguments) => inputs::run_gen(&arguments),
        Command::Prove { file } => inputs::run_prove(&file),
        Command::Check { file, certificate } => inputs::run_check(&file, &certificate),
        Command::Fuzz(arguments) => searches::run_fuzz(&arguments),
        Command::Stress(arguments) => searches::run_stress(&arguments),
        Command::Shrink(arguments) => searches::run_shrink(&arguments),
        Command::Exhaust(arguments) => searches::run_exhaust(&arguments),
        Command::Merge { directories, json } => searches::run_merge(&directories, json),
        Command::Package(arguments) => data::run_package(arguments),
        Command::Grade(arguments) => data::run_grade(&arguments),
        Command::Judge(arguments) => data::run_judge(&arguments),
        Command::Completions { shell } => {
            // The generator panics on a closed pipe, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "karel", &mut script);
            terminal::print_data(String::from_utf8_lossy(&script)).map(|()| Status::Success)
        }
    }
}
