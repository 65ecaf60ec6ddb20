#include "base/naming.h"
#include "base/report.h"
#include "support/testing.h"

#include <stdio.h>

/* Names `cell` and `voids` by the text that `namer` points at, and no other member. */
static void label(void *namer, const char *member, bool with_value, char *name, size_t size)
{
    if (strcmp(member, "cell") == 0 || strcmp(member, "voids") == 0)
        snprintf(name, size, "%s%s%s", (const char *)namer, member, with_value ? ":" : "");
}

static relief_job labeled(const char *prefix)
{
    relief_job job = relief_job_defaults();
    job.name_option = label;
    job.namer = (void *)prefix;
    return job;
}

static void keep_note(void *listener, const char *text)
{
    relief_fail(listener, RELIEF_OK, "%s", text);
}

TEST(a_refusal_names_the_member_or_the_hosts_label)
{
    relief_generate_options options = relief_generate_defaults();
    options.cell[0] = options.cell[1] = -1;
    relief_error error;
    assert_null(relief_generate(&options, NULL, &error));
    assert_contains(error.message, "`cell`: must be");
    relief_job job = labeled("my ");
    assert_null(relief_generate(&options, &job, &error));
    assert_contains(error.message, "my cell: must be");
}

TEST(only_the_members_that_the_host_names_change)
{
    relief_job job = labeled("/");
    assert_string_equal(RELIEF_NAMED(&job, "`cell`, `voids = keep`, `raw = 2`, `cell x`, `cell"),
                        "/cell, /voids:keep, `raw = 2`, `cell x`, `cell");
}

TEST(a_notes_arguments_stay_as_they_are)
{
    relief_error kept;
    relief_job job = labeled("/");
    job.note = keep_note;
    job.listener = &kept;
    relief_job_note(&job, "%s: `cell = %d`", "`cell`.tif", 3);
    assert_string_equal(kept.message, "`cell`.tif: /cell:3");
}

TEST(a_label_cannot_damage_a_format)
{
    relief_job job = labeled("%s");
    assert_string_equal(RELIEF_NAMED(&job, "`cell` %d"), "`cell` %d");
    char wide[200] = "";
    memset(wide, 'w', sizeof wide - 1);
    job = labeled(wide);
    const char *many = "`cell` `cell` `cell` `cell` `cell` %d";
    assert_string_equal(RELIEF_NAMED(&job, many), many);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refusal_names_the_member_or_the_hosts_label),
        cmocka_unit_test(only_the_members_that_the_host_names_change),
        cmocka_unit_test(a_notes_arguments_stay_as_they_are),
        cmocka_unit_test(a_label_cannot_damage_a_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
