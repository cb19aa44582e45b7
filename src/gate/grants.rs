//! From the effects that were allowed to the boundary that holds a command to them.

use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Gate, Judgement};
use crate::analysis::{Call, Part};
use crate::confine::{Grant, Hosts, Need, Network};
use crate::effect::{Action, Circumstance, Effect, Extent, Kind, Note, Target};
use crate::host;
use crate::places::{self, FORGES, REGISTRIES, Zone};
use crate::policy::{By, Profile, Ruling, Verdict};
use crate::text::is_listed;

/// These change neither git's settings nor what is checked out, and they run the project's hooks.
const PLAIN_GIT: &str = "add commit";

/// Whether the part runs code that was not read.
pub fn runs_code(part: &Part) -> bool {
    part.effects.iter().any(|it| {
        matches!(it.kind, Kind::Run | Kind::Unknown | Kind::Opaque) || it.action == Action::Install
    })
}

/// Whether nothing short of freeing the line would let a grave effect happen.
pub fn has_no_target(effect: &Effect) -> bool {
    let is_known = match (&effect.target, effect.kind) {
        (_, Kind::Opaque | Kind::Disaster) => false,
        (Target::Path(path, ..), _) => {
            !path.starts_with("/dev") && !path.starts_with("/proc") && !path.starts_with("/sys")
        }
        (Target::Processes(_), _) | (_, Kind::Secret) => true,
        // Git's losses are in the project.
        (Target::Unnamed, Kind::Destroy) => effect.losses.is_some(),
        (target, _) => target.real_host().is_some() || matches!(effect.note, Note::SaysOutside(..)),
    };
    effect.kind.is_grave() && !is_known
}

impl Gate {
    /// `None` if the line runs unconfined. `by_person` says that a person has allowed all that was asked about.
    pub(super) fn grant_for(&self, judgement: &Judgement, by_person: bool) -> Option<Grant> {
        // A model or a switch does not count.
        let vouches = |ruling: &Ruling| {
            ruling.is_vouched_for() || by_person && ruling.verdict == Verdict::Ask
        };
        let counts = |(_, effect, ruling): &(&Part, &Effect, &Ruling)| {
            let is_weighty =
                effect.kind.is_grave() || effect.circumstance == Some(Circumstance::WasRefused);
            ruling.by != By::Confinement
                && (!is_weighty
                    || vouches(ruling)
                    || ruling.by == By::Profile && ruling.verdict == Verdict::Allow)
        };
        if judgement.ruled().any(|(_, effect, ruling)| has_no_target(effect) && vouches(ruling)) {
            return None;
        }
        let (runs_code, calls) = (
            judgement.parts.iter().any(runs_code),
            judgement.parts.iter().flat_map(|part| &part.calls),
        );
        let changes_git = |call: &Call| {
            call.names[0] == "git"
                && !call.names.get(1).is_some_and(|name| is_listed(PLAIN_GIT, name))
                || call.names[0] == "gh"
        };
        let mut grant = Grant {
            // `git fetch` and installers write what they download.
            project: judgement.ruled().any(|(_, effect, ruling)| {
                effect.kind != Kind::Read && ruling.by != By::Confinement
            }),
            git_controls: !runs_code && calls.clone().any(changes_git),
            programs: calls.map(|call| call.names[0].clone()).collect(),
            writable: self.absolute(&self.settings.confine.writable),
            readable: self.absolute(&self.settings.confine.readable),
            runs_code,
            ..Grant::default()
        };
        let effects: Vec<_> =
            judgement.ruled().filter(counts).map(|(_, effect, _)| effect).collect();
        effects
            .iter()
            .filter(|it| it.kind.is_grave())
            .for_each(|effect| self.open_target(effect, &mut grant));
        grant.met.extend(effects.iter().filter_map(|effect| need_behind(effect)));
        let connects = effects.iter().any(|it| {
            it.kind == Kind::Network
                && need_behind(it).is_none()
                && it.circumstance != Some(Circumstance::Loopback)
        });
        grant.network = self.network_for(&effects, grant.project);
        grant.credentials |= connects && !runs_code;
        grant.any_socket = matches!(grant.network, Network::Open) || connects && !runs_code;
        Some(grant)
    }

