#!lua flags=no-writes
-- Counts the games in a shard's index that have the first term but not the second. The second must imply the first.
local function count(term)
  return redis.call('ZLEXCOUNT', KEYS[1], '(' .. term .. ' ', '(' .. term .. '!')
end

return count(ARGV[1]) - count(ARGV[2])
