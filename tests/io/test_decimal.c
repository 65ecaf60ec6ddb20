#include "support/testing.h"

#include "base/random.h"
#include "io/decimal.h"

#include <float.h>
#include <stdio.h>

static const char *float_text(float value, char text[RELIEF_DECIMAL_SIZE + 1])
{
    *relief_put_float(text, value) = '\0';
    return text;
}

TEST(floats_are_written_as_people_would)
{
    char text[RELIEF_DECIMAL_SIZE + 1];
    assert_string_equal(float_text(-0.0F, text), "0");
    assert_string_equal(float_text(0.1F, text), "0.1");
    assert_string_equal(float_text(-1200, text), "-1200");
    assert_string_equal(float_text(68.4992F, text), "68.4992");
    assert_string_equal(float_text(0.00025F, text), "0.00025");
    assert_string_equal(float_text(1.5e-30F, text), "15e-31");
    assert_string_equal(float_text(-INFINITY, text), "-inf");
    assert_string_equal(float_text(NAN, text), "nan");
}

TEST(floats_read_back_exactly)
{
    char text[RELIEF_DECIMAL_SIZE + 1];
    const float hard[] = {FLT_MAX, FLT_MIN, FLT_TRUE_MIN, 7.038531e-26F, 16777216, 999999.94F};
    for (size_t k = 0; k < sizeof hard / sizeof *hard; k++)
        require(strtof(float_text(hard[k], text), NULL) == hard[k], "%a is %s", hard[k], text);
    for (uint32_t k = 0; k < 500000; k++) {
        uint32_t bits = relief_hash(k);
        float value = 0;
        memcpy(&value, &bits, sizeof value);
        require(isnan(value) || strtof(float_text(value, text), NULL) == value, "%a is %s", value,
                text);
    }
}

TEST(integers_match_printf)
{
    for (uint64_t power = 1; power <= UINT32_MAX; power *= 10) {
        const uint32_t values[] = {(uint32_t)power - 1, (uint32_t)power, -(uint32_t)power};
        for (int k = 0; k < 3; k++) {
            char text[RELIEF_DECIMAL_SIZE + 1];
            char expected[RELIEF_DECIMAL_SIZE + 1];
            *relief_put_unsigned(text, values[k]) = '\0';
            snprintf(expected, sizeof expected, "%u", values[k]);
            assert_string_equal(text, expected);
        }
    }
}

TEST(numbers_are_read_as_strtod_reads_them)
{
    static const char *const texts[] = {"0",
                                        "-.5",
                                        "+7.",
                                        "123456789.012345",
                                        "1234567890.1234567",
                                        "0.000000000000000000000001250",
                                        "98765432109876543210987",
                                        "-3.4028234663852886e+38",
                                        "15E-31x",
                                        "2e",
                                        "2e 5",
                                        "1.5.5",
                                        "-",
                                        ".",
                                        "e5"};
    for (size_t k = 0; k < sizeof texts / sizeof *texts; k++) {
        char *end = NULL;
        double expected = strtod(texts[k], &end);
        double number = 0;
        assert_ptr_equal(relief_take_decimal(texts[k], &number), end);
        assert_near(number, expected, 5e-16 * fabs(expected));
    }
    double number = 0;
    assert_string_equal(relief_take_decimal("-1,25e3,4", &number), ",4");
    assert_near(number, -1250, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_written_as_people_would),
        cmocka_unit_test(floats_read_back_exactly),
        cmocka_unit_test(integers_match_printf),
        cmocka_unit_test(numbers_are_read_as_strtod_reads_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
