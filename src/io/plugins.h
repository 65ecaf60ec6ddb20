/* Plug-ins: what is slow to load, loaded on first use. */
#ifndef RELIEF_IO_PLUGINS_H
#define RELIEF_IO_PLUGINS_H

/* The address of `symbol` in the plug-in `name`, which stays loaded. The environment's `variable`
 * may give its path. If that is NULL, `failure` says why, until the thread's next load. */
const void *relief_plugin_load(const char *name, const char *variable, const char *symbol,
                               const char **failure);

#endif
