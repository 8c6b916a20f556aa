#!lua
-- Stores one change to a game and, for a rematch, the new game with it. Lua has no rollback, so all checks come before
-- the first write. The shebang above makes a Redis that is out of memory refuse the script before it starts.
--
-- Returns 1 if the change is stored, and 0 if it has to be made again.
local due, index, feed = KEYS[3], KEYS[4], KEYS[5]
local parent, has_priority = ARGV[1], ARGV[2] == '1'
local HOLD_MS = 250
local PAIR = '\146' -- In MessagePack, the start of an array of two.

-- include reindex

-- What an ordinary move has none of. Returns the position after these arguments.
local function write_rare_parts(game, at)
  local snapshot, terms, receipt_name, receipt, feed_items = unpack(ARGV, at, at + 4)
  if snapshot ~= '' then
    redis.call('HSET', game, 'snapshot', snapshot)
  end
  if terms ~= '' then
    reindex(game, index, terms)
  end
  if receipt_name ~= '' then
    redis.call('HSET', game, receipt_name, receipt)
  end
  for i = 1, tonumber(feed_items) do
    redis.call('XADD', feed, '*', 'e', ARGV[at + 4 + i])
  end
  return at + 5 + feed_items
end

-- Takes one game's arguments, from position `at`, and returns the position after them. A change with no events has an
-- empty commit, which is not logged. Publishing nothing for it makes streams reload the game.
local function write(game, log, at)
  local revision, sequence, commit, progress, due_ms, game_id, channel = unpack(ARGV, at, at + 6)
  if commit ~= '' then
    -- This write comes first because Redis can refuse it, if the log is already ahead of the game.
    redis.call('XADD', log, sequence .. '-0', 'c', commit)
  end
  redis.call('HSET', game, 'commit', revision, 'progress', progress)
  redis.call('ZADD', due, due_ms, game_id)
  local after = ARGV[at + 7] and write_rare_parts(game, at + 7)
  redis.call('PUBLISH', channel, commit ~= '' and revision .. PAIR .. commit .. progress or '')
  return after
end

local latest, held_at = unpack(redis.call('HMGET', KEYS[1], 'commit', 'held'))
if (latest or '') ~= parent then
  -- A change is sent again when its reply was lost. Then it is the latest, or is in the log.
  local revision, sequence, commit = unpack(ARGV, 3, 5)
  local entry = redis.call('XRANGE', KEYS[2], sequence, sequence)[1]
  return (latest == revision or entry and entry[2][2] == commit) and 1 or 0
end
if held_at then
  local time = redis.call('TIME')
  if not has_priority and math.abs(held_at - time[1] * 1000 - time[2] / 1000) < HOLD_MS then
    return 0
  end
  redis.call('HDEL', KEYS[1], 'held')
end

local at = write(KEYS[1], KEYS[2], 3)
if KEYS[6] then
  write(KEYS[6], KEYS[7], at)
end
return 1
