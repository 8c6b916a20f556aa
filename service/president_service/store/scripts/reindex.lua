-- Replaces a game's entries in its shard's index. `terms` has one entry on each line.
local function reindex(game, index, terms)
  for term in string.gmatch(redis.call('HGET', game, 'index') or '', '[^\n]+') do
    redis.call('ZREM', index, term)
  end
  for term in string.gmatch(terms, '[^\n]+') do
    redis.call('ZADD', index, 0, term)
  end
  redis.call('HSET', game, 'index', terms)
end
