#!lua flags=allow-oom
-- Takes, renews or, with a `lease_ms` of 0, ends a call's lease on a ticket, and sets its game if one is given.
--
-- Returns the ticket's game, or nothing if another call holds the lease.
local lease, ticket = unpack(KEYS)
local call, lease_ms, game_id, ticket_ms = unpack(ARGV)

if (redis.call('GET', lease) or call) ~= call then
  return nil
end
if lease_ms == '0' then
  redis.call('DEL', lease)
else
  redis.call('SET', lease, call, 'PX', lease_ms)
end
if game_id ~= '' then
  redis.call('SET', ticket, game_id, 'PX', ticket_ms)
end
return redis.call('GET', ticket) or ''
