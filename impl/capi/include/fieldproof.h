// fieldproof for C and C++. docs/c.md is the manual.
//
// - A call returns FP_STATUS_OK, or a code whose cause fp_last_error() gives. Its result comes last among
//   its arguments, and is all zeros after an error. For a command, that is a stop.
// - No pointer may be NULL unless its call says so. Texts are UTF-8. Nothing that you lend is kept.
// - Free each handle once, in any order. To free NULL does nothing.
// - Any thread may use any handle. Calls on one controller or simulation take turns.
// - Units are metres, seconds and radians. Left and anticlockwise are positive.

#ifndef FIELDPROOF_H
#define FIELDPROOF_H

// Generated from impl/capi/src by `ci/c header`. Do not edit.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The most beams of a scan.
#define FP_MOST_BEAMS 65536

// The most chunks of a step.
#define FP_MOST_CHUNKS 32

// A chunk with more stations is refused.
#define FP_MOST_STATIONS 64

// The ticks of the actuators in one control period of 0.1 s.
#define FP_TICKS 12

// How a call came out.
typedef enum {
  // The call did its work.
  FP_STATUS_OK,
  // A null pointer, a wrong length, a text that is not UTF-8, or a number that names nothing.
  FP_STATUS_BAD_ARGUMENT,
  // A file or a value cannot be used, or a file cannot be written.
  FP_STATUS_BAD_INPUT,
  // A checked function, the planner or the controller said no.
  FP_STATUS_REFUSED,
  // A control step met another thread's call on its controller.
  FP_STATUS_BUSY,
  // A fault of the library. A controller or a simulation that has had one can only be freed.
  FP_STATUS_INTERNAL,
} FpStatus;

typedef enum {
  // In a reading: neutral, shifting or not known. In a result: no request.
  FP_GEAR_NONE,
  FP_GEAR_FORWARD,
  FP_GEAR_REVERSE,
} FpGear;

// A fault: a reading that could not be trusted. With any of them the speed is 0.
typedef enum {
  FP_TROUBLE_NONE,
  // The time is not finite, or not after that of the last step.
  FP_TROUBLE_CLOCK,
  // More than 0.25 s have passed since the last step.
  FP_TROUBLE_LATE,
  // The pose, the speed or the steering is not finite, or the pose has leapt.
  FP_TROUBLE_POSE,
  // The vehicle is far outside the corridor that it is to follow.
  FP_TROUBLE_OFF_COURSE,
  // The scan is missing, stale, or unusable along the path.
  FP_TROUBLE_SCAN,
  // The gear that was asked for is not engaged, although its time has passed.
  FP_TROUBLE_GEAR,
  // The vehicle has broken its contract, and has not stood since.
  FP_TROUBLE_CONTRACT,
} FpTrouble;

// What the vehicle is doing. From FP_ACTIVITY_DONE on it has nothing to do, and this is how its last
// skill or route came out.
typedef enum {
  // The step gave an error.
  FP_ACTIVITY_UNKNOWN,
  // The vehicle has had no request yet.
  FP_ACTIVITY_IDLE,
  // The vehicle stands, and waits for fp_controller_plan.
  FP_ACTIVITY_NEEDS_PLAN,
  FP_ACTIVITY_BUSY,
  FP_ACTIVITY_DONE,
  // The shield or the guard held the vehicle for too long.
  FP_ACTIVITY_BLOCKED,
  // The request was not valid or beyond a limit, or there is no plan for it.
  FP_ACTIVITY_REFUSED,
  FP_ACTIVITY_FAILED,
} FpActivity;

// The rule that slowed or stopped the vehicle in a step. docs/fleet.md says what each is.
typedef enum {
  FP_HINDRANCE_NONE,
  FP_HINDRANCE_CLOCK,
  FP_HINDRANCE_LATE,
  FP_HINDRANCE_POSE,
  FP_HINDRANCE_SCAN,
  FP_HINDRANCE_OFF_COURSE,
  FP_HINDRANCE_WATCHDOG,
  FP_HINDRANCE_SPEED_BREACH,
  FP_HINDRANCE_BRAKES_BREACH,
  FP_HINDRANCE_STEERING_BREACH,
  FP_HINDRANCE_TRACK_BREACH,
  FP_HINDRANCE_SHIELD_OBSTACLE,
  FP_HINDRANCE_SPEED_CAP,
  FP_HINDRANCE_LATERAL,
  FP_HINDRANCE_SIGHT,
  FP_HINDRANCE_FORBIDDEN,
  FP_HINDRANCE_CORNER,
  FP_HINDRANCE_OBSTACLE,
  FP_HINDRANCE_PERSON,
} FpHindrance;

