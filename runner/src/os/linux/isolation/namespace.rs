//! A mount namespace in which everything is read-only, and the workspace and `/tmp` are a private tmpfs.
//!
//! The private `/tmp` hides the real one, so whatever the process may read there is mounted inside it again.
//! A short-lived child builds the namespace. We keep it by its descriptors, and each process enters it.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::fs::{self, File};
use std::io;
use std::ops::Bound;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, FileType, fstat};
use rustix::mount::{
    MountFlags, MountPropagationFlags, MoveMountFlags, OpenTreeFlags, mount, mount_change, move_mount, open_tree,
};
use rustix::process::{getegid, geteuid};
use rustix::thread::move_into_link_name_space;

use crate::os::linux::spawn::run_in_child;
use crate::sandbox::Access;
use crate::workspace::{TEMPORARY_DIRECTORY, WORKING_DIRECTORY, create_subdirectories};

/// The directories that the private temporary directory replaces.
const PRIVATE_DIRECTORIES: [&str; 2] = ["/tmp", "/dev/shm"];

/// A command sees this many of the newest entries of each, besides its own directory.
const MAX_SHARED_ENTRIES: usize = 500;

pub struct Namespace {
    /// The user namespace, unless we are root, and then the mount namespace.
    namespaces: Vec<File>,
    /// A writable mount of the tmpfs that is attached nowhere. Nothing of the user's is mounted inside it.
    root: OwnedFd,
    /// Relative to the temporary directory.
    mount_points: BTreeSet<PathBuf>,
}

impl Namespace {
    /// The process's working directory will be at `directory`.
    pub fn create(directory: &Path, access: &Access) -> io::Result<Self> {
        let (user_id, group_id) = (geteuid(), getegid());
        let user_flag = if user_id.is_root() { 0 } else { libc::CLONE_NEWUSER };
        let mut namespace = None;
        run_in_child(libc::CLONE_NEWNS | libc::CLONE_FILES | user_flag, || {
            let mut namespaces = Vec::new();
            if !user_id.is_root() {
                fs::write("/proc/self/setgroups", "deny")?;
                fs::write("/proc/self/uid_map", format!("{0} {0} 1", user_id.as_raw()))?;
                fs::write("/proc/self/gid_map", format!("{0} {0} 1", group_id.as_raw()))?;
                namespaces.push(File::open("/proc/self/ns/user")?);
            }
            namespaces.push(File::open("/proc/self/ns/mnt")?);
            let (root, mount_points) = arrange_mounts(directory, access)?;
            namespace = Some(Self { namespaces, root, mount_points });
            Ok(())
        })?;
        Ok(namespace.expect("the child has succeeded"))
    }

    /// Moves the calling process into the namespace.
    pub fn enter(&self) -> io::Result<()> {
        Ok(self.namespaces.iter().try_for_each(|namespace| move_into_link_name_space(namespace.as_fd(), None))?)
    }

    pub fn get_root(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.root.as_raw_fd()).into()
    }

    pub fn find_mount_point(&self, relative_path: &Path) -> Option<&Path> {
        let mut following = self.mount_points.range::<Path, _>((Bound::Included(relative_path), Bound::Unbounded));
        following.next().map(PathBuf::as_path).filter(|mount_point| mount_point.starts_with(relative_path))
    }

    pub fn count_mount_points(&self) -> usize {
        self.mount_points.len()
    }

    /// Whether the process can create `path`, which then exists only in its private temporary directory.
    pub fn is_private(&self, path: &Path) -> bool {
        let relative_path = PRIVATE_DIRECTORIES.iter().find_map(|directory| path.strip_prefix(directory).ok());
        relative_path.is_some_and(|path| path.iter().count() <= 1 && !self.mount_points.contains(path))
    }
}

