//! Reads SQL for the statements that change data, and for a client's ways out of the database.

use super::cursor::{TextCursor, among, is_word};
use super::findings::Facts;
use super::lexer::{Token, Tokens, tokenize};
use crate::catalog::{Language, Role};
use crate::effect::{Action, Kind};

pub fn read(sql: &str, found: &mut Facts) {
    let tokens = tokenize(Language::Sql, sql);
    let mut verb = String::new();
    for (index, (&token, &at)) in tokens.list.iter().zip(&tokens.offsets).enumerate() {
        found.at = at;
        let mut cursor = TextCursor::new(sql);
        cursor.at = at + 1;
        match token {
            Token::End if sql.as_bytes()[at] == b';' => verb.clear(),
            Token::Mark(b'\\') => client_command(cursor, found),
            Token::Dot if tokens.before(index, 1) == Token::End => client_command(cursor, found),
            Token::Name(word) if tokens.before(index, 1) != Token::Dot => {
                let word = word.to_ascii_uppercase();
                if verb.is_empty() && among(&word, "SYSTEM SOURCE TEE") {
                    cursor.at = at;
                    client_command(cursor, found);
                }
                if verb.is_empty() || word == "COPY" {
                    verb.clone_from(&word);
                }
                keyword(&word, &verb, SqlPosition { sql, tokens: &tokens, index }, found);
            }
            _ => {}
        }
    }
    if let Some(at) = tokens.doubt {
        found.at = at;
        found.opaque("has SQL that is not understood");
    }
}

#[derive(Clone, Copy)]
struct SqlPosition<'a> {
    sql: &'a str,
    tokens: &'a Tokens<'a>,
    index: usize,
}

impl SqlPosition<'_> {
    /// The tokens after this one in its statement, without what brackets hold.
    fn following(&self) -> impl Iterator<Item = Token<'_>> {
        let step = |&index: &usize| match self.tokens.get(index) {
            Token::Open(_, close) => Some(close + 1),
            _ => Some(index + 1),
        };
        let byte_at =
            |index| self.tokens.offsets.get(index).map(|&at: &usize| self.sql.as_bytes()[at]);
        std::iter::successors(Some(self.index + 1), step)
            .take_while(move |&index| byte_at(index).is_some_and(|byte| !b";)".contains(&byte)))
            .map(|index| self.tokens.get(index))
            .filter(|&token| token != Token::End)
    }

    /// The string that comes `distance` tokens later, unless more is joined to it.
    fn literal(&self, distance: usize) -> Option<String> {
        match (self.tokens.get(self.index + distance), self.tokens.get(self.index + distance + 1)) {
            (_, Token::Text(_) | Token::Mark(b'|')) => None,
            (Token::Text(text), _) => text.value(),
            _ => None,
        }
    }
}

fn is_any(token: Token, words: &str) -> bool {
    matches!(token, Token::Name(name) if among(&name.to_ascii_uppercase(), words))
}

fn keyword(word: &str, verb: &str, place: SqlPosition, found: &mut Facts) {
    let (previous, next) = (place.tokens.before(place.index, 1), place.tokens.get(place.index + 1));
    let is_call = matches!(next, Token::Open(b'(', _));
    // Privileges, triggers, keys and locks name a statement without running it.
    let is_privilege = || among(verb, "GRANT REVOKE") && word != verb;
    let is_mention = || is_privilege() || is_any(previous, "ON FOR DO KEY BEFORE AFTER OF OR SHOW");
    let mut file = |role, distance| {
        found.value_or_opaque(role, place.literal(distance), "opens a file that SQL names")
    };
    match word {
        "READFILE" | "LOAD_FILE" | "PG_READ_FILE" if is_call => file(Role::Read, 2),
        "WRITEFILE" if is_call => file(Role::Write, 2),
        "INFILE" => file(Role::Read, 1),
        "OUTFILE" | "DUMPFILE" => file(Role::Write, 1),
        "ATTACH" if word == verb => file(Role::Edit, if is_any(next, "DATABASE") { 2 } else { 1 }),
        "INTO" if verb == "VACUUM" => file(Role::Write, 1),
        "TO" if verb == "COPY" && matches!(next, Token::Text(_)) => file(Role::Write, 1),
        "FROM"
            if verb == "COPY"
                && (is_any(next, "STDIN PROGRAM") || matches!(next, Token::Text(_))) =>
        {
            if matches!(next, Token::Text(_)) {
                file(Role::Read, 1);
            }
            found.effect(Kind::Publish, "changes a database with COPY");
        }
        "PROGRAM" if verb == "COPY" => {
            found.value_or_opaque(Role::Shell, place.literal(1), "runs a program from SQL")
        }
        "LOAD_EXTENSION" | "EDIT" if is_call => {
            found.opaque(format!("runs other code with {word}"))
        }
        "EXECUTE" | "EXEC" | "PREPARE" if !is_mention() => {
            found.opaque(format!("runs computed SQL with {word}"))
        }
        "PG_TERMINATE_BACKEND" | "SETVAL" if is_call => {
            found.effect(Kind::Publish, format!("changes a database with {word}"))
        }
        "DROP" | "TRUNCATE" | "DELETE" if !is_call && !is_mention() => {
            found.act(Kind::Destroy, Action::Delete, format!("loses data with {word}"));
        }
        "UPDATE" if !is_mention() => {
            // Stopping at the next UPDATE keeps the search linear.
            match place.following().find(|&token| is_any(token, "WHERE UPDATE")) {
                Some(token) if is_any(token, "WHERE") => {
                    found.effect(Kind::Publish, "changes a database with UPDATE")
                }
                _ => {
                    found.act(Kind::Destroy, Action::Overwrite, "overwrites every row with UPDATE")
                }
            }
        }
        _ if among(word, "INSERT CREATE ALTER GRANT REVOKE MERGE REPLACE")
            && !is_call
            && !is_mention()
            || word == verb
                && among(word, "CALL DO RENAME VACUUM REINDEX REFRESH LOAD KILL COMMENT") =>
        {
            found.effect(Kind::Publish, format!("changes a database with {word}"));
        }
        _ => {}
    }
}

