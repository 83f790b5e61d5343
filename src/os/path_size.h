/* The sizes of buffers for a path and for one part of a path, with their terminating zeros. */
#pragma once

#define PATH_SIZE 4096
#ifdef _WIN32
#define NAME_SIZE 768 /* 255 units of UTF-16, of up to three bytes each. */
#else
#define NAME_SIZE 256
#endif
