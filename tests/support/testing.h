/* What all tests share. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <relief/relief.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Fails the test with a message. Unlike cmocka's own, the analyzer knows that it never returns. */
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* cmocka's assert_float_equal passes on NaN; this does not. */
#define assert_near(value, expected, tolerance)                                                    \
    do {                                                                                           \
        double got = (value);                                                                      \
        double wanted = (expected);                                                                \
        require(fabs(got - wanted) <= (tolerance), "%s is %.9g, not %.9g", #value, got, wanted);   \
    } while (0)

#define assert_contains(text, part) require(strstr(text, part), "no '%s' in: %s", part, text)

/* For a call that fills `error` when it fails. */
#define assert_ok(result, error) require(result, "%s", (error).message)

/* Declares a test, whose cmocka state goes unused. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* Seeded rough ground from 0 to `relief` metres. The caller destroys it. */
relief_field *test_hills(int width, int height, double cell, double relief, uint32_t seed);

/* A source of tiles that reads them from a field. */
relief_terrain_source test_source(relief_field *field);

/* FNV-1a, for golden values. */
uint64_t test_hash(const void *bytes, size_t size);

/* cmocka set-up and tear-down that run a test in an empty folder of its own. */
int test_enter_scratch(void **state);
int test_leave_scratch(void **state);
#define scratch_test(name)                                                                         \
    cmocka_unit_test_setup_teardown(name, test_enter_scratch, test_leave_scratch)

void test_write_file(const char *path, const void *bytes, size_t size);
void test_write_text(const char *path, const char *text);

/* Entries in the current folder, hidden ones included. */
int test_count_files(void);

#endif
