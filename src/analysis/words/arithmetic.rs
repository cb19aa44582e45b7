//! Arithmetic and tests. bash evaluates a variable's content as an expression there, and a subscript
//! in that content can run commands, so every variable must be known to hold a number.

use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, Known, State, Value};
use crate::catalog::Role;
use crate::effect::Span;
use crate::syntax::{Piece, Word};
use crate::text::{is_digits, is_name, is_name_char};

const COMPARISONS: [&str; 6] = ["-eq", "-ne", "-lt", "-le", "-gt", "-ge"];
const FILE_TESTS: [&str; 9] = ["-e", "-f", "-d", "-r", "-w", "-x", "-s", "-L", "-h"];
const EVALUATES: &str = "evaluates text as arithmetic, which can run commands";

impl Analyzer<'_> {
    /// Arithmetic within a word. An error there makes bash skip to the next line and carry on.
    pub fn arithmetic(&mut self, expression: &[Piece], span: &Span, state: &mut State) {
        let expression = self.expand_whole(expression, span, state);
        if expression.as_code().is_some_and(may_fail) {
            self.opaque("has arithmetic that may fail and skip the rest of its line", span);
        }
        self.evaluate_arithmetic(&expression, span, state);
    }

    /// The `offset:length` of `${name:offset:length}`, which fails if it ends before it starts.
    pub fn slice_bounds(&mut self, bounds: &[Piece], span: &Span, state: &mut State) {
        let bounds = self.expand_whole(bounds, span, state);
        let (offset, length) = bounds.text.split_once(':').unwrap_or((&bounds.text, ""));
        let is_bad = |bound: &str| !bound.is_empty() && may_fail(bound);
        if bounds.text.is_empty() || is_bad(offset) || is_bad(length) || length.contains('-') {
            self.opaque("has a slice that may fail and skip the rest of its line", span);
        }
        self.evaluate_arithmetic(&bounds, span, state);
    }

    pub fn evaluate_arithmetic(&mut self, expression: &Value, span: &Span, state: &mut State) {
        let Some(mut rest) = expression.as_code().filter(|text| !text.contains(['$', '`'])) else {
            return self.opaque(EVALUATES, span);
        };
        let (may_assign, mut assigned) = (rest.contains('=') || steps(rest), Vec::new());
        while let Some(start) = rest.find(is_name_char) {
            let (before, from_token) = rest.split_at(start);
            let is_literal = from_token.starts_with(|c: char| c.is_ascii_digit());
            let end = from_token
                .find(|c| !(is_name_char(c) || is_literal && c == '#'))
                .unwrap_or(from_token.len());
            let (name, after) = from_token.split_at(end);
            rest = after;
            if is_literal {
                continue;
            }
            let mut runs = after.trim_start().split(|c| !"=+-*/%<>&|^![".contains(c));
            let operator = runs.next().unwrap_or_default();
            let only_assigned = operator.starts_with('=') && !operator.starts_with("==");
            let known = self.values_of(name, state);
            if !self.budget.afford(1 + known.as_ref().map_or(0, Vec::len)) {
                return;
            }
            let is_inert =
                |it: &Value| it.is_number() && !may_fail(&it.text) || it.as_exact() == Some("");
            let is_numeric = known.as_ref().is_some_and(|values| values.iter().all(is_inert));
            if !is_numeric && !only_assigned {
                let why = format!("evaluates ${name} as arithmetic, which can run commands");
                self.opaque(why, span);
            }
            // `name[i]` is taken as assigned if anything in the expression could be.
            let has_subscript = operator.starts_with('[');
            if has_subscript && may_assign || assigns(operator) || steps(before) {
                // The assignment may sit in a branch that is not taken.
                let value =
                    if is_numeric || known.is_none() { Value::number() } else { Value::unknown() };
                assigned.push((name, value, has_subscript));
            }
        }
        for (name, value, has_subscript) in assigned {
            // With a subscript, there may be more elements than before.
            let count = state.variable(name).map_or(1, |variable| variable.values.len().max(1));
            let values = if has_subscript { vec![Value::unknown()] } else { vec![value; count] };
            self.assign(name, values, span, state);
            state.mark(name, |variable| variable.is_array |= has_subscript);
        }
    }

    /// `[[ … ]]`
    pub fn double_brackets(&mut self, operands: &[(String, Word)], state: &mut State) {
        self.scope.testing = true;
        for (operator, word) in operands {
            let value = state.perhaps(|state| self.expand_whole(&word.pieces, &word.span, state));
            match operator.as_str() {
                operator if COMPARISONS.contains(&operator) => {
                    self.evaluate_arithmetic(&value, &word.span, state)
                }
                "-v" | "-R" if !value.as_exact().is_some_and(is_name) => {
                    self.opaque(EVALUATES, &word.span)
                }
                operator if FILE_TESTS.contains(&operator) => {
                    drop(self.files().access(Role::List, &Arg::new(value, &word.span), state))
                }
                _ => {}
            }
        }
    }

    /// `test` and `[`, where `-v` evaluates a subscript.
    pub fn single_brackets(&mut self, args: &[Arg], state: &State) {
        let is_unknown = |arg: &Arg| arg.value.known == Known::Not;
        for (before, arg) in args.iter().zip(&args[1..]) {
            let may_name_variable = is_unknown(before) || matches!(before.text(), "-v" | "-R");
            if arg.splits || may_name_variable && (is_unknown(arg) || arg.text().contains('[')) {
                self.opaque("tests unquoted or computed text, which can run commands", &arg.span);
            } else if FILE_TESTS.contains(&before.text()) {
                self.files().access(Role::List, arg, state);
            }
        }
    }
}