typedef enum {
  // The chunk was not checked, since its deadline has passed.
  FP_VERDICT_KIND_LATE,
  FP_VERDICT_KIND_REFUSED,
  // The chunk keeps each rule, but an earlier one drives, or the step is a stop.
  FP_VERDICT_KIND_ACCEPTED,
  // The chunk gave the command.
  FP_VERDICT_KIND_DRIVES,
} FpVerdictKind;

// The bits of `violated`: the rules that a proposal broke.
typedef enum {
  FP_RULE_NOT_FINITE = 1,
  FP_RULE_FENCE_CURVATURE = 2,
  FP_RULE_FENCE_SPEED = 4,
  FP_RULE_CORNER = 8,
  FP_RULE_OBSTACLE = 16,
  FP_RULE_ACTUATOR = 32,
  // An input cannot be trusted, and the command is a stop.
  FP_RULE_UNUSABLE = 64,
} FpRule;

typedef enum {
  // Come to rest.
  FP_SKILL_KIND_STOP,
  // Drive to the entry of a field, or to "home".
  FP_SKILL_KIND_GOTO,
  // Drive to the entry of a field if need be, and then round it.
  FP_SKILL_KIND_SCOUT,
  FP_SKILL_KIND_RETURN_HOME,
  // Stop, and let time pass.
  FP_SKILL_KIND_WAIT,
  // Go on with the driving skill that was stopped or blocked.
  FP_SKILL_KIND_CONTINUE,
} FpSkillKind;

// The controller of one real vehicle, with the chain and the skills that the simulator drives.
typedef struct FpController FpController;

// A farm with its lanes, its loops and the edge costs of a vehicle.
typedef struct FpMap FpMap;

// The parameters of the vehicle and the task.
typedef struct FpParams FpParams;

// A mission from home and back that the checker has accepted, ready to drive.
typedef struct FpRoute FpRoute;

// One simulated vehicle that takes skills.
typedef struct FpSimulation FpSimulation;

// Passes the controller's commands on, and turns them into a stop when none has come for 0.1 s.
typedef struct FpWatchdog FpWatchdog;

// UTF-8 that ends in a zero.
typedef const char *FpText;

typedef struct {
  // The steering, in 1/m.
  double curvature;
  // Negative backwards.
  double speed_mps;
} FpCommand;

// A policy's two outputs, each from -1 to 1. Any doubles will do.
typedef struct {
  double curvature;
  double speed;
} FpAction;

// The input of the shield. Sides are seen in the direction of travel.
typedef struct {
  FpCommand proposal;
  // The reference driver's command, which backs the proposal up.
  FpCommand base;
  // How far the vehicle is left of the path.
  double cross_track_m;
  double half_width_left_m;
  double half_width_right_m;
  // Below 0 where the path runs backwards.
  double direction;
  double speed_cap_mps;
  // The free distance along the arc of fp_shield_curvature. Only INFINITY is a clear road.
  double obstacle_distance_m;
} FpShieldInput;

// An array of `count` items. With a count of 0 the pointer may be NULL.
typedef struct {
  const double *items;
  size_t count;
} FpDoubles;

// One turn of a scanner that sits `vehicle.scan.origin_m` ahead of the rear axle.
typedef struct {
  // When its first beam was taken, on the clock of the readings.
  double time_s;
  // The longest range that the sensor can measure.
  double reach_m;
  // Evenly round the whole circle, anticlockwise from straight ahead. Only INFINITY, or more than
  // the reach, is no return. A blind sector is NAN.
  FpDoubles ranges_m;
} FpScan;

typedef struct {
  FpCommand safe;
  // Whether `safe` differs from the proposal.
  bool intervened;
  // A sum of FpRule.
  uint32_t violated;
} FpShieldOutput;

