#!lua flags=allow-oom
-- Takes a ticket, keeps it or, with a `lease_ms` of 0, releases it, and sets its game if one is given.
--
-- Returns the ticket's game. Returns nothing if another call has its lease, or has taken it since this call did.
local ticket = KEYS[1]
local action, call, lease_ms, game_id, lifetime_ms = unpack(ARGV)
local time = redis.call('TIME')
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)

local stored = redis.pcall('HMGET', ticket, 'call', 'lease_end_ms', 'game')
if stored.err then
  redis.call('DEL', ticket)
end
local holder, lease_left_ms, game = stored[1], (tonumber(stored[2]) or 0) - now_ms, stored[3] or ''
-- A lease that ends further off than it can is left from a clock that was wrong.
local is_leased = 0 < lease_left_ms and lease_left_ms <= tonumber(lease_ms)
if holder and holder ~= call and (action ~= 'take' or is_leased) then
  return nil
end
game = game_id ~= '' and game_id or game
redis.call('HSET', ticket, 'call', call, 'lease_end_ms', now_ms + lease_ms, 'game', game)
redis.call('PEXPIRE', ticket, game ~= '' and lifetime_ms or 60000)
return game
