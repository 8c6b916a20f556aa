#!lua flags=allow-oom
-- Adds a cost to a fixed-window counter, unless it has reached its limit. Returns 0, or the milliseconds to wait.
local counter = KEYS[1]
local window_ms, limit, cost = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local is_forced = ARGV[4] == '1'

if not is_forced and tonumber(redis.call('GET', counter) or 0) >= limit then
  return math.max(1, redis.call('PTTL', counter))
end
if cost > 0 then
  local excess = math.min(cost, redis.call('INCRBY', counter, cost) - limit)
  redis.call('PEXPIRE', counter, window_ms, 'NX')
  if excess > 0 then
    -- A cost is never too large to accept. The window lasts longer instead, so that the average rate holds.
    redis.call('PEXPIRE', counter, redis.call('PTTL', counter) + math.ceil(window_ms * excess / limit))
  end
end
return 0