// The options of a controller. All zeros are the defaults.
typedef struct {
  // An MCAP file for `fieldproof replay` and Foxglove, or NULL. A thread of its own writes it.
  FpText log;
  // A skill is blocked when the shield has held the vehicle for this long. 0 takes 10 s.
  double blocked_s;
  // Lets the log replace a file that is not an earlier log.
  bool force;
} FpControllerOptions;

// The middle of the rear axle on the map, and the heading anticlockwise from east.
typedef struct {
  double x;
  double y;
  double yaw;
} FpPose;

// The sensors at one time. A value that is not known is NAN.
typedef struct {
  // On a clock that runs forwards, such as CLOCK_MONOTONIC.
  double time_s;
  FpPose pose;
  // Negative backwards.
  double speed_mps;
  // The steering as it is now, in 1/m.
  double curvature;
  // The FpGear that is engaged.
  uint32_t gear;
  // The newest scan. With NULL the last one is kept, and ages.
  const FpScan *scan;
} FpReading;

typedef struct {
  // The distance along the path.
  double arc_m;
  // How far left of the path.
  double offset_m;
  // Negative backwards.
  double speed_mps;
} FpStation;

// An array of `count` items. With a count of 0 the pointer may be NULL.
typedef struct {
  const FpStation *items;
  size_t count;
} FpStations;

// A chunk: a short trajectory that a model proposes.
typedef struct {
  // The chunk is late for a reading after this time. INFINITY for never.
  double deadline_s;
  FpStations stations;
} FpChunk;

// An array of `count` items. With a count of 0 the pointer may be NULL.
typedef struct {
  const FpChunk *items;
  size_t count;
} FpChunks;

// The control request of one step. All zeros leave the step to the reference driver.
typedef struct {
  // The residual, and how much of it applies, from 0 to 1.
  FpAction action;
  double gain;
  // The chunks, best first. The first that is accepted drives in place of the residual.
  FpChunks chunks;
  // If set, the command is slowed to the cap. One that is 0, negative or NAN gives a stop.
  bool has_speed_cap;
  double speed_cap_mps;
} FpWish;

// What became of a chunk. The other fields are set for a refusal: its first broken bound.
typedef struct {
  FpVerdictKind kind;
  // Names such as "corridor" and "offset", which last for ever.
  const char *rule;
  const char *quantity;
  size_t station;
  double value;
  double limit;
} FpVerdict;

// The result of a control step.
typedef struct {
  // The command for the drive-by-wire.
  FpCommand command;
  // The gear to be in. It is told on each step, so that no request can get lost.
  FpGear gear;
  FpTrouble trouble;
  FpActivity activity;
  // What the shield made of the proposal, and the free distance that it was given.
  FpShieldOutput shield;
  double obstacle_distance_m;
  // What the reference driver asked for.
  FpCommand base;
  // How far along the path the vehicle is, and how far left of it.
  double arc_m;
  double cross_track_m;
  // The log could not be written. fp_controller_close_log says why.
  bool log_failed;
  // What slowed or stopped the vehicle, which may be the guard.
  FpHindrance hindrance;
  // One verdict for each chunk of the control request.
  size_t verdict_count;
  FpVerdict verdicts[FP_MOST_CHUNKS];
} FpOutput;

typedef struct {
  // An FpSkillKind.
  uint32_t kind;
  // The target of a goto or a scout.
  FpText place;
  // The duration of a wait.
  double seconds;
  // If set, a driving skill is no faster than the cap.
  bool has_speed_cap;
  double speed_cap_mps;
} FpSkill;

// What the reference driver makes of a reading.
typedef struct {
  FpCommand base;
  // How far along the path the vehicle is, and how far left of it.
  double arc_m;
  double cross_track_m;
  // The reference driver's own chunk, from the vehicle's pose.
  size_t station_count;
  FpStation stations[FP_MOST_STATIONS];
} FpPreview;

