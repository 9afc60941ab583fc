// The controller through the boundary. Its rules are tested in impl/fleet.

#include <pthread.h>
#include <sys/stat.h>

#include "check.h"
#include "vehicle.h"

static Vehicle vehicle;
static FpController *controller;
static FpOutput output;

// On rubbish, so that a field that is left as it was shows.
static FpStatus step_on(const FpReading *reading, const FpWish *wish) {
    memset(&output, 0x7f, sizeof output);
    return fp_controller_step(controller, reading, wish, &output);
}

static void step(const FpWish *wish) {
    OK(step_on(&vehicle.reading, wish));
    vehicle_drive(&vehicle, output.command, output.gear);
}

static void finish(void) {
    do step(NULL);
    while (output.activity == FP_ACTIVITY_BUSY && vehicle.reading.time_s < 3600);
    CHECK(output.activity == FP_ACTIVITY_DONE && !output.log_failed);
}

static bool is_blank(void) {
    return output.command.speed_mps == 0 && output.command.curvature == 0 && output.gear == FP_GEAR_NONE &&
           output.activity == FP_ACTIVITY_UNKNOWN && output.verdict_count == 0;
}

static void test_bad_arguments(void) {
    FpReading reading = vehicle.reading;
    FpScan scan = vehicle.scan;
    reading.scan = &scan;
    FAILS(BAD_ARGUMENT, "reading is NULL", step_on(NULL, NULL));
    CHECK(is_blank());
    scan.ranges_m = (FpDoubles){NULL, 360};
    FAILS(BAD_ARGUMENT, "ranges_m is NULL", step_on(&reading, NULL));
    scan.ranges_m = (FpDoubles){vehicle.ranges_m, (size_t)-1};
    FAILS(BAD_ARGUMENT, "may have 65536", step_on(&reading, NULL));
    reading.gear = 7;
    FAILS(BAD_ARGUMENT, "7 is no FpGear", step_on(&reading, NULL));
    FAILS(BAD_ARGUMENT, "chunks is NULL", step_on(&vehicle.reading, &(FpWish){.chunks = {NULL, 1}}));
    CHECK(is_blank());
    FAILS(BAD_INPUT, "gain must be from 0 to 1", step_on(&vehicle.reading, &(FpWish){.gain = 50}));
    CHECK(is_blank());
    FAILS(BAD_ARGUMENT, "FpSkillKind", fp_controller_request(controller, &(FpSkill){.kind = 99}));
    FAILS(BAD_ARGUMENT, "place", fp_controller_request(controller, &(FpSkill){.kind = FP_SKILL_KIND_GOTO}));
    FpSkill fast = {.kind = FP_SKILL_KIND_RETURN_HOME, .has_speed_cap = true, .speed_cap_mps = 50};
    FAILS(REFUSED, "speed_cap_mps", fp_controller_request(controller, &fast));
    step(NULL);
    CHECK(output.command.speed_mps > 0 && output.trouble == FP_TROUBLE_NONE);
}

static void test_faults(void) {
    FpReading reading = vehicle.reading;
    reading.time_s = NAN;
    OK(step_on(&reading, NULL));
    CHECK(output.trouble == FP_TROUBLE_CLOCK && output.command.speed_mps == 0);
    reading = vehicle.reading;
    reading.scan = NULL;
    OK(step_on(&reading, NULL));
    CHECK(output.trouble == FP_TROUBLE_SCAN && output.shield.violated == FP_RULE_UNUSABLE);
    vehicle_drive(&vehicle, output.command, output.gear);
    vehicle.ranges_m[0] = 2.0;
    step(NULL);
    CHECK(output.shield.violated & FP_RULE_OBSTACLE && output.obstacle_distance_m < 2.0);
}

static void test_control_requests(void) {
    step(&(FpWish){.action = {0.0, -1.0}, .gain = 1.0});
    CHECK(output.command.speed_mps < output.base.speed_mps - 0.1);
    step(&(FpWish){.has_speed_cap = true, .speed_cap_mps = 0.5});
    CHECK(output.command.speed_mps == 0.5);

    FpPreview preview;
    char *json;
    OK(fp_controller_observe(controller, &vehicle.reading, &json));
    CHECK(says(json, "\"corridor\":["));
    OK(fp_controller_preview(controller, &vehicle.reading, &preview));
    FpStations own = {preview.stations, preview.station_count}, one = {preview.stations, 1};
    FpChunk chunks[] = {{0.0, own}, {INFINITY, one}, {INFINITY, own}, {INFINITY, own}};
    step(&(FpWish){.chunks = {chunks, 4}});
    const FpVerdict *verdicts = output.verdicts;
    CHECK(output.verdict_count == 4 && output.base.speed_mps == preview.base.speed_mps);
    CHECK(verdicts[0].kind == FP_VERDICT_KIND_LATE && strcmp(verdicts[1].rule, "count") == 0);
    CHECK(verdicts[2].kind == FP_VERDICT_KIND_DRIVES && verdicts[3].kind == FP_VERDICT_KIND_ACCEPTED);
}

