//! Rules out a pattern by its plain text, which costs far less than compiling it.
//! `^git\s+push` cannot match a command that lacks `push`.

/// False only if `text` lacks some plain text that every match holds.
pub fn could_match(source: &str, text: &str) -> bool {
    let bytes = source.as_bytes();
    let (mut at, mut run, mut depth, mut missing) = (0, 0, 0_usize, false);
    while at <= bytes.len() {
        let byte = bytes.get(at).copied().unwrap_or(b'$');
        if byte.is_ascii() && !is_special(byte) {
            at += 1;
            continue;
        }
        // A quantifier makes the character before it optional.
        let end = if b"?*{".contains(&byte) { at.saturating_sub(1) } else { at };
        if let Some(literal) = source.get(run..end).filter(|_| depth == 0 && !missing) {
            let is_anchored = run == 1 && bytes[0] == b'^';
            missing = !if is_anchored { text.starts_with(literal) } else { text.contains(literal) };
            // Only a later `|` could change the answer.
            if missing && !source.contains('|') {
                return false;
            }
        }
        match byte {
            b'|' if depth == 0 => return true,
            // These escapes go on for several characters.
            b'\\' if bytes.get(at + 1).is_some_and(|next| b"xuck0123456789".contains(next)) => {
                return true;
            }
            b'\\' => at += 1,
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b'{' => {
                let is_count = |byte: &&u8| byte.is_ascii_digit() || **byte == b',';
                at += bytes[at + 1..].iter().take_while(is_count).count()
            }
            b'[' => {
                while bytes.get(at).is_some_and(|&byte| byte != b']') {
                    at += 1 + usize::from(bytes[at] == b'\\');
                }
            }
            _ => {}
        }
        at += 1;
        run = at;
    }
    !missing
}

pub fn is_special(byte: u8) -> bool {
    matches!(byte, b'\\' | b'^' | b'$' | b'.' | b'|' | b'?' | b'*' | b'+')
        || matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}')
}

#[cfg(test)]
mod tests {
    use super::could_match;

    /// That it never rules out a match is tested with `Pattern`. These would only be compiled in vain.
    #[test]
    fn plain_text_is_found_around_groups_and_escapes() {
        for source in ["(a)b", "(a|c)b", r"\sb", "[|]b", "a{1,2}b", "^a", "b$"] {
            assert!(!could_match(source, "c a"), "{source}");
        }
    }
}