// The sensors that a trained actor reads, and the controller does not. NaN reads as 0.
typedef struct {
  // Anticlockwise, in radians a second.
  double yaw_rate;
  // Towards the left, without gravity.
  double lateral_acceleration_mps2;
  // In radians, positive with the nose up.
  double pitch;
  // In radians, positive with the left side up.
  double roll;
  // The speeds of the treads: front left, front right, rear left, rear right.
  double wheel_speeds_mps[4];
} FpMotion;

// A buffer of `count` floats, which a call fills.
typedef struct {
  float *items;
  size_t count;
} FpRoom;

// The farm, and the conditions of its edge costs and simulations. All zeros are the defaults
// of the command: the built-in farm on dry soil.
typedef struct {
  // A map file in any format that the command reads. NULL for the built-in farm.
  FpText file;
  // Another seed for the built-in farm, or NULL.
  const uint64_t *farm_seed;
  // "LON,LAT" or "LON,LAT,BEARING" in degrees. NULL for the farm's own.
  FpText home;
  // JSON with any of soil_water, wire_spread, hardware_shift, hardware_seed and sensor_noise, or NULL.
  FpText conditions;
  // From 0 to 3. Each level takes 20 % off the lateral and braking limits of the speed profile.
  uint32_t grip;
  // Plan by length. That needs no simulation and no cache, but closes no lane that is too soft.
  bool by_length;
  // The threads for building, planning and the fleet. 0 takes one for each core.
  uint32_t threads;
  // What the vehicle may do on public roads: "closed", "cross" or "use". NULL is "closed".
  FpText roads;
  // A GeoTIFF of the heights, or NULL for level ground.
  FpText dem;
  // Let the controller and route files use ground that the map does not show.
  bool accept_assumed;
} FpMapOptions;

// A place on the map, east and north of its origin.
typedef struct {
  double x;
  double y;
} FpPoint;

// One side of an obstacle. Water has the height 0.
typedef struct {
  FpPoint from;
  FpPoint to;
  double height_m;
} FpWall;

// An array of `count` items. With a count of 0 the pointer may be NULL.
typedef struct {
  const FpWall *items;
  size_t count;
} FpWalls;

typedef struct {
  // Where missions start and end.
  FpPose home;
  // How many fields can be scouted.
  size_t field_count;
  // The sides of the obstacles. They last as long as the map's handle.
  FpWalls walls;
} FpMapInfo;

typedef struct {
  const FpRoute *route;
} FpMission;

// An array of `count` items. With a count of 0 the pointer may be NULL.
typedef struct {
  const FpMission *items;
  size_t count;
} FpMissions;

// A residual policy. The fleet's threads call it at the same time, and it must return, not throw.
typedef FpAction (*FpPolicy)(void *user, const FpReading *reading, FpCommand base);

// All zeros drive each mission once, with the reference driver alone.
typedef struct {
  uint64_t seed;
  // How often each mission is driven. 0 takes 1.
  uint32_t repeat;
  // A policy of `fieldproof run --policy`, such as "hostile" or "adversary", or NULL.
  FpText built_in;
  // A policy of your own in place of `built_in`, and its first argument.
  FpPolicy policy;
  void *user;
  // How much of the policy's action applies, from 0 to 1.
  double gain;
  // An MCAP file, or NULL.
  FpText log;
  // Lets the log replace a file that is not an earlier log.
  bool force;
} FpFleetOptions;

// An array of `count` items. With a count of 0 the pointer may be NULL.
typedef struct {
  const FpText *items;
  size_t count;
} FpTexts;

// An array of `count` items. With a count of 0 the pointer may be NULL.
typedef struct {
  const size_t *items;
  size_t count;
} FpIndices;

// A point of a path, about a metre from the next. Sides are seen in the direction of travel.
typedef struct {
  FpPose pose;
  double arc_m;
  double curvature;
  // Whether the path goes on from here in reverse.
  bool backwards;
  double half_width_left_m;
  double half_width_right_m;
  // What the shield holds the speed to.
  double cap_mps;
  // The reference driver's speed, without a sign.
  double speed_mps;
} FpPathPoint;

// An array of `count` items. With a count of 0 the pointer may be NULL.
typedef struct {
  const FpPathPoint *items;
  size_t count;
} FpPathPoints;

