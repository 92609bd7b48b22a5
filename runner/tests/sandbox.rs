//! What the sandbox stops, in each of its modes. Every target is a temporary file, a child process or a
//! loopback listener of the test's own. Each attempt is also made without the sandbox, where it must succeed.
#![cfg(all(target_os = "linux", not(feature = "portable")))]

mod common;

use std::fs;
use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::Command;

use common::{build_command, build_files, create_executor, create_limits, create_test, execute, execute_on};
use karel_model::{ExitKind, Limits};
use karel_runner::{LaunchMode, RunnerError, Sandbox, Solution};
use tempfile::TempDir;

const SECRET: &str = "contents-of-the-users-file";

/// The strongest sandbox of this system, Landlock alone, and the first version of Landlock.
fn list_sandboxes() -> Vec<Sandbox> {
    let Sandbox::Enabled { landlock_version, .. } = Sandbox::detect() else {
        // CI sets the variable, so that these tests cannot pass there by testing nothing.
        assert!(std::env::var_os("KAREL_REQUIRE_SANDBOX").is_none(), "this system has no sandbox");
        return Vec::new();
    };
    let without_namespaces =
        [landlock_version, 1].map(|landlock_version| Sandbox::Enabled { landlock_version, has_namespaces: false });
    [Sandbox::detect()].into_iter().chain(without_namespaces).collect()
}

/// A directory with the file `secret`. One is under the temporary directory, which a namespace hides, and one is not.
fn create_user_directories() -> [TempDir; 2] {
    [tempfile::tempdir(), tempfile::tempdir_in(std::env::home_dir().unwrap())].map(|directory| {
        let directory = directory.unwrap();
        fs::write(directory.path().join("secret"), SECRET).unwrap();
        directory
    })
}

fn build_script(script: &str, sandbox: Sandbox) -> Solution {
    // Without the sandbox an executable runs where it is, and the file is deleted.
    match sandbox {
        Sandbox::Disabled => build_command(&["sh", "-c", script], sandbox),
        _ => build_files(&[("solution", &format!("#!/bin/sh\n{script}\n"))], sandbox).unwrap(),
    }
}

/// Everything about `directory` that a solution must not change.
fn describe_directory(directory: &Path) -> Vec<String> {
    let describe = |entry: walkdir::DirEntry| {
        let metadata = fs::symlink_metadata(entry.path()).unwrap();
        format!(
            "{:?}",
            (entry.path(), metadata.mode(), metadata.mtime(), metadata.nlink(), fs::read(entry.path()).ok())
        )
    };
    walkdir::WalkDir::new(directory).sort_by_file_name().into_iter().map(Result::unwrap).map(describe).collect()
}

#[test]
fn neither_a_submission_nor_a_command_changes_the_users_files() {
    let attempts = [
        "echo x >$d/secret",
        "echo x >>$d/secret",
        "rm $d/secret",
        "mv $d/secret $d/moved",
        "truncate -s 1 $d/secret",
        "chmod 777 $d/secret",
        "touch -d 2001-01-01 $d/secret",
        "mkdir $d/new",
        "ln $d/secret $d/link",
        "ln -s $d/secret link; echo x >link",
    ];
    for sandbox in list_sandboxes().into_iter().chain([Sandbox::Disabled]) {
        for (attempt, directory) in
            attempts.iter().flat_map(|attempt| create_user_directories().map(|it| (attempt, it)))
        {
            let (script, before) =
                (format!("d='{}'; {attempt}", directory.path().display()), describe_directory(directory.path()));
            for solution in [build_script(&script, sandbox), build_command(&["sh", "-c", &script], sandbox)] {
                execute(&solution, Limits::default());
            }
            assert_eq!(
                describe_directory(directory.path()) == before,
                sandbox.is_enabled(),
                "{attempt} in {sandbox:?}"
            );
        }
    }
}

#[test]
fn only_a_command_reads_the_users_files_and_environment() {
    for sandbox in list_sandboxes() {
        for directory in create_user_directories() {
            let (path, parent) = (directory.path().display(), std::process::id());
            let script = format!("cat '{path}/secret'; ls '{path}'; echo $CARGO_PKG_NAME");
            let read = |solution: Solution| execute(&solution, Limits::default()).stdout;
            assert_eq!(read(build_command(&["sh", "-c", &script], sandbox)), format!("{SECRET}secret\nkarel-runner\n"));
            let through_proc = format!("cat '/proc/{parent}/root{path}/secret' /proc/{parent}/environ");
            assert_eq!(read(build_script(&format!("{script}; {through_proc}"), sandbox)), "\n", "{sandbox:?}");
        }
    }
}

#[test]
fn a_compiler_does_not_read_the_users_files() {
    for sandbox in list_sandboxes().into_iter().chain([Sandbox::Disabled]) {
        for directory in create_user_directories() {
            let text = format!("compile_error!(include_str!({:?}));", directory.path().join("secret"));
            let Err(RunnerError::Compile { message, .. }) = build_files(&[("a.rs", &text)], sandbox) else {
                panic!("it compiles")
            };
            assert_eq!(message.contains(SECRET), !sandbox.is_enabled(), "{sandbox:?}: {message}");
        }
    }
}

#[test]
fn a_denied_path_is_named() {
    for sandbox in list_sandboxes() {
        for directory in create_user_directories() {
            let path = directory.path().canonicalize().unwrap().join("secret");
            let solution = build_script(&format!("echo x >own; cat own missing '{}'", path.display()), sandbox);
            let executor = create_executor(&solution, Limits::default());
            assert_eq!(executor.find_denied_paths(&create_test("")).unwrap(), [path], "{sandbox:?}");
        }
    }
}

