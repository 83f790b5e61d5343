#include "sim/pacer.h"

#include <math.h>

int pacer_advance(Pacer *pacer, double seconds, double tick_rate) {
    double owed = pacer->owed + fmin(seconds, LONGEST_FRAME) * tick_rate;
    pacer->owed = owed - floor(owed);
    return (int)owed;
}