static void test_an_actors_input(void) {
    float values[13 + 360];
    FpRoom room = {values, 13 + 360};
    FpMotion motion = {.yaw_rate = 0.25, .roll = NAN, .wheel_speeds_mps = {1, 2, 3, 4}};
    OK(fp_controller_actor_input(controller, &vehicle.reading, &motion, "proprioception, scan", room));
    CHECK(values[0] == (float)vehicle.reading.speed_mps && values[1] == 0.25f && values[5] == 0 && values[9] == 4);
    CHECK(values[13] > 0);
    FAILS(BAD_INPUT, "expected 360", fp_controller_actor_input(controller, &vehicle.reading, &motion, "scan", room));
    FAILS(BAD_INPUT, "a vehicle has only",
          fp_controller_actor_input(controller, &vehicle.reading, &motion, "scan,flat_proprioception", room));
    CHECK(values[0] == 0);
    FAILS(BAD_INPUT, "camera", fp_controller_actor_input(controller, &vehicle.reading, &motion, "camera", room));
}

static void *plan(void *unused) {
    OK(fp_controller_plan(controller));
    CHECK(*fp_last_error() == 0);
    return unused;
}

// Whichever thread comes first, the vehicle stands until the plan is there.
static void test_planning_beside_the_loop(void) {
    OK(fp_controller_request(controller, &(FpSkill){.kind = FP_SKILL_KIND_GOTO, .place = "F12"}));
    step(NULL);
    CHECK(output.activity == FP_ACTIVITY_NEEDS_PLAN && output.command.speed_mps == 0);
    pthread_t planner;
    CHECK(pthread_create(&planner, NULL, plan, NULL) == 0);
    for (int steps = 0; steps < 100 && output.activity != FP_ACTIVITY_BUSY; steps++) {
        FpStatus status = step_on(&vehicle.reading, NULL);
        CHECK(status == FP_STATUS_OK || (status == FP_STATUS_BUSY && is_blank()));
        vehicle_drive(&vehicle, output.command, output.gear);
    }
    CHECK(pthread_join(planner, NULL) == 0);
    finish();
}

// A folder takes the place of the log before its first record.
static void test_a_broken_log(const FpMap *map) {
    OK(fp_controller_new(map, &(FpControllerOptions){.log = "taken.mcap"}, &vehicle.reading, &controller));
    CHECK(mkdir("taken.mcap", 0700) == 0);
    // More records than can wait, so the writer has met the first.
    for (int steps = 0; steps < 10000; steps++) OK(step_on(&vehicle.reading, NULL));
    CHECK(output.log_failed);
    FAILS(BAD_INPUT, "taken.mcap", fp_controller_close_log(controller));
    fp_controller_free(controller);
}

static void test_the_watchdog_stops_a_silent_link(void) {
    FpWatchdog *watchdog;
    FpActuation ticks;
    FpCommand command = {.curvature = 0.1, .speed_mps = 3};
    OK(fp_watchdog_new(&watchdog));
    OK(fp_watchdog_step(watchdog, NULL, &ticks));
    CHECK(!ticks.engaged[0] && ticks.commands[0].speed_mps == 0);
    OK(fp_watchdog_step(watchdog, &command, &ticks));
    for (int tick = 0; tick < FP_TICKS; tick++) CHECK(ticks.engaged[tick] && ticks.commands[tick].speed_mps == 3);
    OK(fp_watchdog_step(watchdog, NULL, &ticks));
    FpCommand last = ticks.commands[FP_TICKS - 1];
    CHECK(!ticks.engaged[FP_TICKS - 1] && last.speed_mps == 0 && last.curvature == 0.1);
    fp_watchdog_free(watchdog);
}

void test_controller(const FpMap *map, const FpMap *other) {
    FpMapInfo info;
    OK(fp_map_info(map, &info));
    vehicle_start(&vehicle, &info);
    FpControllerOptions options = {.log = "farm.geojson/drive.mcap"};
    FpReading blind = {.time_s = NAN};
    FAILS(REFUSED, "first reading", fp_controller_new(map, &options, &blind, &controller));
    FAILS(BAD_INPUT, "farm.geojson", fp_controller_new(map, &options, &vehicle.reading, &controller));
    options.log = "controller.mcap";
    OK(fp_controller_new(map, &options, &vehicle.reading, &controller));
    step(NULL);
    CHECK(output.activity == FP_ACTIVITY_IDLE && output.gear == FP_GEAR_FORWARD);

    FpRoute *route, *foreign;
    OK(fp_route_plan(map, (FpTexts){(FpText[]){"F39"}, 1}, &route));
    OK(fp_route_plan(other, (FpTexts){0}, &foreign));
    FAILS(BAD_ARGUMENT, "another map", fp_controller_follow(controller, foreign));
    OK(fp_controller_follow(controller, route));
    FAILS(REFUSED, "nothing to do", fp_controller_follow(controller, route));
    fp_route_free(foreign);
    fp_route_free(route);
    for (int steps = 0; steps < 200; steps++) step(NULL);
    test_bad_arguments();
    test_faults();
    test_control_requests();
    test_an_actors_input();
    finish();
    char *events;
    OK(fp_controller_events(controller, &events));
    CHECK(says(events, "\"skill\":\"route\",\"result\":\"done\""));
    test_planning_beside_the_loop();
    OK(fp_controller_close_log(controller));
    fp_controller_free(controller);
    test_a_broken_log(map);
    test_the_watchdog_stops_a_silent_link();
}
