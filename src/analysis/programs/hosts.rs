//! Where a command's connections lead, and whether that is somewhere close to home.

use std::path::Path;

use crate::address::{holds_address, http_port, is_loopback};
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, Known, State, Usage};
use crate::catalog::names::is_routing_variable;
use crate::catalog::{Role, Trait};
use crate::effect::{Action, Circumstance, Kind, Target};
use crate::host::{self, Address};
use crate::places::{self, Zone};
use crate::text::wildcard;

#[derive(Clone)]
pub struct Destination {
    pub target: Target,
    pub circumstance: Option<Circumstance>,
}

impl Destination {
    pub fn new(target: Target, circumstance: Circumstance, holds: bool) -> Destination {
        Destination { target, circumstance: holds.then_some(circumstance) }
    }

    pub fn unclear() -> Destination {
        Destination { target: Target::Unnamed, circumstance: None }
    }
}

impl Analyzer<'_> {
    /// At least one, if the command connects at all.
    pub fn connections(&mut self, usage: &Usage, state: &State) -> Vec<Destination> {
        for address in usage.with_role(&[Role::Url]).filter(|address| is_file_url(address)) {
            let path = address.text()["file:".len()..].trim_start_matches("//localhost");
            self.files().access(Role::Read, &address.with_text(path), state);
        }
        let mut found = match usage.invocation.names[0] {
            _ if !usage.invocation.does(Kind::Network) => return Vec::new(),
            _ if self.scope.elsewhere => self.addressed(usage, state),
            "git" => self.git_destinations(usage, state),
            _ if usage.invocation.program.has(Trait::Forge) => {
                vec![self.forge_destination(usage, state)]
            }
            _ if usage.has(Trait::Declared) || usage.has(Trait::Registry) => {
                vec![self.registry_destination(usage, state)]
            }
            _ if usage.has(Trait::LocalContainers) => vec![self.daemon_destination(usage, state)],
            _ => self.addressed(usage, state),
        };
        let is_unclear =
            usage.invocation.does(Kind::Unknown) || usage.invocation.does(Kind::Opaque);
        if is_unclear || usage.has(Trait::Detours) || self.is_rerouted(state) {
            found.iter_mut().for_each(|destination| destination.circumstance = None);
        }
        found.extend(found.is_empty().then(Destination::unclear));
        found
    }

    /// Whether a connection may not go where its address says.
    pub fn is_rerouted(&self, state: &State) -> bool {
        self.scope.elsewhere || state.exported().any(is_routing_variable)
    }

    fn addressed(&mut self, usage: &Usage, state: &State) -> Vec<Destination> {
        let serves = usage.invocation.declared.iter().any(|it| it.action == Action::Serve);
        let mut destination = |address: &Arg| {
            let Some(host) = address.host().filter(|_| !is_file_url(address)) else {
                return Destination {
                    target: Target::Computed(self.scope.spelling(address)),
                    circumstance: None,
                };
            };
            let circumstance = match usage.has(Trait::Requests) {
                true => self.nearness(address, state),
                false => {
                    let is_here =
                        state.real_cwd().is_some_and(|cwd| self.places.zone(cwd) != Zone::Outside);
                    (serves && is_here && is_loopback(&host)).then_some(Circumstance::Loopback)
                }
            };
            Destination { target: Target::Host(host), circumstance }
        };
        usage.with_role(&[Role::Url]).map(&mut destination).collect()
    }

    /// Of an address to which a plain request is made.
    pub fn nearness(&mut self, address: &Arg, state: &State) -> Option<Circumstance> {
        let (host, port) = (address.host()?, http_port(address.text())?);
        if holds_address(address.text()) || self.is_rerouted(state) {
            return None;
        } else if !is_loopback(&host) && host != "0.0.0.0" {
            return self.is_known_host(&host).then_some(Circumstance::KnownHost);
        }
        let is_set = |names: [&str; 2]| {
            names.iter().find_map(|name| host::variable(name).filter(|it| !it.is_empty()))
        };
        let is_exempt = is_set(["no_proxy", "NO_PROXY"])
            .is_some_and(|list| list.split(',').any(|it| it.trim() == host || it == "*"));
        let is_proxied = !is_exempt
            && is_set(["http_proxy", "HTTP_PROXY"])
                .or(is_set(["all_proxy", "ALL_PROXY"]))
                .is_some();
        // A computed number reads as `1`.
        let is_certain = address.as_exact().is_some() || !port.to_string().contains('1');
        // A server of the project's folder hands out its secrets too.
        let path = address.text().split(['?', '#']).next()?;
        let is_plain = !is_proxied
            && !self.places.is_secret(Path::new(path))
            && !places::is_service_port(port)
            && !host::is_forwarded(is_certain.then_some(port), self.budget.deadline());
        is_plain.then_some(Circumstance::Loopback)
    }

    pub fn is_known_host(&mut self, host: &str) -> bool {
        let is_listed = |glob: &String| wildcard(&glob.to_ascii_lowercase(), host);
        if places::is_well_known(host) || self.places.known_hosts.iter().any(is_listed) {
            return true;
        }
        let (root, wanted) = (&self.places.root, Address::Host(host.to_owned()));
        let settings = self.places.in_project.then(|| self.git_settings_in(root)).flatten();
        settings.is_some_and(|settings| {
            settings.remotes().any(|remote| settings.addresses(remote, false).contains(&wanted))
        })
    }
}

/// What is computed may be a file's content, and sending that is an upload.
pub fn may_upload(usage: &Usage) -> bool {
    let is_computed = |arg: &Arg| matches!(arg.value.known, Known::Not | Known::AsFile(_));
    let names_file = |data: &Arg| data.text().contains('@');
    usage.has(Trait::Requests)
        && (usage.args.iter().any(is_computed) || usage.with_role(&[Role::Data]).any(names_file))
}

fn is_file_url(address: &Arg) -> bool {
    address.text().get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:"))
}