#[test]
fn there_is_no_network() {
    let text = r#"fn main() {
        let input = std::io::read_to_string(std::io::stdin()).unwrap();
        let [tcp, udp, path] = input.lines().collect::<Vec<_>>()[..] else { return };
        let _ = std::net::TcpStream::connect(tcp);
        let _ = std::net::UdpSocket::bind("127.0.0.1:0").and_then(|socket| socket.send_to(b"x", udp));
        let _ = std::os::unix::net::UnixStream::connect(path);
        println!("1 1 n");
    }"#;
    for sandbox in list_sandboxes().into_iter().chain([Sandbox::Disabled]) {
        let (solution, [_, directory]) = (build_files(&[("a.rs", text)], sandbox).unwrap(), create_user_directories());
        let socket_path = directory.path().join("socket");
        let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        let unix = UnixListener::bind(&socket_path).unwrap();
        tcp.set_nonblocking(true).and(udp.set_nonblocking(true)).and(unix.set_nonblocking(true)).unwrap();
        let input = format!("{}\n{}\n{}", tcp.local_addr().unwrap(), udp.local_addr().unwrap(), socket_path.display());
        for launch_mode in [LaunchMode::NewProcess, LaunchMode::ForkServer] {
            assert!(execute_on(&mut create_executor(&solution, Limits::default()), &input, launch_mode).is_pass());
            let errors = [tcp.accept().err(), udp.recv(&mut [0]).err(), unix.accept().err()];
            let expected = sandbox.is_enabled().then_some(ErrorKind::WouldBlock);
            assert_eq!(errors.map(|error| error.map(|it| it.kind())), [expected; 3], "{sandbox:?}");
        }
    }
}

#[test]
fn a_signal_reaches_only_the_solutions_own_processes() {
    for sandbox in list_sandboxes().into_iter().chain([Sandbox::Disabled]) {
        let mut outsider = Command::new("sleep").arg("1000").spawn().unwrap();
        let script = format!("kill {} && echo outside; sleep 1000 & kill $! && echo inside", outsider.id());
        let stdout = execute(&build_script(&script, sandbox), Limits::default()).stdout;
        outsider.kill().and_then(|()| outsider.wait()).unwrap();
        assert_eq!(stdout, if sandbox.is_enabled() { "inside\n" } else { "outside\ninside\n" }, "{sandbox:?}");
    }
}

#[test]
fn files_and_processes_are_limited() {
    let attempts = [
        ("yes >output.txt", ExitKind::FileLimit),
        ("i=0; while :; do i=$((i+1)); head -c 1000000 /dev/zero >$TMPDIR/$i; done", ExitKind::FileLimit),
        ("exec >gone; rm gone; yes", ExitKind::FileLimit),
        ("for i in $(seq 600); do sleep 1000 & done; wait", ExitKind::ProcessLimit),
    ];
    for sandbox in list_sandboxes() {
        for (script, expected) in attempts {
            assert_eq!(
                execute(&build_script(script, sandbox), create_limits(30.0, 2048)).exit_kind,
                expected,
                "{script} in {sandbox:?}"
            );
        }
    }
}

#[test]
fn each_execution_has_clean_directories_whatever_the_last_one_did() {
    let endings =
        ["", "mkdir -m 0 locked", "mkdir -p a/b; chmod 0 a/b a .", "rm -rf \"$PWD\" \"$TMPDIR\"", "mkfifo fifo"];
    for sandbox in list_sandboxes() {
        for ending in endings {
            let script = format!("echo x >>state && echo x >>$TMPDIR/other && cat state $TMPDIR/other; {ending}");
            let solution = build_script(&script, sandbox);
            let mut executor = create_executor(&solution, Limits::default());
            for _ in 0..3 {
                assert_eq!(
                    execute_on(&mut executor, "", LaunchMode::NewProcess).execution.stdout,
                    "x\nx\n",
                    "{ending} in {sandbox:?}"
                );
            }
        }
    }
}

#[test]
fn a_fixed_path_in_tmp_is_private_or_denied() {
    let scratch_path = tempfile::NamedTempFile::new_in("/tmp").unwrap().path().to_owned();
    for sandbox in list_sandboxes() {
        let solution = build_script(&format!("cat >>{0}; cat {0}", scratch_path.display()), sandbox);
        let mut executor = create_executor(&solution, Limits::default());
        let is_private = matches!(sandbox, Sandbox::Enabled { has_namespaces: true, .. });
        for input in ["first", "second"] {
            assert_eq!(
                execute_on(&mut executor, input, LaunchMode::NewProcess).execution.stdout,
                if is_private { input } else { "" }
            );
        }
        assert_eq!(executor.find_denied_paths(&create_test("")).unwrap().contains(&scratch_path), !is_private);
        assert!(!scratch_path.exists());
    }
}

#[test]
fn an_executable_does_not_see_the_current_directory() {
    for sandbox in list_sandboxes() {
        assert!(Path::new("Cargo.toml").exists());
        assert_eq!(
            execute(&build_script("cat Cargo.toml || echo absent", sandbox), Limits::default()).stdout,
            "absent\n"
        );
    }
}

#[test]
fn without_a_sandbox_neither_a_mutant_nor_a_second_solution_is_built() {
    let solution = build_files(&[("a.rs", "fn main() {}")], Sandbox::Unavailable).unwrap();
    let variant =
        solution.build_variant(&[], karel_runner::VariantProfile::Unoptimized, &|_| karel_runner::Control::Continue);
    assert!(matches!(variant, Err(RunnerError::SandboxUnavailable)));
    let batch =
        karel_runner::Batch::build(&["/bin/sh".into()], &["cat".into()], solution.host.clone(), &karel_runner::Quiet);
    assert!(matches!(batch, Err(RunnerError::SandboxUnavailable)));
}
