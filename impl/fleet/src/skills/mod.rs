//! Drives a vehicle by skills, as a planner above it gives them.
//!
//! The [`Server`] holds the rules and knows nothing of the simulator: it chooses the course, limits
//! the [`Wish`](crate::Wish) of each step, and judges the result. A [`SkillDrive`] joins it to a
//! [`Drive`](crate::Drive).
//!
//! ```
//! use fieldproof_fleet::skills::{Code, Server, Settings, Skill, SkillDrive};
//! use fieldproof_fleet::{Job, Params, Wish};
//! use fieldproof_map::Map;
//! use fieldproof_synthetic as synthetic;
//! use fieldproof_route::Prices;
//!
//! let params = Params::default();
//! let map = Map::build(synthetic::farm_of(1, 8), params.turning())?;
//! let prices = Prices::lengths(&map);
//! let server = Server::new(&map, &prices, &params, Settings::default())?;
//! let job = Job::standing(&map.land, map.home.pose, &params)?;
//! let mut vehicle = SkillDrive::new(server, job, &mut ())?;
//! vehicle.request(Skill::goto("F01"), &mut ());
//! while vehicle.is_busy() {
//!     vehicle.step(Wish::FOLLOW, &mut ());
//! }
//! let last = vehicle.server().take_events(&mut ()).next_back();
//! assert_eq!(last.and_then(|event| event.code()), Some(Code::Done));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod event;
mod hold;
mod itinerary;
mod outbox;
mod router;
mod seen;
mod server;
mod simulated;
mod skill;

pub use event::{Code, Counterexample, Ended, Event, Happening, Route};
pub use server::{Server, Situation};
pub use simulated::SkillDrive;
pub use skill::{Settings, Skill};
