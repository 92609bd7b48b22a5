//! How to start a program.

use std::ffi::OsString;

use karel_model::Limits;

/// A program with its arguments, and the variables to add to its environment.
#[derive(Clone, Debug, Default)]
pub struct CommandLine {
    pub arguments: Vec<OsString>,
    pub environment: Vec<(&'static str, OsString)>,
    /// For a runtime that manages its own stack and heap: the options that pass it the limits.
    pub create_limit_options: Option<fn(Limits) -> Vec<OsString>>,
    /// Whether address randomization is disabled, so that coverage is reproducible.
    #[allow(dead_code, reason = "the portable backend has no coverage")]
    pub has_fixed_addresses: bool,
}

impl CommandLine {
    pub fn new<A: Into<OsString>>(arguments: impl IntoIterator<Item = A>) -> Self {
        Self::default().with(arguments)
    }

    /// Appends `arguments`.
    pub fn with<A: Into<OsString>>(mut self, arguments: impl IntoIterator<Item = A>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn with_variable(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.environment.push((name, value.into()));
        self
    }

    pub fn with_variables(mut self, variables: &[(&'static str, OsString)]) -> Self {
        self.environment.extend_from_slice(variables);
        self
    }

    /// Passes on those variables of our own environment that are among `names`.
    pub fn with_inherited(mut self, names: &[&'static str]) -> Self {
        self.environment.extend(names.iter().filter_map(|&name| Some((name, std::env::var_os(name)?))));
        self
    }

    /// The arguments to execute under `limits`.
    pub fn resolve_arguments(&self, limits: Limits) -> Vec<OsString> {
        let mut arguments = self.arguments.clone();
        arguments.splice(1..1, self.create_limit_options.into_iter().flat_map(|create| create(limits)));
        arguments
    }

    /// The command line as a person would type it.
    pub fn to_display_string(&self) -> String {
        self.arguments.join(" ".as_ref()).to_string_lossy().into_owned()
    }
}

/// A program that executes a solution repeatedly, on request. `os::Server` has the protocol.
#[derive(Clone, Debug)]
pub struct ServerCommand {
    pub command: CommandLine,
    /// Forks share their server's address layout and hash seeds, so the server is restarted after
    /// this many executions, and sooner at first. `None` where a restart would change nothing.
    pub max_executions: Option<u32>,
}
