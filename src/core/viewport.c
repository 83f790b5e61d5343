#include "core/viewport.h"

#include <math.h>

Viewport viewport_fit(int canvas_width, int canvas_height, int width, int height, bool whole) {
    double scale = fmin(fmax(width, 1) / canvas_width, fmax(height, 1) / canvas_height);
    if (whole && scale > 1) scale = floor(scale);
    int fitted_width = (int)lround(canvas_width * scale);
    int fitted_height = (int)lround(canvas_height * scale);
    return (Viewport){(width - fitted_width) / 2, (height - fitted_height) / 2, fitted_width,
                      fitted_height, (float)scale};
}
