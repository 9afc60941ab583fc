// `library DIGEST`, in an empty folder. The digest is that of `fieldproof run F39 F12`.

#include "check.h"

static void test_params(void) {
    FpParams *params;
    char *text;
    OK(fp_params_parse("\xef\xbb\xbf[shield]\r\nmax_speed = 5.5\r\n", &params));
    OK(fp_params_toml(params, &text));
    CHECK(says(text, "max_speed = 5.5"));
    fp_params_free(params);
    FAILS(REFUSED, "latency", fp_params_parse("[shield]\nlatency = -1.0", &params));
    CHECK(params == NULL);
    FAILS(BAD_INPUT, "nonsense", fp_params_parse("nonsense = 1", &params));
    FAILS(BAD_INPUT, "missing.toml", fp_params_read("missing.toml", &params));
    FAILS(BAD_ARGUMENT, "UTF-8", fp_params_parse("\xff", &params));
    FAILS(BAD_ARGUMENT, "toml is NULL", fp_params_parse(NULL, &params));
    FAILS(BAD_ARGUMENT, "result is NULL", fp_params_parse("", NULL));
}

static void test_checked(const FpParams *params) {
    FpShieldInput input = {{0.0, 7.0}, {0.0, 4.0}, 2.5, 3.0, 3.0, 1.0, 5.0, 10.0};
    FpShieldOutput output;
    OK(fp_shield(params, &input, &output));
    CHECK(output.violated == (FP_RULE_FENCE_SPEED | FP_RULE_CORNER | FP_RULE_OBSTACLE | FP_RULE_ACTUATOR));
    CHECK(output.intervened && fabs(output.safe.speed_mps - (sqrt(0.16 + 1.6 * 8.5) - 0.4)) < 1e-12);
    FAILS(BAD_ARGUMENT, "input is NULL", fp_shield(params, NULL, &output));
    CHECK(output.safe.speed_mps == 0.0);

    double curvature, distance_m;
    input = (FpShieldInput){{0.1, 1.0}, {-0.05, 1.0}, 2.5, 3.0, 9.0, 1.0, 5.0, NAN};
    OK(fp_shield_curvature(params, &input, &curvature));
    CHECK(curvature == -0.05);
    FpCommand proposal;
    OK(fp_residual(params, (FpCommand){0.0, 4.0}, (FpAction){1.0, -0.5}, 0.5, 4.0, &proposal));
    CHECK(proposal.curvature == 0.025 && proposal.speed_mps == 3.75);

    double ranges_m[360] = {10.0};
    for (int beam = 1; beam < 360; beam++) ranges_m[beam] = INFINITY;
    FpScan scan = {5.0, 30.0, {ranges_m, 360}};
    OK(fp_obstacle_distance(params, &scan, 5.1, 0.0, false, &distance_m));
    CHECK(distance_m > 8.0 && distance_m < 10.0);
    OK(fp_obstacle_distance(params, &scan, 5.1, 0.0, true, &distance_m));
    CHECK(isinf(distance_m));
    OK(fp_obstacle_distance(params, &scan, 6.0, 0.0, true, &distance_m));
    CHECK(isnan(distance_m));
    // As in the controller, a scan may be stamped a little ahead, and may not be coarse.
    OK(fp_obstacle_distance(params, &scan, 4.97, 0.0, true, &distance_m));
    CHECK(isinf(distance_m));
    OK(fp_obstacle_distance(params, &scan, 4.9, 0.0, true, &distance_m));
    CHECK(isnan(distance_m));
    scan.ranges_m.count = 4;
    OK(fp_obstacle_distance(params, &scan, 5.1, 0.0, true, &distance_m));
    CHECK(isnan(distance_m));

    char *text;
    OK(fp_functions(&text));
    CHECK(says(text, "\nstop_cap\n"));
    FAILS(BAD_INPUT, "unknown function", fp_eval("{\"fn\":\"fly\",\"in\":{}}", false, &text));
}

