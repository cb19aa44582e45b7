//! Text that is handed to this gate itself, as in `bash-confirm explain -- TEXT`.
//!
//! None of it runs, but its verdict can depend on what a secret file holds. So it is `secret` wherever
//! running it would be.

use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{State, Usage, Value};
use crate::catalog::Role;
use crate::effect::{Kind, Note};
use crate::places::Places;
use crate::syntax::Shell;
use crate::text::shell_join;

impl Analyzer<'_> {
    pub fn use_judged_text(&mut self, usage: &Usage, state: &State) {
        let words: Vec<_> = usage.with_role(&[Role::Judged]).collect();
        let Some(first) = words.first() else { return };
        let from_input = first.span.is_empty();
        let cause = if from_input { &usage.subject().span } else { &first.span };
        let joined = match from_input {
            true => self.scope.input.value(),
            false => Value::joined(words.iter().map(|word| &word.value), " "),
        };
        let (Some(text), Some(cwd)) = (joined.as_code(), state.real_cwd()) else {
            return self.opaque("has this gate judge text that is only known when it runs", cause);
        };
        // The gate reads several words both ways.
        let as_argv = (words.len() > 1)
            .then(|| shell_join(&words.iter().map(|word| word.text()).collect::<Vec<_>>()));
        let places = Places { cwd: cwd.to_owned(), ..self.places.clone() };
        for text in as_argv.as_deref().into_iter().chain([text]) {
            let mut inner = Analyzer::new(text, &places, self.catalog, self.parsing);
            // Text can hold more such text, so the two share what there is to spend.
            inner.budget = self.budget.split_off();
            inner.scope.depth = self.scope.depth + 1;
            self.budget.afford(text.len());
            let Some(parts) = inner.finish(Shell::Bash) else {
                return self.wait_for_thread();
            };
            let effects = parts.iter().flat_map(|part| &part.effects);
            for effect in effects.filter(|effect| effect.kind == Kind::Secret) {
                self.add(effect.clone().noted(Note::OnlyJudged(effect.note.clone().into())), cause);
            }
        }
    }
}
