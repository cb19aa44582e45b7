//! What toolchains write under the home folder. Nothing here is on `PATH` or holds a credential.

use std::path::PathBuf;

use super::Places;
use crate::text::any_wildcard;

/// The programs and manifests that call for some folders, and those folders.
const CACHES: [(&str, &str); 16] = [
    ("cargo Cargo.toml", ".cargo/registry .cargo/git"),
    ("npm npx package.json", ".npm"),
    ("yarn yarn.lock", ".cache/yarn .yarn/berry/cache"),
    ("pnpm pnpm-lock.yaml", ".cache/pnpm .local/share/pnpm/store .local/state/pnpm"),
    ("bun bunx bun.lock*", ".bun/install/cache"),
    ("deno deno.json*", ".cache/deno"),
    ("pip requirements*.txt", ".cache/pip"),
    ("uv uvx uv.lock", ".cache/uv"),
    ("poetry poetry.lock", ".cache/pypoetry"),
    ("go go.mod", ".cache/go-build go/pkg/mod go/pkg/sumdb"),
    ("golangci-lint .golangci.*", ".cache/golangci-lint"),
    ("pre-commit .pre-commit-config.yaml", ".cache/pre-commit"),
    ("zig build.zig", ".cache/zig"),
    ("mvn pom.xml", ".m2/repository"),
    ("gradle gradlew", ".gradle/caches .gradle/wrapper .gradle/daemon .gradle/native .gradle/.tmp"),
    ("dotnet *.sln *.csproj", ".nuget/packages"),
];
/// These are opened only where they exist.
const OTHERS: &str = "
    .cargo/.package-cache .cargo/.package-cache-mutate .cargo/.global-cache .cache/node-gyp .cache/ccache .cache/node/corepack";

impl Places {
    pub fn toolchain_caches(&self) -> impl Iterator<Item = PathBuf> {
        let lists = CACHES.iter().map(|(_, folders)| *folders).chain([OTHERS]);
        lists.flat_map(str::split_whitespace).map(|listed| self.home.join(listed))
    }

    /// `names` are those of programs, and of the files at the top of the project.
    pub fn caches_for<'a>(
        &self,
        names: impl Iterator<Item = &'a String> + Clone,
    ) -> impl Iterator<Item = PathBuf> {
        let needed = CACHES
            .iter()
            .filter(move |(users, _)| names.clone().any(|name| any_wildcard(users, name)));
        needed.flat_map(|(_, folders)| folders.split(' ')).map(|listed| self.home.join(listed))
    }
}
