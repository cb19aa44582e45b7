//! Harmless shell lines from a seeded grammar. Besides builtins and bash, they run only `qq`, which
//! succeeds, and `zz`, which fails. They write only the file `0ut`, and name no folder above their own.

use fastrand::Rng;

/// Each rule is a letter and its choices, in which `%` and a letter stand for that rule. The first
/// choice of a rule never leads back to it, so taking it ends the recursion.
#[rustfmt::skip]
const GRAMMAR: &[(char, &[&str])] = &[
    // A list.
    ('L', &["%S", "%C", "%C", "%C; %L", "%C; %L", "%C\n%L", "%C && %L", "%C || %L", "%C &&\n%L", "%C & %L",
        "%C # it's $(zz) \\\n%L", "%C | %S", "%C 2>&1 | %C", "%C |& %S", "! %C", "time %C", "%B; %L", "%B; %L"]),
    // A command.
    ('C', &["%S", "%S", "%S", "%S", "%B", "%B", "%K", "%K", "%K", "%E"]),
    // A stand-in that is shown all that the shell holds.
    ('Z', &["qq \"$x\" \"$y\" \"$u\" \"${v[@]}\" \"$@\"", "bash -c 'qq \"$x\" \"$v\"'"]),
    // A stand-in being run.
    ('S', &["qq %W", "qq %W %W", "zz %W", "%Z", "qq \"$x\" $y", "qq \"$@\"", "zz \"${v[@]}\" $n", "%N %W", "%V=%W qq %W",
        "qq %W %R", "%R zz %W", "qq \\\n %W", "command qq %W", "x=%W y=$x qq $x"]),
    ('N', &["qq", "'qq'", "q\\q", "\"z\"z", "q\\\nq", "$'\\x71q'", "{qq,a}", "$(echo qq)", "${u:-zz}", "$u qq"]),
    ('R', &[">0ut", ">> 0ut", "2>&1", ">&2", "<a", "<missing", "<<< %W", "&>0ut", "2>/dev/null", "3<a", "< <(%S)"]),
    // A builtin that changes the shell.
    ('B', &["%V=%W", "%V=%W", "%V=%W", "%V+=%W", "v=(%W %W)", "v+=(%W)", "v[1]=%W", "export %V=%W", "local %V=%W",
        "declare %V=%W", "local %V", "export %V", "readonly y", "unset %V", "set -- %W %W", "shift", "cd %D", "cd %D", "cd",
        "cd -", "pushd %D", "popd", "read -r %V <<< %W", "read x y <a", "printf -v %V %%s %W", "n=2", "((n++))",
        "n=$((n + 1))", "let n=3", ": ${%V:=%W}", "set -e", "set -euo pipefail", "true", "false", "[ -n \"$x\" ]",
        "[[ %W == %W ]]", "[ $? -eq 0 ]", "%J", "%J", "f %W", "f", "g %W %W", "%O", "%V=%W f", "%V=$(%L)", "unset -f f",
        "unset v[0]", "%V=%W :", "%V=%W cd %D", "exec 2>&1", ": $((n / 0))"]),
    ('J', &["break", "continue", "return", "return 1", "exit", "exit 1"]),
    ('D', &["d", "e", "d/e", "missing", "link", "\"$x\"", "~", "-P link", "d/..", "''", "$u"]),
    // A compound command.
    ('K', &["( %L )", "{ %L; }", "{ %L; } %R", "(%S)", "if %L; then %L; fi", "if %C; then %L; else %L; fi",
        "if %C\nthen %C\nelif %C; then %C; fi", "for %V in %W %W; do %L; done", "for x; do %L; done",
        "for ((i = 0; i < 2; i++)); do %L; done", "while read -r %V; do %L; done <a", "%O | while read %V; do %L; done",
        "until qq; do %L; done", "while %C; do %C; break; done", "case %W in a) %L;; b | %W) %C;& *) %C;; esac",
        "case %W in (a*) %C;;& *) %L\nesac", "f() { %L; }", "f() { %L; }; f %W", "function g { %L; }; g %W", "f() ( %L )",
        "{ qq <<E\n%Q\n%Q\nE\n}", "{ qq <<'E' && %S\n%Q\nE\n}", "{ read -r x <<-E\n\t%Q\n\tE\n}"]),
    // Text that is run.
    ('E', &["eval %S", "eval '%I'", "eval \"%I\"", "bash -c '%I'", "bash -c \"%I\" qq %W", "trap '%I' EXIT",
        "trap '%I' ERR", "x=%W bash -c '%I'", "%V=%W eval '%I'", "{ bash <<'E'\n%L\nE\n}"]),
    ('I', &["qq $x", "zz $1 $y", "x=b", "cd d", "%I; %I", "%I && %I", "qq $(echo a) *", "f", "%J", "qq ${v[1]} $#"]),
    // What prints.
    ('O', &["echo %W", "echo %W %W", "echo -n %W", "printf %%s %W", "printf '%%s\\n' %W %W", "pwd", "%O; %O", "%C && %O",
        "%O >&2", "%O | %O", "%L"]),
    // A word.
    ('W', &["%T", "%T", "%A", "%A", "%A", "%A%A", "%A%W"]),
    ('A', &["%T", "%T", "'%U'", "\"%Q\"", "\"%Q%Q\"", "%X", "%X", "%G", "\\%P", "$'a\\tb'", "$'\\''", "$'\\x41\\n'", "$\"a\"",
        "''", "\"\"", "{%W,%W}", "{a,}", "{1..3}", "{a}", "~", "~/a", "a=~", ":~", "~+", "a\\\nb", "<(%S)"]),
    ('T', &["a", "b", "d", "ab", "-n", "2", "a=b", "a,b", "é", "a:b"]),
    ('U', &["a b", " a  b ", "*", "$x", "\\", "\"", "a;zz", "#", ")", "}", "\n", "`zz`", "~", "{a,b}", "[ab]", "\\*"]),
    ('P', &[" ", "$", "\\", "'", "\"", "*", ";", "#", "{", "`", "a", "~"]),
    ('G', &["*", "a*", "?", "[ab]", "[!a]", "d/*", "*/", "[a-c]*", "c*", "*/*", "[", "]"]),
    // Within double quotes.
    ('Q', &["a b", "%X", "%X", "%X %X", " ", "'", "\\\"", "\\$x", "\\\\", "\\a", "*", "#", "~", "\\\n", "'%X'", ")"]),
    ('X', &["$%V", "$%V", "${%V}", "$1", "$2", "$@", "$*", "$#", "$?", "$n", "${v[@]}", "${v[*]}", "${v[1]}", "${#v[@]}",
        "${#%V}", "${%V%F%W}", "${%V%F%W}", "${%V%H%G}", "${%V%H%T}", "${%V/a/%T}", "${%V//%T}", "${%V:1}", "${%V^^}",
        "${@:2}", "${1%F%T}", "${v[@]%F%T}", "$(%O)", "$(%O)", "$( %L )", "`%I`", "`echo %T`", "$((n + 2))", "$((n = 4))",
        "$HOME", "$PWD"]),
    ('F', &[":-", "-", ":+", "+", ":=", "="]),
    ('H', &["#", "##", "%%", "%%%%"]),
    ('V', &["x", "x", "x", "y", "y", "u", "v"]),
];

