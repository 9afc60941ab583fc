#include "vehicle.h"

#include <math.h>

static const double STEP_S = 0.1, TURN_RAD = 6.283185307179586;
static const double SPEED_LAG_S = 0.4, STEERING_RATE = 0.095;
// The scanner is where the default parameters have it.
static const double SCANNER_AHEAD_M = 2.5, SCANNER_REACH_M = 30.0;
enum { SHIFT_STEPS = 9 };

// Shortens each beam that meets a wall, whose ends are seen from the scanner.
static void meet(double *ranges_m, double yaw, FpPoint from, FpPoint to) {
    double cross = from.x * to.y - from.y * to.x;
    double first = atan2(from.y, from.x) - yaw, span = atan2(cross, from.x * to.x + from.y * to.y);
    long low = lround(ceil((first + fmin(span, 0)) / TURN_RAD * BEAMS));
    long high = lround(floor((first + fmax(span, 0)) / TURN_RAD * BEAMS));
    for (long beam = low; beam <= high; beam++) {
        double angle = yaw + (double)beam * TURN_RAD / BEAMS;
        double range_m = cross / (cos(angle) * (to.y - from.y) - sin(angle) * (to.x - from.x));
        double *nearest_m = &ranges_m[(beam % BEAMS + BEAMS) % BEAMS];
        if (range_m > 0 && range_m <= SCANNER_REACH_M) *nearest_m = fmin(*nearest_m, range_m);
    }
}

static bool are_out_of_reach(double one_m, double other_m) {
    return one_m * other_m > 0 && fabs(one_m) > SCANNER_REACH_M && fabs(other_m) > SCANNER_REACH_M;
}

static void look(Vehicle *vehicle) {
    FpPose pose = vehicle->reading.pose;
    double x = pose.x + SCANNER_AHEAD_M * cos(pose.yaw), y = pose.y + SCANNER_AHEAD_M * sin(pose.yaw);
    for (int beam = 0; beam < BEAMS; beam++) vehicle->ranges_m[beam] = INFINITY;
    for (size_t at = 0; at < vehicle->walls.count; at++) {
        const FpWall *wall = &vehicle->walls.items[at];
        FpPoint from = {wall->from.x - x, wall->from.y - y}, to = {wall->to.x - x, wall->to.y - y};
        if (are_out_of_reach(from.x, to.x) || are_out_of_reach(from.y, to.y)) continue;
        if (wall->height_m > 0) meet(vehicle->ranges_m, pose.yaw, from, to);
    }
    vehicle->scan = (FpScan){vehicle->reading.time_s, SCANNER_REACH_M, {vehicle->ranges_m, BEAMS}};
    vehicle->reading.scan = &vehicle->scan;
}

static void shift(Vehicle *vehicle, FpGear gear) {
    FpReading *state = &vehicle->reading;
    if (gear == FP_GEAR_NONE || gear == state->gear || fabs(state->speed_mps) > 0.15) return;
    vehicle->shifting_steps = (vehicle->shifting_steps + 1) % SHIFT_STEPS;
    state->gear = vehicle->shifting_steps == 0 ? gear : FP_GEAR_NONE;
}

void vehicle_start(Vehicle *vehicle, const FpMapInfo *map) {
    *vehicle = (Vehicle){.walls = map->walls, .reading = {.pose = map->home, .gear = FP_GEAR_FORWARD}};
    look(vehicle);
}

void vehicle_drive(Vehicle *vehicle, FpCommand command, FpGear gear) {
    FpReading *state = &vehicle->reading;
    shift(vehicle, gear);
    double most = STEERING_RATE * STEP_S;
    state->curvature += fmax(-most, fmin(most, command.curvature - state->curvature));
    state->speed_mps += (command.speed_mps - state->speed_mps) * STEP_S / SPEED_LAG_S;
    double way_m = state->speed_mps * STEP_S, turn = way_m * state->curvature;
    state->pose.x += way_m * cos(state->pose.yaw + turn / 2);
    state->pose.y += way_m * sin(state->pose.yaw + turn / 2);
    state->pose.yaw += turn;
    state->time_s += STEP_S;
    look(vehicle);
}