// A farm of one field.
static FpMap *small_map(const FpParams *params) {
    FILE *file = fopen("farm.geojson", "w");
    fputs("{\"type\":\"Feature\",\"properties\":{\"name\":\"Süd\"},\"geometry\":{\"type\":\"Polygon\","
          "\"coordinates\":[[[11,50],[11.001,50],[11.001,50.001],[11,50.001],[11,50]]]}}", file);
    fclose(file);
    FpMap *map;
    FAILS(BAD_INPUT, "missing.kml", fp_map_open(params, &(FpMapOptions){.file = "missing.kml"}, &map));
    FAILS(BAD_INPUT, "home", fp_map_open(params, &(FpMapOptions){.home = "north"}, &map));
    FpMapOptions flooded = {.conditions = "{\"soil_water\":9}"};
    FAILS(BAD_INPUT, "soil_water", fp_map_open(params, &flooded, &map));
    FAILS(BAD_ARGUMENT, "grip", fp_map_open(params, &(FpMapOptions){.grip = 4}, &map));
    FAILS(BAD_INPUT, "closed, cross or use", fp_map_open(params, &(FpMapOptions){.roads = "maybe"}, &map));
    FpMapOptions options = {.file = "farm.geojson", .by_length = true, .threads = 1};
    FpRoute *assumed;
    char *notes;
    OK(fp_map_open(params, &options, &map));
    OK(fp_route_plan(map, (FpTexts){0}, &assumed));
    FAILS(BAD_INPUT, "accept_assumed", fp_route_write(assumed, "assumed.csv", false, &notes));
    fp_route_free(assumed);
    fp_map_free(map);
    options.accept_assumed = true;
    OK(fp_map_open(params, &options, &map));

    const char *name;
    OK(fp_map_field(map, 0, &name));
    CHECK(strcmp(name, "Süd") == 0);
    FAILS(BAD_ARGUMENT, "no field 1", fp_map_field(map, 1, &name));
    FpPoint south, north;
    OK(fp_map_locate(map, 11.0, 50.0, &south));
    OK(fp_map_locate(map, 11.0, 50.001, &north));
    CHECK(fabs(north.y - south.y - 111.2) < 0.1);
    FAILS(BAD_INPUT, "latitude", fp_map_locate(map, NAN, 50.0, &north));
    OK(fp_map_notes(map, &notes));
    CHECK(says(notes, "home"));
    return map;
}

static FpAction full_left(void *calls, const FpReading *reading, FpCommand base) {
    CHECK(reading->scan->ranges_m.count == 360 && isfinite(base.speed_mps));
    ++*(long *)calls;
    return (FpAction){1.0, 0.0};
}

