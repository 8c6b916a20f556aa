#!lua flags=allow-oom
-- Returns a shard's overdue games, and pushes their times forward so that other processes leave them alone. If the
-- process that claimed them dies, they fall due again.
local due = KEYS[1]
local overdue_ms, claimed_until_ms, limit = unpack(ARGV)

local games = redis.call('ZRANGE', due, '-inf', overdue_ms, 'BYSCORE', 'LIMIT', 0, limit)
for _, game_id in ipairs(games) do
  redis.call('ZADD', due, claimed_until_ms, game_id)
end
return games