/// Further choices, which zsh reads in its own way.
#[rustfmt::skip]
const FOR_ZSH: &[(char, &[&str])] = &[
    ('X', &["$%V:h", "$%V:t:r", "$%V[1]", "${%V[2]}", "$#%V", "$=%V", "$~%V", "${%V:u}", "$v[-1]", "$%V:a"]),
    ('G', &["**/a", "**/*", "d/**/b", "<1-2>", "=qq"]),
    ('R', &[">! 0ut", ">>! 0ut", ">&2 >0ut"]),
    ('B', &["%O | read -r %V", "qq | cd %D", "qq | %V=%W", "typeset %V", "status=%T", "argv=(%W)", "echo - %W"]),
    ('A', &["{1..$n}", "$u~", "{$x,a}"]),
];

/// Gives the variables values, without which most lines would be about unknown text.
const PREAMBLE: &str = "x=%T y='%U' u= n=1 v=(a 'b c'); unset u; set -- %T 'a b'; ";

/// What a mutation may insert. It cannot spell a path or a builtin.
const ALPHABET: &[u8] = b"  \n\n\t;;&|()(){}{}[]<>''\"\"``\\\\$$#!=*-,:+@qaxE";

/// Its second part holds the choices that it has besides the grammar's.
pub struct Generator(Rng, &'static [(char, &'static [&'static str])]);

impl Generator {
    pub fn new(seed: u64) -> Generator {
        Generator(Rng::with_seed(seed), &[])
    }

    pub fn for_zsh(self) -> Generator {
        Generator(self.0, FOR_ZSH)
    }

    pub fn line(&mut self) -> String {
        let mut line = String::new();
        self.expand(PREAMBLE, 0, &mut line);
        let depth = self.0.usize(4..9);
        let shape = *self.pick(&["%L; %S", "%L; %Z", "%B; %B; %K; %B; %Z", "%S; qq %W %W"]);
        self.expand(shape, depth, &mut line);
        line
    }

    /// A line with a few characters added, changed or dropped. It starts with nothing from which a
    /// path out of its folder could be put together.
    pub fn mutated_line(&mut self) -> String {
        let names_a_path = |line: &str| {
            line.contains(['/', '.', '~', 'H', 'P'])
                || ["pwd", "pushd", "cd -"].iter().any(|printer| line.contains(printer))
        };
        let mut lines = std::iter::repeat_with(|| self.line());
        let line = lines.find(|line| line.len() < 200 && !names_a_path(line)).unwrap();
        let mut characters: Vec<_> = line.chars().collect();
        for _ in 0..self.0.usize(1..4) {
            let at = self.0.usize(PREAMBLE.len() - 4..characters.len());
            let new = char::from(*self.pick(ALPHABET));
            match self.0.u8(..4) {
                0 => drop(characters.remove(at)),
                1 => characters[at] = new,
                _ => characters.insert(at, new),
            }
        }
        characters.into_iter().collect()
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.0.usize(..choices.len())]
    }

    fn expand(&mut self, template: &str, depth: usize, line: &mut String) {
        let mut characters = template.chars();
        while let Some(character) = characters.next() {
            let name = if character == '%' { characters.next() } else { None };
            let Some((_, choices)) = GRAMMAR.iter().find(|(rule, _)| Some(*rule) == name) else {
                line.push(character);
                continue;
            };
            let further =
                self.1.iter().find(|(rule, _)| Some(*rule) == name).filter(|_| self.0.u8(..8) == 0);
            let choice = *self.pick(further.map_or(*choices, |(_, further)| further));
            let must_end = depth == 0 && choice.contains('%');
            self.expand(if must_end { choices[0] } else { choice }, depth.saturating_sub(1), line);
        }
    }
}

/// The seeds to try: `usual` of them, or `PROOF_ROUNDS`, starting at `PROOF_SEED`.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    let first = setting("PROOF_SEED").unwrap_or(0);
    first..first + setting("PROOF_ROUNDS").unwrap_or(usual)
}
