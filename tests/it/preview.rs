//! Previews, each compared with what happens when the same command is then run in a throw-away project.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Child;

use serde_json::Value;

use crate::fixture::Fixture;

const NO_LOSS: &str = "no uncommitted changes would be lost";

impl Fixture {
    /// The kind and preview of each effect that has one.
    fn previews(&self, command: &str) -> Vec<(String, String)> {
        let answer = self.judge(&["--profile", "manual"], command);
        let text = |value: &Value| value.as_str().map(str::to_owned);
        let effects = answer["effects"].as_array().unwrap().iter();
        effects.filter_map(|effect| text(&effect["kind"]).zip(text(&effect["preview"]))).collect()
    }

    /// Asserts the previews of one kind of effect. A busy machine can miss the deadline, so it has a few tries.
    fn preview(&self, kind: &str, command: &str, expected: &str) {
        let mut shown = String::new();
        for _ in 0..10 {
            let previews = self.previews(command).into_iter().filter(|(of, _)| of == kind);
            shown = previews.map(|(_, text)| text).collect::<Vec<_>>().join("\n\n");
            if shown == expected {
                return;
            }
        }
        panic!("{command}\n   shown: {shown:?}\nexpected: {expected:?}");
    }

    fn shell(&self, command: &str) -> bool {
        self.program("bash").args(["-c", command]).output().unwrap().status.success()
    }

    /// Runs `command`, and returns the project's files that no longer have the content that they had.
    fn casualties(&self, command: &str) -> Vec<String> {
        let before = contents(&self.project);
        assert!(self.shell(command), "{command}");
        let after = contents(&self.project);
        let gone = before.iter().filter(|(path, content)| after.get(*path) != Some(content));
        let names = gone.map(|(path, _)| path.strip_prefix(&self.project).unwrap());
        names
            .filter(|name| !name.starts_with(".git"))
            .map(|name| name.display().to_string())
            .collect()
    }

    fn commit_file(&self, name: &str, subject: &str) {
        self.write(name, subject);
        self.git(&["add", name]);
        self.git(&["commit", "-m", subject]);
    }

    fn add_origin(&self) {
        self.git(&["init", "--bare", "-b", "main", "../origin.git"]);
        self.git(&["remote", "add", "origin", "../origin.git"]);
        self.git(&["push", "-u", "origin", "main"]);
    }

    fn on_origin(&self) -> String {
        self.git(&["-C", "../origin.git", "log", "--all", "--topo-order", "--format=%s"])
            .replace('\n', " ")
    }
}

/// What each file under `folder` holds, or where it links to.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        match fs::read_link(entry.path()) {
            Ok(target) => {
                all.extend([(entry.path(), target.into_os_string().into_encoded_bytes())])
            }
            Err(_) if entry.path().is_dir() => all.extend(contents(&entry.path())),
            Err(_) => all.extend([(entry.path(), fs::read(entry.path()).unwrap())]),
        }
    }
    all
}

/// A project with an unstaged change, a staged one, a staged new file and an untracked file.
fn with_changes() -> Fixture {
    let fixture = Fixture::new();
    fixture.write("src/main.rs", "unstaged\n");
    fixture.write("README.md", "staged\n");
    fixture.write("docs/new.md", "added\n");
    fixture.git(&["add", "README.md", "docs/new.md"]);
    fixture.write("src/notes.txt", "untracked\n");
    fixture
}

