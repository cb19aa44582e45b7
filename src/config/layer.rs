//! One settings file, checked and flattened into dotted keys.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, anyhow, bail};
use serde_json::Value;
use serde_json::value::RawValue;

use super::json::Members;
use super::keys::{Key, RM_GUARD_ENABLED, Type, near_miss};
use super::rules;
use crate::policy::Pattern;
use crate::store::document::Document;
use crate::store::trust::Setting;

/// Once it is read, a list of short items takes fifty times its size.
const LARGEST_VALUE: usize = 1 << 20;

/// A setting's value, or one item of a list. An empty list is one item, which is that list.
#[derive(Clone)]
pub struct Item {
    pub key: &'static Key,
    pub value: Value,
}

impl Item {
    pub fn as_setting(&self) -> Setting {
        Setting { key: self.key.name.to_owned(), value: self.value.clone() }
    }

    /// Whether it can only make the gate stricter.
    pub fn restricts(&self) -> bool {
        match self.key.kind {
            Type::RestrictingPatterns => true,
            Type::Rules => self.value["verdict"] != "allow",
            _ => false,
        }
    }
}

#[derive(Clone)]
pub struct Layer {
    pub source: Rc<str>,
    /// The folder that its rules' paths start from.
    pub base: PathBuf,
    pub items: Vec<Item>,
    /// Keys that do nothing.
    pub ignored: Vec<String>,
}

impl Layer {
    pub fn new(source: &str, base: &Path) -> Layer {
        let (source, base) = (source.into(), base.to_owned());
        Layer { source, base, items: Vec::new(), ignored: Vec::new() }
    }

    pub fn read(document: &Document, source: &str, base: &Path) -> Result<Layer> {
        let mut layer = Layer::new(source, base);
        if !document.is_blank() {
            layer.read_object(document, "", document.parse()?)?;
        }
        Ok(layer)
    }

    fn read_object(
        &mut self,
        document: &Document,
        prefix: &str,
        Members(members): Members,
    ) -> Result<()> {
        for (index, (name, raw)) in members.iter().enumerate() {
            let full = format!("{prefix}{name}");
            let place = || document.place(document.offset_of(raw.get()));
            if !Key::names_after(prefix).any(|known| known == name) {
                if let Some(meant) = near_miss(name, Key::names_after(prefix)) {
                    bail!("{}: unknown key `{full}`; did you mean `{meant}`?", place());
                }
                if !prefix.is_empty() {
                    self.ignored
                        .push(format!("{}: `{full}` is not a setting, and does nothing", place()));
                } else if Key::names_after("bashConfirm.").any(|known| known == name) {
                    self.ignored
                        .push(format!("{}: `{full}` does nothing outside `bashConfirm`", place()));
                }
            } else if members[..index].iter().any(|(earlier, _)| earlier == name) {
                bail!("{}: `{full}` appears twice; keep one", place());
            } else if let Some(key) = Key::named(&full) {
                self.read_value(key, raw).map_err(|(at, problem)| {
                    anyhow!("{}: `{full}` {problem}", document.place(document.offset_of(at.get())))
                })?;
            } else {
                let members = serde_json::from_str(raw.get())
                    .map_err(|_| anyhow!("{}: `{full}` must be an object in {{ }}", place()))?;
                let items_before = self.items.len();
                self.read_object(document, &format!("{full}."), members)?;
                // The block turns the guard on, even with nothing in it.
                if full == "rmGuard" && self.items.len() == items_before {
                    let key = Key::named(RM_GUARD_ENABLED);
                    self.items.extend(key.map(|key| Item { key, value: true.into() }));
                }
            }
        }
        Ok(())
    }

    fn read_value<'a>(
        &mut self,
        key: &'static Key,
        raw: &'a RawValue,
    ) -> Result<(), (&'a RawValue, String)> {
        if raw.get().len() > LARGEST_VALUE {
            return Err((raw, "is larger than 1 MiB".to_owned()));
        }
        let values = match key.is_list() {
            true => serde_json::from_str(raw.get())
                .map_err(|_| (raw, "must be a list in [ ]".to_owned()))?,
            false => vec![raw],
        };
        if values.is_empty() && key.kind == Type::AllowingPatterns {
            self.items.push(Item { key, value: Value::Array(Vec::new()) });
        }
        for raw in values {
            let value: Value = serde_json::from_str(raw.get())
                .map_err(|_| (raw, "has a value that cannot be read".to_owned()))?;
            // Pasted from a web page, such a pattern or rule looks right and never matches.
            let conditions =
                [&value, &value["command"], &value["path"], &value["host"], &value["branch"]];
            let mut texts = conditions.iter().filter_map(|text| text.as_str());
            if key.is_list() && texts.any(|text| text.contains('\u{a0}')) {
                return Err((
                    raw,
                    "holds a no-break space; type a plain space in its place".into(),
                ));
            }
            match (key.kind, &value) {
                (Type::Rules, _) => rules::check(raw)?,
                (Type::RestrictingPatterns, Value::String(source)) if source.is_empty() => {
                    let problem = "has an empty pattern, which would match every command";
                    return Err((raw, problem.into()));
                }
                (Type::RestrictingPatterns, Value::String(source)) => {
                    const HINT: &str = r"escape a literal character with \\";
                    Pattern::restricting(source).check_syntax().map_err(|problem| {
                        (raw, format!("has the invalid pattern `{source}`: {problem}; {HINT}"))
                    })?;
                }
                _ => key.check(&value).map_err(|problem| (raw, problem))?,
            }
            self.items.push(Item { key, value });
        }
        Ok(())
    }
}
