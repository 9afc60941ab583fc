// The jobs of interfaces.py, as a program in C does them. Each prints the result that is compared.

#include <string.h>

#include "check.h"

enum { MAX_FIELDS = 100 };

static FpParams *params;
static char path[64];

static FpMap *open_map(FpText file) {
    FpMap *map;
    OK(fp_map_open(params, &(FpMapOptions){.file = file, .by_length = file != NULL, .threads = 1}, &map));
    return map;
}

static const char *input(const char *pattern, int size) {
    snprintf(path, sizeof path, pattern, size);
    return path;
}

static void shield(FILE *cases) {
    static FpShieldInput inputs[1024];
    unsigned long codes = 0;
    for (size_t count; (count = fread(inputs, sizeof *inputs, 1024, cases));)
        for (size_t at = 0; at < count; at++) {
            FpShieldOutput output;
            OK(fp_shield(params, &inputs[at], &output));
            codes += output.violated;
        }
    printf("%lu\n", codes);
}

static size_t field_count(const FpMap *map) {
    FpMapInfo info;
    OK(fp_map_info(map, &info));
    return info.field_count;
}

static void plan(const FpMap *map) {
    FpRoute *route;
    FpRouteInfo info;
    OK(fp_route_plan(map, (FpTexts){0}, &route));
    OK(fp_route_info(route, &info));
    printf("%.17g\n", info.cost);
}

static void drive_each_field(const FpMap *map, FpFleetOptions options) {
    FpMission missions[MAX_FIELDS];
    size_t count = field_count(map);
    CHECK(count <= MAX_FIELDS);
    for (size_t field = 0; field < count; field++) {
        FpText name;
        FpRoute *route;
        OK(fp_map_field(map, field, &name));
        OK(fp_route_plan(map, (FpTexts){&name, 1}, &route));
        missions[field].route = route;
    }
    char *report;
    OK(fp_fleet_drive(map, (FpMissions){missions, count}, &options, &report));
    // The digest of the whole run comes before those of its missions.
    printf("\"%s\"\n", strtok(strstr(report, "\"digest\":") + strlen("\"digest\":"), "\""));
}

static void scout(const FpMap *map, FILE *script) {
    FpSimulation *simulation;
    int done = 0;
    OK(fp_simulation_new(map, &(FpSimulationOptions){0}, &simulation));
    for (char line[100], *events; fgets(line, sizeof line, script); fp_text_free(events)) {
        OK(fp_simulation_say(simulation, line, &events));
        done += strstr(events, "\"result\":\"done\"") != NULL;
    }
    printf("%d\n", done);
}

int main(int count, char **words) {
    CHECK(count == 3);
    const char *name = words[1];
    int size = atoi(words[2]);
    OK(fp_params_parse("", &params));
    if (!strcmp(name, "shield")) shield(fopen(input("shield-%d.bin", size), "rb"));
    else if (!strcmp(name, "map")) printf("%zu\n", field_count(open_map(input("farm-%d.geojson", size))));
    else if (!strcmp(name, "plan")) plan(open_map(input("farm-%d.geojson", size)));
    else if (!strcmp(name, "run")) drive_each_field(open_map(NULL), (FpFleetOptions){.repeat = size});
    else if (!strcmp(name, "log")) drive_each_field(open_map(NULL), (FpFleetOptions){.repeat = size, .log = "c.mcap"});
    else if (!strcmp(name, "skills")) scout(open_map(NULL), fopen(input("skills-%d.jsonl", size), "r"));
    else return 2;
}
