//! Hosts and ports: which are well known, and which lead further.

use crate::text::{any_wildcard, is_listed};

/// The large public forges.
pub const FORGES: &str = "
    github.com www.github.com api.github.com codeload.github.com gist.github.com raw.githubusercontent.com
    gist.githubusercontent.com objects.githubusercontent.com release-assets.githubusercontent.com gitlab.com bitbucket.org
    api.bitbucket.org codeberg.org";
/// The package registries that toolchains use by default.
pub const REGISTRIES: &str = "
    registry.npmjs.org api.npmjs.org www.npmjs.com registry.yarnpkg.com jsr.io npm.jsr.io pypi.org files.pythonhosted.org crates.io
    index.crates.io static.crates.io proxy.golang.org sum.golang.org pkg.go.dev rubygems.org index.rubygems.org repo.maven.apache.org
    repo1.maven.org plugins.gradle.org api.nuget.org packagist.org repo.packagist.org pub.dev hex.pm repo.hex.pm";

/// Container daemons, clusters, databases and vaults. Some speak HTTP, and others obey what is in a request.
const SERVICE_PORTS: [u16; 14] =
    [2375, 2376, 2379, 3306, 5432, 5984, 6379, 6443, 7474, 8200, 8500, 9200, 11211, 27017];

/// Programs whose ports lead to another machine. Linux cuts a name at 15 letters.
const FORWARDERS: &str = "
    ssh sshd* autossh kubectl oc k9s kubefwd socat cloud?sql?proxy* alloydb-auth-pr* session-manager* cloudflared
    tsh boundary fly flyctl gcloud az telepresence pscale stunnel*";

pub fn is_well_known(host: &str) -> bool {
    [FORGES, REGISTRIES].iter().any(|list| is_listed(list, host.trim_end_matches('.')))
}

pub fn is_service_port(port: u16) -> bool {
    SERVICE_PORTS.contains(&port)
}

pub fn is_forwarder(program: &str) -> bool {
    any_wildcard(FORWARDERS, program)
}
