//! The manual's wrappers, recipes and links work as printed.

use std::fs;
use std::path::Path;

use crate::fixture::{BINARY, Fixture, Ran};

#[test]
fn wrappers_run_what_is_allowed_and_nothing_else() {
    let readme = concat!(include_str!("../../README.md"), include_str!("../../docs/check.md"));
    let calls = [
        ("bash", "bash", "wrapper.sh", "gated 'cat README.md'; gated 'touch made' 2>&1; true"),
        ("python", "python3", "wrapper.py", "print(gated('cat README.md'), gated('touch made'))"),
        ("js", "node", "wrapper.mjs", "console.log(gated('cat README.md'), gated('touch made'))"),
    ];
    let fixture = Fixture::new();
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    for (language, program, file, call) in calls {
        let code =
            readme.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0;
        fixture.write(file, format!("{code}\n{call}\n"));
        let mut wrapper = fixture.program(program);
        std::os::unix::process::CommandExt::process_group(&mut wrapper, 0);
        Ran::from(wrapper.arg(file).env("PATH", &path).output().unwrap())
            .expect(0, &["# Shop", "needs a person's approval"]);
        assert!(!fixture.path("made").exists());
    }
}

#[test]
fn the_recipes_settings_do_what_their_text_says() {
    let page = include_str!("../../docs/recipes.md");
    let blocks = page.split("```json\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let [own, teams, monorepos] = Vec::from_iter(blocks)[..] else { panic!("three are tried") };
    let fixture = Fixture::new();
    fixture.write("~/.config/bash-confirm/settings.json", own);
    fixture.write("~/code/shared-lib/a", "");
    fixture.expect(
        &[
            "git push origin ann/login",
            "gh pr create --fill",
            "curl https://a.docs.example.com",
            "touch ~/code/shared-lib/b",
        ],
        &["git push -f origin ann/login", "git push origin main", "gh pr merge"],
    );

    fixture.write(".pi/settings.json", teams);
    assert_eq!(fixture.verdict("git push -f"), "block");
    fixture.expect(&["ls migrations"], &["touch migrations/a", "git push origin fix/a"]);
    fixture.run(&["trust"]).expect(0, &[]);
    fixture.expect(&["git push origin fix/a"], &[]);

    fixture.write(".pi/settings.json", monorepos);
    fixture.expect(&["touch services/a"], &["touch services/billing/a"]);
    fixture.write("web/.pi/settings.json", monorepos);
    assert_eq!(fixture.judge(&["--cwd", "web"], "touch ../a")["verdict"], "ask");
}

#[test]
fn each_link_in_the_manual_leads_somewhere() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = ["*.md", "docs/**/*.md"].map(|glob| root.join(glob).display().to_string());
    for page in pages.iter().flat_map(|glob| glob::glob(glob).unwrap().flatten()) {
        let text = fs::read_to_string(&page).unwrap();
        for link in text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let target = fs::read_to_string(file).unwrap_or_else(|_| panic!("{page:?}: {link}"));
            let is_anchor = |heading: &str| {
                let kept = heading.replace(|c: char| !c.is_alphanumeric() && !" -".contains(c), "");
                kept.trim().replace(' ', "-").to_lowercase() == anchor
            };
            let mut headings = target.lines().filter(|line| line.starts_with('#'));
            assert!(anchor.is_empty() || headings.any(is_anchor), "{page:?}: {link}");
        }
    }
}