static void test_fleet(const FpMap *map, const FpMap *other, const char *digest) {
    FpRoute *planned, *route;
    FpRouteInfo info;
    char *json, words[64];
    FAILS(BAD_INPUT, "F99", fp_route_plan(map, (FpTexts){(FpText[]){"F99"}, 1}, &route));
    FAILS(REFUSED, "twice", fp_route_plan(map, (FpTexts){(FpText[]){"F12", "F12"}, 2}, &route));
    FAILS(BAD_ARGUMENT, "a field is NULL", fp_route_plan(map, (FpTexts){(FpText[]){NULL}, 1}, &route));
    OK(fp_route_plan(map, (FpTexts){(FpText[]){"F39", "F12"}, 2}, &planned));
    OK(fp_route_json(planned, &json));
    OK(fp_route_parse(map, json, &route));
    fp_text_free(json);
    OK(fp_route_info(route, &info));
    CHECK(info.fields.count == 2 && info.points.items[info.points.count - 1].arc_m == info.length_m);

    // A route is no log, and a log is no route.
    OK(fp_route_write(route, "route.plan", false, &json));
    CHECK(strstr(json, "mission items"));
    fp_text_free(json);
    FpMissions one = {&(FpMission){route}, 1};
    FAILS(BAD_INPUT, "force", fp_fleet_drive(map, one, &(FpFleetOptions){.log = "route.plan"}, &json));
    OK(fp_fleet_drive(map, one, &(FpFleetOptions){.log = "route.plan", .force = true}, &json));
    fp_text_free(json);
    FAILS(BAD_INPUT, "force", fp_route_write(route, "route.plan", false, &json));
    OK(fp_route_write(route, "route.plan", true, &json));
    fp_text_free(json);

    FpMission both[] = {{planned}, {route}};
    for (size_t at = 0; at < 2; at++) {
        OK(fp_fleet_drive(map, (FpMissions){&both[at], 1}, &(FpFleetOptions){.log = "fleet.mcap"}, &json));
        CHECK(strstr(json, "\"ok\":true") && says(json, digest));
    }
    long calls = 0;
    FpMissions missions = {both, 1};
    FpFleetOptions own = {.policy = full_left, .user = &calls, .gain = 0.2};
    OK(fp_fleet_drive(map, missions, &own, &json));
    snprintf(words, sizeof words, "\"steps\":%ld,", calls);
    CHECK(!strstr(json, digest) && says(json, words));
    FAILS(BAD_INPUT, "hostile", fp_fleet_drive(map, missions, &(FpFleetOptions){.built_in = "wild"}, &json));
    FAILS(BAD_INPUT, "gain", fp_fleet_drive(map, missions, &(FpFleetOptions){.gain = NAN}, &json));
    FAILS(BAD_ARGUMENT, "another map", fp_fleet_drive(other, missions, &(FpFleetOptions){0}, &json));
    fp_route_free(planned);
    fp_route_free(route);
}

static void test_null_handles(void) {
    FpMap *map;
    char *text;
    FAILS(BAD_ARGUMENT, "params is NULL", fp_map_open(NULL, &(FpMapOptions){0}, &map));
    FAILS(BAD_ARGUMENT, "map is NULL", fp_map_notes(NULL, &text));
    FAILS(BAD_ARGUMENT, "route is NULL", fp_route_json(NULL, &text));
    FAILS(BAD_ARGUMENT, "controller is NULL", fp_controller_plan(NULL));
    FAILS(BAD_ARGUMENT, "simulation is NULL", fp_simulation_say(NULL, "", &text));
    fp_params_free(NULL), fp_map_free(NULL), fp_route_free(NULL), fp_text_free(NULL);
    fp_controller_free(NULL), fp_simulation_free(NULL);
}

// It frees the map first, which the simulation outlives.
static void test_simulation(FpMap *map) {
    FpSimulation *simulation;
    char *lines;
    OK(fp_simulation_new(map, &(FpSimulationOptions){.log = "skills.mcap"}, &simulation));
    fp_map_free(map);
    OK(fp_simulation_say(simulation, "{\"skill\":\"fly\"}", &lines));
    CHECK(says(lines, "refused_request"));
    OK(fp_simulation_say(simulation, "{\"skill\":\"goto\",\"place\":\"F39\",\"steps\":10}", &lines));
    CHECK(!strstr(lines, "skill_ended") && says(lines, "skill_started"));
    OK(fp_simulation_finish(simulation, &lines));
    CHECK(says(lines, "\"result\":\"done\""));
    fp_simulation_free(simulation);
}

int main(int count, char **words) {
    CHECK(count == 2 && strlen(words[1]) == 16 && *fp_last_error() == 0 && *fp_version() != 0);
    FpParams *params;
    FpMap *map;
    test_params();
    test_null_handles();
    OK(fp_params_parse("", &params));
    test_checked(params);
    FpMap *other = small_map(params);
    OK(fp_map_open(params, &(FpMapOptions){0}, &map));
    fp_params_free(params);
    test_fleet(map, other, words[1]);
    test_controller(map, other);
    test_simulation(map);
    fp_map_free(other);
}
