//! The message of each record. A field keeps its number and its meaning for as long as
//! [`FORMAT`](super::records::FORMAT) does.

use super::proto::messages;

messages! {
    package "fieldproof";

    /// What holds for a whole log.
    Header {
        /// The version of the log.
        required uint32 format = 1;
        /// The version of the product that wrote it.
        required string version = 2;
        /// The text of a parameter file.
        required string params = 3;
        /// The seed of the built-in farm.
        optional uint64 farm_seed = 4;
        /// Or the file of the farm, as it was named.
        optional string farm_file = 5;
        /// The longitude, latitude and bearing of home, as far as they were given.
        repeated double home = 6;
        /// `cross` or `use`, unless public roads were closed.
        optional string roads = 7;
        /// The file of the heights, as it was named.
        optional string dem_file = 8;
        /// Whether the map had the default lines, for the route of a scenario.
        optional bool for_scenario_routes = 9;
    }

    /// One pilot's start.
    Mission {
        /// Its number, which rises through the log.
        required uint64 mission = 1;
        /// Whether the launch hold and the shield are in the chain.
        required bool shielded = 2;
        /// What the pilot knows before its first decision.
        required message(Memory) memory = 3;
        /// The conditions, the seed and the fault of a simulated drive, as JSON.
        optional string job = 4;
        /// The guard's parameters, as JSON. Without them the chain has no guard.
        optional string contract = 5;
    }

    /// What a pilot carries from one decision to the next.
    Memory {
        /// The stretch of the course between two changes of direction.
        required uint64 stretch = 1;
        /// The segment of the course.
        required uint64 segment = 2;
        /// The place along it.
        required double arc_m = 3;
        /// The course's cap on the speed.
        required double cap_mps = 4;
        /// The count of the launch hold.
        required uint32 held_steps = 5;
        /// The gear that was last commanded.
        required bool reverse = 6;
        /// The steps that its change still takes.
        required uint32 gear_hold = 7;
        /// The rest of the chain's state, if it has the guard.
        optional message(GuardMemory) guard = 8;
    }

    /// What the guard, the monitor and the checks of the readings carry on.
    GuardMemory {
        /// The curvature of the last command that the guard accepted.
        required double curvature = 1;
        /// Whether the vehicle is known to be at or below the creep.
        required bool creeping = 2;
        /// Whether a step has been taken.
        required bool running = 3;
        /// The last reading: its time, position, unit heading, speed and steering.
        repeated double last = 4;
        /// The monitor's spans `truth`, `older` and `newer`, each as speed, low and high, and its age.
        repeated double monitor = 5;
        /// `speed`, `brakes`, `steering` or `track`, from a breach of the contract until it clears.
        optional string breach = 6;
    }

    /// The map round the vehicle from now on, as the guard is shown it.
    Vicinity {
        /// The lists are whole up to this far from the vehicle.
        required double reach_m = 1;
        /// The outlines of forbidden ground: `x` and `y` of both ends of each wall.
        repeated double walls = 2;
        /// Whether a scan shows each wall.
        repeated bool solid = 3;
        /// The corners that can hide a person: `x` and `y` before, at and after each.
        repeated double corners = 4;
    }

    /// Some points of a course, as columns of the fields of [`fieldproof_route::PathPoint`].
    #[expect(missing_docs, reason = "the columns are documented there")]
    Course {
        /// The count of the mission's courses, this one included.
        required uint64 course = 1;
        /// The index of the first of these points.
        required uint64 first = 2;
        /// The count of all its points.
        required uint64 points = 3;
        repeated double x = 4;
        repeated double y = 5;
        repeated double heading_x = 6;
        repeated double heading_y = 7;
        repeated double arc_m = 8;
        repeated double curvature = 9;
        repeated bool backwards = 10;
        /// From 0: lane, verge, edge band, crop, obstacle, other, unmapped.
        repeated uint32 ground = 11;
        repeated double half_width_left_m = 12;
        repeated double half_width_right_m = 13;
        repeated double limit_mps = 14;
        repeated double cap_mps = 15;
        repeated double speed_mps = 16;
        /// The last point of each leg that ends among these.
        repeated uint64 leg_ends = 17;
    }

    /// Two numbers that steer and drive.
    Command {
        /// Positive to the left.
        required double curvature = 1;
        /// Negative backwards.
        required double speed = 2;
    }

    /// The state of a vehicle's rear axle.
    Motion {
        /// Metres east.
        required double x = 1;
        /// Metres north.
        required double y = 2;
        /// Anticlockwise from east.
        required double yaw = 3;
        /// Negative backwards.
        required double speed_mps = 4;
        /// The steering.
        required double curvature = 5;
        /// `low`, `neutral` or `reverse`.
        required string gear = 6;
    }

    /// What is asked of a step. With neither an action nor a command, it is a stop.
    Wish {
        /// A policy's.
        optional message(Command) action = 1;
        /// How much of it applies.
        optional double gain = 2;
        /// A whole command.
        optional message(Command) command = 3;
        /// What comes out of the chain is slowed to this.
        required double cap_mps = 4;
        /// In the order of preference.
        repeated message(Chunk) chunks = 5;
    }

    /// A proposed trajectory, with a column for each value of its stations.
    Chunk {
        /// It is late after this time.
        required double deadline_s = 1;
        /// Along the path.
        repeated double arc_m = 2;
        /// Left of the path.
        repeated double offset_m = 3;
        /// Negative backwards.
        repeated double speed_mps = 4;
    }

    /// What became of a chunk.
    Verdict {
        /// `drives`, `accepted`, `late`, `too_many` or `refused`.
        required string verdict = 1;
        /// Why it was refused.
        optional message(Refusal) refusal = 2;
    }

    /// A [`fieldproof_fleet::chunk::Refusal`].
    #[expect(missing_docs, reason = "the fields are documented there")]
    Refusal {
        required string rule = 1;
        required uint64 index = 2;
        repeated double point = 3;
        required string quantity = 4;
        required double value = 5;
        required double limit = 6;
    }

    /// One decision, with all that it follows from but the course, the ranges and the vicinity.
    Decision {
        /// Whose it is.
        required uint64 mission = 1;
        /// Counting from 1.
        required uint64 step = 2;
        /// The count of the mission's records before this one, by which a lost one shows.
        required uint64 records = 3;
        /// The count of the mission's courses so far.
        required uint64 course = 4;
        /// On the pilot's clock.
        required double time_s = 5;
        /// What the sensors said.
        required message(Motion) measured = 6;
        /// The longest range that the scanner measures.
        required double scan_reach_m = 7;
        /// The time since the ranges were taken.
        required double scan_age_s = 8;
        /// What was asked.
        required message(Wish) wish = 9;
        /// What came of it. A replay computes this again.
        required message(Outcome) outcome = 10;
    }

    /// All that a pilot works out in a step.
    Outcome {
        /// The reference driver's command.
        required message(Command) base = 1;
        /// How far the vehicle is left of the path.
        required double cross_track_m = 2;
        /// The corridor to its left.
        required double half_width_left_m = 3;
        /// And to its right.
        required double half_width_right_m = 4;
        /// 1 forwards, and -1 backwards.
        required double direction = 5;
        /// The free way in the swept corridor.
        required double obstacle_distance_m = 6;
        /// What the shield was asked.
        required message(Command) proposed = 7;
        /// What it answered.
        required message(Command) safe = 8;
        /// Whether these differ.
        required bool intervened = 9;
        /// The code of the rules that the proposal broke.
        required uint32 violated = 10;
        /// What was sent.
        required message(Command) command = 11;
        /// The change of gear that was sent: `forward` or `reverse`.
        optional string shift = 12;
        /// What the pilot carries on.
        required message(Memory) memory = 13;
        /// One for each chunk of the wish.
        repeated message(Verdict) verdicts = 14;
        /// The rule for which the checks of the readings or the guard changed the command.
        optional string guarded = 15;
    }

    /// A [`fieldproof_sim::Object`].
    #[expect(missing_docs, reason = "the fields are documented there")]
    Object {
        required string kind = 1;
        required double x = 2;
        required double y = 3;
        required double yaw = 4;
        required double length_m = 5;
        required double width_m = 6;
        required double height_m = 7;
        required double vx = 8;
        required double vy = 9;
    }

    /// The objects round a simulated vehicle.
    Objects {
        /// Each that is there.
        repeated message(Object) objects = 1;
    }

    /// A simulated vehicle after a step.
    State {
        /// The step of the decision that it followed.
        required uint64 step = 1;
        /// The truth.
        required message(Motion) vehicle = 2;
        /// A hash of that state and of the fuel of the step.
        required uint64 digest = 3;
    }

    /// Anything that a caller has to tell.
    Event {
        /// On the pilot's clock.
        required double time_s = 1;
        /// What it is.
        required string json = 2;
    }

    /// What the writer had written when it closed the log.
    End {
        /// The count of the records before this one.
        required uint64 records = 1;
        /// Whether the work was broken off.
        required bool interrupted = 2;
    }
}
