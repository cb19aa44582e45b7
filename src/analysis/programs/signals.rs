//! Which processes a command picks: by id, job, pid file, port or name.

use crate::analysis::analyzer::Analyzer;
use crate::analysis::files::changes::Content;
use crate::analysis::known::{Arg, State, Usage, Value};
use crate::effect::{Processes, Target};
use crate::host;
use crate::text::{is_digits, is_listed};

pub fn is_pid_file(name: &str) -> bool {
    name.ends_with("pid")
}

impl Analyzer<'_> {
    pub fn signalled(&self, usage: &Usage, state: &State) -> Target {
        let picked = picked_by(usage, state).filter(|_| !self.scope.elsewhere);
        picked.map_or(Target::Unnamed, |processes| Target::Processes(processes.into()))
    }

    /// What `cat` prints of a pid file.
    pub fn pid_in(&mut self, file: &Arg, state: &State) -> Option<Value> {
        let path = self.files().resolve(file, state, true).filter(|_| file.as_exact().is_some())?;
        let text = host::read_text(&path, 256).unwrap_or_default();
        let mut all =
            vec![Processes::Ids(text.split_whitespace().map(process_id).collect::<Option<_>>()?)];
        for content in self.changes.contents_of(&path) {
            let (Content::Text(value) | Content::Appended(value)) = content else { return None };
            all.push(Processes::clone(value.processes.as_ref()?));
        }
        Some(Value::ids_of(one_of(all)))
    }
}

fn one_of(mut all: Vec<Processes>) -> Processes {
    all.dedup();
    if all.len() == 1 { all.swap_remove(0) } else { Processes::All(all) }
}

/// 0 and negative numbers are groups.
fn process_id(word: &str) -> Option<u32> {
    word.parse().ok().filter(|&id| id > 0 && is_digits(word))
}

fn picked_by(usage: &Usage, state: &State) -> Option<Processes> {
    let args = match &usage.args[1..] {
        [flag, _, rest @ ..]
            if matches!(flag.text(), "-s" | "-n" | "--signal")
                && usage.invocation.names[0] != "fuser" =>
        {
            rest
        }
        [first, rest @ ..] if first.as_exact().is_some_and(is_signal) => rest,
        all => all,
    };
    let by_id = |arg: &Arg| match (&arg.value.processes, arg.as_exact()) {
        (Some(processes), _) => Some(Processes::clone(processes)),
        (_, Some(job)) if job.starts_with('%') => state.variable("!").map(|_| Processes::Job),
        (_, word) => Some(Processes::Ids(vec![process_id(word?)?])),
    };
    let words = || args.iter().map(Arg::as_exact).collect::<Option<Vec<_>>>();
    let each = |pick: &dyn Fn(&str) -> Option<Processes>, flags: &str| {
        words()?
            .into_iter()
            .filter(|word| !is_listed(flags, word) && !is_signal(word))
            .map(pick)
            .collect::<Option<Vec<_>>>()
    };
    let all = match usage.invocation.names[0] {
        "kill" => args.iter().map(by_id).collect::<Option<_>>()?,
        "pkill" => vec![matching(&words()?)?],
        "killall" => each(
            &|name| (!name.starts_with('-')).then(|| Processes::Named(name.into())),
            "-q -v -w",
        )?,
        "fuser" => each(&|word| port(word.strip_suffix("/tcp")?, false), "-k -s -v --kill")?,
        "kill-port" => each(&|word| port(word, false), "")?,
        _ => return None,
    };
    (!all.is_empty()).then(|| one_of(all))
}

/// The processes whose ids `pgrep` or `lsof -t` prints.
pub fn looked_up(usage: &Usage) -> Option<Processes> {
    let words = usage.args[1..].iter().map(Arg::as_exact).collect::<Option<Vec<_>>>()?;
    if usage.invocation.names[0] == "pgrep" {
        return matching(&words);
    }
    // lsof adds up what its options select, so `-i` and a port must be the only such option.
    let only_listeners = words.iter().any(|word| word.ends_with("TCP:LISTEN"));
    let others = words.into_iter().filter(|word| *word != "-s" && !word.ends_with("TCP:LISTEN"));
    let rest: String = others
        .map(|word| {
            if word.starts_with('-') {
                word.trim_start_matches(['-', 't', 'n', 'P', 'w'])
            } else {
                word
            }
        })
        .collect();
    port(
        rest.to_lowercase().strip_prefix('i')?.trim_start_matches("tcp").strip_prefix(':')?,
        !only_listeners,
    )
}

fn port(word: &str, with_clients: bool) -> Option<Processes> {
    Some(Processes::Port { number: word.parse().ok()?, with_clients })
}

fn matching(words: &[&str]) -> Option<Processes> {
    // These choose how the pattern matches, and mean the same to `pgrep` and `pkill`.
    let is_match_flag = |word: &&str| {
        word.len() > 1
            && word.strip_prefix('-').is_some_and(|it| it.chars().all(|c| "fix".contains(c)))
    };
    let (flags, patterns): (Vec<&str>, Vec<&str>) = words.iter().copied().partition(is_match_flag);
    let [pattern] = patterns[..] else { return None };
    (!pattern.starts_with('-') && pattern.is_ascii())
        .then(|| Processes::Matching(flags.into_iter().map(Into::into).collect(), pattern.into()))
}

/// `-9`, `-KILL` or `-SIGUSR1`, and not a flag such as `-P1`.
fn is_signal(word: &str) -> bool {
    const NAMES: &str = "HUP INT QUIT ABRT KILL TERM STOP CONT USR1 USR2";
    word.strip_prefix('-')
        .is_some_and(|name| is_digits(name) || is_listed(NAMES, name.trim_start_matches("SIG")))
}
