//! The hosts that a command names.

use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{State, Usage};
use crate::catalog::Role;
use crate::effect::Target;

impl Analyzer<'_> {
    /// What a command's connections lead to: at least one target.
    pub fn hosts(&mut self, usage: &Usage, state: &State) -> Vec<Target> {
        let mut hosts = Vec::new();
        for address in usage.with_role(&[Role::Url]) {
            let scheme =
                address.text().get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("file:"));
            if let Some(scheme) = scheme {
                let path = address.text()[scheme.len()..].trim_start_matches("//localhost");
                self.files().access(Role::Read, &address.with_text(path), state);
            }
            hosts.push(Target::of_host(address.host().filter(|_| scheme.is_none())));
        }
        if hosts.is_empty() { vec![Target::Unnamed] } else { hosts }
    }
}