typedef struct {
  // The cost in joules, or in metres on a map that plans by length.
  double cost;
  double length_m;
  // The time of the speed profile.
  double time_s;
  // Indices for fp_map_field, in the order of driving. Both lists last as long as the route's handle.
  FpIndices fields;
  FpPathPoints points;
} FpRouteInfo;

// The options of a simulation. All zeros are the defaults.
typedef struct {
  // Where the vehicle starts, or NULL for home.
  const FpPose *start;
  // Decides the noise.
  uint64_t seed;
  // An MCAP file, or NULL.
  FpText log;
  // A skill is blocked when the shield has held the vehicle for this long. 0 takes 10 s.
  double blocked_s;
  // Lets the log replace a file that is not an earlier log.
  bool force;
} FpSimulationOptions;

// What the actuators get in one control period.
typedef struct {
  // The command of each tick. A stop keeps the last curvature.
  FpCommand commands[FP_TICKS];
  // Whether each tick has a command of the controller, and not the watchdog's stop.
  bool engaged[FP_TICKS];
} FpActuation;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The names of all checked functions, a line each.
FpStatus fp_functions(char **names);

// Answers a case such as {"fn":"stop_cap","in":{"room":4}}, as `fieldproof eval` does. With `bits`,
// each double is its 16 hex digits. A function's refusal is a reply too: {"error":"..."}.
FpStatus fp_eval(FpText json, bool bits, char **reply);

// The base command with a policy's correction. It has yet to pass the shield.
FpStatus fp_residual(const FpParams *params,
                     FpCommand base,
                     FpAction action,
                     double gain,
                     double measured_speed_mps,
                     FpCommand *proposal);

// The curvature that fp_shield will give. It does not read the obstacle distance.
FpStatus fp_shield_curvature(const FpParams *params, const FpShieldInput *input, double *curvature);

// How far the body can follow an arc from where a scan was taken, or NAN if the controller would not
// use it at `now_s`. Subtract the distance driven since. It allocates, and has no Lean model.
FpStatus fp_obstacle_distance(const FpParams *params,
                              const FpScan *scan,
                              double now_s,
                              double curvature,
                              bool backwards,
                              double *distance_m);

// Turns any proposal into a safe command.
FpStatus fp_shield(const FpParams *params, const FpShieldInput *input, FpShieldOutput *output);

// A controller with nothing to do yet. The first reading must have a time, a pose, a speed and a
// steering, and the first step may take it again.
FpStatus fp_controller_new(const FpMap *map,
                           const FpControllerOptions *options,
                           const FpReading *first,
                           FpController **controller);

// One control step, each 0.1 s. `wish` is the control request, or NULL. It never plans, and never
// waits for another thread's call. Send the command whatever it returns: after an error that is a stop.
FpStatus fp_controller_step(const FpController *controller,
                            const FpReading *reading,
                            const FpWish *wish,
                            FpOutput *output);

// Makes the plan that FP_ACTIVITY_NEEDS_PLAN asks for, and otherwise does nothing. It can take seconds.
// If another thread calls it, steps go on meanwhile. A plan that is out of date by then is dropped.
FpStatus fp_controller_plan(const FpController *controller);

// Starts a skill in place of all that runs or waits. One that is refused changes nothing.
FpStatus fp_controller_request(const FpController *controller, const FpSkill *skill);

// Starts a skill in the very step in which those before it are done, and judges it only then. Any
// other result drops all that wait.
FpStatus fp_controller_append(const FpController *controller, const FpSkill *skill);

// Gives the mission's plan, so that skills for its fields, in its order, need no stop between them.
FpStatus fp_controller_intend(const FpController *controller, const FpRoute *route);

// Drives a route as it is, with no planning. The vehicle must stand at its start with nothing to do.
FpStatus fp_controller_follow(const FpController *controller, const FpRoute *route);

// The events since the last call, as the JSON lines of `fieldproof skills`. The latest 1024 are kept.
FpStatus fp_controller_events(const FpController *controller, char **lines);

// The base command and the default chunk of the step that will take this reading. It changes nothing.
FpStatus fp_controller_preview(const FpController *controller, const FpReading *reading, FpPreview *preview);

// The whole observation for a model that proposes chunks, with the corridor ahead, as JSON.
FpStatus fp_controller_observe(const FpController *controller, const FpReading *reading, char **json);

