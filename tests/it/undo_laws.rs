//! Random projects lose work to generated lines in real bash and git. Undoing gives back the state before,
//! and undoing that gives back the state after. `PROOF_ROUNDS` and `PROOF_SEED` give more.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use bash_confirm::text::{digest, shell_quote};
use fastrand::Rng;

use crate::fixture::Fixture;

const FOLDERS: [&str; 4] = [".", "a", "a/b", "c d"];
const NAMES: [&str; 6] = ["f.txt", "g.md", "h 1.txt", "é\"%41.txt", "new\nline", "data.ign"];

/// `F` and `G` stand for files and `D` for a folder. None makes a new file, which undo would leave.
const LOSSES: [&str; 38] = [
    "rm F",
    "rm -f F G",
    "rm -rf D",
    "rm -rf D/*",
    "find D -type f -name '*.txt' -delete",
    "echo new > F",
    ": > F",
    "sed -i s/^/new/ F",
    "cp F G",
    "mv F G",
    "mv F gone && rm gone",
    "mv D gone && rm -r gone",
    "ln -sf nowhere F",
    "rm -r D && echo file > D",
    "git reset --hard",
    "git reset --hard HEAD~1",
    "git reset --hard side",
    "git reset HEAD~1",
    "git reset --soft HEAD~1",
    "git restore .",
    "git restore --staged --worktree D",
    "git restore --source=side -- D",
    "git checkout -- F",
    "git checkout HEAD~1 -- .",
    "git checkout -f side",
    "git switch --discard-changes side",
    "git rm -rf D",
    "git clean -fd",
    "git clean -fdx",
    "git clean -fX",
    "cd D && git clean -fdx",
    "git stash drop",
    "git stash clear",
    "git stash -u && git stash drop",
    "git add -A && git commit -m All && git reset --hard HEAD~1",
    "git branch -D side",
    "git branch -f side HEAD",
    "git rebase --autostash -X theirs side || git rebase --abort",
];

struct Project {
    fixture: Fixture,
    rng: Rng,
}

impl Project {
    fn any_path(&mut self) -> PathBuf {
        let folder = self.fixture.project.join(self.rng.choice(FOLDERS).unwrap());
        fs::create_dir_all(&folder).unwrap();
        match self.rng.usize(..12) {
            0 => folder.join(OsStr::from_bytes(b"latin-\xe9")),
            _ => folder.join(self.rng.choice(NAMES).unwrap()),
        }
    }

    fn scribble(&mut self, count: usize) {
        for _ in 0..count {
            let path = self.any_path();
            _ = fs::remove_file(&path);
            match self.rng.usize(..10) {
                0 => {}
                1 => symlink(self.rng.choice(["../README.md", "/nowhere/at/all"]).unwrap(), path)
                    .unwrap(),
                kind => {
                    let size = [0, 40_000].get(kind - 2).copied().unwrap_or(12);
                    fs::write(
                        &path,
                        (0..size).map(|_| self.rng.alphanumeric()).collect::<String>(),
                    )
                    .unwrap();
                    fs::set_permissions(
                        path,
                        Permissions::from_mode(self.rng.choice([0o644, 0o755]).unwrap()),
                    )
                    .unwrap();
                }
            }
        }
    }

    fn new(seed: u64) -> Project {
        let mut project = Project { fixture: Fixture::new(), rng: Rng::with_seed(seed) };
        project.fixture.write(".gitignore", "*.ign\n");
        project.fixture.git(&["clean", "-fdxq"]);
        let git = |project: &Project, line: &str| {
            project.fixture.git(&line.split(' ').collect::<Vec<_>>())
        };
        for step in ["branch side", "switch -q side", "switch -q main", "status"] {
            project.scribble(6);
            git(&project, "add -A");
            git(&project, "commit -q --allow-empty -m Step");
            git(&project, step);
        }
        for message in ["one", "two"] {
            project.scribble(2);
            project.fixture.write("README.md", message);
            git(&project, &format!("stash -qu -m {message}"));
        }
        project.scribble(5);
        git(&project, "add -A");
        project.scribble(8);
        ["a/b/kept.ign", "c d/kept.ign", "a/private.ign"]
            .iter()
            .for_each(|name| project.fixture.write(name, name));
        fs::set_permissions(project.fixture.path("a/private.ign"), Permissions::from_mode(0o600))
            .unwrap();
        fs::create_dir_all(project.fixture.path("a/empty")).unwrap();
        fs::set_permissions(project.fixture.path("a/empty"), Permissions::from_mode(0o750))
            .unwrap();
        project
    }

