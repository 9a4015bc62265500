//! Which crates of a package to check, and how to configure them.

/// What `cargo check` takes under the same names.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[cfg_attr(feature = "cli", command(next_help_heading = "Cargo packages"))]
#[non_exhaustive]
pub struct CargoOptions {
    /// Check this member of the workspace; may repeat
    #[cfg_attr(feature = "cli", arg(short, long = "package", value_name = "NAME"))]
    pub packages: Vec<String>,
    /// Check every member of the workspace
    #[cfg_attr(feature = "cli", arg(long))]
    pub workspace: bool,
    /// Turn these features on, with commas or spaces between them
    #[cfg_attr(feature = "cli", arg(short = 'F', long, value_name = "FEATURES"))]
    pub features: Vec<String>,
    /// Turn every feature on
    #[cfg_attr(feature = "cli", arg(long))]
    pub all_features: bool,
    /// Leave the default features off
    #[cfg_attr(feature = "cli", arg(long))]
    pub no_default_features: bool,
    /// Check tests, examples and benchmarks too
    #[cfg_attr(feature = "cli", arg(long))]
    pub all_targets: bool,
    /// Compile for this platform
    #[cfg_attr(feature = "cli", arg(long, value_name = "TRIPLE"))]
    pub target: Option<String>,
    /// Fail rather than change Cargo.lock
    #[cfg_attr(feature = "cli", arg(long))]
    pub locked: bool,
    /// Do not use the network
    #[cfg_attr(feature = "cli", arg(long))]
    pub offline: bool,
}

impl CargoOptions {
    pub(super) fn arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        for name in &self.packages {
            arguments.push(format!("--package={name}"));
        }
        for list in &self.features {
            arguments.push(format!("--features={list}"));
        }
        if let Some(triple) = &self.target {
            arguments.push(format!("--target={triple}"));
        }
        let switches = [
            (self.workspace, "--workspace"),
            (self.all_features, "--all-features"),
            (self.no_default_features, "--no-default-features"),
            (self.all_targets, "--all-targets"),
            (self.locked, "--locked"),
            (self.offline, "--offline"),
        ];
        for (is_on, switch) in switches {
            if is_on {
                arguments.push(switch.to_owned());
            }
        }
        arguments
    }
}
