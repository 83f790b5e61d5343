#pragma once

/* The licences of the outside work in this executable, as UTF-8 text. The build gathers them: see
 * cmake/notices.cmake. */
extern const unsigned char notices[];
