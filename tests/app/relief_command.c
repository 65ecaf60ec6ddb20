#include "relief_command.h"

/* The library names an option between backticks, for the command to make a flag of. */
static process_result run(const char *const *words)
{
    process_result result = process_run(words, NULL);
    const char *texts[] = {result.out, result.err};
    for (int k = 0; k < 2; k++) {
        const char *member = strchr(texts[k], '`');
        require(!member || strncmp(member, "`relief ", strlen("`relief ")) == 0,
                "an option is not named as a flag: %s", texts[k]);
    }
    return result;
}

process_result command_succeeds(const char *const *words)
{
    process_result result = run(words);
    require(result.status == 0, "relief %s exited %d: %s", words[1], result.status, result.err);
    return result;
}

json_t *command_reports(const char *const *words)
{
    process_result result = command_succeeds(words);
    json_t *report = json_loads(result.out, 0, NULL);
    require(json_is_object(report), "not one JSON object: %s", result.out);
    return report;
}

void command_fails(const char *const *words, int status, const char *naming)
{
    process_result result = run(words);
    require(result.status == status, "exited %d, not %d: %s", result.status, status, result.err);
    assert_contains(result.err, naming);
}

double report_number(const json_t *report, const char *key)
{
    const json_t *member = json_object_get(report, key);
    require(json_is_number(member), "the report has no number '%s'", key);
    return json_number_value(member);
}
