//! Changes a value or a list in a JSON file, leaving every other byte as it is.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::store::document::Document;

/// The file's text, to which `empty` is added if it holds nothing but comments.
pub fn open(path: &Path, text: String, empty: &str) -> Result<Document> {
    let document = Document::new(path, text)?;
    if !document.is_blank() {
        return Ok(document);
    }
    Document::new(path, format!("{}\n{empty}", document.text.trim_end()).trim_start().to_owned())
}

/// A member of an object, or with an empty key an item of a list. It points into the file.
type Child<'a> = (String, &'a str);

fn children(container: &str) -> Option<Vec<Child<'_>>> {
    let members = match serde_json::from_str::<Vec<&RawValue>>(container) {
        Ok(items) => items.into_iter().map(|item| (String::new(), item)).collect(),
        Err(_) => serde_json::from_str::<Members>(container).ok()?.0,
    };
    Some(members.into_iter().map(|(key, raw)| (key, raw.get())).collect())
}

/// The whole file, then what each key leads to, for as long as there is something.
fn descend<'a>(document: &'a Document, keys: &[&str]) -> Vec<&'a str> {
    let mut keys = keys.iter();
    let step = |outer: &&'a str| {
        let key = keys.next()?;
        // Of repeated keys, JavaScript takes the last.
        children(outer)?.into_iter().rfind(|(name, _)| name == key).map(|(_, inner)| inner)
    };
    std::iter::successors(Some(document.json.trim()), step).collect()
}

fn range(document: &Document, stretch: &str) -> Range<usize> {
    document.offset_of(stretch)..document.offset_of(stretch) + stretch.len()
}

fn splice(document: &Document, range: Range<usize>, new: &str) -> Result<Document> {
    let text = [&document.text[..range.start], new, &document.text[range.end..]].concat();
    Document::new(&document.path, text)
}

/// `item`, laid out to stand on the line where `neighbour` starts.
fn indented_like(document: &Document, neighbour: &str, item: &str) -> String {
    let line = document.text[..document.offset_of(neighbour)].rsplit('\n').next().unwrap_or("");
    let indent = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    let newline = if document.text.contains("\r\n") { "\r\n" } else { "\n" };
    item.replace('\n', &format!("{newline}{indent}"))
}

fn find<'a>(list: &'a str, is_it: impl Fn(&Value) -> bool) -> Option<(&'a str, Value)> {
    let parsed = |(_, item): Child<'a>| Some((item, serde_json::from_str(item).ok()?));
    children(list)?.into_iter().filter_map(parsed).find(|(_, value)| is_it(value))
}

/// Where something new goes among what is there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// A comment after the last one stays beside it.
    First,
    /// The others keep their positions.
    Last,
}

/// Puts `item` in the list at `keys`: in place of the one that `is_old`, or else at one end.
pub fn put(
    document: Document,
    keys: &[&str],
    item: &Value,
    end: End,
    is_old: impl Fn(&Value) -> bool,
) -> Result<Document> {
    let Some(&list) = descend(&document, keys).get(keys.len()) else {
        return set(&document, keys, &json!([item]), end);
    };
    match find(list, is_old).filter(|_| list.starts_with('[')) {
        Some((_, old)) if old == *item => Ok(document),
        Some((old, _)) => replace(&document, old, item),
        None => add(&document, list, '[', &format!("{item:#}"), end),
    }
}

/// Sets the value at `keys`, and makes the objects on the way.
pub fn set(document: &Document, keys: &[&str], value: &Value, end: End) -> Result<Document> {
    let path = descend(document, keys);
    let found = path[path.len() - 1];
    let [key, deeper @ ..] = &keys[path.len() - 1..] else {
        return replace(document, found, value);
    };
    let value = deeper.iter().rfold(value.clone(), |inner, key| json!({ *key: inner }));
    add(document, found, '{', &format!("\"{key}\": {value:#}"), end)
}

