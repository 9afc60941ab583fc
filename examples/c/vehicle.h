// A little vehicle that stands in for yours: a bicycle model with lags, a gearbox and a scanner.
#pragma once

#include "fieldproof.h"

enum { BEAMS = 360 };

typedef struct {
    FpWalls walls;
    // Its scan points into the vehicle, so a vehicle is not to be copied.
    FpReading reading;
    FpScan scan;
    double ranges_m[BEAMS];
    int shifting_steps;
} Vehicle;

// Puts it at home, standing.
void vehicle_start(Vehicle *vehicle, const FpMapInfo *map);

// Drives for 0.1 s, and reads the sensors.
void vehicle_drive(Vehicle *vehicle, FpCommand command, FpGear gear);
