//! Shell scripts, and files that are run directly.

use super::code::CodeSource;
use super::versions::Version;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, Dialect, Flow, Frame, State, Value, values_of};
use crate::catalog::Trait;
use crate::places::name_of;

impl Analyzer<'_> {
    pub fn shell_script(&mut self, file: &Arg, state: State, same_shell: bool) -> Flow {
        self.runs_script(file);
        self.print(Value::unknown());
        // Toolchains are set up by sourcing a file from the home folder.
        if !same_shell {
            self.doubt_foreign_script(file, &state);
        }
        let mut flow = Flow::from(state.clone());
        let name = name_of(file.text().as_ref());
        let path = match same_shell
            && (name.starts_with(".env") || name.ends_with(".env"))
            && file.as_exact().is_some()
        {
            true => self.files().load_env_file(file, &state),
            false => self.code_path(file, &state),
        };
        let Some(path) = path else { return flow };
        self.each_version(&path, "", &file.span, |this, version| {
            let after = this.shell_version(version, file, state.clone());
            if same_shell {
                flow.add(after);
            }
        });
        flow
    }

    fn shell_version(&mut self, version: &Version, file: &Arg, state: State) -> Flow {
        match version {
            Version::OnDisk(text) => {
                self.follow(Frame::of_file(text.replace("\r\n", "\n").into()), &file.span, state)
            }
            Version::Written(text) => self.shell_text(&Arg::new(text.clone(), &file.span), state),
            Version::Edited => self.shell_text(&Arg::new(Value::unknown(), &file.span), state),
        }
    }

    /// A file that is run directly, in the language that its first line names. True if it was read as a shell script.
    pub fn executable(&mut self, file: &Arg, arguments: &[Arg], state: &State) -> bool {
        let Some(path) = self.code_path(file, state) else { return false };
        let mut is_shell = false;
        self.each_version(&path, "", &file.span, |this, version| {
            let text = match version {
                Version::OnDisk(text) => text,
                Version::Written(text) => text.text.as_str(),
                Version::Edited => "",
            };
            let first_line = text.lines().next().unwrap_or_default();
            let mut shebang = first_line.strip_prefix("#!").unwrap_or("sh").split_whitespace();
            let mut names = shebang.by_ref().filter_map(|word| word.rsplit('/').next());
            let interpreter = names.find(|name| *name != "env" && !name.starts_with('-'));
            match interpreter
                .and_then(|name| this.catalog.lookup(name))
                .map(|entry| (entry.language, entry.has(Trait::Shell), entry.traits))
            {
                Some((Some(language), ..)) => {
                    this.code_version(version, &CodeSource::new(language, &file.span), state)
                }
                Some((None, true, traits)) => {
                    is_shell = true;
                    let child = state.child(Some(file.value.clone()), values_of(arguments));
                    this.capture(|this| {
                        this.shell_version(version, file, child.in_dialect(Dialect::of(traits)))
                    });
                }
                _ => this.opaque("runs a script in a language that is not read", &file.span),
            }
        });
        is_shell
    }
}
