#!lua flags=no-writes
-- Returns the percentage of `maxmemory` that this server uses, or 0 if it has none or does not say.
local info = redis.pcall('INFO', 'memory')

local function number(name)
  return type(info) == 'string' and tonumber(string.match(info, '\n' .. name .. ':(%d+)')) or 0
end

local most = number('maxmemory')
return most > 0 and math.floor(100 * (number('used_memory') - number('mem_not_counted_for_evict')) / most) or 0
