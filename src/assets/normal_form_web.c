/* The browser has Unicode's tables already. utf8proc's would add a twentieth to the download. */
#include "assets/normal_form.h"

#include "os/page.h"

char *normal_form_of(const char *text, bool ignore_case) {
    return page_normalize(text, ignore_case);
}
