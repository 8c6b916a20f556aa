#!lua flags=allow-oom
-- Sets how long a process counts as alive, by Redis's clock. A newcomer's name is published, on a channel
-- named like the key.
--
-- Returns the processes that were alive until now, so the caller can tell whether its own lease had lapsed.
local leases, process, lease_ms = KEYS[1], ARGV[1], ARGV[2]

local time = redis.call('TIME')
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)
if type(redis.pcall('ZREMRANGEBYSCORE', leases, '-inf', now_ms)) ~= 'number' then
  redis.call('UNLINK', leases) -- It is damaged. Every process writes its lease again within a second.
end
local alive = redis.call('ZRANGE', leases, 0, -1)
if redis.call('ZADD', leases, now_ms + lease_ms, process) == 1 then
  redis.call('PUBLISH', leases, process)
end
return alive
