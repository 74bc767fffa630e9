//! The argument that sets a solver's parameters.

use crate::solvers::{ConfigureError, Configured, Registry};

#[derive(clap::Args)]
pub(super) struct SettingArgs {
    /// Set a parameter of the solver; `solvers NAME` lists them
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text
        .split_once('=')
        .ok_or("write KEY=VALUE, such as temperature=0.4")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

impl SettingArgs {
    pub fn configure(
        &self,
        registry: &Registry,
        solver: &str,
    ) -> Result<Configured, ConfigureError> {
        registry.configure(solver, &self.values())
    }

    pub fn values(&self) -> Vec<(&str, &str)> {
        let pairs = self.settings.iter();
        pairs
            .map(|(key, value)| (key.as_str(), value.as_str()))
            .collect()
    }
}
