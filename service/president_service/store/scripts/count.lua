#!lua flags=allow-oom
-- Counts one more in a window that opens with the first. Returns the count, and the milliseconds until it closes.
local counter, window_ms = KEYS[1], ARGV[1]

local count = redis.call('INCR', counter)
redis.call('PEXPIRE', counter, window_ms, 'NX')
return { count, redis.call('PTTL', counter) }
