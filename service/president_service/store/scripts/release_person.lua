#!lua flags=allow-oom
-- Ends a claim. Returns 1 if it had expired, and the person is banned.
local ban, claims = unpack(KEYS)

return redis.call('SREM', claims, ARGV[1]) == 0 and redis.call('EXISTS', ban) or 0
