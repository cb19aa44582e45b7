//! Traps, which can fire at any time and so are judged again whenever that could turn out differently.

use std::mem::take;

use crate::analysis::analyzer::{Analyzer, JudgedTraps};
use crate::analysis::known::{Arg, Flow, State, Usage, Value};
use crate::catalog::Role;

const MOST_REMEMBERED: usize = 32;

impl Analyzer<'_> {
    pub fn set_trap(&mut self, text: &Arg, usage: &Usage, mut state: State) -> Flow {
        if text.text() == "-" {
            return state.into();
        }
        let (mut after, _) = self.capture(|this| this.shell_text(text, state.clone()));
        let fires_midway = !usage.with_role(&[Role::Text]).all(is_final_signal);
        if fires_midway && after.each().any(|after| *after != state) {
            self.opaque("sets a trap that changes the shell between commands", &text.span);
        }
        self.print(Value::unknown());
        let frame = self.scope.frame.nest(text.text(), &text.span);
        if !state.traps.contains(&frame) {
            state.edit().traps.push(frame);
        }
        state.into()
    }

    pub fn run_traps(&mut self, state: &State) {
        if state.traps.is_empty() {
            return;
        }
        let JudgedTraps { watcher, last, views, changes } = &mut self.traps;
        let is_unchanged = last.replace(state.clone()).as_ref() == Some(state);
        if *changes != self.changes.count() {
            views.clear();
        } else if is_unchanged || views.contains(&watcher.view(state)) {
            return;
        }
        let mut untrapped = state.watched_by(watcher);
        for trap in take(&mut untrapped.edit().traps) {
            self.capture(|this| {
                this.subshell(Vec::new(), |this, _| this.follow(trap, &(0..0), untrapped.clone()))
            });
        }
        let JudgedTraps { watcher, views, changes, .. } = &mut self.traps;
        views.drain(..views.len().saturating_sub(MOST_REMEMBERED));
        views.push(watcher.view(state));
        *changes = self.changes.count();
    }
}

/// The shell's end, or a signal that only something else sends to end it.
fn is_final_signal(signal: &Arg) -> bool {
    let name = signal.text().trim_start_matches("SIG");
    matches!(name, "EXIT" | "0" | "INT" | "TERM" | "HUP" | "QUIT")
}