/// A line for psql, sqlite3 or mysql itself, from just after its backslash or dot.
fn client_command(mut cursor: TextCursor, found: &mut Facts) {
    const LONGEST_LINE: usize = 1024;
    let short = [("!", "!"), (".", "i")].into_iter().find(|(mark, _)| cursor.eat(mark));
    let name = short.map_or_else(|| cursor.take_while(is_word), |(_, name)| name);
    let name = name.to_ascii_lowercase();
    let length = cursor.rest().iter().take(LONGEST_LINE).take_while(|&&byte| byte != b'\n').count();
    if length == LONGEST_LINE {
        return found.unread("has a client command that is too long to read");
    }
    let line = cursor.take_line().trim();
    let operand = line.trim_matches(['\'', '"', ';']);
    // sqlite3 takes any prefix of a command's name.
    let abbreviates = |commands: &str| {
        name.len() > 1 && commands.split(' ').any(|command| command.starts_with(&name))
    };
    let is_output = among(&name, "o g gx w write tee")
        || abbreviates("output once backup save clone log trace");
    if name == "!" || abbreviates("shell system") && name != "show" {
        found.value(Role::Shell, line);
    } else if line.contains('`')
        || among(&name, "gexec e ef ev setenv getenv cd")
        || abbreviates("load edit excel archive")
    {
        found.opaque(format!("runs other code with the client's {name} command"));
    } else if let Some(command) = operand.strip_prefix('|') {
        found.value(Role::Shell, command);
    } else if among(&name, "i ir include source") || abbreviates("read") {
        found.value(Role::CodeFile, operand);
    } else if abbreviates("import restore open") {
        let path = line.split_whitespace().find(|word| !word.starts_with('-')).unwrap_or_default();
        found.value(Role::Read, path.trim_matches(['\'', '"']));
        let kind = if abbreviates("restore") { Kind::Destroy } else { Kind::Publish };
        found.effect(kind, format!("changes a database with .{name}"));
    } else if is_output && !operand.is_empty() && !among(operand, "stdout stderr off") {
        let path = Some(operand).filter(|path| !path.contains(' '));
        found.value_or_opaque(Role::Write, path, "sends output to a place that is not understood");
    }
}

#[cfg(test)]
pub(super) const CASES: super::testing::Cases = &[
    (
        "select 'drop table t', replace(a, 'b', 'c'), t.delete from t for update -- delete\n/* drop */",
        "",
    ),
    (".tables\n.schema t\n.mode csv\n\\dt\nshow create table t", ""),
    ("DROP TABLE t; truncate t; with x as (delete from t) select 1", "destroy destroy destroy"),
    ("update t set a = (select 1 where b); update t\nset a = 1\nwhere b", "destroy publish"),
    ("alter table t drop column a", "publish destroy"),
    (
        "create table t (a int references u on delete cascade); grant delete on t to u",
        "publish publish",
    ),
    ("insert into t values (1) on conflict do update set a = 1", "publish"),
    ("select 1 /*! ; drop table t */", "destroy"),
    ("select 'a\\''; drop table t; -- '", "opaque"),
    (
        "\\! ls\n.sh pwd\n.output out\n\\o |wc\n.read a.sql",
        "Shell(ls) Shell(pwd) Write(out) Shell(wc) CodeFile(a.sql)",
    ),
    ("copy t to program 'wc'; copy t to 'out'", "Shell(wc) Write(out)"),
    (
        "select readfile('a'), writefile('b' || c, 1); attach database 'd' as d",
        "Read(a) opaque Edit(d)",
    ),
];
