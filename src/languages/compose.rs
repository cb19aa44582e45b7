//! Reads a compose file for what its containers may reach on this machine.

use serde_norway::Value;

use crate::text::is_listed;

/// Keys of a service that weaken its isolation, or run a program here.
const PRIVILEGES: &str = "
    privileged cap_add devices device_cgroup_rules security_opt pid ipc uts cgroup userns_mode use_api_socket volumes_from provider";

#[derive(Debug, Default, PartialEq)]
pub struct Service {
    pub name: String,
    pub needs: Vec<String>,
    /// The key that gives it more than a container usually has.
    pub privilege: Option<String>,
    /// The files and folders that it is given, as they are written.
    pub paths: Vec<String>,
    /// The folder that its image is built from, and the Dockerfile there.
    pub build: Option<(String, String)>,
}

/// `None` if it is not valid, or takes services from other files.
pub fn services(text: &str) -> Option<Vec<Service>> {
    let mut file: Value = serde_norway::from_str(text).ok()?;
    file.apply_merge().ok()?;
    file["include"].is_null().then_some(())?;
    let shared =
        ["secrets", "configs"].into_iter().flat_map(|key| values(&file[key])).map(|it| &it["file"]);
    let devices = values(&file["volumes"]).map(|volume| &volume["driver_opts"]["device"]);
    let shared: Vec<_> = shared.chain(devices).filter_map(text_of).collect();
    let service = |(name, service): (&Value, &Value)| {
        service["extends"]["file"].is_null().then_some(())?;
        let keys = service.as_mapping()?.iter().filter(|(_, value)| **value != false);
        let privilege =
            keys.filter_map(|(key, _)| text_of(key)).find(|key| is_listed(PRIVILEGES, key));
        let build = &service["build"];
        let reaches_out = ["ssh", "privileged", "entitlements", "additional_contexts"]
            .into_iter()
            .find(|key| !build[key].is_null());
        let context = text_of(build).or_else(|| text_of(&build["context"])).unwrap_or(".".into());
        let dockerfile = text_of(&build["dockerfile"]).unwrap_or("Dockerfile".into());
        let env_files = items(&service["env_file"])
            .filter_map(|it| text_of(it).or_else(|| text_of(&it["path"])));
        let needed =
            ["depends_on", "links", "extends"].into_iter().flat_map(|key| items(&service[key]));
        Some(Service {
            name: text_of(name)?,
            needs: needed
                .chain([&service["extends"]["service"]])
                .filter_map(text_of)
                .map(|it| it.split(':').take(1).collect())
                .collect(),
            privilege: privilege.or(reaches_out.map(str::to_owned)),
            paths: items(&service["volumes"])
                .filter_map(bound_path)
                .chain(env_files)
                .chain(shared.clone())
                .collect(),
            build: (!build.is_null()).then_some((context, dockerfile)),
        })
    };
    file["services"].as_mapping()?.iter().map(service).collect()
}

fn text_of(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

fn values(mapping: &Value) -> impl Iterator<Item = &Value> {
    mapping.as_mapping().into_iter().flat_map(|mapping| mapping.values())
}

/// Compose takes a list, a mapping by its keys, or one item alone.
fn items(value: &Value) -> impl Iterator<Item = &Value> {
    let keys = value.as_mapping().into_iter().flat_map(|mapping| mapping.keys());
    value.as_sequence().into_iter().flatten().chain(keys).chain(value.is_string().then_some(value))
}

/// `None` for a volume that docker keeps by its name.
fn bound_path(volume: &Value) -> Option<String> {
    let source = match volume.as_str() {
        Some(short) if short.starts_with('$') => short,
        Some(short) => short.split_once(':')?.0,
        None => volume["source"].as_str()?,
    };
    (source.starts_with(['.', '~']) || source.contains(['/', '$']) || volume["type"] == "bind")
        .then(|| source.to_owned())
}
