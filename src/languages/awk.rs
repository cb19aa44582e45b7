//! Reads an awk program for the files, commands and variables that it reaches.

use super::cursor::{TextCursor, among, is_word, unescape};
use super::findings::Facts;
use crate::catalog::Role;
use crate::effect::Kind;
use AwkToken::{End, Name, Operator, Text, Value};

#[derive(Clone, Copy, PartialEq)]
enum AwkToken<'a> {
    Name(&'a str),
    /// What stands between the quotes.
    Text(&'a str),
    /// A number or a regex.
    Value,
    Operator(&'a str),
    /// What ends a statement: a newline, `;`, a brace, or either end of the program.
    End,
}

pub fn read(program: &str, found: &mut Facts) {
    let mut tokens = Vec::new();
    let mut cursor = TextCursor::new(program);
    let understood = tokenize(&mut cursor, &mut tokens).is_some();
    find_uses(&tokens, found);
    // Whichever way an awk reads the program, it cannot reach outside without one of these.
    let mut ways_out = "system getline ENVIRON ARGV SYMTAB extension @ | >".split(' ');
    if !understood && ways_out.any(|word| program.contains(word)) {
        found.at = cursor.at;
        found.unread("has an awk program that is not understood");
    }
}

/// Stops with `None` where the text is malformed or awks differ.
fn tokenize<'a>(
    cursor: &mut TextCursor<'a>,
    tokens: &mut Vec<(usize, AwkToken<'a>)>,
) -> Option<()> {
    let mut before_parentheses = Vec::new();
    let mut after_condition = false;
    loop {
        cursor.skip_blanks();
        let (start, previous) = (cursor.at, tokens.last().map_or(End, |last| last.1));
        let Some(byte) = cursor.bump() else { return Some(()) };
        let token = match byte {
            b'#' => {
                cursor.take_line();
                continue;
            }
            b'\\' if cursor.eat("\n") || cursor.eat("\r\n") => continue,
            b'\n' if matches!(previous, Operator(operator) if !among(operator, ") ] ++ --")) => {
                continue;
            }
            b'\n' | b';' | b'{' | b'}' => End,
            b'"' => Text(string(cursor)?),
            b'/' => match previous {
                Operator(")") if after_condition => return None,
                Name("length" | "getline" | "case") | Operator("++" | "--") => return None,
                Name("print" | "printf" | "return" | "else" | "do" | "exit" | "in") => {
                    regex(cursor)?
                }
                Name(_) | Text(_) | Value | Operator(")" | "]") => Operator("/"),
                Operator(_) | End => regex(cursor)?,
            },
            b'0'..=b'9' => {
                // In `1e5system(…)` a name starts wherever this awk's numbers stop.
                let digits = cursor.take_while(|byte| is_word(byte) || byte == b'.');
                digits
                    .bytes()
                    .all(|it| it.is_ascii_digit() || b".eE".contains(&it))
                    .then_some(Value)?
            }
            _ if is_word(byte) => {
                cursor.take_while(is_word);
                Name(cursor.since(start))
            }
            _ if byte.is_ascii_punctuation() && !b"\\'`".contains(&byte) => {
                match (byte, cursor.peek()) {
                    (b'|' | b'&' | b'>' | b'+' | b'-', Some(next)) if next == byte => {
                        cursor.at += 1
                    }
                    (b'|', Some(b'&')) | (b'<' | b'>' | b'=' | b'!', Some(b'=')) => cursor.at += 1,
                    _ => {}
                }
                Operator(cursor.since(start))
            }
            _ => return None,
        };
        match token {
            Operator("(") => before_parentheses.push(previous),
            Operator(")") => {
                after_condition = matches!(before_parentheses.pop()?, Name("if" | "while" | "for"))
            }
            _ => {}
        }
        tokens.push((start, token));
    }
}

fn string<'a>(cursor: &mut TextCursor<'a>) -> Option<&'a str> {
    let start = cursor.at;
    while !cursor.sees("\"") {
        if cursor.bump().filter(|&byte| byte != b'\n')? == b'\\' {
            cursor.bump();
        }
    }
    Some(cursor.since(start)).inspect(|_| cursor.at += 1)
}

fn regex(cursor: &mut TextCursor) -> Option<AwkToken<'static>> {
    loop {
        let start = cursor.at;
        match cursor.bump().filter(|&byte| byte != b'\n')? {
            b'/' => return Some(Value),
            b'\\' => _ = cursor.bump(),
            b'[' => {
                cursor.skip_bracket_expression(true)?;
                // Some awks end the regex at this slash, which is valid if they saw the bracket close.
                let brackets =
                    cursor.since(start).replace("\\\\", "").replace("\\/", "").replace(":]", "");
                if brackets.rsplit_once('/').is_some_and(|(before, _)| before.contains(']')) {
                    return None;
                }
            }
            _ => {}
        }
    }
}

/// What has begun at one depth of brackets, and so gives `>` or `<` its meaning.
#[derive(Clone, Copy, Default)]
struct Begun {
    print: bool,
    getline: bool,
}

