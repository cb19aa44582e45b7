//! The order of decision, up to where a person is asked.

use std::rc::Rc;

use super::approvals::script_effect;
use super::vouch::{Cover, Subject, cover, without_redirects};
use super::{Approvals, Entry, Pattern, Policy, Sourced, Switch, Verdict};
use crate::analysis::{Call, Part};
use crate::effect::{Effect, Kind, Target};

/// What decides an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum By {
    Profile,
    Rule,
    SafeCommands,
    Whitelist,
    Session,
    Confinement,
    Tamper,
    Disaster,
    BlockedCommands,
    Disabled,
}

impl By {
    pub fn name(self) -> &'static str {
        [
            "profile",
            "rule",
            "safe-commands",
            "whitelist",
            "session",
            "confinement",
            "tamper",
            "disaster",
            "blocked-commands",
            "disabled",
        ][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub by: By,
    /// The pattern, rule or profile, and where it is set.
    pub ground: Rc<str>,
    /// Why something that nearly allows it does not.
    pub near_miss: Option<String>,
}

impl Ruling {
    fn new(verdict: Verdict, by: By, ground: impl Into<Rc<str>>) -> Ruling {
        Ruling { verdict, by, ground: ground.into(), near_miss: None }
    }

    /// Whether only a person can allow it, every time.
    pub fn needs_person(&self) -> bool {
        self.verdict == Verdict::Ask && self.by != By::Profile
    }
}

pub struct Decision {
    pub verdict: Verdict,
    /// For each part, the ruling on each of its effects.
    pub rulings: Vec<Vec<Ruling>>,
}

pub fn decide(line: &str, parts: &[Part], policy: &Policy, approvals: &Approvals) -> Decision {
    let profile =
        format!("the {} profile ({})", policy.profile.value, policy.profile.source).into();
    let judge = Judge { line, parts, policy, approvals, profile };
    let line_ruling = match &policy.switch {
        Switch::Off(source) => Some(switched_off(source)),
        _ => judge.blocked([line]),
    };
    let rule_on = |part: &Part| {
        let spellings = part
            .calls
            .iter()
            .filter(|call| !call.in_file && !policy.blocked.is_empty())
            .map(|call| call.words.join(" "));
        let spellings: Vec<_> = spellings.collect();
        let whole = line_ruling
            .clone()
            .or_else(|| judge.blocked(spellings.iter().chain([&part.text]).map(String::as_str)));
        part.effects
            .iter()
            .map(|effect| whole.clone().unwrap_or_else(|| judge.ruling(part, effect)))
            .collect()
    };
    let rulings: Vec<Vec<_>> = parts.iter().map(rule_on).collect();
    let verdict =
        rulings.iter().flatten().map(|ruling| ruling.verdict).max().unwrap_or(Verdict::Ask);
    Decision { verdict, rulings }
}

fn switched_off(source: &str) -> Ruling {
    Ruling::new(Verdict::Allow, By::Disabled, format!("\"enabled\": false ({source})"))
}

struct Judge<'a> {
    line: &'a str,
    parts: &'a [Part],
    policy: &'a Policy,
    approvals: &'a Approvals,
    profile: Rc<str>,
}

