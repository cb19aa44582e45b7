//! One of an agent's permission rules in our terms. It may become stricter, and never looser.

use serde_json::Value;

use crate::agents::permissions::{Permission, Subject};
use crate::policy::{Listed, Pattern, Rule, Verdict, escape_pattern};
use crate::text::is_listed;
use crate::{config, credentials};

/// Claude Code has saved the pieces of loops and conditions as if they were commands.
const KEYWORDS: &str =
    "if then else elif fi for while until do done case esac in select function { } !";
/// A wildcard stays within one command of a line.
const ANY_TEXT: &str = r"[^;&|\n]*";

#[derive(Clone, PartialEq)]
pub enum Translation {
    /// An allow goes to the whitelist, which is read only for a command that would ask.
    Entry(Listed),
    Rules(Vec<Value>),
    /// With the reason.
    LeftOut(&'static str),
}

pub fn translate(permission: &Permission, agent: &str) -> Translation {
    let translated = match (&permission.subject, permission.verdict) {
        (Subject::Other(why), _) => Err(*why),
        (Subject::Unreadable, _) => Err("it is computed, and only literal rules are read"),
        (Subject::AllCommands | Subject::Default, _) => {
            Err("it names no command; the profile decides those")
        }
        (Subject::Command(text) | Subject::Literal { text, .. }, _)
            if text.trim_matches(['*', ' ']).is_empty() =>
        {
            Err("it names no command; the profile decides those")
        }
        (subject, Verdict::Allow) => entry(subject).map(Translation::Entry),
        (_, _) => restrictions(permission, agent).map(Translation::Rules),
    };
    translated.unwrap_or_else(Translation::LeftOut)
}

fn entry(subject: &Subject) -> Result<Listed, &'static str> {
    let (text, pieces, is_prefix) = match subject {
        Subject::Command(text) => {
            let start = text.strip_suffix(" *").unwrap_or(text);
            (start, start.split('*').collect(), start != text)
        }
        Subject::Literal { text, is_prefix } => (&**text, vec![&**text], *is_prefix),
        _ => return Err("here it would allow shell commands too"),
    };
    let is_whole_line = text.contains([';', '\n']) && pieces.len() == 1 && !is_prefix;
    if !is_whole_line && text.split_whitespace().next().is_some_and(|it| is_listed(KEYWORDS, it)) {
        return Err("it is a piece of shell syntax, and no command");
    } else if credentials::holds_any(text) {
        return Err("it holds a credential");
    } else if pieces.len() == 1 && !is_prefix {
        return Ok(Listed::Exact(text.to_owned()));
    }
    let spelled = Vec::from_iter(pieces.into_iter().map(escape_pattern)).join(ANY_TEXT);
    let source = format!("^{spelled}{}", if is_prefix { r"(\s|$)" } else { "$" });
    Pattern::new(&source).check_syntax().map_err(|_| "it cannot be written as a pattern")?;
    Ok(Listed::Pattern(source))
}

fn restrictions(permission: &Permission, agent: &str) -> Result<Vec<Value>, &'static str> {
    // The mask is a wildcard too, so the rule still holds.
    let masked = |text: &str| Some(credentials::mask(text).into_owned());
    let bare = || Rule {
        verdict: permission.verdict,
        reason: permission.reason.as_deref().and_then(masked),
        from: Some(agent.to_owned()),
        ..Rule::allowing()
    };
    let rules = match &permission.subject {
        Subject::Literal { text, is_prefix: true } => {
            vec![Rule { like: masked(&format!("{text} *")), ..bare() }]
        }
        Subject::Command(text) | Subject::Literal { text, .. } => {
            vec![Rule { like: masked(text), ..bare() }]
        }
        Subject::Files(kind, globs) => {
            let rule =
                |glob: &String| Rule { effect: Some(*kind), file: Some(glob.clone()), ..bare() };
            globs.iter().map(rule).collect()
        }
        Subject::Host(host) => vec![Rule { host: Some(host.clone()), ..bare() }],
        _ => Vec::new(),
    };
    let rules: Vec<_> = rules.iter().map(Rule::as_json).collect();
    let is_valid = rules.iter().all(config::is_valid_rule);
    is_valid.then_some(rules).ok_or("its path or host cannot be written in a rule")
}
