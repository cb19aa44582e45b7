//! From a `provider/modelId` reference to an address, a wire format and a key.

use anyhow::{Context, Result, bail};

use super::endpoint::{Api, Endpoint};
use super::pi_files;
use crate::places::Places;

struct Provider {
    name: &'static str,
    api: Api,
    key_variable: &'static str,
    base_url: &'static str,
}

#[rustfmt::skip]
const PROVIDERS: &[Provider] = &[
    provider("anthropic",  Api::Anthropic,  "ANTHROPIC_API_KEY",  "https://api.anthropic.com"),
    provider("cerebras",   Api::Compatible, "CEREBRAS_API_KEY",   "https://api.cerebras.ai/v1"),
    provider("deepseek",   Api::Compatible, "DEEPSEEK_API_KEY",   "https://api.deepseek.com"),
    provider("google",     Api::Compatible, "GEMINI_API_KEY",     "https://generativelanguage.googleapis.com/v1beta/openai"),
    provider("groq",       Api::Compatible, "GROQ_API_KEY",       "https://api.groq.com/openai/v1"),
    provider("llama.cpp",  Api::Local,      "LLAMA_API_KEY",      "http://localhost:8080/v1"),
    provider("mistral",    Api::Compatible, "MISTRAL_API_KEY",    "https://api.mistral.ai/v1"),
    provider("ollama",     Api::Local,      "OLLAMA_API_KEY",     "http://localhost:11434/v1"),
    provider("openai",     Api::OpenAi,     "OPENAI_API_KEY",     "https://api.openai.com/v1"),
    provider("openrouter", Api::Compatible, "OPENROUTER_API_KEY", "https://openrouter.ai/api/v1"),
    provider("together",   Api::Compatible, "TOGETHER_API_KEY",   "https://api.together.ai/v1"),
    provider("typesafe",   Api::Compatible, "TYPESAFE_API_KEY",   "https://api.typesafe.ai/v1"),
    provider("xai",        Api::Compatible, "XAI_API_KEY",        "https://api.x.ai/v1"),
];

const fn provider(
    name: &'static str,
    api: Api,
    key_variable: &'static str,
    base_url: &'static str,
) -> Provider {
    Provider { name, api, key_variable, base_url }
}

/// `base_url` replaces the provider's address. `last_key` is used if there is no other.
pub fn resolve(
    reference: &str,
    base_url: Option<&str>,
    last_key: Option<String>,
    places: &Places,
) -> Result<Endpoint> {
    let (name, model) = reference
        .split_once('/')
        .filter(|(_, model)| !model.is_empty())
        .with_context(|| format!("the model `{reference}` is not written as provider/modelId"))?;
    let known = PROVIDERS.iter().find(|provider| provider.name == name);
    let custom = pi_files::custom(name, model, places)?;
    let usual_api = known.map_or(Api::Compatible, |provider| provider.api);
    let (api, suffix) = match custom.api.as_deref() {
        Some("anthropic-messages") => (Api::Anthropic, ""),
        Some("openai-completions") if usual_api == Api::Anthropic => (Api::Compatible, ""),
        Some("openai-responses") => (Api::Responses, ""),
        // These take no chat completions.
        None if usual_api == Api::OpenAi && (model.contains("codex") || model.contains("-pro")) => {
            (Api::Responses, "")
        }
        // Google serves chat completions beside its own format.
        Some("google-generative-ai") => (Api::Compatible, "/openai"),
        Some("openai-completions") | None => (usual_api, ""),
        Some(other) => {
            bail!("models.json gives `{name}` the api `{other}`, which is not supported")
        }
    };
    let stored = pi_files::stored_key(name, places)?.or(custom.key());
    let key = stored.or_else(|| pi_files::variable(known?.key_variable)).or(last_key);
    let url = match (base_url, &custom.base_url, known) {
        (Some(url), ..) => url.trim_end_matches('/').to_owned(),
        (None, Some(url), _) => url.trim_end_matches('/').to_owned() + suffix,
        (None, None, Some(provider)) if key.is_none() && provider.api != Api::Local => {
            bail!("there is no key for `{name}`; set {}", provider.key_variable)
        }
        (None, None, Some(provider)) => provider.base_url.to_owned(),
        (None, None, None) => {
            bail!("the provider `{name}` is not known; give its baseUrl in pi's models.json")
        }
    };
    let mut headers = custom.headers()?;
    let bearer = key.iter().filter(|_| custom.auth_header).map(|key| format!("Bearer {key}"));
    headers.extend(bearer.map(|bearer| ("authorization".to_owned(), bearer)));
    Ok(Endpoint {
        api,
        url,
        model: model.to_owned(),
        key,
        headers,
        limit_field: custom.compat.max_tokens_field,
    })
}