fn replace(document: &Document, old: &str, new: &Value) -> Result<Document> {
    splice(document, range(document, old), &indented_like(document, old, &format!("{new:#}")))
}

fn add(
    document: &Document,
    container: &str,
    opening: char,
    new: &str,
    end: End,
) -> Result<Document> {
    let start = document.offset_of(container);
    let others = children(container).filter(|_| container.starts_with(opening));
    let others = others
        .with_context(|| format!("{}: expected a `{opening}` here", document.place(start)))?;
    let (at, neighbour, text) = match others.last() {
        Some(&(_, last)) if end == End::Last => {
            (range(document, last).end, last, format!(",\n{new}"))
        }
        last => {
            let after = if last.is_some() { "," } else { "\n" };
            (start + 1, container, format!("\n{new}").replace('\n', "\n  ") + after)
        }
    };
    splice(document, at..at, &indented_like(document, neighbour, &text))
}

/// Takes the items that `is_it` out of the list at `keys`. A key that held nothing else goes too, unless it
/// is among the first `kept`.
pub fn take_out(
    mut document: Document,
    keys: &[&str],
    kept: usize,
    is_it: impl Fn(&Value) -> bool,
) -> Result<Document> {
    loop {
        let mut path = descend(&document, keys);
        let found = path.get(keys.len()).and_then(|list| find(list, &is_it));
        let Some((mut unwanted, _)) = found else { return Ok(document) };
        let (container, siblings) = loop {
            let container = path.pop().context("an item lies in a list")?;
            let siblings = children(container).unwrap_or_default();
            let has_comments = document.text[range(&document, container)] != *container;
            if siblings.len() > 1 || has_comments || path.len() <= kept {
                break (container, siblings);
            }
            unwanted = container;
        };
        let mut gone = range(&document, unwanted);
        let earlier = siblings.iter().map(|(_, other)| range(&document, other).end);
        let previous_end = earlier.filter(|&end| end <= gone.start).max();
        // Comments are blank in `json`, so what is left between two values is a comma and a key.
        let from = previous_end.unwrap_or(document.offset_of(container) + 1);
        let between = &document.json[from..gone.start];
        gone.start -= between.trim_start_matches(|c: char| c == ',' || c.is_whitespace()).len();
        gone.start = document.text[..gone.start].trim_end().len();
        // A line comment still needs its line break.
        if document.text[from..gone.start] != document.json[from..gone.start] {
            gone.start += document.text[gone.start..gone.end].find('\n').map_or(0, |at| at + 1);
        }
        // `add` has put the closing bracket of an empty container on a line of its own.
        if siblings.len() == 1 {
            let closing = indented_like(&document, container, "\n");
            gone.end +=
                document.text[gone.end..].strip_prefix(&closing).map_or(0, |_| closing.len());
        }
        let comma = match previous_end {
            Some(end) => between.find(',').map(|at| end + at),
            None => comma_after(&document, gone.end),
        };
        let mut text = document.text.clone();
        let mut cuts = [gone, comma.map_or(0..0, |at| at..at + 1)];
        cuts.sort_by_key(|cut| std::cmp::Reverse(cut.start));
        cuts.into_iter().for_each(|cut| text.replace_range(cut, ""));
        document = Document::new(&document.path, text)?;
    }
}

/// A trailing comma is blank in `json`, and is looked for in the text.
fn comma_after(document: &Document, end: usize) -> Option<usize> {
    [&document.text, &document.json].into_iter().find_map(|text| {
        let rest = text[end..].trim_start();
        rest.starts_with(',').then_some(text.len() - rest.len())
    })
}

/// An object's members in order, repeats included, each still pointing into the file.
pub struct Members<'a>(pub Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Collector;
        impl<'de> Visitor<'de> for Collector {
            type Value = Members<'de>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("an object in { }")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Members<'de>, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .collect::<Result<_, _>>()
                    .map(Members)
            }
        }
        deserializer.deserialize_map(Collector)
    }
}
