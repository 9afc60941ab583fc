//! Runs missions, skills, evaluations and orchards, and writes their reports and files.
//!
//! The command, Python and C all go through the same steps. A [`description`] holds the options. A
//! [`world`] is a farm that has been mapped, with its edge costs. A [`prepared`] run adds the missions,
//! and hands them to [`drive`].
//!
//! ```no_run
//! use fieldproof_runs::description::Description;
//!
//! let json = r#"{"fields": ["F39"], "run": {"policy": "random", "seed": 7}}"#;
//! let (prepared, policy) = serde_json::from_str::<Description>(json)?.open(false)?;
//! println!("{}", prepared.report(policy.policy(), &false.into())?["digest"]);
//! # Ok::<(), anyhow::Error>(())
//! ```

pub mod description;
pub mod drive;
pub mod evaluation;
pub mod farm;
pub mod hypotheses;
pub mod names;
pub mod orchard;
pub mod policy;
pub mod prepared;
pub mod skills;
pub mod world;
