// Scouts some fields of the built-in farm through the controller, and comes home. docs/c.md builds it.
//
//     mission drive.mcap F39 F12 && fieldproof replay drive.mcap

#include <stdio.h>
#include <stdlib.h>

#include "fieldproof.h"
#include "vehicle.h"

static void check(FpStatus status) {
    if (status == FP_STATUS_OK) return;
    fprintf(stderr, "error: %s\n", fp_last_error());
    exit(2);
}

// One skill for each field, in the best order. With the plan known, no stop comes between them.
static void give_orders(const FpController *controller, const FpMap *map, FpTexts fields) {
    FpRoute *route;
    FpRouteInfo info;
    check(fp_route_plan(map, fields, &route));
    check(fp_route_info(route, &info));
    check(fp_controller_intend(controller, route));
    for (size_t visit = 0; visit < info.fields.count; visit++) {
        FpSkill scout = {.kind = FP_SKILL_KIND_SCOUT};
        check(fp_map_field(map, info.fields.items[visit], &scout.place));
        check(fp_controller_append(controller, &scout));
    }
    check(fp_controller_append(controller, &(FpSkill){.kind = FP_SKILL_KIND_RETURN_HOME}));
    fp_route_free(route);
}

static void print_events(const FpController *controller) {
    char *lines;
    check(fp_controller_events(controller, &lines));
    fputs(lines, stdout);
    fp_text_free(lines);
}

// On a real vehicle, a timer runs this loop each 0.1 s.
static FpActivity drive(const FpController *controller, Vehicle *vehicle) {
    FpOutput output;
    do {
        FpStatus status = fp_controller_step(controller, &vehicle->reading, NULL, &output);
        // First of all, since after an error the command is a stop.
        vehicle_drive(vehicle, output.command, output.gear);
        check(status);
        if (output.activity == FP_ACTIVITY_NEEDS_PLAN) check(fp_controller_plan(controller));
        print_events(controller);
    } while (output.activity == FP_ACTIVITY_BUSY || output.activity == FP_ACTIVITY_NEEDS_PLAN);
    return output.activity;
}

int main(int count, char **words) {
    if (count < 3) {
        fputs("usage: mission LOG FIELD...\n", stderr);
        return 2;
    }
    FpParams *params;
    FpMap *map;
    FpMapInfo info;
    check(fp_params_parse("", &params));
    check(fp_map_open(params, &(FpMapOptions){0}, &map));
    check(fp_map_info(map, &info));

    Vehicle vehicle;
    FpController *controller;
    vehicle_start(&vehicle, &info);
    check(fp_controller_new(map, &(FpControllerOptions){.log = words[1]}, &vehicle.reading, &controller));
    give_orders(controller, map, (FpTexts){(const FpText *)&words[2], (size_t)count - 2});
    FpActivity result = drive(controller, &vehicle);
    check(fp_controller_close_log(controller));

    fp_controller_free(controller);
    fp_map_free(map);
    fp_params_free(params);
    return result == FP_ACTIVITY_DONE ? 0 : 1;
}
