#!lua flags=allow-oom
-- Notes which seats of a game have a stream on one process, and publishes the same for every process: a line for each,
-- with its name and then its seats. A dead process's line stays until the game is removed, and readers ignore it.
-- `seen` lists every seat that has ever had a stream.
local game = KEYS[1]
local channel, process, seats = unpack(ARGV)

if redis.call('EXISTS', game) == 1 then
  local lines = { seats ~= '' and process .. ' ' .. seats or nil }
  for line in string.gmatch(redis.call('HGET', game, 'presence') or '', '[^\n]+') do
    if line:match('^[^ ]*') ~= process then
      table.insert(lines, line)
    end
  end
  local seen = redis.call('HGET', game, 'seen') or ' '
  for seat in string.gmatch(seats, '[^ ]+') do
    if not string.find(seen, ' ' .. seat .. ' ', 1, true) then
      seen = seen .. seat .. ' '
    end
  end
  local presence = table.concat(lines, '\n')
  redis.call('HSET', game, 'presence', presence, 'seen', seen)
  redis.call('PUBLISH', channel, presence)
end