impl Judge<'_> {
    fn blocked<'t>(&self, texts: impl IntoIterator<Item = &'t str> + Clone) -> Option<Ruling> {
        self.policy.blocked.iter().find_map(|Sourced { value: pattern, source }| {
            let outcome = texts
                .clone()
                .into_iter()
                .map(|text| pattern.occurs_in(text))
                .find(|found| *found != Ok(false))?;
            let doubt = if outcome.is_err() {
                ", which is too costly to try and so counts as matched"
            } else {
                ""
            };
            Some(Ruling::new(
                Verdict::Block,
                By::BlockedCommands,
                format!("the blockedCommands pattern `{}` ({source}){doubt}", pattern.source()),
            ))
        })
    }

    fn ruling(&self, part: &Part, effect: &Effect) -> Ruling {
        if let Some(ruling) = self.rule(Verdict::Block, part, effect) {
            return ruling;
        }
        if effect.kind == Kind::Disaster {
            return Ruling::new(
                Verdict::Block,
                By::Disaster,
                "the block on disasters, which nothing overrides",
            );
        }
        if let Switch::NoQuestions(source) = &self.policy.switch {
            return switched_off(source);
        }
        if let Some(ruling) = self.rule(Verdict::Ask, part, effect) {
            return ruling;
        }
        if effect.kind == Kind::Tamper {
            return Ruling::new(Verdict::Ask, By::Tamper, "the gate's protection of itself");
        }
        // Any of the rest allows it, so the cheapest is tried first.
        let mut ruling = Ruling::new(
            self.policy.profile.value.verdict(effect.kind),
            By::Profile,
            self.profile.clone(),
        );
        if ruling.verdict == Verdict::Allow {
            return ruling;
        }
        (self.session(part, effect))
            .or_else(|| self.whitelist(part, effect, &mut ruling.near_miss))
            .or_else(|| {
                self.pattern(
                    By::SafeCommands,
                    self.policy.safe.iter().map(|safe| (&safe.value, &safe.source)),
                    part,
                    effect,
                    &mut ruling.near_miss,
                )
            })
            .or_else(|| self.rule(Verdict::Allow, part, effect))
            .unwrap_or(ruling)
    }

    fn rule(&self, verdict: Verdict, part: &Part, effect: &Effect) -> Option<Ruling> {
        let Sourced { value: rule, source } = self
            .policy
            .rules
            .iter()
            .find(|rule| rule.value.verdict == verdict && rule.value.holds(part, effect))?;
        let reason = rule.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        Some(Ruling::new(verdict, By::Rule, format!("the {rule} ({source}){reason}")))
    }

    fn session(&self, part: &Part, effect: &Effect) -> Option<Ruling> {
        let Approvals { silenced, line, programs, .. } = self.approvals;
        let ground = match programs
            .iter()
            .find(|program| program.covers(part, effect, self.policy.project.as_deref()))
        {
            _ if *line => "this session's approval of the command".to_owned(),
            Some(program) => format!("this session's approval of `{}`", program.name),
            None if silenced.covers(effect.kind) => "`session off`".to_owned(),
            None => return None,
        };
        Some(Ruling::new(Verdict::Allow, By::Session, ground))
    }

    /// The part, then each part that it is nested in.
    fn enclosing<'p>(&'p self, part: &'p Part) -> impl Iterator<Item = &'p Part> {
        std::iter::successors(Some(part), |part| part.parent.map(|index| &self.parts[index]))
    }

    fn whitelist(
        &self,
        part: &Part,
        effect: &Effect,
        near_miss: &mut Option<String>,
    ) -> Option<Ruling> {
        let entries = &self.approvals.entries;
        let exact = entries.iter().find_map(|Sourced { value, source }| {
            let Entry::Exact(command) = value else { return None };
            let command = command.trim();
            let is_it = |outer: &&Part| outer.text == command || without_redirects(outer) == command && self.is_before_redirects(outer, part, effect);
            let equal = self.enclosing(part).filter(is_it).last();
            if command != self.line.trim() && (equal?.steered || self.is_fed(part, effect)) && effect.kind.is_grave() {
                *near_miss = Some(format!("the whitelist entry `{command}` does not cover this after a `cd`, or with variables or input from the line; whitelist the whole line"));
                return None;
            }
            if self.has_left_project(part) && effect.kind.is_grave() && matches!(effect.target, Target::File(_) | Target::Tree(_)) {
                *near_miss = Some(format!("the whitelist entry `{command}` does not cover this outside the project"));
                return None;
            }
            Some(Ruling::new(Verdict::Allow, By::Whitelist, format!("the whitelist entry `{command}` ({source})")))
        });
        let patterns = entries.iter().filter_map(|entry| match &entry.value {
            Entry::Pattern(pattern) => Some((pattern, &entry.source)),
            Entry::Exact(_) => None,
        });
        let ruling =
            exact.or_else(|| self.pattern(By::Whitelist, patterns, part, effect, near_miss))?;
        let known =
            self.approvals.script_effects.get(&*crate::credentials::mask(without_redirects(part)));
        if script_effect(effect).zip(known).is_some_and(|(now, known)| !known.contains(&now)) {
            *near_miss =
                Some("it is whitelisted, but its script has gained this effect since".to_owned());
            return None;
        }
        Some(ruling)
    }

    /// Whether a `cd` before this line has taken the command out of its project.
    fn has_left_project(&self, part: &Part) -> bool {
        let is_outside = |call: &Call| {
            self.policy
                .project
                .as_ref()
                .zip(call.cwd.as_ref())
                .is_some_and(|(project, cwd)| !cwd.starts_with(project))
        };
        !part.steered && part.calls.iter().any(|call| !call.in_file && is_outside(call))
    }

    /// Whether the effect comes from code that the part, or one around it, reads from its input.
    fn is_fed(&self, part: &Part, effect: &Effect) -> bool {
        let runs_input = |effect: &Effect| {
            effect.cause.is_empty() && matches!(effect.kind, Kind::Run | Kind::Opaque)
        };
        effect.cause.is_empty() && effect.target == Target::Unnamed
            || self.enclosing(part).any(|outer| outer.effects.iter().any(runs_input))
    }

    /// Whether the effect comes from the words of `outer`, and not from its redirects.
    fn is_before_redirects(&self, outer: &Part, part: &Part, effect: &Effect) -> bool {
        let end = without_redirects(outer).len();
        if std::ptr::eq(outer, part) {
            effect.cause.end <= end && !outer.text[end..].contains('<')
        } else {
            outer.verbatim && part.span.end <= outer.span.start + end
        }
    }

    fn pattern<'p>(
        &self,
        by: By,
        patterns: impl Iterator<Item = (&'p Pattern, &'p Rc<str>)>,
        part: &Part,
        effect: &Effect,
        near_miss: &mut Option<String>,
    ) -> Option<Ruling> {
        let mut subjects = Vec::new();
        for outer in self.enclosing(part) {
            let is_own = std::ptr::eq(outer, part);
            if is_own || outer.verbatim && part.verbatim && outer.span.start <= part.span.start {
                let bare = Some(without_redirects(outer)).filter(|bare| {
                    bare.len() < outer.text.len() && self.is_before_redirects(outer, part, effect)
                });
                let offset = part.span.start - outer.span.start;
                subjects.extend(
                    [outer.text.as_str()].into_iter().chain(bare).map(|text| Subject {
                        text,
                        offset,
                        is_whole_line: false,
                    }),
                );
            }
        }
        let indent = self.line.len() - self.line.trim_start().len();
        if part.verbatim && part.text != self.line.trim() && indent <= part.span.start {
            subjects.push(Subject {
                text: self.line.trim(),
                offset: part.span.start - indent,
                is_whole_line: true,
            });
        }
        let list = if by == By::Whitelist { "whitelist" } else { "safeCommands" };
        for (pattern, source) in patterns {
            let ground = || format!("the {list} pattern `{}` ({source})", pattern.source());
            match subjects
                .iter()
                .map(|subject| cover(pattern, subject, part, effect))
                .find(|&cover| cover == Cover::Covers)
            {
                Some(_) => return Some(Ruling::new(Verdict::Allow, by, ground())),
                None if cover(pattern, &subjects[0], part, effect) == Cover::NotAbout => {
                    let cause =
                        Some(&part.text[effect.cause.clone()]).filter(|cause| !cause.is_empty());
                    let cause = cause.map_or("what it acts on".to_owned(), |cause| {
                        format!("`{}`", crate::text::excerpt(cause, 40))
                    });
                    *near_miss = Some(format!(
                        "{} matches, but does not spell out {cause}; add a pattern or exact entry that does",
                        ground()
                    ));
                }
                None => {}
            }
        }
        None
    }
}
