//! One JSON request over HTTP, through the environment's proxy and with the system's certificates.

use std::time::Duration;

use serde_json::Value;
use ureq::config::IpFamily;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Error, Proxy};

const LARGEST_REPLY: u64 = 4 << 20;

pub struct HttpRequest<'a> {
    pub url: &'a str,
    pub headers: &'a [(&'a str, &'a str)],
    pub body: &'a Value,
    /// For the whole exchange, from name look-up to the last byte.
    pub timeout: Duration,
    pub only_ipv4: bool,
}

pub struct HttpReply {
    pub status: u16,
    pub body: String,
}

impl HttpRequest<'_> {
    /// An error names the cause, and never the address or a header, since those can hold a token.
    pub fn post(&self) -> Result<HttpReply, String> {
        let url: Uri = self.url.parse().map_err(|_| "the address is not a valid URL")?;
        let is_local = matches!(url.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
        // ring builds faster than the default provider, and runs no code when the process starts.
        #[expect(deprecated, reason = "it only lacks post-quantum key exchange")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let config = Agent::config_builder()
            .timeout_global(Some(self.timeout))
            .http_status_as_error(false)
            // A redirect would take the request, and its key, to a place that nobody configured.
            .max_redirects(0)
            .proxy(Proxy::try_from_env().filter(|_| !is_local))
            .ip_family(if self.only_ipv4 { IpFamily::Ipv4Only } else { IpFamily::Any })
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build());
        let request = Agent::from(config.build()).post(url).content_type("application/json");
        let request =
            self.headers.iter().fold(request, |it, &(name, value)| it.header(name, value));
        let mut reply = request.send(self.body.to_string()).map_err(describe)?;
        let limited = reply.body_mut().with_config().limit(LARGEST_REPLY);
        let body = limited.read_to_string().map_err(describe)?;
        Ok(HttpReply { status: reply.status().as_u16(), body })
    }
}

fn describe(error: Error) -> String {
    match error {
        Error::Timeout(_) => "no answer in time".into(),
        Error::HostNotFound => "the host was not found".into(),
        Error::BodyExceedsLimit(_) => "the answer is too long".into(),
        Error::Io(error) => format!("the connection failed: {error}"),
        Error::Rustls(error) => format!("the secure connection failed: {error}"),
        Error::ConnectProxyFailed(_) | Error::InvalidProxyUrl => {
            "the proxy refused the connection".into()
        }
        Error::BadUri(_) | Error::Http(_) => "the address or a key is not valid".into(),
        _ => "the connection failed".into(),
    }
}
