//! Turning a panic into a value, without the default_hook message on standard error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static MESSAGE: Cell<String> = const { Cell::new(String::new()) };
}

/// The job's result, or where and why it panicked.
pub fn catch<T>(job: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let default_hook = panic::take_hook();
        panic::set_hook(Box::new(
            move |info| if IS_CATCHING.get() { MESSAGE.set(info.to_string()) } else { default_hook(info) },
        ));
    });
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(job));
    IS_CATCHING.set(was_catching);
    result.map_err(|_| MESSAGE.take())
}
