/* Options as text. One table of them serves the command line, its help, scene files, the man page
 * and shell completion. */
#ifndef RELIEF_IO_SCENE_OPTIONS_H
#define RELIEF_IO_SCENE_OPTIONS_H

#include <relief/base.h>

RELIEF_BEGIN_API

typedef struct relief_option relief_option;

/* How one kind of value is read and written. Both run in the C locale. */
typedef struct relief_option_type {
    /* On failure the message says what was expected, without the option's name. */
    bool (*parse)(const relief_option *option, const char *text, void *value, relief_error *error);
    /* Writes nothing, and returns false, for a value that is unset. */
    bool (*format)(const relief_option *option, const void *value, char *text, size_t size);
} relief_option_type;

/* What a command's result may have, which the options that commands share depend on. Each command
 * says when it has each. */
typedef enum relief_trait {
    RELIEF_TRAIT_TERRAIN,   /* It is of a terrain, and not of a character by itself. */
    RELIEF_TRAIT_FILE,      /* The terrain is read from a file. */
    RELIEF_TRAIT_PLACED,    /* The terrain has a coordinate system. */
    RELIEF_TRAIT_HEIGHTS,   /* It depends on the vertical scale. */
    RELIEF_TRAIT_VIEW,      /* It is seen through a camera. */
    RELIEF_TRAIT_FRAMES,    /* The camera moves in steps of time. */
    RELIEF_TRAIT_LIGHT,     /* The sun shines on it. */
    RELIEF_TRAIT_WATER,     /* It shows water, or is shaped by it. */
    RELIEF_TRAIT_TEXTURE,   /* An image can be draped over it. */
    RELIEF_TRAIT_COLORS,    /* It shows the ground's colors or layers, as --colors chooses. */
    RELIEF_TRAIT_LAYERS,    /* The layers are the default ones. */
    RELIEF_TRAIT_BANDS,     /* It shows the bands, whatever --colors says. */
    RELIEF_TRAIT_CHARACTER, /* It has the character that the scene's own options describe. */
    RELIEF_TRAIT_CROWD,     /* That character walks on a terrain. */
    RELIEF_TRAIT_MODEL,     /* Its model is read from a file. */
    RELIEF_TRAIT_CLIP,      /* More than its first pose matters. */
    RELIEF_TRAIT_TEMPO,     /* So does how long each pose lasts. */
    RELIEF_TRAIT_CLOCK,     /* Something in it moves with time. */
    RELIEF_TRAIT_COUNT
} relief_trait;

/* A condition, written with the macros below. */
typedef struct relief_need {
    enum {
        RELIEF_NEED_ALL,
        RELIEF_NEED_ANY,
        RELIEF_NEED_WITH,
        RELIEF_NEED_WITHOUT,
        RELIEF_NEED_ABOVE,
        RELIEF_NEED_TRAIT,
        RELIEF_NEED_TEST
    } kind;
    const char *name, *values;
    const struct relief_need *const *parts; /* Ended by NULL. */
    relief_trait trait;
    bool (*test)(const void *context);
} relief_need;

#define RELIEF_NEED(...) (&(const relief_need){.kind = __VA_ARGS__})
#define RELIEF_PARTS(...) ((const relief_need *const[]){__VA_ARGS__, NULL})

/* An option, or a command's word such as MAP, is away from its default, or is not. */
#define RELIEF_WITH(option) RELIEF_NEED(RELIEF_NEED_WITH, option)
#define RELIEF_WITHOUT(option) RELIEF_NEED(RELIEF_NEED_WITHOUT, option)
/* Its value is among "first|second", or for a file its extension among ".a|.b"; or is not. */
#define RELIEF_IS(option, choices) RELIEF_NEED(RELIEF_NEED_WITH, option, choices)
#define RELIEF_IS_NOT(option, choices) RELIEF_NEED(RELIEF_NEED_WITHOUT, option, choices)
#define RELIEF_ABOVE(option, number) RELIEF_NEED(RELIEF_NEED_ABOVE, option, #number)
/* The result has RELIEF_TRAIT_`which`. */
#define RELIEF_HAS(which) RELIEF_NEED(RELIEF_NEED_TRAIT, .trait = RELIEF_TRAIT_##which)
/* What no option tells, as words and a function of the program's own context. */
#define RELIEF_TEST(words, function) RELIEF_NEED(RELIEF_NEED_TEST, words, .test = (function))
#define RELIEF_ALL(...) RELIEF_NEED(RELIEF_NEED_ALL, .parts = RELIEF_PARTS(__VA_ARGS__))
#define RELIEF_ANY(...) RELIEF_NEED(RELIEF_NEED_ANY, .parts = RELIEF_PARTS(__VA_ARGS__))
#define RELIEF_ALWAYS RELIEF_NEED(RELIEF_NEED_ALL)

struct relief_option {
    const char *name;     /* Without dashes. */
    const char *argument; /* As help shows it; NULL for a flag. For a choice, "first|second|...". */
    const relief_option_type *type;
    size_t offset; /* Of the value, in the struct that the group describes. */
    const char *help;
    double min, max;          /* For numbers, both allowed. If both are 0, any finite number is. */
    const relief_need *needs; /* Without this it has no effect. NULL if it always counts. */
};

typedef struct relief_option_group {
    const char *title;
    const relief_option *options; /* Ended by one with no name. */
} relief_option_group;

/* A group, and the struct that holds its values. */
typedef struct relief_option_binding {
    const relief_option_group *group;
    void *values;
} relief_option_binding;

/* As a `min`: any number above zero. */
#define RELIEF_POSITIVE 1e-30

extern const relief_option_type relief_option_flag;     /* bool */
extern const relief_option_type relief_option_negation; /* bool, which the flag makes false */
extern const relief_option_type relief_option_choice;   /* enum or int; negative is unset */
extern const relief_option_type relief_option_seed;     /* uint64_t */
extern const relief_option_type relief_option_size;  /* int[2]: WxH, or N as {N, 0}; 0 is unset */
extern const relief_option_type relief_option_part;  /* relief_part, from K/N; 0 is unset */
extern const relief_option_type relief_option_color; /* relief_color, from #RRGGBB */
extern const relief_option_type relief_option_text;  /* const char *, borrowed from the text */
extern const relief_option_type relief_option_path;  /* The same, naming a file that is read */
/* As many as `argument` has names between commas. With "M[,M]", one value serves for both. */
extern const relief_option_type relief_option_numbers;  /* double or double[]; NaN is unset */
extern const relief_option_type relief_option_integers; /* int or int[]; below `min` is unset */

/* Sets the option in `values`, the struct that its group describes. A flag takes "true" or "false".
 * Fails with RELIEF_ERROR_ARGUMENT and a message for the caller to put after the option's name. */
bool relief_option_parse(const relief_option *option, const char *text, void *values,
                         relief_error *error);

/* The option's value as text that parses back to it exactly; false if it is unset. */
bool relief_option_format(const relief_option *option, const void *values, char *text, size_t size);

/* The option of that name, in any letter case and with '_' for '-', or NULL. If found, `values` is
 * set to its struct. */
const relief_option *relief_option_find(const relief_option_binding *bindings, size_t count,
                                        const char *name, void **values);

/* The name of the option most like `name`, or NULL if none is near. */
const char *relief_option_suggest(const relief_option_binding *bindings, size_t count,
                                  const char *name);

RELIEF_END_API

#endif
