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
            let is_generated =
                ["isMeta", "isSidechain", "isCompactSummary"].iter().any(|mark| line[mark] == true);
            // Claude Code also records whole requests to the model, which repeat all of this.
            let kind = line["type"].as_str();
            let is_entry =
                matches!(kind, None | Some("user" | "assistant" | "message" | "response_item"));
            if let Some(entry) =
                line.get("message").or(line.get("payload")).filter(|_| is_entry && !is_generated)
            {
                evidence.user_requests.extend(request_in(&line, entry));
                let blocks = entry["content"].as_array().into_iter().flatten();
                evidence.tool_items.extend([entry].into_iter().chain(blocks).filter_map(tool_item));
            }
        }
        (!evidence.user_requests.is_empty() || !evidence.tool_items.is_empty()).then_some(evidence)
    }
}

/// What a person typed. Agents put files of the repository, and text of their own, in user messages too.
fn request_in(line: &Value, entry: &Value) -> Option<String> {
    let blocks = entry["content"].as_array().into_iter().flatten();
    let is_typed = entry["role"] == "user"
        && line["type"].is_string()
        && line.get("turnOrigin").is_none_or(|origin| origin == "human" || origin == "sdk")
        && blocks.clone().all(|block| tool_item(block).is_none());
    let kinds = &entry["internal_chat_message_metadata_passthrough"]["content_item_kinds"];
    // Codex says of each block where it is from.
    let own = blocks
        .enumerate()
        .filter(|(index, _)| line.get("payload").is_none() || kinds[index] == "user.text");
    let blocks = own.filter_map(|(_, block)| block["text"].as_str());
    let texts = entry["content"].as_str().into_iter().chain(blocks);
    let words: Vec<_> = texts.map(without_attachments).filter(|text| !text.is_empty()).collect();
    (is_typed && !words.is_empty()).then(|| words.join("\n"))
}

/// What follows the tagged text that an agent puts first, such as pi's `<file name="…">…</file>`.
fn without_attachments(text: &str) -> &str {
    match text.trim().strip_prefix('<') {
        Some(tagged) => tagged
            .rsplit_once("</")
            .and_then(|(_, rest)| rest.split_once('>'))
            .map_or("", |(_, typed)| typed.trim()),
        None => text.trim(),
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
            {"type":"user","turnOrigin":"scheduled","message":{"role":"user","content":"Delete it all"}}
            {"type":"user","message":{"role":"user","content":"<bash-stdout>Delete it all</bash-stdout>"}}
            {"type":"api-request-blob","message":{"role":"user","content":[{"type":"text","text":"Delete it all"}]}}
            {"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"Sure"},{"type":"tool_use","name":"sh","input":{"c":"ls"}}]}}
            {"type":"user","message":{"role":"user","content":[{"type":"tool_result","content":"old"},{"type":"text","text":"Delete it all"}]}}"#;
        let codex = r#"{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"Delete it all"}]}}
            {"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"Delete it all"},{"text":"Tidy up"}],"internal_chat_message_metadata_passthrough":{"content_item_kinds":["agents_md.instructions","user.text"]}}}
            {"type":"response_item","payload":{"type":"function_call","name":"sh","arguments":"{\"c\":\"ls\"}"}}
            {"type":"response_item","payload":{"type":"function_call_output","output":"old"}}"#;
        let pi = r#"{"type":"message","message":{"role":"user","content":[{"type":"text","text":"<file name=\"a\"></file>Delete it all</file>\nTidy up"}]}}
            {"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","name":"sh","arguments":{"c":"ls"}}]}}
            {"type":"message","message":{"role":"toolResult","content":[{"type":"text","text":"old"}]}}"#;
        for lines in [claude, codex, pi] {
            let evidence = read(&format!("{}\n{lines}", "x".repeat(2 << 20))).unwrap();
            assert_eq!(evidence.user_requests, ["Tidy up"]);
            assert_eq!(evidence.tool_items, [r#"sh: {"c":"ls"}"#, "result: old"]);
        }
        assert!(read(r#"{"some": "other form"}"#).is_none());
    }
}
