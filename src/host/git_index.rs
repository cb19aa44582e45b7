//! A glance at git's index (`gitformat-index(5)`), where starting git would cost more than the whole check.

use std::cell::RefCell;
use std::fs::Metadata;
use std::io::{ErrorKind, Read};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Repository, read_text};
use crate::os;

/// Ten numbers of 32 bits start each entry: two times, device, inode, mode, owner, group and size.
const STAT_BYTES: usize = 40;
const EXTENDED_FLAG: u8 = 0x40;

thread_local! {
    /// A walk asks about many folders of one repository.
    static LAST_READ: RefCell<Option<Rc<GitIndex>>> = const { RefCell::new(None) };
}

#[derive(Default)]
pub struct GitIndex {
    top: PathBuf,
    /// When it was written.
    written: (i64, i64),
    names: Vec<u8>,
    /// Sorted by name.
    entries: Vec<(Range<usize>, [u8; STAT_BYTES])>,
}

impl GitIndex {
    /// `None` if it cannot be read, and for a split index, whose entries lie in another file.
    pub fn of(repository: &Repository) -> Option<Rc<GitIndex>> {
        let top = repository.top.clone();
        let mut file = match os::open_regular(&repository.git_folder().join("index")) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Some(GitIndex { top, ..GitIndex::default() }.into());
            }
            opened => opened.ok()?,
        };
        let written = file.metadata().map(|it| (it.mtime(), it.mtime_nsec())).ok()?;
        let is_current = |last: &Rc<GitIndex>| last.top == top && last.written == written;
        if let Some(last) = LAST_READ.with_borrow(Clone::clone).filter(is_current) {
            return Some(last);
        }
        let (mut index, mut bytes) = (GitIndex { top, written, ..GitIndex::default() }, Vec::new());
        file.read_to_end(&mut bytes).ok()?;
        let settings = read_text(&repository.settings_file(), 1 << 20).unwrap_or_default();
        let is_sha256 = |line: &str| line.contains("objectformat") && line.contains("sha256");
        index.parse(&bytes, if settings.lines().any(is_sha256) { 32 } else { 20 })?;
        let index = Rc::new(index);
        LAST_READ.set(Some(index.clone()));
        Some(index)
    }

    fn parse(&mut self, bytes: &[u8], id_bytes: usize) -> Option<()> {
        let (header, mut rest) = bytes.strip_prefix(b"DIRC")?.split_at_checked(8)?;
        let (version, count) = (number(header, 0), number(header, 1));
        (2..=4).contains(&version).then_some(())?;
        let mut previous = 0..0;
        for _ in 0..count {
            let is_extended = rest.get(STAT_BYTES + id_bytes)? & EXTENDED_FLAG != 0;
            let mut at = STAT_BYTES + id_bytes + if is_extended { 4 } else { 2 };
            let start = self.names.len();
            if version == 4 {
                // The name starts like the one before, less so many bytes.
                let mut dropped = usize::from(rest.get(at)? & 0x7f);
                while rest[at] & 0x80 != 0 {
                    at += 1;
                    dropped = (dropped + 1).checked_mul(128)? | usize::from(rest.get(at)? & 0x7f);
                }
                at += 1;
                let kept = previous.len().checked_sub(dropped).filter(|&kept| kept <= 4096)?;
                self.names.extend_from_within(previous.start..previous.start + kept);
            }
            let end = at + rest.get(at..)?.iter().position(|&byte| byte == 0)?;
            self.names.extend_from_slice(&rest[at..end]);
            previous = start..self.names.len();
            self.entries.push((previous.clone(), *rest.first_chunk()?));
            rest =
                rest.get(if version == 4 { end + 1 } else { (end + 1).next_multiple_of(8) }..)?;
        }
        while rest.len() > id_bytes {
            let (extension, after) =
                rest.split_at_checked(8).filter(|_| !rest.starts_with(b"link"))?;
            rest = after.get(number(extension, 1) as usize..)?;
        }
        Some(())
    }

    /// The first entry whose name is not before `name`.
    fn first_from(&self, name: &[u8]) -> Option<(&[u8], &[u8])> {
        let at = self.entries.partition_point(|(own, _)| &self.names[own.clone()] < name);
        self.entries.get(at).map(|(name, stat)| (&self.names[name.clone()], &stat[..]))
    }

    fn name_of<'a>(&self, path: &'a Path) -> &'a [u8] {
        path.strip_prefix(&self.top).unwrap_or(path).as_os_str().as_bytes()
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn lists(&self, file: &Path) -> bool {
        self.first_from(self.name_of(file)).is_some_and(|(name, _)| name == self.name_of(file))
    }

    pub fn has_under(&self, folder: &Path) -> bool {
        let start = [self.name_of(folder), b"/"].concat();
        self.first_from(&start).is_some_and(|(name, _)| name.starts_with(&start))
    }

    /// Whether `file` is as git last saw it, so that git holds its content. In doubt, it is not.
    pub fn holds(&self, file: &Path, now: &Metadata) -> bool {
        let wanted = self.name_of(file);
        let Some((_, stat)) = self.first_from(wanted).filter(|(name, _)| *name == wanted) else {
            return false;
        };
        let seen = [0, 1, 2, 3, 9].map(|field| number(stat, field));
        let times =
            [now.ctime(), now.ctime_nsec(), now.mtime(), now.mtime_nsec(), now.size() as i64];
        // A change within the same tick of the clock would not show.
        seen == times.map(|it| it as u32) && (now.mtime(), now.mtime_nsec()) < self.written
    }
}

fn number(bytes: &[u8], field: usize) -> u32 {
    bytes[field * 4..].first_chunk().map_or(0, |bytes| u32::from_be_bytes(*bytes))
}
