//! What can still be told of a path that code computes.

use super::CodeReader;
use super::arguments::Argument;
use crate::languages::cursor::among;
use crate::languages::lexer::Token::{Close, Dot, End, Mark, Name, Open};
use crate::places::manifests_for;

/// A longer program is not searched for the uses of a name.
const MOST_TOKENS: usize = 5000;

impl CodeReader<'_> {
    /// The build output that a path ends in, as in `${pkg}/dist` or `join(root, "dist")`.
    pub fn last_name_in(&self, argument: &Argument) -> Option<&str> {
        let offsets = &self.tokens.offsets;
        let written = self.code.get(*offsets.get(argument.start)?..*offsets.get(argument.end)?)?;
        let (start, name) = written
            .trim_end_matches([')', ' '])
            .strip_suffix(['"', '\'', '`'])?
            .rsplit_once(['/', '"', '\''])?;
        let is_joined =
            written[start.len()..].starts_with('/') || start.trim_end().ends_with([',', '/']);
        let is_one_path = !written.contains(['?', '|', '&'])
            && !written.contains(" if ")
            && !written.contains(" or ");
        (is_joined && is_one_path && manifests_for(name).is_some()).then_some(name)
    }

    /// Whether it is a name that `mkdtemp` gives its only value. Any other use must be as the first argument of a call.
    pub fn is_new_temp_folder(&self, argument: &Argument) -> bool {
        let tokens = self.tokens;
        let Some(&[name @ Name(_)]) =
            tokens.list.get(argument.clone()).filter(|_| tokens.list.len() < MOST_TOKENS)
        else {
            return false;
        };
        let is_made_at = |at: usize| {
            let call = at + if tokens.get(at + 3) == Dot { 4 } else { 2 };
            tokens.get(at + 1) == Mark(b'=')
                && matches!(tokens.before(at, 1), End | Name("const" | "let"))
                && matches!((tokens.get(call), tokens.get(call + 1)), (Name(it), Open(_, close)) if among(it, "mkdtemp mkdtempSync") && tokens.get(close + 1) == End)
        };
        let is_only_passed =
            |at: usize| match (tokens.before(at, 3), tokens.before(at, 2), tokens.before(at, 1)) {
                (before, Name(called), Open(b'(', close)) => {
                    !matches!(before, Name("def" | "function"))
                        && !among(called, "function catch for async")
                        && !matches!(tokens.get(close + 1), Open(b'{', _) | Mark(b'='))
                        && matches!(tokens.get(at + 1), Mark(b',') | Close(_))
                }
                _ => false,
            };
        let mut uses = (0..tokens.list.len()).filter(|&at| tokens.get(at) == name);
        uses.next().is_some_and(is_made_at) && uses.all(is_only_passed)
    }
}
