#ifndef APP_CHARACTER_INFO_H
#define APP_CHARACTER_INFO_H

#include "command.h"

/* `relief info` for a character. */
bool character_describe(invocation *call);

#endif
