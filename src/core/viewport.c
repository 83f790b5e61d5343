#include "core/viewport.h"

#include <math.h>

Viewport viewport_fit(int screen_width, int screen_height, int width, int height, bool whole) {
    double scale = fmin(fmax(width, 1) / screen_width, fmax(height, 1) / screen_height);
    if (whole && scale > 1) scale = floor(scale);
    int fitted_width = (int)lround(screen_width * scale);
    int fitted_height = (int)lround(screen_height * scale);
    return (Viewport){(width - fitted_width) / 2, (height - fitted_height) / 2, fitted_width,
                      fitted_height, (float)scale};
}
