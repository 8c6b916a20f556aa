#!lua flags=allow-oom
-- Keeps track of whether the append-only file must be rewritten. `request` holds the id of the newest request, and
-- `pause` exists until the next rewrite may start.
local request, pause = unpack(KEYS)
local step, argument = unpack(ARGV)

local pending = redis.call('GET', request)
if step == 'request' then
  redis.call('SET', request, argument)
elseif step == 'claim' then
  return pending and redis.call('SET', pause, '', 'NX', 'PX', argument) and pending
elseif step == 'finish' and pending == argument then
  redis.call('DEL', request)
end
