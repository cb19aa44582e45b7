//! Pathname expansion against the disk.

use std::path::Path;
use std::rc::Rc;

use super::expand::Field;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, HOLE, Known, State, Value};
use crate::effect::Span;
use crate::host;
use crate::text::compile_glob;

const MOST_MATCHES: usize = 20_000;

impl Analyzer<'_> {
    /// Adds the files that `field` matches to `args`. With none, it stays as written. False if it is no glob.
    pub fn expand_glob(
        &mut self,
        field: &Field,
        span: &Span,
        state: &State,
        args: &mut Vec<Arg>,
    ) -> bool {
        let has_wildcard = field.value.text.contains(['*', '?'])
            || field.value.text.split_once('[').is_some_and(|(_, rest)| rest.contains(']'));
        if !has_wildcard || self.scope.elsewhere {
            return false;
        }
        // The glob crate has no classes such as `[[:alpha:]]`, and no escapes.
        let is_supported = !["[:", "[=", "[.", "\\"].iter().any(|odd| field.glob.contains(odd));
        let base = if field.glob.starts_with('/') { Some("/".as_ref()) } else { state.real_cwd() };
        let matches = match &field.value.known {
            Known::Exactly | Known::AsWord | Known::AsNumber if is_supported => {
                base.and_then(|base| self.matches(base, &field.glob))
            }
            _ => None,
        };
        let Some(matches) = matches else {
            // Only what comes before the first wildcard is known.
            let mut value =
                Value::exact(field.value.text.split(['*', '?', '[']).next().unwrap_or_default());
            value.push(&Value::unknown());
            let splits = value.text == HOLE || field.value.known == Known::Not;
            let glob =
                (field.value.known == Known::Exactly).then(|| field.value.text.as_str().into());
            args.push(Arg { splits, glob, ..Arg::new(value, span) });
            return true;
        };
        let before_star = field.glob.trim_end_matches('/').strip_suffix('*');
        let all_of = before_star.map(|start| start.trim_end_matches(['*', '/']).len());
        let all_of =
            all_of.map(|end| field.glob.split_at(end)).and_then(|(folder, rest)| match folder {
                "" => Some(if rest.starts_with('/') { "/" } else { "." }),
                _ => rest.starts_with('/').then_some(folder),
            });
        let (found, first) = (!matches.is_empty(), args.len());
        let glob = Some(Rc::from(field.value.text.as_str()));
        let from_glob = |value| Arg { glob: glob.clone(), ..Arg::new(value, span) };
        args.extend(matches.iter().map(Value::exact).map(from_glob));
        args.extend((!found).then(|| from_glob(field.value.clone())));
        if let Some(folder) = all_of {
            args[first].all_of = Some(folder.to_owned());
        }
        true
    }

    /// The names in a folder, with those that the line has made so far. `None` if there are too many.
    fn names_by_now(&mut self, folder: &Path) -> Option<Vec<String>> {
        let mut names = names_if_folder(folder)?;
        if !self.changes.created.is_empty() {
            self.budget.afford(self.changes.created.len() / 4);
            let real = host::real_path(folder).unwrap_or_else(|| folder.to_owned());
            let created = self.changes.created.iter();
            let within = created.filter_map(|new| new.strip_prefix(&real).ok()?.iter().next());
            let within = within.map(|name| name.to_string_lossy().into_owned());
            names.extend(within.filter(|name| !name.contains(HOLE)));
            names.sort();
            names.dedup();
        }
        Some(names)
    }

    /// `None` if there are too many to go through.
    fn matches(&mut self, base: &Path, glob: &str) -> Option<Vec<String>> {
        let mut paths = vec![String::new()];
        for (index, component) in glob.split('/').enumerate() {
            let separator = if index > 0 { "/" } else { "" };
            if !component.contains(['*', '?', '[']) {
                paths.iter_mut().for_each(|path| path.extend([separator, component]));
                continue;
            }
            let pattern = compile_glob(component);
            let mut matched = Vec::new();
            for path in paths {
                let folder = base.join(format!("{path}{separator}"));
                let names = self.names_by_now(&folder)?;
                let fits = |name: &&String| {
                    (!name.starts_with('.') || component.starts_with('.')) && pattern.matches(name)
                };
                matched.extend(
                    names.iter().filter(fits).map(|name| format!("{path}{separator}{name}")),
                );
                if !self.budget.afford(20 + names.len()) || matched.len() > MOST_MATCHES {
                    return None;
                }
            }
            paths = matched;
        }
        if !glob.rsplit('/').next()?.contains(['*', '?', '[']) {
            let exists =
                |path: &Path| host::kind_of(path).is_some() || self.changes.created.contains(path);
            paths.retain(|path| exists(&base.join(path)));
        }
        // A name that is not UTF-8 cannot be followed.
        paths.iter().all(|path| !path.contains(char::REPLACEMENT_CHARACTER)).then_some(paths)
    }
}

/// Empty for what is no folder, and `None` if there are too many.
pub fn names_if_folder(path: &Path) -> Option<Vec<String>> {
    if host::is_folder(path) { host::names_in(path, MOST_MATCHES) } else { Some(Vec::new()) }
}