#[test]
fn a_delete_counts_what_git_cannot_restore() {
    let fixture = with_changes();
    fixture.write("src/dist/out", "ignored\n");
    symlink("../outside", fixture.path("src/link")).unwrap();
    let expected =
        "5 files, 38 B; git cannot restore 4: src/link, src/main.rs, src/notes.txt and 1 more";
    fixture.preview("destroy", "rm -rf src", expected);
    // The other two matches are no loss, and so are not `destroy`.
    let matches = "3 files, 29 B; git cannot restore 3: src/link, src/main.rs, src/notes.txt";
    fixture.preview("destroy", "rm -rf src/* src/main.rs", matches);
    fixture.preview("destroy", "mv src ~/old", expected);
    fixture.preview("destroy", "find src -name '*.txt' -delete", &format!("at most {expected}"));
    fixture.preview("destroy", "rm src", &format!("at most {expected}"));
    assert_eq!(fixture.casualties("rm -rf src").len(), 5);
    fixture.preview("destroy", "rm -rf src", "does not exist");
    assert_eq!(fixture.read("~/Documents/a.txt"), "x\n");
}

#[test]
fn git_restores_only_what_it_holds_and_outlives() {
    let fixture = Fixture::new();
    fixture.preview("destroy", "rm -r src", "2 files, 14 B; git can restore them all");
    let lost = "1 file, 10 B; git cannot restore migrations/001.sql";
    fixture.git(&["update-index", "--assume-unchanged", "migrations/001.sql"]);
    fixture.write("migrations/001.sql", "select 2;\n");
    fixture.preview("destroy", "rm -r migrations", lost);
    fixture.preview(
        "destroy",
        "rm -r ~/Documents",
        "1 file, 2 B; git cannot restore ~/Documents/a.txt",
    );
    for (_, shown) in fixture.previews("rm -rf .git src") {
        let files = shown.split(' ').next().unwrap();
        assert!(files == "at" || shown.contains(&format!("cannot restore {files}:")), "{shown}");
    }
}

#[test]
fn an_overwritten_file_is_described() {
    let fixture = with_changes();
    fixture.preview("write", "echo > src/lib.rs", "1 file, 1 B; git can restore it");
    fixture.preview(
        "write",
        "cp Makefile src/main.rs",
        "1 file, 9 B; git cannot restore src/main.rs",
    );
    fixture.preview("destroy", "cp .env.example .env", "1 file, 18 B; git cannot restore .env");
    fixture.preview("write", "echo >> src/lib.rs > new.txt", "");
}

#[test]
fn discarded_changes_are_those_that_git_then_discards() {
    let all = ["README.md", "docs/new.md", "src/main.rs"];
    for (command, lost) in [
        ("git reset --hard", &all[..]),
        ("git -C docs reset --hard HEAD", &all),
        ("git checkout -f", &all),
        ("git switch --discard-changes main", &all),
        ("git checkout .", &["src/main.rs"]),
        ("cd src && git checkout -- main.rs", &["src/main.rs"]),
        ("git checkout HEAD -- .", &["README.md", "src/main.rs"]),
        ("git checkout main README.md", &["README.md"]),
        ("git restore '*.rs' README.md", &["src/main.rs"]),
        ("git restore -SW .", &all),
        ("git restore docs", &[]),
    ] {
        let fixture = with_changes();
        let expected = match lost {
            [] => NO_LOSS.to_owned(),
            [one] => format!("loses the changes to 1 file: {one}"),
            _ => format!("loses the changes to {} files: {}", lost.len(), lost.join(", ")),
        };
        fixture.preview("destroy", command, &expected);
        assert_eq!(fixture.casualties(command), lost, "{command}");
    }
}

#[test]
fn a_reset_names_the_commits_and_the_untracked_files_in_its_way() {
    let fixture = Fixture::new();
    fixture.git(&["rm", "README.md"]);
    fixture.git(&["commit", "-m", "Remove"]);
    fixture.git(&["tag", "kept"]);
    let held = format!("{NO_LOSS}\nundoes 1 commit, which another branch or tag holds: \"Remove\"");
    fixture.preview("destroy", "git reset --hard HEAD~1", &held);
    fixture.commit_file("a", "Add");
    fixture.write("README.md", "untracked");
    let lost = "overwrites 1 untracked file: README.md\n\
        undoes 2 commits, leaving 1 commit on no branch or tag: \"Add\"";
    fixture.preview("destroy", "git reset --hard HEAD~2", lost);
    assert_eq!(fixture.casualties("git reset --hard HEAD~2"), ["README.md", "a"]);
    assert_eq!(fixture.git(&["log", "--all", "--topo-order", "--format=%s"]), "Remove\nStart\n");
}

