//! What a model may be asked about. An error says why a command is out of bounds.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::Judgement;
use crate::analysis::{Call, Part};
use crate::config::Settings;
use crate::effect::{Effect, Kind};
use crate::host::{self, FileKind, Step};
use crate::places::{Places, Zone};
use crate::policy::{Pattern, Strictness, Verdict};

/// How long the disk is searched for repositories.
const LOOK_TIME: Duration = Duration::from_secs(1);

pub fn for_any_model(judgement: &Judgement, settings: &Settings) -> Result<()> {
    ensure!(judgement.decision.verdict == Verdict::Ask, "the policy has decided");
    ensure!(!judgement.always_asks(), "only a person can approve it");
    // As with blocked patterns, quotes, wrappers and the program's folder hide nothing.
    let calls = judgement.parts.iter().flat_map(|part| &part.calls);
    let spellings: Vec<_> = calls.map(|call| call.words.join(" ")).collect();
    let written = judgement.parts.iter().map(|part| &part.text).chain([&judgement.line]);
    let texts = written.chain(&spellings);
    for source in &settings.auto_accept.never_allow {
        let pattern = Pattern::restricting(source);
        let is_clear = texts.clone().all(|text| pattern.restricts(text) == Ok(false));
        ensure!(is_clear, "it matches `{source}` in neverAllowPatterns");
    }
    Ok(())
}

pub fn for_auto_accept(judgement: &Judgement, strictness: Strictness) -> Result<()> {
    // Even a grave effect that is allowed keeps the line back: the rest could be what it feeds.
    let kinds = judgement.ruled().map(|(_, effect, _)| effect.kind);
    if let Some(grave) = kinds.max().filter(|kind| kind.is_grave()) {
        bail!("`{grave}` is a grave effect");
    }
    match asking(judgement).find(|(_, effect)| !strictness.admits(effect.kind)) {
        Some((_, effect)) => bail!("{} mode does not cover `{}`", strictness, effect.kind),
        None => Ok(()),
    }
}

pub fn asks_about_forced_rm(judgement: &Judgement) -> bool {
    judgement.asking_parts().any(|part| part.calls.iter().any(is_forced_rm))
}

pub fn for_rm_guard(judgement: &Judgement, places: &Places) -> Result<()> {
    const MORE: &str = "more than the delete needs approval";
    for (_, effect) in asking(judgement) {
        let is_loss = matches!(effect.kind, Kind::Write | Kind::Destroy);
        ensure!(is_loss && !effect.cause.is_redirect(), MORE);
    }
    let deadline = Instant::now() + LOOK_TIME;
    for part in judgement.asking_parts() {
        ensure!(!part.calls.is_empty() && part.calls.iter().all(is_forced_rm), MORE);
        ensure!(part.calls.iter().all(|call| call.is_certain), "its targets are not all known");
        for effect in part.effects.iter().filter(|effect| is_change(effect)) {
            let Some(path) = effect.target.tree() else { bail!("its targets are not all known") };
            let is_inside = places.zone(path) == Zone::Project && !places.is_root(path);
            ensure!(is_inside, "its targets are not all inside the project");
            spares_repositories(path, deadline)?;
        }
    }
    // The disk does not yet show what the line moves into a target.
    for (_, effect, _) in judgement.ruled().filter(|(part, ..)| is_move(part)) {
        if let Some(path) = effect.target.tree() {
            spares_repositories(path, deadline)?;
        }
    }
    Ok(())
}

fn asking(judgement: &Judgement) -> impl Iterator<Item = (&Part, &Effect)> {
    let asking = judgement.ruled().filter(|(_, _, ruling)| ruling.verdict != Verdict::Allow);
    asking.map(|(part, effect, _)| (part, effect))
}

fn is_forced_rm(call: &Call) -> bool {
    let has = |names: &[&str]| call.flags.iter().any(|flag| names.contains(flag));
    call.is_recursive_rm() && !call.in_file && has(&["-f", "--force"])
}

fn is_change(effect: &Effect) -> bool {
    effect.kind != Kind::Read && !effect.cause.is_redirect()
}

fn is_move(part: &Part) -> bool {
    part.calls.iter().any(|call| call.names.last().is_some_and(|name| name == "mv"))
}

fn spares_repositories(path: &Path, deadline: Instant) -> Result<()> {
    let is_git = |name: &str| name.eq_ignore_ascii_case(".git");
    let look = |found: &host::Found| match found.kind {
        _ if is_git(found.name) => Step::Stop,
        FileKind::Folder => Step::Enter,
        _ => Step::Pass,
    };
    let is_clear =
        || host::kind_of(path) != Some(FileKind::Folder) || host::walk(path, deadline, look);
    let lies_in_git = path.iter().any(|name| is_git(&name.to_string_lossy()));
    ensure!(!lies_in_git && is_clear(), "a `.git` could go with it");
    Ok(())
}