    fn open_target(&self, effect: &Effect, grant: &mut Grant) {
        let is_socket = |path: &Path| path.metadata().is_ok_and(|it| it.file_type().is_socket());
        match (&effect.target, &effect.note) {
            (Target::Processes(processes), _) => grant.processes.extend(
                host::picked_by(processes, Instant::now() + Duration::from_secs(1))
                    .into_iter()
                    .flatten(),
            ),
            (Target::Path(path, ..), _) if is_socket(path) && effect.action == Action::Connect => {
                grant.sockets.push(path.clone())
            }
            (target, _) if effect.kind == Kind::Secret => match target.path() {
                _ if grant.runs_code => {}
                Some(path) => grant.readable.push(path.to_owned()),
                None => grant.credentials |= *target == Target::Unnamed,
            },
            (Target::Path(path, ..), _)
                if effect.circumstance == Some(Circumstance::WasRefused) =>
            {
                grant.writable.push(path.clone())
            }
            (Target::Path(path, extent, _), _) => {
                let stays =
                    matches!(effect.action, Action::Overwrite | Action::Change | Action::Unpack)
                        || *extent == Extent::Found;
                let start = path.ancestors().skip(usize::from(!stays));
                if self.places.zone(path) == Zone::Outside {
                    grant.writable.extend(
                        start
                            .into_iter()
                            .find(|it| host::kind_of(it).is_some())
                            .map(Path::to_owned),
                    );
                }
                grant.unguarded.extend((!grant.runs_code).then(|| path.clone()));
            }
            (_, Note::SaysOutside(_, folder)) => grant
                .writable
                .push(host::Repository::around(folder).map_or(folder.clone(), |it| it.top)),
            _ => {}
        }
    }

    fn network_for(&self, effects: &[&Effect], may_write: bool) -> Network {
        let is_autopilot = self.settings.policy.profile.value == Profile::Autopilot;
        let mut hosts = Hosts { loopback: is_autopilot, ..Hosts::default() };
        let listed = |list: &'static str| list.split_whitespace().map(str::to_owned);
        let mut reaches_registries = is_autopilot && may_write;
        for effect in effects.iter().filter(|it| it.kind == Kind::Network) {
            let was_refused = effect.circumstance == Some(Circumstance::WasRefused);
            let is_sent_to =
                |other: &&Effect| other.kind.is_grave() && other.target == effect.target;
            hosts.is_needed |= !was_refused;
            match (effect.target.real_host(), effect.circumstance) {
                (_, Some(Circumstance::Loopback)) if is_autopilot => {}
                (Some(host), _)
                    if is_autopilot || was_refused || effects.iter().any(is_sent_to) =>
                {
                    hosts.named.insert(host.to_owned());
                    // A forge keeps its downloads on other hosts.
                    hosts.standing.extend(
                        listed(FORGES).filter(|_| places::is_well_known(host) && !was_refused),
                    );
                }
                (None, Some(Circumstance::Declared | Circumstance::KnownHost)) if is_autopilot => {
                    reaches_registries = true;
                    hosts.standing.extend(listed(FORGES));
                }
                _ => return Network::Open,
            }
        }
        if reaches_registries
            && !effects.iter().any(|it| it.circumstance == Some(Circumstance::Confined))
        {
            hosts.standing.extend(
                listed(REGISTRIES)
                    .chain(self.places.known_hosts.iter().map(|glob| glob.to_ascii_lowercase())),
            );
        }
        if is_autopilot && may_write || !hosts.named.is_empty() {
            Network::Only(hosts)
        } else {
            Network::Closed
        }
    }

    fn absolute(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let absolute = |path: &PathBuf| match path.strip_prefix("~") {
            Ok(inner) => self.places.home.join(inner),
            Err(_) => self.places.root.join(path),
        };
        paths.iter().map(absolute).collect()
    }
}

/// What a retry is asked about.
pub fn effect_for(need: &Need) -> Effect {
    let effect = match need {
        Need::Folder(folder) => {
            Effect::new(Kind::System, Action::Change, Target::at(folder, Extent::Tree))
                .noted(Note::Outside)
        }
        Need::Host(host) => Effect {
            action: Action::Connect,
            target: Target::Host(host.clone()),
            ..Effect::told(Kind::Network, format!("connects to {host}"))
        },
        Need::Socket(path) => {
            let says = format!("connects to {}, whose server is not confined", path.display());
            Effect {
                action: Action::Connect,
                target: Target::at(path, Extent::File),
                ..Effect::told(Kind::System, says)
            }
        }
    };
    effect.under(Some(Circumstance::WasRefused))
}

pub fn need_behind(effect: &Effect) -> Option<Need> {
    match (&effect.target, effect.action) {
        _ if effect.circumstance != Some(Circumstance::WasRefused) => None,
        (Target::Host(host), _) => Some(Need::Host(host.clone())),
        (target, Action::Connect) => Some(Need::Socket(target.path()?.to_owned())),
        (target, _) => Some(Need::Folder(target.path()?.to_owned())),
    }
}
