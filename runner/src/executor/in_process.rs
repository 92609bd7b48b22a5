//! Solutions that share our process. Their memory is not limited, a stack overflow ends us too,
//! and they can be abandoned but not stopped.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use karel_model::{Execution, ExitKind, panics};

use super::{Instrumentation, Request};
use crate::error::RunnerError;
use crate::timeouts::Timeouts;
use crate::watch::Control;

/// The exit status of a Rust program that panics.
const PANIC_EXIT: ExitKind = ExitKind::Exit(101);

/// Valid inputs nest calls very deeply. Only the part that is used takes memory.
const STACK_BYTES: usize = 1 << 30;

/// A solution that needs no process of its own.
pub trait InProcess: Send + Sync {
    /// Executes it once. Several threads call this at a time.
    fn execute(&self, request: Request) -> Result<Execution, RunnerError>;

    /// Whether it accepts requests with `instrumentation`.
    fn has_build(&self, instrumentation: Instrumentation) -> bool {
        instrumentation == Instrumentation::Plain
    }

    /// Whether it accepts requests for a fork server.
    fn has_fork_server(&self) -> bool {
        false
    }
}

/// A function from the text of an input to the text of its output. Each call gets a thread of its own.
pub struct Function(Arc<dyn Fn(&str) -> String + Send + Sync>);

impl Function {
    pub fn new(function: impl Fn(&str) -> String + Send + Sync + 'static) -> Self {
        Self(Arc::new(function))
    }
}

impl InProcess for Function {
    fn execute(&self, Request { input, limits, supervisor, .. }: Request) -> Result<Execution, RunnerError> {
        let (function, text) = (Arc::clone(&self.0), String::from_utf8_lossy(input).into_owned());
        let ((sender, receiver), start) = (mpsc::channel(), Instant::now());
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let _ = sender.send(panics::catch(|| function(&text)));
        })?;
        let execution = loop {
            match receiver.recv_timeout(Timeouts::POLL_INTERVAL) {
                Ok(Ok(stdout)) => break Execution::from_stdout(stdout),
                Ok(Err(stderr)) => break Execution { stderr, ..Execution::from_exit_kind(PANIC_EXIT) },
                Err(_) if start.elapsed() > limits.time => {
                    return Err(RunnerError::FunctionTimeout { input: input.to_vec(), limit: limits.time });
                }
                // A call is never cut off early, since abandoned threads would pile up. So the
                // supervisor is told of no time, which would have it start a second execution.
                Err(_) if supervisor(Duration::ZERO) == Control::Cancel => return Err(RunnerError::Cancelled),
                Err(_) => {}
            }
        };
        Ok(Execution { time: start.elapsed(), ..execution })
    }
}
