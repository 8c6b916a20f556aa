#!lua flags=allow-oom
-- Removes a game, except for its feed entries. It runs even when Redis is out of memory, since it frees memory.
--
-- Returns 1 if the game is gone, and 0 if `parent` is not its latest revision. An empty `parent` matches any.
local game, log, due, index, feed = unpack(KEYS)
local game_id, channel, parent, message, feed_item = unpack(ARGV)

-- include reindex

local latest = redis.call('HGET', game, 'commit')
if latest and parent ~= '' and latest ~= parent then
  return 0
end

reindex(game, index, '')
redis.call('ZREM', due, game_id)
redis.call('UNLINK', game, log)
if latest and feed_item ~= '' then
  redis.call('XADD', feed, '*', 'e', feed_item)
  redis.call('PUBLISH', channel, message)
end
return 1