/// Returns [`Namespace::root`] and [`Namespace::mount_points`].
fn arrange_mounts(directory: &Path, access: &Access) -> io::Result<(OwnedFd, BTreeSet<PathBuf>)> {
    mount_change("/", MountPropagationFlags::REC | MountPropagationFlags::PRIVATE)?;
    // Polling enforces the limit. This size bounds what can be written between two polls.
    let options = CString::new(format!("size={},nr_inodes=200000,mode=700", 2 * access.max_file_bytes()))?;
    mount("tmpfs", directory, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, &*options)?;
    create_subdirectories(directory)?;

    // What is cloned before the file system becomes read-only stays writable.
    let root = clone_mount(CWD, directory)?;
    let mut writable = vec![(directory, clone_mount(CWD, &directory.join(WORKING_DIRECTORY))?)];
    if let Some(output_directory) = access.output_directory() {
        writable.push((output_directory, clone_mount(CWD, output_directory)?));
    }
    let mut replacements = Vec::new();
    for path in PRIVATE_DIRECTORIES.iter().flat_map(fs::canonicalize) {
        let replacement = clone_mount(CWD, &directory.join(TEMPORARY_DIRECTORY))?;
        replacements.push((File::open(&path)?, list_shared_paths(&path, access), replacement, path));
    }
    make_everything_read_only()?;

    let mut mount_points = BTreeSet::new();
    for (hidden_directory, shared_paths, replacement, path) in &replacements {
        attach_mount(replacement, path)?;
        for relative_path in shared_paths {
            // Other programs remove their temporary files at any moment.
            if let Ok(shared) = clone_mount(hidden_directory, relative_path)
                && attach_mount(&shared, &path.join(relative_path)).is_ok()
            {
                mount_points.insert(relative_path.clone());
            }
        }
        mount_points.extend(writable.iter().flat_map(|(target, _)| target.strip_prefix(path)).map(Path::to_owned));
    }
    for (target, mount) in &writable {
        attach_mount(mount, target)?;
    }
    Ok((root, mount_points))
}

/// The paths in `hidden_directory` that the process may read, relative to it.
fn list_shared_paths(hidden_directory: &Path, access: &Access) -> BTreeSet<PathBuf> {
    let make_relative = |path: &PathBuf| path.strip_prefix(hidden_directory).ok().map(Path::to_owned);
    match access {
        Access::Submission { readable } | Access::Build { readable, .. } => {
            readable.iter().filter_map(make_relative).collect()
        }
        Access::Command { mirror } => {
            let entries = fs::read_dir(hidden_directory).into_iter().flatten().flatten();
            let entries = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"karel-run-"));
            let mut entries: Vec<_> = entries
                .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.file_name())))
                .collect();
            entries.sort();
            let own_entry = make_relative(&mirror.directory).and_then(|path| Some(path.iter().next()?.into()));
            entries.into_iter().rev().take(MAX_SHARED_ENTRIES).map(|(_, name)| name.into()).chain(own_entry).collect()
        }
    }
}

fn clone_mount(base: impl AsFd, path: &Path) -> io::Result<OwnedFd> {
    let flags = OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC | OpenTreeFlags::AT_RECURSIVE;
    Ok(open_tree(base, path, flags)?)
}

/// Creates `target` first if it is missing, as it is inside the private temporary directory.
fn attach_mount(mount: &OwnedFd, target: &Path) -> io::Result<()> {
    if FileType::from_raw_mode(fstat(mount)?.st_mode).is_dir() {
        fs::create_dir_all(target)?;
    } else {
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        File::create_new(target)?;
    }
    Ok(move_mount(mount, "", CWD, target, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?)
}

fn make_everything_read_only() -> io::Result<()> {
    let attributes = libc::mount_attr { attr_set: libc::MOUNT_ATTR_RDONLY, attr_clr: 0, propagation: 0, userns_fd: 0 };
    let (root, size) = (c"/".as_ptr(), size_of_val(&attributes));
    // SAFETY: `root` is a C string, and `attributes` is a live structure of `size` bytes.
    let result = unsafe {
        libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, root, libc::AT_RECURSIVE, &raw const attributes, size)
    };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
