//! Tells a GraphQL query from a mutation.

/// The fields that a document's mutations call, and so none for a query. `None` if it is no plain document.
pub fn mutations(document: &str) -> Option<Vec<String>> {
    let (mut rest, mut depth, mut operation, mut names) = (document, 0_usize, None, Vec::new());
    let is_name_char = |c: char| c.is_ascii_alphanumeric() || c == '_';
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            '"' => string_length(rest)?,
            _ if is_name_char(first) => rest.find(|c| !is_name_char(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        match (first, depth) {
            ('{' | '(', _) => {
                operation.get_or_insert("query");
                depth += 1;
            }
            ('}', 1) if operation == Some("mutation") && names.is_empty() => return None,
            ('}', 1) => (depth, operation) = (0, None),
            ('}' | ')', _) => depth = depth.checked_sub(1)?,
            // A computed word could be `mutation`, or a mutation's name.
            (_, 0 | 1) if !first.is_ascii() => return None,
            // `@file` has the client read the query from there.
            ('@', 0) if operation.is_none() => return None,
            _ if !is_name_char(first) => {}
            (_, 0) if operation.is_none() => {
                operation = Some(token)
                    .filter(|it| matches!(*it, "query" | "mutation" | "fragment"))
                    .or(Some("mutation"))
            }
            (_, 1)
                if operation == Some("mutation") && rest.trim_start().starts_with(['(', '{']) =>
            {
                names.push(token.to_owned())
            }
            _ => {}
        }
    }
    (depth == 0 && operation.is_none() && !document.trim().is_empty()).then_some(names)
}

fn string_length(text: &str) -> Option<usize> {
    let quote = if text.starts_with(r#"""""#) { r#"""""# } else { "\"" };
    let mut at = quote.len();
    while !text.get(at..)?.starts_with(quote) {
        let is_escape =
            text[at..].starts_with('\\') && (quote.len() == 1 || text[at + 1..].starts_with(quote));
        let escaped =
            if is_escape { text[at + 1..].chars().next()?.len_utf8().max(quote.len()) } else { 0 };
        at += text[at..].chars().next()?.len_utf8() + escaped;
    }
    Some(at + quote.len())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_mutation_changes_anything() {
        for (document, names) in [
            ("{ viewer { login } }", Some("")),
            (
                r#"query($a: In = {b: 1}) { search(query: "} mutation { x(") { id } } # mutation"#,
                Some(""),
            ),
            (r#"query { a(b: """ \""" } mutation { c { d """) }"#, Some("")),
            (
                "query A { a } mutation B($id: ID!) { done: closeIssue(input: {id: $id}) { id } }",
                Some("closeIssue"),
            ),
            ("mutation { reset }", None),
            ("@query.graphql", None),
            ("query { a", None),
            ("\u{e000} { closeIssue(id: 1) }", None),
        ] {
            assert_eq!(
                super::mutations(document).map(|it| it.join(" ")).as_deref(),
                names,
                "{document}"
            );
        }
    }
}