fn find_uses(tokens: &[(usize, AwkToken)], found: &mut Facts) {
    let mut outer = Vec::new();
    let mut begun = Begun::default();
    for (index, &(at, token)) in tokens.iter().enumerate() {
        found.at = at;
        let at = |step| index.checked_add_signed(step).and_then(|index| tokens.get(index));
        let near = |step| at(step).map_or(End, |near| near.1);
        // A string is the whole operand only if nothing is joined to it.
        let literal = |step| match (near(step), near(step + step.signum())) {
            (Text(text), End | Operator("&&" | "||")) => unescape(text),
            (Text(text), Operator(")" | "]" | ">")) if step > 0 => unescape(text),
            (Text(text), Operator("(")) if step < 0 => unescape(text),
            _ => None,
        };
        let is_closed = matches!(near(3), Operator(")" | "]"));
        let enclosed = |open| literal(2).filter(|_| near(1) == Operator(open) && is_closed);
        match token {
            End => begun = Begun::default(),
            Operator("(" | "[") => outer.push(std::mem::take(&mut begun)),
            Operator(")" | "]") => begun = outer.pop().unwrap_or_default(),
            Operator("&&" | "||") => begun.getline = false,
            Name("print" | "printf") => begun.print = true,
            Name("getline") => begun.getline = true,
            Operator(">") if begun.print => file(Role::Write, literal(1), found),
            Operator(">>") => file(Role::Create, literal(1), found),
            Operator("<") if begun.getline => file(Role::Read, literal(1), found),
            Operator("|" | "|&") => {
                let command = literal(if near(1) == Name("getline") { -1 } else { 1 });
                if token == Operator("|&")
                    && command.as_ref().is_some_and(|name| name.starts_with("/inet"))
                {
                    file(Role::Write, command, found);
                } else {
                    found.value_or_opaque(Role::Shell, command, "runs a command that awk computes");
                }
            }
            Name("system") => {
                let why = "runs a command that awk computes";
                found.value_or_opaque(Role::Shell, enclosed("("), why)
            }
            Name("ENVIRON") => match enclosed("[") {
                // An assignment changes the environment of the commands that gawk starts.
                Some(_) if near(4) == Operator("=") => {
                    found.opaque("sets a variable through awk's ENVIRON")
                }
                Some(name) => found.value(Role::Variable, name),
                None => found.effect(Kind::Secret, "reads the environment through awk's ENVIRON"),
            },
            Name("ARGV") => {
                let is_element = near(1) == Operator("[") && near(3) == Operator("]");
                let is_shown = matches!(near(-1), Operator("==" | "!=" | "=") | Name("print"));
                let is_kept = matches!(near(4), End | Operator(")" | "," | "&&" | "||"));
                let is_compared = near(-1) == End && matches!(near(4), Operator("==" | "!="));
                if !(is_element && (is_shown && is_kept || is_compared)) {
                    found.opaque("may change which files awk reads through ARGV");
                }
            }
            Name("SYMTAB") | Operator("@") => {
                found.opaque("loads code or names it indirectly in awk")
            }
            Name("extension") if near(1) == Operator("(") => found.opaque("loads an awk extension"),
            _ => {}
        }
    }
}

fn file(role: Role, name: Option<String>, found: &mut Facts) {
    match name {
        Some(name) if name.starts_with("/inet") => {
            found.effect(Kind::Network, format!("connects to {name} from awk"))
        }
        Some(name) if role == Role::Read && among(&name, "- /dev/stdin") => {}
        name => found.value_or_opaque(role, name, "opens a file whose name awk computes"),
    }
}

#[cfg(test)]
pub(super) const CASES: super::testing::Cases = &[
    ("$3 > 10 {print $1}", ""),
    ("/a|b>/,/^}/ {print \">>> \" $0; n = a / b / c} # system(x)", ""),
    ("{print ($1 > 2), a[$1 > 2]\n x = $1 > 2 || y}", ""),
    ("{sub(/[^/]*$/, \"\"); print > \"/dev/stderr\"}", ""),
    ("FILENAME == ARGV[1] {while ((getline line) > 0 && n < 3) n++}", ""),
    ("{print $1,\n $2 > \"out\"}", "Write(out)"),
    ("{printf(\"%s\", $1) >> \"out\"}", "Create(out)"),
    ("{print > \"out\" $1}", "opaque"),
    ("{print > \"\\056env\"}", "opaque"),
    ("{print | \"sort -u\"}", "Shell(sort -u)"),
    ("BEGIN {\"date\" | getline d; x \"date\" | getline}", "Shell(date) opaque"),
    ("BEGIN {while ((getline a[1] < \"in\") > 0) n++}", "Read(in)"),
    ("BEGIN {system(\"ls\"); system(\"ls \" x)}", "Shell(ls) opaque"),
    ("{x = a / 1; system(\"ls\"); y = b / 2}", "Shell(ls)"),
    ("BEGIN {print ENVIRON[\"HOME\"]; for (k in ENVIRON) print k}", "Variable(HOME) secret"),
    ("BEGIN {ARGV[1] = \"x\"}", "opaque"),
    ("BEGIN {print |& \"/inet/tcp/0/example.com/80\"}", "network"),
    ("@load \"x\"", "opaque"),
    ("{if (x) /\"/; system(y) #\"\n}", "opaque"),
    ("{x++ /1; system(y); z = 1/ 2}", "opaque"),
    ("/[\\]/ {system(y)} /]/", "opaque"),
    ("{x = 1e5system(y)}", "opaque"),
];
