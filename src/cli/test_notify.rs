//! `test-notify`: sends one message now, and names the cause if that fails.

use anyhow::{Error, Result};

use crate::gate::{Channels, Context, Gate};

pub fn run(context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let telegram = gate.telegram();
    telegram
        .test(&gate.message("🔔 Test Notification", &Channels::default()))
        .map_err(Error::msg)?;
    let off = telegram.switches_off().into_iter();
    let off = off.map(|name| format!("Notifications stay off until notifications.{name} is true."));
    let notes: String = off.chain(telegram.problem()).map(|line| line + "\n").collect();
    Ok(format!("Sent a test message.\n{notes}"))
}
