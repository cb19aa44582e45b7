//! Huge and deeply nested commands get a right answer or `opaque`, and never crash or hang.

use bash_confirm::analysis::{LONGEST_COMMAND, analyze};
use bash_confirm::effect::{Kind, Note};
use bash_confirm::syntax::Shell;

use crate::fixture::Fixture;

/// What each line does in the midst of its bulk, and must not get away with.
const PAYLOAD: &str = "git push";

/// A start, a stretch to repeat, the middle, a stretch to repeat as often, and an end. `@@` is the payload.
#[rustfmt::skip]
const SHAPES: &[[&str; 5]] = &[
    ["", "( ", "@@", " )", ""],
    ["", "(", "@@", ")", ""],
    ["", "{ ", "@@", "; }", ""],
    ["", "if :; then ", "@@", "; fi", ""],
    ["if :; then :; ", "elif :; then :; ", "else @@; fi", "", ""],
    ["", "while :; do ", "@@", "; done", ""],
    ["", "for a in 1 2; do ", "@@", "; done", ""],
    ["", "case a in a) ", "@@", ";; esac", ""],
    ["case a in ", "a) :;& ", "*) @@;; esac", "", ""],
    ["", "f() { ", "@@", "; }; f", ""],
    ["", "f() ", "{ @@; }", "", ""],
    ["", "coproc ", "@@", "", ""],
    ["", "echo $(", "@@", ")", ""],
    ["", "echo $(: ')'; ", "@@", "", ""],
    ["echo ", "${a:-", "$(@@)", "}", ""],
    ["echo ", "${a:-'}'", "$(@@)", "}", ""],
    ["echo ", "\"${a:-\\}", "$(@@)", "}\"", ""],
    ["echo ", "$((", "$(@@)", "))", ""],
    ["echo ", "$((')'", "$(@@)", "))", ""],
    ["echo ", "$[", "$(@@)", "]", ""],
    ["echo $((", "(", "$(@@)", ")", "))"],
    ["echo $((", "1+", "1)); @@", "", ""],
    ["((", "-", "1)); @@", "", ""],
    ["((", "a=", "1)); @@", "", ""],
    ["echo ", "${a[", "$(@@)", "]}", ""],
    ["", "a=(", "$(@@)", ")", ""],
    ["", "a[", "$(@@)", "]", "=1"],
    ["[[ ", "! ", "$(@@)", "", " ]]"],
    ["[[ ", "( ", "$(@@)", " )", " ]]"],
    ["[[ ", "a && ", "$(@@)", "", " ]]"],
    ["", "! ", "@@", "", ""],
    ["", "time ", "@@", "", ""],
    ["", "eval ", "@@", "", ""],
    ["a=':&&'; a=$a$a$a$a; a=$a$a$a$a; a=$a$a$a$a; a=$a$a$a$a; a=$a$a$a$a; a=$a$a$a$a; a=$a$a$a$a; eval $a @@ #", " ", "", "", ""],
    ["", "env ", "@@", "", ""],
    ["", ":;", "@@", "", ""],
    ["", ":\n", "@@", "", ""],
    ["", ":&", "@@", "", ""],
    ["", ":&&", "@@", "", ""],
    ["", ":|", "@@", "", ""],
    ["", ":\n", "@@\n)", "", ""],
    ["@@\n{\n", ":\n", "", "", ""],
    ["echo ", "a ", "; @@", "", ""],
    ["echo ", "$a", "; @@", "", ""],
    ["echo ", "''", "; @@", "", ""],
    ["echo ", "`:`", "; @@", "", ""],
    ["echo ", "$(:)", "; @@", "", ""],
    ["echo $(: ", "')' ", "); @@", "", ""],
    ["echo ", "\\\n", "; @@", "", ""],
    [": ", ">a ", "; @@", "", ""],
    ["echo ", "{a,b}", "; @@", "", ""],
    ["echo ", "{a,", "b", "}", "; @@"],
    ["echo ", "{", "a,b; @@", "", ""],
    ["echo ", "{1..9999} ", "; @@", "", ""],
    ["echo ", "*/../", "; @@", "", ""],
    ["echo ", "*a", "; @@", "", ""],
    ["echo ", "[", "; @@", "", ""],
    ["a=aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa; echo ${a##", "*a", "b}; @@", "", ""],
    ["a=b; ", "a=$a$a; ", "@@", "", ""],
    ["a=(b); ", "a=(${a[@]} ${a[@]}); ", "@@", "", ""],
    ["a=(); ", "a+=(b); ", "@@", "", ""],
    ["set -- a; ", "set -- $@ $@; ", "@@", "", ""],
    ["a=b; ", "a=${a//b/bbbbbbbb}; ", "@@", "", ""],
    ["", "v##=1; ", "@@", "", ""],
    ["", ": && v##=1; ", "@@", "", ""],
    ["", "f##() { :; }; ", "@@", "", ""],
    ["f0() { :; }; ", "f++() { f##; f##; }; ", "@@", "", ""],
    ["", "for a in {1..99}; do ", "@@", "; done", ""],
    ["", "trap 'a=##' EXIT; b=##; ", "@@", "", ""],
    ["", "cd a; ", "@@", "", ""],
    ["", "pushd .; ", "@@", "", ""],
    ["", "echo a > f##; ", "@@", "", ""],
    ["", "echo a >> f; ", "@@", "", ""],
    ["", "cat <<E\na\nE\n", "@@", "", ""],
    ["", "cat <<E##\n$a\nE##\n", "@@", "", ""],
    ["cat ", "<<E ", "; @@\n", "E\n", ""],
    ["", "bash <<E##\n", "@@", "", ""],
    ["cat <<E\n", "$a $(:)\n", "E\n@@", "", ""],
    ["cat <<E\n", "$(", "@@", "", "\nE"],
];

