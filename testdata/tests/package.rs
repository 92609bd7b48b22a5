//! Problem packages: layout, determinism, errors and cancellation. `.ci/packages` runs the
//! format's own tools.
#![cfg(unix)]

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::{self, Cursor, ErrorKind};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use karel_harness::Error as HarnessError;
use karel_harness::atomic_fs::check_new;
use karel_model::{Bounds, ExpectedVerdict, Limits, TestGroup};
use karel_runner::{Monitor, Quiet};
use karel_testdata::Error;
use karel_testdata::package::{
    ExampleSolution, Format, Package, PackagedTest, create_bundled_solutions, list_test_stems, load_samples,
    write_package,
};
use strum::VariantArray;
use tempfile::tempdir;

type Files = BTreeMap<String, Vec<u8>>;

/// A monitor whose `is_interrupted` calls a closure.
struct CallbackMonitor<F>(F);

impl<F: Fn() -> bool + Sync> Monitor for CallbackMonitor<F> {
    fn is_interrupted(&self) -> bool {
        self.0()
    }
}

fn create_test(group: TestGroup, name: &str) -> PackagedTest {
    PackagedTest {
        group,
        name: name.into(),
        description: "It's a <test> & # more".into(),
        input: "1 1 0 1\n.\n1 1 n\nl\n".into(),
        answer: "1 1 w\n".into(),
    }
}

fn create_package() -> Package {
    let tests = vec![create_test(TestGroup::Sample, "1"), create_test(TestGroup::Small, "turn")];
    Package {
        tests,
        manifest: "{}\n".into(),
        solutions: create_bundled_solutions(),
        limits: Limits::default(),
        bounds: Bounds::default(),
        subtasks: Vec::new(),
        max_accepted_time: Duration::ZERO,
    }
}

fn is_already_exists_error(result: Result<(), Error>) -> bool {
    matches!(result, Err(Error::Harness(HarnessError::File { error, .. })) if error.kind() == ErrorKind::AlreadyExists)
}

fn read_tree(directory: &Path) -> Files {
    let mut files = Files::new();
    for entry in fs::read_dir(directory).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(read_tree(&entry.path()).into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

fn list_entries(directory: &Path) -> Vec<String> {
    fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// Writes `package` into an empty directory, and returns the files there.
fn write_to_memory(package: &Package, format: Format) -> Files {
    let directory = tempdir().unwrap();
    write_package(package, format, directory.path(), &Quiet).unwrap();
    read_tree(directory.path())
}

fn get_text<'a>(files: &'a Files, path: &str) -> &'a str {
    str::from_utf8(&files[path]).unwrap()
}

fn extract_zip(bytes: &[u8]) -> Files {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut files = Files::new();
    for index in 0..zip.len() {
        let mut entry = zip.by_index(index).unwrap();
        assert_eq!(entry.last_modified(), Some(zip::DateTime::default()));
        if entry.is_file() {
            let contents = files.entry(entry.name().unwrap().into()).or_default();
            io::copy(&mut entry, contents).unwrap();
        }
    }
    files
}

/// Asserts that `files` are those that the problem package format always has, and `extra_paths`.
fn assert_layout(files: &Files, secret_test: &str, description: &str, extra_paths: &[&str]) {
    let common_paths = [
        "input_validators/input_validator.cpp",
        "manifest.json",
        "problem.yaml",
        "submissions/accepted/memoized.cpp",
        "submissions/run_time_error/throws_on_cycle.cpp",
        "submissions/time_limit_exceeded/never_gives_up.cpp",
        "submissions/wrong_answer/repeat_is_cycle.cpp",
    ];
    let mut expected: Vec<String> = common_paths.iter().chain(extra_paths).map(|&path| path.to_owned()).collect();
    for test in ["sample/1", secret_test] {
        expected.extend(["in", "ans", description].map(|extension| format!("data/{test}.{extension}")));
    }
    expected.sort();
    assert_eq!(files.keys().cloned().collect::<Vec<_>>(), expected);
    assert!(files.values().all(|bytes| bytes.ends_with(b"\n") && !bytes.contains(&b'\r')));
    assert!(get_text(files, "problem.yaml").contains("  memory: 2048\n"));
}

const DELAYED_SOLUTION: &str = "submissions/accepted/sets_time_limit.cpp";
const LEGACY_FILES: [&str; 2] = ["problem_statement/problem.en.tex", DELAYED_SOLUTION];

#[test]
fn legacy_layout() {
    let files = write_to_memory(&create_package(), Format::Legacy);
    assert_layout(&files, "secret/1-small/turn", "desc", &LEGACY_FILES);
    assert_eq!(get_text(&files, "data/sample/1.desc"), "It's a <test> & # more\n");
    assert!(!get_text(&files, "problem.yaml").contains("time_limit:"));
}

#[test]
fn version_2025_layout() {
    let files = write_to_memory(&create_package(), Format::Version2025);
    let extra_paths = ["answer_validators/answer_validator.cpp", "statement/problem.en.tex"];
    assert_layout(&files, "secret/1-small/turn", "yaml", &extra_paths);
    assert_eq!(get_text(&files, "data/sample/1.yaml"), "description: 'It''s a <test> & # more'\n");
    assert!(get_text(&files, "problem.yaml").starts_with("problem_format_version: 2025-09\n"));
    assert!(get_text(&files, "problem.yaml").contains("  time_limit: 10\n"));
}

#[test]
fn domjudge_layout_is_a_zip_with_flat_data() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("robot.zip");
    write_package(&create_package(), Format::Domjudge, &path, &Quiet).unwrap();
    let bytes = fs::read(path).unwrap();
    assert_eq!(
        write_to_memory(&create_package(), Format::Domjudge),
        Files::from([("karel.zip".into(), bytes.clone())])
    );

    let files = extract_zip(&bytes);
    assert_layout(
        &files,
        "secret/1-small-turn",
        "desc",
        &[LEGACY_FILES, ["domjudge-problem.ini", "problem.txt"]].concat(),
    );
    assert_eq!(get_text(&files, "domjudge-problem.ini"), "timelimit = 10\n");
    let statement = get_text(&files, "problem.txt");
    assert!(!statement.contains(['\\', '{', '}', '$']), "markup is left in:\n{statement}");
    assert!(statement.ends_with("## Sample output 1\n\n```\n1 1 w\n```\n"));
}