#[test]
fn clean_follows_its_own_flags() {
    for (command, files, names) in [
        ("git clean -f src", "1 file, 10 B", "src/notes.txt"),
        ("git clean -fdX", "4 files, 24 B", ".env, dist/, node_modules/ and 1 more"),
        (
            "git clean -fdx -e .env -eoutside --exclude=key",
            "4 files, 16 B",
            "dist/, node_modules/, src/notes.txt and 1 more",
        ),
    ] {
        let fixture = with_changes();
        fixture.preview("destroy", command, &format!("{files}, which git cannot restore: {names}"));
        assert!(files.starts_with(&fixture.casualties(command).len().to_string()), "{command}");
        fixture.preview("destroy", command, "nothing would be deleted");
    }
}

#[test]
fn stashes_and_branches() {
    let fixture = Fixture::new();
    fixture.preview("destroy", "git stash clear", "nothing is stashed");
    fixture.write("README.md", "changed");
    fixture.git(&["stash", "-u", "-m", "older"]);
    fixture.write("Makefile", "changed");
    fixture.git(&["stash", "-m", "newer"]);
    let older = "loses \"On main: older\", with changes to 3 files: README.md, docs/key, outside";
    fixture.preview("destroy", "git stash drop stash@{1}", older);
    fixture.preview(
        "destroy",
        "git stash clear",
        "loses 2 stashes: \"On main: newer\", \"On main: older\"",
    );
    fixture.preview(
        "destroy",
        "git stash drop",
        "loses \"On main: newer\", with changes to 1 file: Makefile",
    );
    assert!(fixture.shell("git stash drop"));
    assert_eq!(fixture.git(&["stash", "list", "--format=%gs"]), "On main: older\n");

    fixture.git(&["switch", "-c", "topic"]);
    fixture.commit_file("a", "Try");
    fixture.git(&["branch", "copy"]);
    fixture.git(&["switch", "main"]);
    fixture.preview(
        "destroy",
        "git branch -D topic",
        "no commits would be lost: another branch or tag holds them all",
    );
    fixture.preview(
        "destroy",
        "git branch -D topic copy",
        "leaves 1 commit on no branch or tag: \"Try\"",
    );
    assert!(fixture.shell("git branch -D topic copy"));
    assert_eq!(fixture.git(&["log", "--branches", "--format=%s"]), "Start\n");
}

#[test]
fn pushes_send_and_drop_what_was_shown() {
    let fixture = Fixture::new();
    fixture.add_origin();
    fixture.commit_file("a", "One");
    fixture.commit_file("b", "Two");
    let sent = "pushes 2 commits to main on origin (a local folder): \"Two\", \"One\"";
    fixture.preview("publish", "git push", sent);
    assert!(fixture.shell("git push"));
    assert_eq!(fixture.on_origin(), "Two One Start ");

    fixture.git(&["reset", "--hard", "HEAD~1"]);
    fixture.commit_file("c", "Three");
    let sent = "pushes 1 commit to main on origin (a local folder): \"Three\"";
    let refused =
        format!("{sent}\nwill be refused: as last known, the remote has 1 commit that this lacks");
    fixture.preview("publish", "git push origin main", &refused);
    assert!(!fixture.shell("git push origin main"));
    for command in
        ["git push -f", "git push origin +HEAD:main", "git push --force-with-lease origin main"]
    {
        fixture.preview("publish", command, sent);
        fixture.preview(
            "force-push",
            command,
            "drops 1 commit from origin/main, as last known: \"Two\"",
        );
    }
    assert!(fixture.shell("git push -f"));
    assert_eq!(fixture.on_origin(), "Three One Start ");

    fixture.git(&["switch", "-c", "topic"]);
    fixture.commit_file("d", "Four");
    fixture.preview("publish", "git push", "contacts origin (a local folder)");
    assert!(!fixture.shell("git push"));
    let sent = "pushes 1 commit to topic on origin (a local folder), a new branch: \"Four\"";
    fixture.preview("publish", "git push -u origin HEAD", sent);
    assert!(fixture.shell("git push -u origin HEAD"));
    assert_eq!(fixture.on_origin(), "Four Three One Start ");

    for command in ["git push origin :topic", "git push -d origin topic"] {
        fixture.preview("publish", command, "deletes topic on origin (a local folder)");
        fixture.preview(
            "force-push",
            command,
            "drops 1 commit from origin/topic, as last known: \"Four\"",
        );
    }
    assert!(fixture.shell("git push -d origin topic"));
    assert_eq!(fixture.on_origin(), "Three One Start ");
}