// The input of a trained residual actor for the step that will take this reading. `groups` names
// those of the actor in its order, such as "proprioception,path,scan", and `values` must have the
// size of them all. It changes nothing.
FpStatus fp_controller_actor_input(const FpController *controller,
                                   const FpReading *reading,
                                   const FpMotion *motion,
                                   FpText groups,
                                   FpRoom values);

// Ends the log, and says whether all of it is on disk. A log that is only freed counts as interrupted.
FpStatus fp_controller_close_log(const FpController *controller);

void fp_controller_free(FpController *controller);

// The cause of this thread's last error, or an empty text. It lasts until its next error.
const char *fp_last_error(void);

// The version of the library, such as "0.1.0".
const char *fp_version(void);

// Parameters from a TOML text. Each key is optional, so "" gives the defaults.
FpStatus fp_params_parse(FpText toml, FpParams **params);

// Parameters from a TOML file.
FpStatus fp_params_read(FpText file, FpParams **params);

// All parameters, as TOML that reads back to the same bits.
FpStatus fp_params_toml(const FpParams *params, char **toml);

void fp_params_free(FpParams *params);

// Builds a map and its edge costs, which can take many seconds. The costs go into the user's cache.
FpStatus fp_map_open(const FpParams *params, const FpMapOptions *options, FpMap **map);

FpStatus fp_map_info(const FpMap *map, FpMapInfo *info);

// The name of a field, from index 0. It lasts as long as the map's handle.
FpStatus fp_map_field(const FpMap *map, size_t index, const char **name);

// What was assumed of the farm and what was mended, a line each.
FpStatus fp_map_notes(const FpMap *map, char **notes);

// The place on the map of a WGS84 longitude and latitude, in degrees.
FpStatus fp_map_locate(const FpMap *map, double lon, double lat, FpPoint *point);

void fp_map_free(FpMap *map);

// Drives up to 100,000 missions. The report is that of `fieldproof run --json`.
// A mission that fails is no error.
FpStatus fp_fleet_drive(const FpMap *map, FpMissions missions, const FpFleetOptions *options, char **json);

// Frees a text that a call has given through a `char **`.
void fp_text_free(char *text);

// The best mission to some fields, by their names. With none, it goes to all.
FpStatus fp_route_plan(const FpMap *map, FpTexts fields, FpRoute **route);

// A plan from elsewhere, in the JSON of `fieldproof plan --json`, if the checker accepts it.
FpStatus fp_route_parse(const FpMap *map, FpText json, FpRoute **route);

// The plan, as fp_route_parse and `fieldproof run --plan` read it.
FpStatus fp_route_json(const FpRoute *route, char **json);

// Writes the route as .csv, .gpx, .plan or .yaml, as `fieldproof plan --route` does, and gives the notes
// on that file, a line each. `force` lets it replace a file that is not an earlier route.
FpStatus fp_route_write(const FpRoute *route, FpText file, bool force, char **notes);

FpStatus fp_route_info(const FpRoute *route, FpRouteInfo *info);

void fp_route_free(FpRoute *route);

FpStatus fp_simulation_new(const FpMap *map, const FpSimulationOptions *options, FpSimulation **simulation);

// Does what one line asks, such as {"skill":"scout","field":"F01"}, and gives the lines of the answer.
// One that is not valid is answered with `refused_request`.
FpStatus fp_simulation_say(const FpSimulation *simulation, FpText line, char **lines);

// Lets the skill that runs come to its end, brings the vehicle to rest, and ends the log.
FpStatus fp_simulation_finish(const FpSimulation *simulation, char **lines);

void fp_simulation_free(FpSimulation *simulation);

// A watchdog that has had no command yet, and so gives a stop.
FpStatus fp_watchdog_new(FpWatchdog **watchdog);

// One period of the watchdog. Call it each 0.1 s from a timer of its own, with any new command or NULL.
// Apply the result whatever it returns: after an error that is a stop.
FpStatus fp_watchdog_step(const FpWatchdog *watchdog, const FpCommand *command, FpActuation *actuation);

void fp_watchdog_free(FpWatchdog *watchdog);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FIELDPROOF_H */