#[test]
fn zip_extension_zips_any_format() {
    let directory = tempdir().unwrap();
    let path = directory.path().join("karel.ZIP");
    write_package(&create_package(), Format::Polygon, &path, &Quiet).unwrap();
    assert_eq!(extract_zip(&fs::read(path).unwrap()), write_to_memory(&create_package(), Format::Polygon));
}

#[test]
fn polygon_contains_every_referenced_file() {
    let files = write_to_memory(&create_package(), Format::Polygon);
    let description = get_text(&files, "problem.xml");
    let paths: Vec<_> = description.split(" path=\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert_eq!(paths.len(), 10);
    for path in paths.into_iter().chain(["tests/01", "tests/01.a", "tests/02", "tests/02.a"]) {
        assert!(files.contains_key(path), "{path}");
    }
    assert!(description.contains(r#""sample: It's a &lt;test> &amp; # more" method="manual" sample="true"/>"#));
    assert!(get_text(&files, "files/validator.cpp").contains("kValid = 0, kInvalid = 3;"));
    assert!(get_text(&files, "statement-sections/english/output.tex").starts_with("For each run, print"));
}

#[test]
fn dmoj_scores_each_secret_group_as_a_batch() {
    let mut package = create_package();
    package.tests.extend([
        create_test(TestGroup::Small, "more"),
        create_test(TestGroup::Format, "wide"),
        create_test(TestGroup::Heavy, "deep"),
    ]);
    let files = write_to_memory(&package, Format::Dmoj);
    let settings = get_text(&files, "init.yml");
    let points: Vec<_> = settings.lines().filter_map(|line| line.strip_prefix("- points: ")).collect();
    assert_eq!(points, ["0  # sample", "33  # 1-small", "33  # 4-format", "34  # 6-heavy"]);
    assert!(
        settings
            .contains("  - {in: tests/turn.in, out: tests/turn.out}\n  - {in: tests/more.in, out: tests/more.out}\n")
    );
    assert_eq!(get_text(&files, "tests/more.out"), "1 1 w\n");
}

#[test]
fn plain_layout() {
    let files = write_to_memory(&create_package(), Format::Plain);
    let expected = ["01-sample-1.ans", "01-sample-1.in", "02-1-small-turn.ans", "02-1-small-turn.in", "manifest.json"];
    assert_eq!(files.keys().collect::<Vec<_>>(), expected);
    assert_eq!(get_text(&files, "02-1-small-turn.ans"), "1 1 w\n");
    let names = list_test_stems(&vec![create_test(TestGroup::Small, "same"); 120], Format::Plain);
    assert!(names.is_sorted_by(|earlier, later| earlier < later));
}

#[test]
fn every_format_states_the_limits() {
    let limits = Limits { time: Duration::from_millis(2500), memory_mib: 256, stack_mib: None };
    let package = Package { limits, ..create_package() };
    let statements = [
        (Format::Legacy, "problem.yaml", "time_multiplier: 5 "),
        (Format::Legacy, DELAYED_SOLUTION, "std::clock() < 0.5 * CLOCKS_PER_SEC"),
        (Format::Legacy, "problem.yaml", "memory: 256\n"),
        (Format::Version2025, "problem.yaml", "time_limit: 2.5\n  time_resolution: 2.5\n  memory: 256\n"),
        (Format::Polygon, "problem.xml", "<time-limit>2500<"),
        (Format::Polygon, "problem.xml", "<memory-limit>268435456<"),
        (Format::Polygon, "statements/english/problem.tex", "{2.5 s}{256 megabytes}"),
        (Format::Dmoj, "init.yml", "2.5 s and 262144 KB"),
    ];
    for (format, path, expected) in statements {
        assert!(
            get_text(&write_to_memory(&package, format), path).contains(expected),
            "{format}: no {expected:?} in {path}"
        );
    }
    let zipped = extract_zip(&write_to_memory(&package, Format::Domjudge)["karel.zip"]);
    assert_eq!(get_text(&zipped, "domjudge-problem.ini"), "timelimit = 2.5\n");
}

#[test]
fn solution_names_are_sanitized_and_unique() {
    let long = format!("{}.c", "x".repeat(300));
    let truncated = format!("{}.c", "x".repeat(80));
    let names = [
        ("memoized.cpp", None, "memoized-2.cpp"),
        ("../../my try (1).PY", None, "my-try-1.py"),
        ("-решение.c++", None, "solution.cpp"),
        ("a/Main.java", Some("Main.java"), "Main.java"),
        ("b/Main.java", Some("Main.java"), "Main-2/Main.java"),
        ("wrong.java", Some("Main.java"), "wrong/Main.java"),
        ("no class.java", Some("no class.java"), "no-class.java"),
        (&long, None, &truncated),
    ];
    let mut package = create_package();
    for (name, required, _) in names {
        package.solutions.push(ExampleSolution {
            dependencies: Vec::new(),
            toolchain: None,
            file_name: name.into(),
            required_name: required.map(str::to_owned),
            source: name.into(),
            verdict: ExpectedVerdict::Accepted,
        });
    }
    let files = write_to_memory(&package, Format::Legacy);
    for (name, _, sanitized) in names {
        assert_eq!(get_text(&files, &format!("submissions/accepted/{sanitized}")), name);
    }
}

#[test]
fn output_is_deterministic() {
    for format in Format::VARIANTS.iter().copied() {
        assert_eq!(write_to_memory(&create_package(), format), write_to_memory(&create_package(), format));
    }
}

#[test]
fn uuid_depends_on_the_contents() {
    let mut other = create_package();
    other.tests[1].answer = "inf\n".into();
    assert_ne!(
        write_to_memory(&create_package(), Format::Legacy)["problem.yaml"],
        write_to_memory(&other, Format::Legacy)["problem.yaml"]
    );
}

#[test]
fn samples_are_valid_and_bundled_solutions_differ() {
    assert_eq!(load_samples().iter().filter(|(case, _)| case.is_valid()).count(), 2);
    let solutions = create_bundled_solutions();
    assert_eq!(solutions.iter().map(|solution| &solution.source).collect::<HashSet<_>>().len(), 4);
}

#[test]
fn existing_destination_is_not_overwritten() {
    let directory = tempdir().unwrap();
    let get_path = |name: &str| directory.path().join(name);
    fs::write(get_path("file"), "mine").unwrap();
    fs::create_dir(get_path("full")).unwrap();
    fs::write(get_path("full/.hidden"), "mine").unwrap();
    symlink("nowhere", get_path("dangling")).unwrap();
    for format in Format::VARIANTS.iter().copied() {
        for name in ["file", "file/", "full", "full/.", "dangling"] {
            assert!(is_already_exists_error(check_new(&get_path(name)).map_err(Error::from)), "{name}");
            assert!(
                is_already_exists_error(write_package(&create_package(), format, &get_path(name), &Quiet)),
                "{name}"
            );
        }
        for path in [get_path("file/below"), get_path("dangling/below"), get_path("missing/.."), "".into()] {
            assert!(matches!(check_new(&path), Err(HarnessError::File { .. })), "{path:?}");
        }
    }
    assert_eq!(list_entries(directory.path()).len(), 3);
    assert_eq!(list_entries(&get_path("full")), [".hidden"]);
    assert_eq!(fs::read(get_path("file")).unwrap(), b"mine");
}

#[test]
fn concurrently_created_file_is_kept() {
    for (format, destination, conflicting_path) in [
        (Format::Domjudge, "karel.zip", "karel.zip"),
        (Format::Legacy, "karel", "karel/problem.yaml"),
        (Format::Legacy, ".", "problem.yaml"),
    ] {
        let directory = tempdir().unwrap();
        let create_conflict = || {
            let path = directory.path().join(conflicting_path);
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, "mine")).is_err()
        };
        let result = write_package(
            &create_package(),
            format,
            &directory.path().join(destination),
            &CallbackMonitor(create_conflict),
        );
        assert!(is_already_exists_error(result), "{destination}");
        assert_eq!(read_tree(directory.path()), Files::from([(conflicting_path.into(), "mine".into())]));
    }
}

#[test]
fn empty_directory_is_filled_not_replaced() {
    let directory = tempdir().unwrap();
    let get_inode = || fs::metadata(directory.path()).unwrap().ino();
    let before = get_inode();
    write_package(&create_package(), Format::Plain, &directory.path().join("."), &Quiet).unwrap();
    assert_eq!(get_inode(), before);
    assert_eq!(list_entries(directory.path()).len(), 5);
}

#[test]
fn missing_parents_are_created_with_default_permissions() {
    let get_mode = |path: &Path| fs::metadata(path).unwrap().mode();
    for format in Format::VARIANTS.iter().copied() {
        let directory = tempdir().unwrap();
        let path = directory.path().join("a/b/karel");
        check_new(&path).unwrap();
        assert!(list_entries(directory.path()).is_empty());
        write_package(&create_package(), format, &path, &Quiet).unwrap();
        assert_eq!(list_entries(directory.path()), ["a"]);

        let reference_path = directory.path().join("ordinary");
        if format == Format::Domjudge { fs::write(&reference_path, "") } else { fs::create_dir(&reference_path) }
            .unwrap();
        assert_eq!(get_mode(&path), get_mode(&reference_path));
    }
}

#[test]
fn failed_rename_leaves_no_files() {
    for format in Format::VARIANTS.iter().copied() {
        let directory = tempdir().unwrap();
        let too_long = directory.path().join("a/b").join("x".repeat(300));
        assert!(matches!(
            write_package(&create_package(), format, &too_long, &Quiet),
            Err(Error::Harness(HarnessError::File { .. }))
        ));
        assert!(list_entries(directory.path()).is_empty());
    }
}

#[test]
fn interruption_leaves_no_files() {
    for format in Format::VARIANTS.iter().copied() {
        for destination in [".", "a/b/karel"] {
            let directory = tempdir().unwrap();
            for max_polls in [0, 3, usize::MAX] {
                let poll_count = AtomicUsize::new(0);
                let monitor = CallbackMonitor(|| poll_count.fetch_add(1, Relaxed) >= max_polls);
                match write_package(&create_package(), format, &directory.path().join(destination), &monitor) {
                    Err(error) if error.is_interruption() => assert!(list_entries(directory.path()).is_empty()),
                    Ok(()) if max_polls > 0 => break,
                    other => panic!("{format}, stopped at {max_polls}: {other:?}"),
                }
            }
        }
    }
}