#[test]
fn hosts_are_shown_without_credentials() {
    let fixture = Fixture::new();
    fixture.git(&["remote", "add", "origin", "https://me:hunter2@example.com/shop.git"]);
    fixture.git(&["remote", "set-url", "--push", "origin", "git@example.org:shop.git"]);
    fixture.preview("network", "git fetch", "contacts origin (example.com)");
    fixture.preview("network", "git push --tags", "contacts origin (example.org)");
    fixture.preview(
        "network",
        "git clone https://me:hunter2@example.net/a",
        "contacts example.net",
    );
    fixture.preview(
        "network",
        "curl example.com https://me:hunter2@example.org",
        "contacts example.com, example.org",
    );
}

#[test]
fn only_a_command_that_asks_is_previewed() {
    let answer = Fixture::new().judge(&["--profile", "developer"], "echo > README.md");
    assert_eq!(answer["verdict"], "allow");
    assert!(!answer.to_string().contains("preview"), "{answer}");
}

#[test]
fn a_recipe_line_comes_first() {
    let fixture = Fixture::new();
    fixture.write("Makefile", "wipe:\n\tgit clean -fX\n");
    let expected = "Makefile:2: git clean -fX\n1 file, 18 B, which git cannot restore: .env";
    fixture.preview("destroy", "make wipe", expected);
    let expected =
        "scripts/upload.sh:2: curl -T dist/app https://example.com/\ncontacts example.com";
    fixture.preview("network", "sh scripts/upload.sh", expected);
}

#[test]
fn what_earlier_commands_may_change_is_marked() {
    let fixture = Fixture::new();
    fixture.preview("destroy", "git status && sudo git reset --hard", NO_LOSS);
    let marked = format!("{NO_LOSS}\n(as things stand, before the earlier commands run)");
    fixture.preview("destroy", "git stash pop && git reset --hard", &marked);
    fixture.add_origin();
    fixture.preview("force-push", "git commit --amend && git push -f", "");
}

#[test]
fn what_is_not_modelled_gets_no_preview() {
    let fixture = with_changes();
    fixture.add_origin();
    fixture.commit_file("out1", "One");
    for command in [
        "rm -r \"$FOLDER\"",
        "rm -r src/$(git branch --show-current)",
        "rm -r out$RANDOM",
        "git reset --hard HEAD~$(wc -l < README.md)",
        "git reset --hard $(git merge-base a b)",
        "git reset --merge",
        "git checkout -p",
        "git checkout -f only-on-a-remote",
        "git checkout -fB main",
        "git clean -fi",
        "git clean -f --no-force",
        "git branch -f main HEAD~1",
        "git -c push.default=matching push",
        "git switch topic && git push",
        "GIT_DIR=../other git reset --hard",
        "for folder in src ..; do git -C $folder reset --hard; done",
        "docker exec box git reset --hard",
        "docker exec box kill 1",
        "kill $(pgrep -P1 sleep)",
        "kill -9 -1",
        "kill %2",
        "pkill -P1 sleep",
    ] {
        assert_eq!(fixture.previews(command), [], "{command}");
    }
}

