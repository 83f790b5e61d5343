/* Breaks a paragraph into lines, where Unicode's rules allow (UAX #14, from libunibreak). */
#pragma once

#include "render/text/shaper.h"

/* Fills an empty paragraph with lines that are each as full as `width`, in ems, lets them be. A
 * width of 0 gives one line. A word that is too long is cut between clusters. False if malloc
 * fails; the caller frees the paragraph's arrays either way. */
bool wrap_paragraph(Shaper *shaper, float width, TextParagraph *paragraph);
