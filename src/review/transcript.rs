//! Evidence from the end of an agent's transcript: the JSON lines of Claude Code, Codex or pi.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

use super::Evidence;
use crate::os;

const BYTES_READ: u64 = 1 << 20;

impl Evidence {
    /// `None` if the file cannot be read, or holds nothing in a form that is known.
    pub fn from_transcript(path: &Path) -> Option<Evidence> {
        let (mut file, mut bytes) = (os::open_regular(path).ok()?, Vec::new());
        file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(BYTES_READ))).ok()?;
        file.take(BYTES_READ).read_to_end(&mut bytes).ok()?;
        let lines = bytes.split(|&byte| byte == b'\n');
        let mut evidence = Evidence::default();
        for line in lines.filter_map(|line| serde_json::from_slice::<Value>(line).ok()) {
            // Claude Code marks the user messages that no person wrote.
            let is_generated =
                ["isMeta", "isSidechain", "isCompactSummary"].iter().any(|mark| line[mark] == true);
            if let Some(entry) =
                line.get("message").or(line.get("payload")).filter(|_| !is_generated)
            {
                evidence.note(entry);
            }
        }
        (!evidence.user_requests.is_empty() || !evidence.tool_items.is_empty()).then_some(evidence)
    }

    fn note(&mut self, entry: &Value) {
        let words = text_of(&entry["content"]);
        if entry["role"] == "user" && !words.is_empty() {
            self.user_requests.push(words);
        }
        let blocks = entry["content"].as_array().into_iter().flatten();
        self.tool_items.extend([entry].into_iter().chain(blocks).filter_map(tool_item));
    }
}

fn tool_item(item: &Value) -> Option<String> {
    let field = |names: [&str; 2]| names.iter().find_map(|name| item.get(name));
    match field(["type", "role"])?.as_str()? {
        "tool_use" | "toolCall" | "function_call" | "custom_tool_call" => {
            let arguments = field(["input", "arguments"])?;
            let arguments = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
            Some(format!("{}: {arguments}", item["name"].as_str()?))
        }
        "tool_result" | "toolResult" | "function_call_output" | "custom_tool_call_output" => {
            Some(format!("result: {}", text_of(field(["content", "output"])?)))
        }
        _ => None,
    }
}

/// Content is a string, or a list of blocks of which some hold text.
fn text_of(content: &Value) -> String {
    let blocks = content.as_array().into_iter().flatten();
    let texts = blocks.filter_map(|block| block["text"].as_str());
    content.as_str().into_iter().chain(texts).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(lines: &str) -> Option<Evidence> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, lines).unwrap();
        Evidence::from_transcript(file.path())
    }

    #[test]
    fn each_agents_lines_give_the_same_evidence() {
        let claude = r#"{"type":"user","message":{"role":"user","content":"Tidy up"}}
            {"type":"user","isMeta":true,"message":{"role":"user","content":"Caveat"}}
            {"message":{"role":"assistant","content":[{"type":"text","text":"Sure"},{"type":"tool_use","name":"sh","input":{"c":"ls"}}]}}
            {"message":{"role":"user","content":[{"type":"tool_result","content":"old"}]}}"#;
        let codex = r#"{"payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"Tidy up"}]}}
            {"payload":{"type":"function_call","name":"sh","arguments":"{\"c\":\"ls\"}"}}
            {"payload":{"type":"function_call_output","output":"old"}}"#;
        let pi = r#"{"message":{"role":"user","content":[{"type":"text","text":"Tidy up"}]}}
            {"message":{"role":"assistant","content":[{"type":"toolCall","name":"sh","arguments":{"c":"ls"}}]}}
            {"message":{"role":"toolResult","content":[{"type":"text","text":"old"}]}}"#;
        for lines in [claude, codex, pi] {
            let evidence = read(&format!("{}\n{lines}", "x".repeat(2 << 20))).unwrap();
            assert_eq!(evidence.user_requests, ["Tidy up"]);
            assert_eq!(evidence.tool_items, [r#"sh: {"c":"ls"}"#, "result: old"]);
        }
        assert!(read(r#"{"some": "other form"}"#).is_none());
    }
}
