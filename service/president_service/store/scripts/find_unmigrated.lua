#!lua flags=no-writes
-- Returns the indexes in which fewer games have the second term than the first. The second must imply the first.
local function count(index, term)
  return redis.call('ZLEXCOUNT', index, '(' .. term .. ' ', '(' .. term .. '!')
end

local found = {}
for _, index in ipairs(KEYS) do
  if count(index, ARGV[1]) > count(index, ARGV[2]) then
    table.insert(found, index)
  end
end
return found