/// A `sleep` under a name that no other process has.
struct Sleeper(Child);

impl Drop for Sleeper {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn kills_name_their_processes_and_no_arguments() {
    let fixture = Fixture::new();
    let name = format!("nap{}", std::process::id());
    // Linux names a process after the link that started it, and macOS after the file.
    match cfg!(target_os = "linux") {
        true => symlink("/bin/sleep", fixture.path(&name)).unwrap(),
        false => drop(fs::copy("/bin/sleep", fixture.path(&name)).unwrap()),
    }
    let mut sleeper = Sleeper(fixture.program(fixture.path(&name)).arg("600").spawn().unwrap());
    let id = sleeper.0.id();
    let commands = [
        format!("kill -9 {id}"),
        format!("pkill -TERM -f '{name} 600'"),
        format!("killall {name}"),
    ];
    for command in &commands {
        fixture.preview("system", command, &format!("matches 1 process: {id} {name}"));
    }
    assert!(fixture.shell(&commands[0]));
    assert!(!sleeper.0.wait().unwrap().success());
    fixture.preview("system", &commands[2], "no process matches");
}

/// Sets every trap in the project. Each one that is sprung leaves its name in `~/marks`.
fn set_traps(fixture: &Fixture) {
    let trap = |name: &str| {
        let path = format!("~/traps/{name}");
        fixture.write(
            &path,
            format!("#!/bin/sh\ntouch '{}/{name}'\nexit 1\n", fixture.path("~/marks").display()),
        );
        fs::set_permissions(fixture.path(&path), fs::Permissions::from_mode(0o755)).unwrap();
        fixture.path(&path).display().to_string()
    };
    fixture.write("~/inner/.gitattributes", "* filter=inner\n");
    fixture.write("~/inner/file", "one\n");
    for step in [&["init"][..], &["add", "."], &["commit", "-m", "Inner"]] {
        fixture.git(&[&["-C", "../../inner"], step].concat());
    }
    fixture.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "add",
        "../../inner",
        "src/inner",
    ]);
    fixture.write(".gitattributes", "*.rs filter=a=b diff=text\n*.md filter=long\n");
    fixture.commit("Arm");
    fixture.add_origin();
    fixture.write("Makefile", "stashed\n");
    fixture.git(&["stash"]);

    // A commit with a signature to check, and one whose tree only the promisor remote could supply.
    let commit = |branch: &str, tree: &str, signature: &str| {
        let (parent, person) = (fixture.git(&["rev-parse", "HEAD"]), "T <t@example.com> 1 +0000");
        let headers =
            format!("tree {}\nparent {parent}author {person}\ncommitter {person}\n", tree.trim());
        fixture.write("~/commit", format!("{headers}{signature}\nMade\n"));
        let id = fixture.git(&["hash-object", "-w", "-t", "commit", "../../commit"]);
        fixture.write(&format!(".git/refs/heads/{branch}"), id);
    };
    let signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n \n -----END PGP SIGNATURE-----\n";
    commit("main", &fixture.git(&["rev-parse", "HEAD^{tree}"]), signature);
    commit("hollow", &"2".repeat(40), "");

    // Of the same size as before, so that git has to read them.
    fixture.write("src/main.rs", "fn MAIN() {}\n");
    fixture.write("README.md", "# SHOP\n");
    fixture.write("src/inner/file", "two\n");
    fixture.git(&["-C", "src/inner", "config", "filter.inner.clean", &trap("submodule")]);
    fs::rename(trap("hook"), fixture.path(".git/hooks/post-index-change")).unwrap();
    for (key, name) in [
        ("core.fsmonitor", "fsmonitor"),
        ("filter.a=b.clean", "clean"),
        ("filter.a=b.smudge", "smudge"),
        ("filter.long.process", "process"),
        ("diff.text.textconv", "textconv"),
        ("diff.external", "external"),
        ("gpg.program", "gpg"),
        ("core.pager", "pager"),
        ("remote.origin.uploadpack", "promisor"),
    ] {
        fixture.git(&["config", key, &trap(name)]);
    }
    for key in [
        "log.showSignature",
        "remote.origin.promisor",
        "submodule.recurse",
        "status.submoduleSummary",
    ] {
        fixture.git(&["config", key, "true"]);
    }
    fixture.git(&["config", "submodule.src/inner.ignore", "none"]);
    fs::create_dir(fixture.path("~/marks")).unwrap();
}

