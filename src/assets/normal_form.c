#include "assets/normal_form.h"

#include <utf8proc.h>

char *normal_form_of(const char *text, bool ignore_case) {
    utf8proc_uint8_t *mapped = NULL;
    utf8proc_map((const utf8proc_uint8_t *)text, 0, &mapped,
                 UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE |
                     (ignore_case ? UTF8PROC_CASEFOLD : 0));
    return (char *)mapped;
}