/// False only for plain arithmetic: numbers, names and common operators in turn, and no division by
/// what may be zero.
fn may_fail(expression: &str) -> bool {
    const BINARY: [&str; 19] = [
        "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "%", "<", ">", "&",
        "|", "^", ",",
    ];
    const ASSIGNING: [&str; 4] = ["+=", "-=", "*=", "="];
    let (mut rest, mut depth, mut operator) = (expression, 0_usize, ",");
    loop {
        let operand = rest.trim_start_matches([' ', '\t', '\n', '(', '+', '-', '!', '~']);
        let before = &rest[..rest.len() - operand.len()];
        let (token, after) =
            operand.split_at(operand.find(|c| !is_name_char(c)).unwrap_or(operand.len()));
        let is_decimal = is_digits(token) && (token == "0" || !token.starts_with('0'));
        // A computed number is spelled `1`.
        let is_safe_divisor = is_decimal && !matches!(token, "0" | "1") && before.trim().is_empty();
        if !is_decimal && !is_name(token) || matches!(operator, "/" | "%") && !is_safe_divisor {
            return true;
        }
        let stepped = after.strip_prefix("++").or(after.strip_prefix("--"));
        let after = stepped.filter(|_| !is_decimal && !steps(before)).unwrap_or(after);
        rest = after.trim_start_matches([' ', '\t', '\n', ')']);
        let closed = after[..after.len() - rest.len()].matches(')').count();
        let Some(open) = (depth + before.matches('(').count()).checked_sub(closed) else {
            return true;
        };
        depth = open;
        if rest.is_empty() {
            return depth > 0;
        }
        let is_assignable =
            operator == "," && !is_decimal && before.trim().is_empty() && stepped.is_none();
        let assigning =
            ASSIGNING.iter().filter(|_| is_assignable && closed == 0 && !rest.starts_with("=="));
        match assigning.chain(&BINARY).find(|next| rest.starts_with(**next)) {
            Some(next) if !rest.starts_with("++") && !rest.starts_with("--") => {
                (operator, rest) = (next, &rest[next.len()..])
            }
            _ => return true,
        }
    }
}

/// Whether the operators after a name change it.
fn assigns(operator: &str) -> bool {
    let compares =
        ["==", "!=", "<=", ">="].iter().any(|comparison| operator.starts_with(comparison));
    operator.contains('=') && !compares || steps(operator)
}

fn steps(text: &str) -> bool {
    text.contains("++") || text.contains("--")
}
