#!lua flags=allow-oom
-- Has `commit` refuse changes without priority, for a moment or until the next change is stored.
if redis.call('EXISTS', KEYS[1]) == 1 then
  local time = redis.call('TIME')
  redis.call('HSET', KEYS[1], 'held', time[1] * 1000 + math.floor(time[2] / 1000))
end
