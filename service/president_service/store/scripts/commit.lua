#!lua
-- Stores one change to a game and, for a rematch, the new game with it. Lua has no rollback, so all checks come before
-- the first write. The shebang above makes a Redis that is out of memory refuse the script before it starts.
--
-- Returns 1 if the change is stored, and 0 if it has to be made again.
local due, index, feed = KEYS[3], KEYS[4], KEYS[5]
local parent, has_priority = ARGV[1], ARGV[2] == '1'
local HOLD_MS = 250

-- Takes one game's arguments, from position `at`, and returns the position after them. A change with no events has an
-- empty commit, which is not logged. Publishing it makes streams reload the game.
local function write(game, log, at)
  local revision, sequence, commit, game_id, channel, snapshot, due_ms, terms, receipt_name, receipt, feed_items =
    unpack(ARGV, at, at + 10)
  if commit ~= '' then
    -- This write comes first because Redis can refuse it, if the log is already ahead of the snapshot.
    redis.call('XADD', log, sequence .. '-0', 'c', commit)
  end
  redis.call('HSET', game, 'commit', revision, 'snapshot', snapshot)
  redis.call('ZADD', due, due_ms, game_id)
  if terms ~= '' then
    for term in string.gmatch(redis.call('HGET', game, 'index') or '', '[^\n]+') do
      redis.call('ZREM', index, term)
    end
    for term in string.gmatch(terms, '[^\n]+') do
      redis.call('ZADD', index, 0, term)
    end
    redis.call('HSET', game, 'index', terms)
  end
  if receipt_name ~= '' then
    redis.call('HSET', game, receipt_name, receipt)
  end
  for i = 1, tonumber(feed_items) do
    redis.call('XADD', feed, '*', 'e', ARGV[at + 10 + i])
  end
  redis.call('PUBLISH', channel, commit)
  return at + 11 + feed_items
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
