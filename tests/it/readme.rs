//! The README's wrappers work as printed.

use std::path::Path;

use crate::fixture::{BINARY, Fixture, Ran};

#[test]
fn wrappers_run_what_is_allowed_and_nothing_else() {
    let readme = include_str!("../../README.md");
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
