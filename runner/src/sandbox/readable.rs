//! The paths that a submission may read: the system, and the toolchains that the user has installed.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::os;

#[rustfmt::skip]
const SYSTEM_PATHS: &[&str] = &[
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store", "/snap",
    "/proc", "/sys/devices/system", "/sys/fs/cgroup", "/sys/kernel/mm", "/dev/random", "/dev/urandom",
];

/// Prefixes of the entries of `/etc` that loaders and runtimes read. Other entries can hold secrets.
#[rustfmt::skip]
const CONFIGURATION_PREFIXES: &[&str] = &[
    "ld.so.", "ld-musl", "alternatives", "localtime", "timezone", "locale", "nsswitch.conf", "passwd", "group",
    "os-release", "lsb-release", "debian_version", "crypto-policies", "java", "python", "pypy", "mono", "clang",
];

/// What the programs in a directory of `$PATH` need from beside it. The rest of such a prefix can be personal.
const PREFIX_ENTRIES: &[&str] = &["lib", "lib64", "libexec", "pyvenv.cfg", "versions", "version", "plugins", "pyenv.d"];

/// Personal files inside directories that also hold toolchains, relative to the home directory.
const PERSONAL_PATHS: &[&str] = &[".local/share", ".local/state", ".cargo/credentials.toml", ".cargo/credentials"];

/// The executable that `name` refers to, by `$PATH` unless it has a directory.
pub fn find_program(name: &OsStr) -> Option<PathBuf> {
    let name = Path::new(name);
    let candidates = match name.components().count() {
        1 => split_path_variable("PATH").iter().map(|directory| directory.join(name)).collect(),
        _ => Vec::from_iter(std::path::absolute(name)),
    };
    candidates.into_iter().find(|path| os::is_executable(path))
}

/// The program `name` and the prefix that it is installed under, both as `$PATH` has it and with links resolved.
pub fn find_installation(name: &OsStr) -> Vec<PathBuf> {
    // A wrapper's script need not be executable.
    let script = || Some(PathBuf::from(name)).filter(|path| path.is_absolute() && path.is_file());
    let Some(program) = find_program(name).or_else(script) else { return Vec::new() };
    let programs: Vec<PathBuf> = program.canonicalize().into_iter().chain([program]).collect();
    let prefixes = programs.iter().filter_map(|program| get_prefix(program.parent()?)).map(Path::to_owned);
    prefixes.chain(programs.clone()).collect()
}

fn get_prefix(directory: &Path) -> Option<&Path> {
    let is_program_directory = directory.ends_with("bin") || directory.ends_with("shims");
    // The parent of `/bin` is the root, which is no toolchain.
    directory.parent().filter(|prefix| is_program_directory && prefix.parent().is_some())
}

/// The absolute paths in a variable such as `$PATH`.
pub fn split_path_variable(name: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(name).unwrap_or_default()).filter(|path| path.is_absolute()).collect()
}

/// The canonical paths of the system, of `toolchain_paths` and of the user's `library_paths`.
///
/// Landlock has no rule that denies. So where a `protected` path lies inside one of them, the result lists
/// everything around it instead. The home, current and temporary directories are protected too, except that
/// one of `library_paths` may be the current directory, as with `-I.`.
pub fn list_readable_paths(
    toolchain_paths: &[PathBuf],
    library_paths: &[PathBuf],
    protected: &[PathBuf],
) -> Vec<PathBuf> {
    let home = env::home_dir();
    let personal = home.iter().flat_map(|home| PERSONAL_PATHS.iter().map(|path| home.join(path)));
    let always_protected =
        canonicalize_all(protected.iter().cloned().chain(personal).chain(home.clone()).chain([env::temp_dir()]));
    let system_paths = canonicalize_all(list_system_paths());
    // The system stays readable even from a current directory such as `/usr`.
    let current_directory =
        canonicalize_all(env::current_dir()).into_iter().filter(|path| !system_paths.contains(path));
    let all_protected: Vec<PathBuf> = always_protected.iter().cloned().chain(current_directory).collect();

    let mut readable = Vec::new();
    let toolchain_paths = canonicalize_all(list_search_paths().into_iter().chain(toolchain_paths.iter().cloned()));
    for path in system_paths.into_iter().chain(toolchain_paths) {
        add_except(path, &all_protected, &mut readable);
    }
    for path in canonicalize_all(library_paths.iter().cloned()) {
        add_except(path, &always_protected, &mut readable);
    }
    readable.sort();
    readable.dedup_by(|path, ancestor| path.starts_with(ancestor));
    readable
}

fn list_system_paths() -> Vec<PathBuf> {
    let is_configuration = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        CONFIGURATION_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
    };
    SYSTEM_PATHS.iter().map(PathBuf::from).chain(list_entries(Path::new("/etc")).filter(is_configuration)).collect()
}

/// The directories in which a script's interpreter or an executable's libraries are looked up.
fn list_search_paths() -> Vec<PathBuf> {
    let directories = split_path_variable("PATH");
    let prefixes = directories.iter().filter_map(|directory| get_prefix(directory));
    let beside: Vec<PathBuf> =
        prefixes.flat_map(|prefix| PREFIX_ENTRIES.iter().map(|name| prefix.join(name))).collect();
    [directories, beside, split_path_variable("LD_LIBRARY_PATH")].concat()
}

fn add_except(path: PathBuf, protected: &[PathBuf], readable: &mut Vec<PathBuf>) {
    if !protected.iter().any(|other| other.starts_with(&path)) {
        readable.push(path);
    } else if !protected.contains(&path) {
        for entry in list_entries(&path).filter(|entry| !entry.is_symlink()) {
            add_except(entry, protected, readable);
        }
    }
}

fn list_entries(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    directory.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn canonicalize_all(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    paths.into_iter().flat_map(|path| path.canonicalize()).collect()
}
