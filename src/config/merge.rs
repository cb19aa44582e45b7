//! Finds the layers, and merges what is trusted of them.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};

use super::keys::{BLOCKED, ENABLED, KEYS, Key, PROFILE, RULES, SAFE, Type};
use super::layer::{Item, Layer};
use super::rules;
use super::settings::Settings;
use crate::catalog::Catalog;
use crate::host;
use crate::places::{PROJECT_SETTINGS, Places};
use crate::policy::{Pattern, Policy, Profile, Sourced, Switch};
use crate::store::document::Document;
use crate::store::trust::Setting;

/// What flags and the environment say.
#[derive(Clone, Default)]
pub struct Options {
    pub profile: Option<Sourced<Profile>>,
    pub config: Option<PathBuf>,
    pub whitelist: Option<PathBuf>,
    pub trust_project: bool,
}

/// The settings files, checked.
pub struct Config {
    global: Vec<Layer>,
    /// The projects that this one lies in, of which only restrictions count.
    enclosing: Vec<Layer>,
    project: Option<Layer>,
    /// What the user keeps for this repository, outside it.
    private: Option<Layer>,
    /// The environment, then flags.
    overrides: Vec<Layer>,
}

impl Config {
    pub fn load(places: &Places, options: &Options) -> Result<Config> {
        let read = |path: &Path, base: &Path| {
            let layer = |document| Layer::read(&document, &places.show(path), base);
            Document::read(path)?.map(layer).transpose()
        };
        let global = match &options.config {
            Some(path) => vec![
                read(path, &places.root)?
                    .with_context(|| format!("--config {}: no such file", path.display()))?,
            ],
            None => {
                let files = places.global_settings();
                files
                    .iter()
                    .filter_map(|it| read(it, &places.root).transpose())
                    .collect::<Result<_>>()?
            }
        };
        // `--root` may lie above a nested project, whose restrictions hold as well.
        let is_inner = |folder: &&Path| *folder != places.root && folder.starts_with(&places.root);
        let inner = places.cwd.ancestors().take_while(is_inner);
        let outer = places.root.ancestors().skip(1).take_while(|folder| {
            !places.home.starts_with(folder) && !places.is_temp_folder(folder)
        });
        let layer_in = |folder: &Path| read(&folder.join(PROJECT_SETTINGS), folder).transpose();
        let enclosing = inner.chain(outer).filter_map(layer_in).collect::<Result<_>>()?;
        let source = options.profile.as_ref().map_or("", |profile| &profile.source);
        let mut from_options = Layer::new(source, &places.root);
        let item =
            |(it, key): (&Sourced<Profile>, _)| Item { key, value: it.value.to_string().into() };
        from_options.items.extend(options.profile.as_ref().zip(Key::named(PROFILE)).map(item));
        let project = read(&places.root.join(PROJECT_SETTINGS), &places.root)?;
        let overrides = from_environment(places)?.into_iter().chain([from_options]).collect();
        // Finding the file takes a look at the repository, which is spared if there is none of the kind.
        let private = places
            .private_folders()
            .exists()
            .then(|| read(&host::private_folder(places).join("settings.json"), &places.root));
        Ok(Config {
            global,
            enclosing,
            project,
            private: private.transpose()?.flatten(),
            overrides,
        })
    }

    /// The project's settings that apply only once the user has accepted them.
    pub fn needing_trust(&self) -> Vec<Setting> {
        let items = self.project.iter().flat_map(|project| &project.items);
        items.filter(|item| !item.restricts()).map(Item::as_setting).collect()
    }

    /// Whether the user's own files name a profile, or else the project's.
    pub fn names_profile(&self, in_project: bool) -> bool {
        let layers = if in_project { self.project.as_slice() } else { &self.global };
        layers.iter().flat_map(|layer| &layer.items).any(|item| item.key.name == PROFILE)
    }

