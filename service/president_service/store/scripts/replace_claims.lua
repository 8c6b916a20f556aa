#!lua flags=allow-oom
-- Takes a field, its old claim and its new one, any number of times. An empty new claim removes the field.
local record = KEYS[1]

for i = 1, #ARGV, 3 do
  local field, old, new = unpack(ARGV, i, i + 2)
  if redis.call('HGET', record, field) == old then
    if new == '' then
      redis.call('HDEL', record, field)
    else
      redis.call('HSET', record, field, new)
    end
  end
end
