//! The names that build output and scratch go by. A name is only a hint: `src/build` may be source code.

use std::path::Path;

use super::{Places, name_of};
use crate::text::{any_wildcard, is_listed};

const PYTHON: &str =
    "pyproject.toml setup.py setup.cfg requirements*.txt Pipfile tox.ini noxfile.py";

/// Folders, and the manifests of the tools that make them.
const FOLDERS: [(&str, &str); 17] = [
    ("target", "Cargo.toml pom.xml build.sbt project.clj"),
    ("dist", "package.json deno.json pyproject.toml setup.py .goreleaser.y*ml"),
    ("build", "package.json pyproject.toml setup.py CMakeLists.txt meson.build build.gradle* pubspec.yaml"),
    ("out", "next.config.* tsconfig.json foundry.toml"),
    ("obj", "*.csproj *.fsproj *.vbproj"),
    (
        "node_modules coverage .next .nuxt .output .turbo .vite .parcel-cache .svelte-kit .astro .angular
        .nyc_output .react-router .docusaurus .expo .vinxi test-results playwright-report storybook-static",
        "package.json",
    ),
    (".venv venv .tox .nox .eggs htmlcov .pytest_cache .mypy_cache .ruff_cache .hypothesis", PYTHON),
    ("*.egg-info", PYTHON),
    ("__pycache__", "*.py"),
    (".gradle", "build.gradle* settings.gradle*"),
    (".build", "Package.swift"),
    ("_build", "mix.exs dune-project rebar.config conf.py"),
    (".dart_tool", "pubspec.yaml"),
    (".zig-cache zig-out", "build.zig"),
    ("DerivedData", "*.xcodeproj *.xcworkspace"),
    ("CMakeFiles cmake-build-*", "CMakeLists.txt"),
    ("tmp temp .tmp .temp .cache", ""),
];
const FILES: &str = ".coverage .coverage.* coverage.xml coverage.out .eslintcache *.tsbuildinfo *.pyc *.pyo *.o *.class *.tmp .DS_Store";

/// People put files of their own in these. Tools keep keys of their own making in the others, as Next.js does.
const FILLED_BY_PEOPLE: &str = "tmp temp .tmp .temp dist build out";

/// These hold other people's published packages, whose keys are test data.
const PACKAGE_FOLDERS: &str = "node_modules site-packages dist-packages .venv venv .tox .nox";

/// The same, where the system and the toolchains keep them.
const PUBLISHED: &str = "
    /usr/include/* /usr/share/* /usr/lib* /usr/local/include/* /usr/local/share/* /usr/local/lib/* /usr/local/go/*
    /nix/store/* /opt/homebrew/Cellar/* */.cargo/registry/* */.rustup/toolchains/* */pkg/mod/* */.m2/repository/*
    */.nuget/packages/* */.gradle/caches/*";

impl Places {
    /// Those of `path` and its folders within the project that have such a name, the innermost first.
    pub fn scratch_named<'a>(&self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        let root = if path.starts_with(&self.root) {
            &self.root
        } else {
            self.root_of(path).unwrap_or(&self.root)
        };
        let within =
            path.ancestors().take_while(move |folder| *folder != root && folder.starts_with(root));
        within.filter(|folder| is_scratch_name(&name_of(folder)))
    }
}

pub fn is_scratch_name(name: &str) -> bool {
    is_scratch_file(name) || manifests_for(name).is_some()
}

pub fn is_log(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "log")
}

pub fn is_scratch_file(name: &str) -> bool {
    any_wildcard(FILES, name)
}

/// Globs for the files beside which a folder of this name is build output.
pub fn manifests_for(folder: &str) -> Option<&'static str> {
    FOLDERS.iter().find(|(names, _)| any_wildcard(names, folder)).map(|&(_, manifests)| manifests)
}

pub fn is_filled_by_people(folder: &str) -> bool {
    is_listed(FILLED_BY_PEOPLE, folder)
}

pub fn is_package_folder(folder: &str) -> bool {
    is_listed(PACKAGE_FOLDERS, folder)
}

pub fn is_published(path: &Path) -> bool {
    any_wildcard(PUBLISHED, &format!("{}/", path.display()))
}
