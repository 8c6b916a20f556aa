#!lua flags=no-writes
-- Returns the time in milliseconds, and a holder's record.
local seconds, microseconds = unpack(redis.call('TIME'))
return { seconds * 1000 + math.floor(microseconds / 1000), redis.call('HGETALL', KEYS[1]) }
