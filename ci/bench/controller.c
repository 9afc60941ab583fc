// Times fp_controller_step on a mission, in this thread's CPU time. `ci/benchmark` runs it.

#define _POSIX_C_SOURCE 200809L
#include <time.h>

#include "check.h"
#include "vehicle.h"

enum { MAX_STEPS = 100000, PACED_STEPS = 300, PERIOD_NS = 100000000 };

typedef struct {
    const char *name, *log;
    // Each beam that meets no wall gets a far return, as in a wood.
    bool is_crowded, has_chunk;
    // The thread sleeps between the steps, for so many of them.
    long nap_ns, steps;
} Trial;

static double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static int compare(const void *one, const void *other) {
    return (*(const double *)one > *(const double *)other) - (*(const double *)one < *(const double *)other);
}

static void print(const char *name, double *times_us, long count) {
    qsort(times_us, (size_t)count, sizeof *times_us, compare);
    printf("%-44s %6ld %7.2f %7.2f %7.2f\n", name, count, times_us[count / 2], times_us[count * 99 / 100],
           times_us[count - 1]);
}

static double timed_step(const FpController *controller, Vehicle *vehicle, Trial trial, FpOutput *output) {
    for (int beam = 0; trial.is_crowded && beam < BEAMS; beam++)
        vehicle->ranges_m[beam] = fmin(vehicle->ranges_m[beam], 25.0 + 4.0 * rand() / RAND_MAX);
    FpPreview preview = {0};
    if (trial.has_chunk) OK(fp_controller_preview(controller, &vehicle->reading, &preview));
    FpChunk chunk = {INFINITY, {preview.stations, preview.station_count}};
    FpWish wish = {.action = {0.1, 0.1}, .gain = 0.5, .chunks = {&chunk, trial.has_chunk}};
    double before_us = now_us();
    FpStatus status = fp_controller_step(controller, &vehicle->reading, &wish, output);
    double time_us = now_us() - before_us;
    OK(status);
    return time_us;
}

static void run(const FpMap *map, const FpRoute *route, Trial trial) {
    static double times_us[MAX_STEPS];
    Vehicle vehicle;
    FpMapInfo info;
    FpController *controller;
    FpOutput output = {.activity = FP_ACTIVITY_BUSY};
    OK(fp_map_info(map, &info));
    vehicle_start(&vehicle, &info);
    OK(fp_controller_new(map, &(FpControllerOptions){.log = trial.log}, &vehicle.reading, &controller));
    OK(fp_controller_follow(controller, route));
    long steps = 0;
    while (output.activity == FP_ACTIVITY_BUSY && steps < (trial.steps ? trial.steps : MAX_STEPS)) {
        times_us[steps++] = timed_step(controller, &vehicle, trial, &output);
        if (trial.nap_ns) nanosleep(&(struct timespec){.tv_nsec = trial.nap_ns}, NULL);
        vehicle_drive(&vehicle, output.command, output.gear);
    }
    CHECK(trial.steps || output.activity == FP_ACTIVITY_DONE);
    OK(fp_controller_close_log(controller));
    fp_controller_free(controller);
    print(trial.name, times_us, steps);
}

static void time_the_clock(const char *name, long nap_ns) {
    double times_us[PACED_STEPS];
    for (int at = 0; at < PACED_STEPS; at++) {
        if (nap_ns) nanosleep(&(struct timespec){.tv_nsec = nap_ns}, NULL);
        double before_us = now_us();
        times_us[at] = now_us() - before_us;
    }
    print(name, times_us, PACED_STEPS);
}

int main(void) {
    FpParams *params;
    FpMap *map;
    FpRoute *route;
    OK(fp_params_parse("", &params));
    OK(fp_map_open(params, &(FpMapOptions){0}, &map));
    OK(fp_route_plan(map, (FpTexts){(FpText[]){"F39", "F12", "F07"}, 3}, &route));
    printf("%-44s %6s %7s %7s %7s\n", "Microseconds", "steps", "median", "99 %", "most");
    time_the_clock("The clock alone, which each row includes", 0);
    time_the_clock("The same at 10 Hz", PERIOD_NS);
    Trial trials[] = {
        {.name = "The farm's scan"},
        {.name = "With a log", .log = "bench.mcap"},
        {.name = "A return on each beam", .is_crowded = true},
        {.name = "With a log", .log = "bench.mcap", .is_crowded = true},
        {.name = "The farm's scan and a chunk", .has_chunk = true},
        {.name = "The farm's scan at 10 Hz", .nap_ns = PERIOD_NS, .steps = PACED_STEPS},
        {.name = "With a log", .log = "bench.mcap", .nap_ns = PERIOD_NS, .steps = PACED_STEPS},
    };
    for (size_t at = 0; at < sizeof trials / sizeof *trials; at++) run(map, route, trials[at]);
}
