//! PowerShell's cmdlets and their parameters.

use super::entry::Catalog;
use super::rows::{Entry, Flag, Name};
use super::vocabulary::Role;

/// The entry for a cmdlet or alias, in any letter case. They are kept as the subcommands of a name
/// with a slash, which no program has, so that bash cannot reach them.
pub fn cmdlet(name: &str) -> Option<&'static Entry> {
    let mut cmdlets = Catalog::default().lookup("/powershell")?.subcommands.get().iter();
    cmdlets.find(|Name(listed, _)| listed.get().eq_ignore_ascii_case(name))?.1.get().first()
}

impl Entry {
    /// The parameter that `name`, in lower case, is or uniquely starts.
    pub fn parameter(&self, name: &str) -> Option<&'static Flag> {
        let mut longer = self.flags.get().iter().filter(|flag| flag.name.get().starts_with(name));
        self.flag(name).or(longer.next().filter(|_| longer.next().is_none()))
    }

    /// The parameter that a value with this role goes to when it has no name.
    pub fn parameter_for(&self, role: Role) -> Option<&'static str> {
        let names =
            self.flags.get().iter().filter(|flag| flag.role == role).map(|flag| flag.name.get());
        names.min_by_key(|name| *name == "-literalpath")
    }

    /// The roles of the parameters that can be given by position.
    pub fn positions(&self) -> impl Iterator<Item = Role> {
        self.operands.get().iter().map(|operand| operand.role)
    }
}
