#!lua
-- Stores a game in the current format, unless it has changed since it was converted. After the fixed arguments come
-- the commits to replace in its log, each as a sequence and the commit.
local game, log, index = unpack(KEYS)
local parent, revision, snapshot, terms = unpack(ARGV, 1, 4)

if redis.call('HGET', game, 'commit') ~= parent then
  return
end

local replacements = {}
for i = 5, #ARGV, 2 do
  replacements[ARGV[i] .. '-0'] = ARGV[i + 1]
end
-- A stream's entries cannot be changed, so the log is written again.
local entries = redis.call('XRANGE', log, '-', '+')
redis.call('UNLINK', log)
for _, entry in ipairs(entries) do
  redis.call('XADD', log, entry[1], 'c', replacements[entry[1]] or entry[2][2])
end

for term in string.gmatch(redis.call('HGET', game, 'index') or '', '[^\n]+') do
  redis.call('ZREM', index, term)
end
for term in string.gmatch(terms, '[^\n]+') do
  redis.call('ZADD', index, 0, term)
end
redis.call('HSET', game, 'commit', revision, 'snapshot', snapshot, 'index', terms)
