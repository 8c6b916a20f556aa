#!lua flags=allow-oom
-- Increments a fixed-window counter. Returns the count, and the milliseconds until the window ends.
local counter, window_ms = KEYS[1], ARGV[1]

local count = redis.call('INCR', counter)
redis.call('PEXPIRE', counter, window_ms, 'NX')
return { count, redis.call('PTTL', counter) }
