//! What a program's words and variables give away, where its code is not read.

use crate::address::remote_host_in;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, HOLE, State, Usage, usage_of};
use crate::catalog::{Role, Trait, names};
use crate::effect::{Action, Effect, Kind, Span, Target};

/// Whose words they are. Each has an entry in the catalog, under a name that no program can have.
#[derive(Clone, Copy)]
pub enum Guess {
    /// An installed tool that the catalog lacks.
    Tool,
    /// The project's own program, whose imports are not followed.
    OwnProgram,
    Task,
}

impl Analyzer<'_> {
    /// Such a program is `run`, unless it is told to `deploy`, `wipe` or the like.
    pub fn guess(&mut self, whose: Guess, args: &[Arg], state: &State) {
        let name = match whose {
            Guess::Tool => "any/tool",
            Guess::OwnProgram => "any/program",
            Guess::Task => "any/task",
        };
        let Some(mut usage) = self.catalog.lookup(name).map(|entry| usage_of(entry, args)) else {
            return;
        };
        usage
            .invocation
            .declared
            .retain(|effect| (Kind::Network..=Kind::Destroy).contains(&effect.kind));
        self.declared_effects(&usage, state);
    }

    /// A project's build of `goreleaser` most likely publishes as the installed one does.
    pub fn guess_from_namesake(&mut self, name: &str, args: &[Arg], state: &State) {
        let Some(mut usage) = self.catalog.lookup(name).map(|entry| usage_of(entry, args)) else {
            return;
        };
        if usage.invocation.does(Kind::Publish) {
            usage
                .invocation
                .declared
                .retain(|effect| matches!(effect.kind, Kind::Network | Kind::Publish));
            self.declared_effects(&usage, state);
        }
    }

    /// For a catalogued program that runs the project's code itself, and not through a command that is judged too.
    pub fn use_remotes(&mut self, usage: &Usage, state: &State) {
        let launches = usage
            .uses
            .iter()
            .any(|(role, ..)| role.ends_flags() && *role != Role::Script || *role == Role::Shell);
        if !usage.invocation.does(Kind::Run) || launches || usage.has(Trait::NamesOnly) {
            return;
        }
        // A title or a test's name may be an address too.
        let is_inert = |arg: &Arg| {
            let mut inert = usage.with_role(&[Role::Text, Role::Code, Role::Pattern, Role::Url]);
            inert.any(|it| it.span == arg.span && !it.text().contains('='))
                || usage.with_role(&[Role::Code]).any(|it| it.span == arg.span)
        };
        let words = usage.args[1..].iter().filter(|arg| {
            arg.text().contains("://") && !usage.invocation.does(Kind::Network) && !is_inert(arg)
        });
        self.handed_remotes(words, &usage.subject().span, state);
    }

    /// The other machines that project code is pointed to, by an argument or by a variable that the line sets.
    pub fn handed_remotes<'w>(
        &mut self,
        words: impl Iterator<Item = &'w Arg>,
        program: &Span,
        state: &State,
    ) {
        let addresses = words
            .filter(|word| !word.text().contains(char::is_whitespace))
            .map(|word| ("", word.text(), &word.span));
        let value_of =
            |name| Some((name, state.variable(name)?.values.first()?.text.as_str(), program));
        let variables =
            state.exported().filter(|name| !names::is_proxy_variable(name)).filter_map(value_of);
        for (name, text, cause) in addresses.chain(variables) {
            let from = if name.is_empty() { String::new() } else { format!(" in ${name}") };
            let (target, says) =
                match remote_host_in(name, &text.replace(&format!(":{HOLE}"), ":1")) {
                    Some(host) if host != "$" => {
                        (Target::Host(host.clone()), format!("is pointed to {host}{from}"))
                    }
                    // Scripts build the addresses of their own servers in many ways.
                    Some(_) if self.scope.origin.is_none() => (
                        Target::Computed(if name.is_empty() {
                            self.scope.frame.slice(cause).to_owned()
                        } else {
                            format!("${name}")
                        }),
                        format!("is pointed to a machine that is only known when it runs{from}"),
                    ),
                    None if names::is_cloud_account(name) && !matches!(text, "" | "/dev/null") => (
                        Target::Setting(format!("{name}={text}")),
                        format!("is given a cloud account{from}"),
                    ),
                    _ => continue,
                };
            self.add(
                Effect { action: Action::Connect, target, ..Effect::told(Kind::Network, says) },
                cause,
            );
        }
    }
}