    /// The keys that do nothing, and the patterns that are invalid.
    pub fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for layer in self.global.iter().chain(&self.project).chain(&self.private) {
            problems.extend(layer.ignored.iter().cloned());
            for Item { key, value } in layer.items.iter().filter(|item| item.key.is_list()) {
                let Some(pattern) = value.as_str().map(Pattern::new) else { continue };
                let problem = match pattern.compile() {
                    _ if pattern.has_backspace() => {
                        let restricts = key.kind == Type::RestrictingPatterns;
                        let fate =
                            if restricts { "is read as a word's edge" } else { "never matches" };
                        format!(r"holds a backspace, which {fate}; in JSON, write \\b for \b")
                    }
                    Err(problem) => format!("is invalid: {problem}"),
                    Ok(_) => continue,
                };
                let (file, name) = (&layer.source, key.name);
                problems.push(format!("{file}: the pattern {value} in `{name}` {problem}"));
            }
        }
        problems
    }

    /// Merges the layers, with those of the project's settings that need no trust or are `accepted`.
    pub fn settings(&self, places: &Rc<Places>, accepted: &[Setting]) -> Result<Settings> {
        let mut merged = Merged::default();
        self.global.iter().for_each(|layer| merged.add(layer, |_| true));
        let switch = |merged: &Merged| {
            let (item, layer) = merged.last(ENABLED)?;
            (item.value == false).then(|| layer.source.clone())
        };
        let off_for_user = switch(&merged);
        let tightens = |merged: &Merged| {
            let profile = profile_of(merged.last(PROFILE).map(|(item, _)| item));
            move |item: &Item| {
                item.restricts()
                    || item.key.name == PROFILE && profile_of(Some(item)).is_stricter_than(profile)
            }
        };
        if let Some(project) = &self.project {
            let tightens = tightens(&merged);
            merged.add(project, |item| tightens(item) || accepted.contains(&item.as_setting()));
        }
        self.private.iter().for_each(|layer| merged.add(layer, |_| true));
        for layer in &self.enclosing {
            merged.add(layer, tightens(&merged));
        }
        self.overrides.iter().for_each(|layer| merged.add(layer, |_| true));

        let patterns = |key, read: fn(&str) -> Pattern| {
            let texts =
                merged.all(key).filter_map(|(item, layer)| Some((item.value.as_str()?, layer)));
            texts.map(|(text, layer)| sourced(read(text), layer)).collect()
        };
        let rule = |(item, layer): (&Item, &Layer)| {
            Ok(sourced(rules::build(&item.value, &layer.base, &places.home)?, layer))
        };
        let profile = merged.last(PROFILE);
        let policy = Policy {
            catalog: Catalog::default(),
            switch: switch(&merged).map_or(Switch::On, |source| {
                off_for_user.map_or(Switch::NoQuestions(source), Switch::Off)
            }),
            profile: Sourced {
                value: profile_of(profile.map(|(item, _)| item)),
                source: profile.map_or("default".into(), |(_, layer)| layer.source.clone()),
            },
            blocked: patterns(BLOCKED, Pattern::restricting),
            safe: patterns(SAFE, |source| Pattern::new(source)),
            rules: merged.all(RULES).map(rule).collect::<Result<_>>()?,
            project: places.in_project.then(|| places.root.clone()),
            places: places.clone(),
        };
        // The patterns can be many, and the policy has them already.
        let others = merged.0.iter().filter(|(item, _)| !matches!(item.key.name, SAFE | BLOCKED));
        let given =
            others.map(|&(item, layer)| (item.key.name, sourced(item.value.clone(), layer)));
        let mut settings =
            with_fields(Settings { policy, given: given.collect(), ..Settings::default() })?;
        if !settings.roots.is_empty() || !settings.known_hosts.is_empty() {
            let roots = settings
                .roots
                .iter()
                .map(|root| host::further_root(root, places))
                .collect::<Result<_>>()?;
            settings.policy.places = Rc::new(Places {
                roots,
                known_hosts: settings.known_hosts.clone(),
                ..Places::clone(places)
            });
        }
        Ok(settings)
    }
}

/// Fills each field from its key.
fn with_fields(mut settings: Settings) -> Result<Settings> {
    // Any setting of the rm guard's own turns it on.
    settings.rm_guard.enabled = settings.given.iter().any(|(name, _)| name.starts_with("rmGuard."));
    for (key, field) in KEYS.iter().filter_map(|key| Some((key, key.field?))) {
        let mut values = key.values_in(&settings).into_iter().map(|given| given.value);
        let value = if key.is_list() { Some(values.collect()) } else { values.next_back() };
        // serde's own message would quote the value, which may be a token.
        let filled = value.map(|value| field(&mut settings).fill(value)).transpose();
        filled.map_err(|_| anyhow!("`{}` has a value of the wrong type", key.name))?;
    }
    Ok(settings)
}

/// A layer for each variable that is set.
fn from_environment(places: &Places) -> Result<Vec<Layer>> {
    let given = KEYS.iter().filter_map(|key| {
        let mut names = key.variables.split_ascii_whitespace();
        names.find_map(|name| {
            Some((key, name, std::env::var(name).ok().filter(|text| !text.is_empty())?))
        })
    });
    let layer = |(key, name, text): (&'static Key, &str, String)| {
        let value = key.read_variable(&text).map_err(|problem| anyhow!("{name} {problem}"))?;
        Ok(Layer { items: vec![Item { key, value }], ..Layer::new(name, &places.root) })
    };
    given.map(layer).collect()
}

fn sourced<T>(value: T, layer: &Layer) -> Sourced<T> {
    Sourced { value, source: layer.source.clone() }
}

fn profile_of(item: Option<&Item>) -> Profile {
    item.and_then(|item| serde_json::from_value(item.value.clone()).ok())
        .unwrap_or(Profile::ReadOnly)
}

#[derive(Default)]
struct Merged<'a>(Vec<(&'a Item, &'a Layer)>);

impl<'a> Merged<'a> {
    fn add(&mut self, layer: &'a Layer, applies: impl Fn(&Item) -> bool) {
        let new: Vec<_> = layer.items.iter().filter(|item| applies(item)).collect();
        let adds_up = |key: &Key| matches!(key.kind, Type::RestrictingPatterns | Type::Rules);
        self.0.retain(|(old, _)| {
            adds_up(old.key) || !new.iter().any(|item| item.key.name == old.key.name)
        });
        self.0.extend(new.into_iter().map(|item| (item, layer)));
    }

    fn all(&self, key: &'static str) -> impl Iterator<Item = (&'a Item, &'a Layer)> {
        self.0.iter().copied().filter(move |(item, _)| item.key.name == key)
    }

    fn last(&self, key: &'static str) -> Option<(&'a Item, &'a Layer)> {
        self.all(key).last()
    }
}
