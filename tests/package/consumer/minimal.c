// The least that a program can do with wtex.
#include "round_trip.h"

int main(void) {
    return round_trip_on_own_device() ? 0 : 1;
}