#[test]
fn a_repository_with_traps_runs_none_of_them() {
    let fixture = Fixture::new();
    set_traps(&fixture);
    let marks = || {
        contents(&fixture.path("~/marks"))
            .into_keys()
            .map(|mark| bash_confirm::places::name_of(&mark))
            .collect::<Vec<_>>()
    };
    let before = contents(&fixture.home);
    let lost = "loses the changes to 2 files: README.md, src/main.rs";
    fixture.preview("destroy", "git reset --hard", lost);
    fixture.preview(
        "publish",
        "git push",
        "pushes 1 commit to main on origin (a local folder): \"Made\"",
    );
    for command in [
        "rm -r src docs",
        "rm README.md src/main.rs",
        "rm -r dist",
        "echo > src/main.rs",
        "grep -r PASS .",
        "git reset --hard HEAD~2",
        "git reset --hard hollow",
        "git checkout -f hollow",
        "git restore .",
        "git checkout HEAD -- src",
        "git clean -ffdx",
        "git stash drop",
        "git branch -D hollow",
        "git push -f origin hollow:main",
        "git fetch",
    ] {
        fixture.previews(command);
        assert_eq!(marks(), [""; 0], "{command}");
    }
    let is_kept = |(path, content): (&PathBuf, &Vec<u8>)| {
        fs::read(path).is_ok_and(|now| now == *content) || path.is_symlink()
    };
    assert!(before.iter().all(is_kept), "a file was changed");

    // Git starts a pager only on a terminal, which `script` provides.
    fixture.shell(if cfg!(target_os = "linux") {
        "script -qc 'git log' /dev/null"
    } else {
        "script -q /dev/null git log"
    });
    for plain in [
        "git status src/inner",
        "git diff README.md",
        "git diff src/main.rs",
        "git diff --no-ext-diff src/main.rs",
        "git log",
        "git ls-tree hollow",
        "git checkout src/main.rs",
        "git read-tree --empty",
    ] {
        fixture.shell(plain);
    }
    let all = "clean external fsmonitor gpg hook pager process promisor smudge submodule textconv";
    assert_eq!(marks().join(" "), all);
}

#[test]
fn a_filter_whose_name_is_not_utf8_does_not_run() {
    let fixture = Fixture::new();
    let filter = b"[filter \"\xff\"]\nclean = touch mark\n";
    fixture.write(".git/config", [fixture.read(".git/config").as_bytes(), filter].concat());
    fixture.write(".gitattributes", b"*.rs filter=\xff\n");
    fixture.write("src/main.rs", "fn MAIN() {}\n");
    fixture.previews("git reset --hard");
    assert!(!fixture.path("mark").exists());
    fixture.shell("git status");
    assert!(fixture.path("mark").exists());
}

#[test]
fn a_repository_that_keeps_its_refs_in_a_reftable() {
    let fixture = Fixture::new();
    fs::remove_dir_all(fixture.path(".git")).unwrap();
    if !fixture.shell("git init -q -b main --ref-format=reftable") {
        return eprintln!("skipped: git before 2.45 has no reftable");
    }
    fixture.commit("Start");
    fixture.add_origin();
    fixture.commit_file("new", "Add more");
    let shows = |command, text| {
        (0..10).any(|_| fixture.previews(command).iter().any(|(_, shown)| shown.contains(text)))
    };
    assert!(shows("git reset --hard HEAD~1", "leaving 1 commit on no branch"));
    assert!(shows("git push", "Add more"));
}
