//! Which host and repository a forge's client talks to, and whether a call of its API only reads.

use super::hosts::Destination;
use crate::address::host_in;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, Known, State, Usage};
use crate::catalog::{Role, Trait};
use crate::effect::{Circumstance, Kind, Remote, Target};
use crate::languages::graphql;
use crate::text::{is_digits, is_name};

impl Analyzer<'_> {
    pub fn forge_destination(&mut self, usage: &Usage, state: &State) -> Destination {
        let (variable, usual) = if usage.invocation.names[0] == "glab" {
            ("GITLAB_HOST", "gitlab.com")
        } else {
            ("GH_HOST", "github.com")
        };
        let operands = usage.invocation.operands.iter().map(|&at| &usage.args[at]);
        let names_repository = usage.invocation.names[1] == "repo";
        let is_address = |word: &&Arg| {
            word.text().contains("://")
                || word.text().starts_with("git@")
                || names_repository && word.text().contains('/')
        };
        let named: Vec<_> =
            usage.with_role(&[Role::Repository]).chain(operands.filter(is_address)).collect();
        let written = usage.with_role(&[Role::Url]).next();
        let mut hosts =
            written.map(Arg::host).into_iter().chain(named.iter().filter_map(|word| host_of(word)));
        // With none named, it is the host of one of the repository's remotes.
        let host = hosts.next().unwrap_or_else(|| {
            state.in_environment(variable).map_or(Some(usual.to_owned()), |it| host_in(&it?))
        });
        let is_known = hosts.all(|other| other == host)
            && host.as_ref().is_some_and(|host| self.is_known_host(host));
        let name = match named.first() {
            _ if usage.has(Trait::Api) => resource(usage),
            Some(word) => word.as_exact().map(repository_in),
            None => Some(String::new()),
        };
        let target = |name| {
            Target::Remote(
                Remote { name, host, written: written.and_then(Arg::host), branch: None }.into(),
            )
        };
        let computed = || {
            Target::Computed(
                self.scope
                    .spelling(named.first().copied().unwrap_or(&usage.args[usage.args.len() - 1])),
            )
        };
        Destination::new(name.map_or_else(computed, target), Circumstance::KnownHost, is_known)
    }
}

/// `None` for `owner/name`, which has none. The inner `None` is a host that is not certain.
fn host_of(repository: &Arg) -> Option<Option<String>> {
    let text = repository.text();
    let has_host = text.contains(':')
        || text.matches('/').count() > 1 && text.split('/').next()?.contains('.');
    match repository.value.known {
        Known::Not if !text.contains("://") => Some(None),
        _ => has_host.then(|| repository.host()),
    }
}

/// `owner/name`, from that or from a URL.
fn repository_in(text: &str) -> String {
    let path =
        text.split_once("://").and_then(|(_, rest)| rest.split_once('/')).map(|(_, path)| path);
    path.map_or(text.to_owned(), |path| Vec::from_iter(path.split('/').take(2)).join("/"))
        .to_ascii_lowercase()
}

/// What a call of the API is about, with `N` for each number: `repos/a/b/issues/N/comments`, or the mutations' names.
fn resource(usage: &Usage) -> Option<String> {
    let path = usage.args[*usage.invocation.operands.first()?].value.as_code()?;
    if path == "graphql" {
        return Some(mutations(usage)?.join(" "));
    }
    let steps = path.split('?').next()?.trim_matches('/').split('/');
    Some(Vec::from_iter(steps.map(|step| if is_digits(step) { "N" } else { step })).join("/"))
}

/// The names of what a GraphQL call changes. `None` unless the text of its query is known.
fn mutations(usage: &Usage) -> Option<Vec<String>> {
    let fields: Vec<_> = usage.with_role(&[Role::Text, Role::Data]).collect();
    let names_query = |field: &&&Arg| field.text().starts_with("query=");
    let has_known_key = |field: &&Arg| {
        field.as_exact().is_some()
            || field.text().split_once('=').is_some_and(|(key, _)| is_name(key))
    };
    let is_whole = fields.iter().all(has_known_key) && !usage.invocation.flags.contains(&"--input");
    let queries = fields.iter().filter(names_query).map(|field| {
        // A computed name, such as an id, cannot close a string or a bracket.
        let text =
            field.value.as_code().or((field.value.known == Known::AsWord).then(|| field.text()));
        graphql::mutations(text?.strip_prefix("query=")?)
    });
    let queries =
        queries.collect::<Option<Vec<_>>>().filter(|queries| is_whole && !queries.is_empty())?;
    Some(queries.concat())
}

/// A GraphQL query is posted, as a mutation is, but changes nothing.
pub fn drop_posting_of_queries(usage: &mut Usage) {
    let is_graphql = usage.has(Trait::Api)
        && usage.invocation.operands.first().is_some_and(|&at| usage.args[at].text() == "graphql");
    if is_graphql
        && !usage.invocation.does(Kind::Destroy)
        && mutations(usage).is_some_and(|names| names.is_empty())
    {
        let declared = &mut usage.invocation.declared;
        declared.retain(|it| {
            it.kind != Kind::Publish
                && (it.kind != Kind::Network || it.cause == usage.invocation.subject)
        });
    }
}
