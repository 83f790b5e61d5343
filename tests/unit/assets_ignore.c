#include "assets/ignore.h"
#include "suite.h"

#include <string.h>

/* Each expected result is what `git check-ignore` gives. */
static const struct {
    const char *lines, *path;
    bool is_folder, ignored;
} cases[] = {
    {"*.psd", "art/deep/a.psd", false, true},
    {"*.psd", "a.psd.png", false, false},
    {"/todo", "todo", false, true},
    {"/todo", "art/todo", false, false},
    {"art/*.png", "art/a.png", false, true},
    {"art/*.png", "art/deep/a.png", false, false},
    {"art/*.png", "old/art/a.png", false, false},
    {"build/", "x/build", true, true},
    {"build/", "x/build", false, false},
    {"**/raw", "a/b/raw", false, true},
    {"**/raw", "raw", false, true},
    {"a/**/z", "a/z", false, true},
    {"a/**/z", "a/b/z/c/z", false, true},
    {"a/**/z", "a/b/zz", false, false},
    {"a/**", "a/b/c", false, true},
    {"a/**", "a", true, false},
    {"take[0-9].wav", "take7.wav", false, true},
    {"take[!0-9].wav", "take7.wav", false, false},
    {"take?.wav", "take10.wav", false, false},
    {"take[0-9", "take7", false, false},
    {"*.wav\n!hit.wav", "hit.wav", false, false},
    {"!hit.wav\n*.wav", "hit.wav", false, true},
    {"# a\r\n\r\nb  \r\n", "b", false, true},
    {"#a", "#a", false, false},
    {"\\#a", "#a", false, true},
    {"a\\ ", "a ", false, true},
    {"*a*a*a*a*a*a*a*a*a*a*a*a*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", false,
     false},
};

START_TEST(patterns_mean_what_they_do_to_git) {
    IgnoreList list = {0};
    Bytes text = {(char *)cases[_i].lines, strlen(cases[_i].lines)};
    ck_assert(ignore_add(&list, &text, "", ".gitignore"));
    const IgnoreRule *rule = ignore_match(&list, cases[_i].path, cases[_i].is_folder);
    ck_assert_int_eq(rule && !rule->negated, cases[_i].ignored);
    ignore_free(&list);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, patterns_mean_what_they_do_to_git, 0, sizeof cases / sizeof *cases);
}
