/* The crater that both sides dig. This is C and C++. */
#ifndef BENCH_CRATER_H
#define BENCH_CRATER_H

/* CRATER_SIDE is in samples. Each side draws SETTLING_FRAMES of a view before it digs there. */
enum { CRATER_SIDE = 32, SETTLING_FRAMES = 2 };

/* Metres to take from sample (i, j) of its square: a bowl, an eighth as deep as it is wide. */
static inline float crater_depth(int i, int j, double cell)
{
    double radius = CRATER_SIDE / 2.0;
    double x = (i + 0.5) / radius - 1;
    double y = (j + 0.5) / radius - 1;
    double share = 1 - x * x - y * y;
    return share > 0 ? (float)(share * cell * CRATER_SIDE / 8) : 0;
}

#endif