    fn line(&mut self, pattern: &str) -> String {
        let files = files_in(&self.fixture.project)
            .into_iter()
            .filter(|(_, state)| state.starts_with("file"));
        let names: Vec<_> = files
            .filter_map(|(path, _)| {
                Some(path.strip_prefix(&self.fixture.project).ok()?.to_str()?.to_owned())
            })
            .collect();
        let names: Vec<_> = names.into_iter().filter(|name| !name.starts_with('.')).collect();
        let mut any_file = || shell_quote(self.rng.choice(&names).unwrap()).into_owned();
        let (first, second) = (any_file(), any_file());
        let folder = shell_quote(self.rng.choice(&FOLDERS[1..]).unwrap()).into_owned();
        let word = |word: &str| match word {
            "F" => first.clone(),
            "G" => second.clone(),
            "D" | "D/*" => word.replace('D', &folder),
            word => word.to_owned(),
        };
        pattern.split(' ').map(word).collect::<Vec<_>>().join(" ")
    }

    /// Every file, link and mode, with the index, the refs and the stashes.
    fn state(&self) -> BTreeMap<PathBuf, String> {
        let mut state = files_in(&self.fixture.project);
        let questions: [&[&str]; 4] = [
            &["ls-files", "-s"],
            &["for-each-ref"],
            &["stash", "list", "--format=%H %gs"],
            &["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"],
        ];
        state.extend(questions.map(|question| (question[0].into(), self.fixture.git(question))));
        state
    }

    #[track_caller]
    fn expect(&self, wanted: &BTreeMap<PathBuf, String>, what: &str) {
        let found = self.state();
        // Git makes and removes the folders of its files by itself.
        let is_git_s = |state: Option<&String>| {
            what.contains("git ") && state.is_none_or(|it| it == "folder 755")
        };
        let differing =
            found.keys().chain(wanted.keys()).map(|path| (path, found.get(path), wanted.get(path)));
        let differing = differing.filter(|(_, found, wanted)| {
            found != wanted && !(is_git_s(*found) && is_git_s(*wanted))
        });
        let differing: Vec<_> = differing.collect();
        assert!(differing.is_empty(), "{what}: found, and wanted: {differing:#?}");
    }
}

fn files_in(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|it| it.unwrap().path())
        .filter(|it| !it.ends_with(".git"))
    {
        let found = path.symlink_metadata().unwrap();
        let mode = found.permissions().mode() & 0o7777;
        let state = if found.is_dir() {
            files.extend(files_in(&path));
            format!("folder {mode:o}")
        } else if found.is_symlink() {
            format!("link {:?}", fs::read_link(&path).unwrap())
        } else {
            format!("file {mode:o} {}", digest(fs::read(&path).unwrap()))
        };
        files.insert(path, state);
    }
    files
}

#[test]
fn undo_gives_back_the_state_before_and_its_undoing_the_state_after() {
    let number = |name, usual| std::env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (first, rounds) =
        (number("PROOF_SEED", 0), number("PROOF_ROUNDS", 2 * LOSSES.len() as u64));
    let has_loss = |seed: u64| {
        let mut project = Project::new(seed);
        let mut line = project.line(LOSSES[seed as usize % LOSSES.len()]);
        if seed as usize / LOSSES.len() % 2 == 1 {
            // These only delete, so they make nothing new wherever the first has left things.
            let second = project.rng.choice(&LOSSES[..3]).unwrap();
            line = format!("({line}); {}", project.line(second));
        }
        let (what, before) = (format!("seed {seed}: {line}"), project.state());
        let ran = project.fixture.approve_and_run(&line);
        let after = project.state();
        assert_ne!(ran.code, 126, "{what}: {ran:?}");
        if after != before {
            for wanted in [&before, &after, &before] {
                let undone = project.fixture.run(&["undo", "--yes"]);
                assert_eq!(undone.code, 0, "{what}: {undone:?}");
                project.expect(wanted, &format!("{what}\n{}", undone.stdout));
            }
        }
        after != before
    };
    let outcomes =
        (first..first + rounds).map(|seed| std::panic::catch_unwind(|| has_loss(seed)).ok());
    let outcomes: Vec<_> = outcomes.collect();
    assert!(!outcomes.contains(&None), "the failures are above");
    let losses = outcomes.iter().filter(|it| **it == Some(true)).count() as u64;
    assert!(losses * 10 >= rounds * 8, "only {losses} of {rounds} lines lost anything");
}
