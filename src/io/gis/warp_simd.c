#include "io/gis/warp.h"

#include "base/scalar.h"

#include <math.h>

/* NaN outside the window. */
static inline float tap(const float *window, int width, int height, int i, int j)
{
    int inner_i = relief_clampi(i, 0, width - 1);
    int inner_j = relief_clampi(j, 0, height - 1);
    float found = window[inner_j * width + inner_i];
    return ((i == inner_i) & (j == inner_j)) ? found : NAN;
}

static inline int whole_part(double value)
{
    int whole = (int)value;
    return whole - (value < whole ? 1 : 0);
}

void RELIEF_KERNEL(relief_warp_sample)(const relief_warp_run *run, float *heights)
{
    const relief_warp_run line = *run;
    const int width = line.box.width;
    const int height = line.box.height;
#pragma omp simd
    for (int k = 0; k < line.count; k++) {
        double x = line.start[0] + (line.first + k) * line.step[0];
        double y = line.start[1] + (line.first + k) * line.step[1];
        int i = whole_part(x);
        int j = whole_part(y);
        float east = (float)(x - i);
        float north = (float)(y - j);
        i -= line.box.column;
        j -= line.box.row;
        float sw = tap(line.window, width, height, i, j);
        float se = tap(line.window, width, height, i + 1, j);
        float nw = tap(line.window, width, height, i, j + 1);
        float ne = tap(line.window, width, height, i + 1, j + 1);
        /* Measured from one of them, so that level ground stays level to the bit. */
        float top = relief_maxf(sw, relief_maxf(se, relief_maxf(nw, relief_maxf(ne, -INFINITY))));
        float sw_weight = isnan(sw) ? 0 : (1 - east) * (1 - north);
        float se_weight = isnan(se) ? 0 : east * (1 - north);
        float nw_weight = isnan(nw) ? 0 : (1 - east) * north;
        float ne_weight = isnan(ne) ? 0 : east * north;
        float weight = (sw_weight + se_weight) + (nw_weight + ne_weight);
        float drop = (sw_weight * relief_maxf(top - sw, 0) + se_weight * relief_maxf(top - se, 0)) +
                     (nw_weight * relief_maxf(top - nw, 0) + ne_weight * relief_maxf(top - ne, 0));
        float drawn = top - drop / weight;
        heights[k] = (isnan(heights[k]) & (weight >= line.least_weight)) ? drawn : heights[k];
    }
}
