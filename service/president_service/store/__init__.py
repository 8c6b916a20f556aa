"""All access to Redis: connections, keys, stored formats and Lua scripts."""
