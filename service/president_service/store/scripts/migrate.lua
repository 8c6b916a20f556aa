#!lua
-- Stores a game in the current format, unless it has changed since it was converted. After the fixed arguments comes
-- its whole log, each commit after its sequence.
local game, log, index = unpack(KEYS)
local parent, revision, snapshot, progress, terms = unpack(ARGV, 1, 5)

-- include reindex

if redis.call('HGET', game, 'commit') ~= parent then
  return
end

redis.call('UNLINK', log)
for i = 6, #ARGV, 2 do
  redis.call('XADD', log, ARGV[i] .. '-0', 'c', ARGV[i + 1])
end

reindex(game, index, terms)
redis.call('HSET', game, 'commit', revision, 'snapshot', snapshot, 'progress', progress)
