// High dynamic range in float64, as ITU-R BT.2100 and BT.2390 write it.
#include "ideal.h"

#include <math.h>

#define WHITE 203.0 // nits

// How far wtex's curves may stray, as a part of the light.
#define CURVE_ERROR 1e-5
#define TONE_ERROR 2e-5

#define M1 (2610 / 16384.0)
#define M2 (2523 / 4096.0 * 128)
#define C1 (3424 / 4096.0)
#define C2 (2413 / 4096.0 * 32)
#define C3 (2392 / 4096.0 * 32)

static double pq_nits(double signal) {
    double root = pow(signal, 1 / M2);
    return 10000 * pow(fmax(root - C1, 0) / (C2 - C3 * root), 1 / M1);
}

static double pq_signal(double nits) {
    double root = pow(nits / 10000, M1);
    return pow((C1 + C2 * root) / (1 + C3 * root), M2);
}

static double hlg_scene(double signal) {
    const double a = 0.17883277;
    if (signal <= 0.5)
        return signal * signal / 3;
    return (exp((signal - (0.5 - a * log(4 * a))) / a) + 1 - 4 * a) / 12;
}

static void to_light(double rgb[3], wtex_video_transfer transfer) {
    for (int i = 0; i < 3; i++) {
        double signal = fmin(fmax(rgb[i], 0), 1);
        rgb[i] = transfer == WTEX_TRANSFER_PQ ? pq_nits(signal) / WHITE : hlg_scene(signal);
    }
    double luminance = 0.2627 * rgb[0] + 0.678 * rgb[1] + 0.0593 * rgb[2];
    for (int i = 0; i < 3 && transfer == WTEX_TRANSFER_HLG; i++)
        rgb[i] *= 1000 / WHITE * pow(luminance, 0.2);
}

void ideal_hdr_light(ideal *c, wtex_video_transfer transfer) {
    double most[3];
    for (int i = 0; i < 3; i++)
        most[i] = c->value[i] + c->slack[i];
    to_light(most, transfer);
    to_light(c->value, transfer);
    for (int i = 0; i < 3; i++)
        c->slack[i] = most[i] - c->value[i] + c->value[i] * CURVE_ERROR + 1e-12;
}

void ideal_tone_map(ideal *c, double peak_nits) {
    double nits = WHITE * fmax(c->value[0], fmax(c->value[1], c->value[2]));
    double peak = pq_signal(peak_nits);
    double top = pq_signal(WHITE) / peak;
    double knee = 1.5 * top - 0.5;
    double signal = fmin(pq_signal(fmax(nits, 0)) / peak, 1);
    if (peak_nits <= WHITE || signal < knee)
        return;
    double t = (signal - knee) / (1 - knee);
    signal = (2 * t * t * t - 3 * t * t + 1) * knee + (t * t * t - 2 * t * t + t) * (1 - knee) +
             (-2 * t * t * t + 3 * t * t) * top;
    double gain = pq_nits(signal * peak) / nits;
    double doubt = fmax(c->slack[0], fmax(c->slack[1], c->slack[2])) * WHITE / nits + TONE_ERROR;
    for (int i = 0; i < 3; i++) {
        c->value[i] *= gain;
        c->slack[i] = c->slack[i] * gain + fabs(c->value[i]) * doubt;
    }
}