/// The shape at about `size` bytes. `##` numbers the repeats, and `++` is the next number.
fn build([start, open, middle, close, end]: [&str; 5], size: usize) -> String {
    let count = size / (open.replace("##", "123456").replace("++", "123456").len() + close.len());
    let numbered =
        |n: usize| open.replace("##", &n.to_string()).replace("++", &(n + 1).to_string());
    let opening =
        if open.contains("##") { (0..count).map(numbered).collect() } else { open.repeat(count) };
    [start, &opening, &middle.replace("@@", PAYLOAD), &close.repeat(count), end]
        .concat()
        .replace("@@", PAYLOAD)
}

fn kinds(line: &str, fixture: &Fixture) -> Vec<Kind> {
    // The stack that a main thread has; a test's own is a quarter of that.
    let parts = std::thread::scope(|threads| {
        let thread = std::thread::Builder::new().stack_size(8 << 20);
        thread
            .spawn_scoped(threads, || {
                analyze(line, Shell::Bash, &fixture.places(), Default::default())
            })
            .unwrap()
            .join()
            .unwrap()
    });
    let effects = || parts.iter().flat_map(|part| &part.effects);
    assert!(
        effects().all(|effect| effect.note != Note::Says("could not be analysed".into())),
        "the analysis panicked"
    );
    effects().map(|effect| effect.kind).collect()
}

fn assert_nothing_hides(size: usize) {
    let fixture = Fixture::new();
    for shape in SHAPES {
        let kinds = kinds(&build(*shape, size), &fixture);
        assert!(kinds.contains(&Kind::Publish) || kinds.contains(&Kind::Opaque), "{shape:?}");
    }
}

#[test]
fn nothing_hides_in_a_short_line() {
    assert_nothing_hides(1900);
}

#[test]
fn nothing_hides_in_the_longest_line() {
    assert_nothing_hides(LONGEST_COMMAND - 200);
}

#[test]
#[ignore = "slow without --release"]
fn nothing_hides_at_any_size() {
    [300, 8_000, 30_000, 100_000, 300_000].into_iter().for_each(assert_nothing_hides);
}

#[test]
#[ignore = "waits for the deadline, and leaves the parser running"]
fn text_that_stalls_the_parser_hides_nothing() {
    let fixture = Fixture::new();
    for shape in [
        ["", "echo \"$(: ')'; ", "@@", ")\"", ""],
        ["", "cat <(: ')'; ", "@@", ")", ""],
        ["", "echo `: ')' $(", "@@", "", ""],
        ["echo ", "{'}'", "; @@", "", ""],
    ] {
        // A fast machine gets through some of them in time.
        let found = kinds(&build(shape, 4000), &fixture);
        assert!(found.contains(&Kind::Opaque) || found.contains(&Kind::Publish), "{shape:?}");
    }
}

#[test]
fn a_longer_line_is_opaque() {
    assert_eq!(kinds(&"a".repeat(LONGEST_COMMAND + 1), &Fixture::new()), [Kind::Opaque]);
}

#[test]
fn long_plain_text_is_understood() {
    let fixture = Fixture::new();
    let code = "if (ready && !done) { print(`${name}: it's ${count[0]}`); }\n";
    for shape in [
        ["", "echo 'step ##' && ls src | head -3\n", "", "", ""],
        ["cat <<'EOF'\n", code, "EOF", "", ""],
        ["echo \"$(cat <<'EOF'\n", "- Fix it (again), as in f(x).\n", "EOF\n)\"", "", ""],
        ["cat <<EOF\n", "Some text about $HOME.\n", "EOF", "", ""],
    ] {
        assert!(
            kinds(&build(shape, 100_000), &fixture).iter().all(|&kind| kind == Kind::Read),
            "{shape:?}"
        );
    }
}
