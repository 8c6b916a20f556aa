#!lua flags=allow-oom
-- Raises a holder's claim on a game, and renews its lease. A claim is `stage size lease_end_ms`.
--
-- Returns the number of the cap that this would pass, or else 0 and, if the game had no claim, the new one.
local record = KEYS[1]
local field, stage, size, lease_ms, lifetime_ms = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4], ARGV[5]
-- Then come no caps, or one for each stage from 1 to 3 and one for bytes.
local caps, BYTES = { unpack(ARGV, 6) }, 4

local function parse(claim)
  local its_stage, its_size = string.match(claim, '(%d+) (%d+)')
  return tonumber(its_stage), tonumber(its_size)
end

local old = redis.call('HGET', record, field)
local old_stage, old_size = parse(old or '0 0')

if #caps > 0 and (stage > old_stage or size > old_size) then
  local held, fields = { 0, 0, 0, 0 }, redis.call('HGETALL', record)
  for i = 1, #fields, 2 do
    if fields[i] ~= field and string.sub(fields[i], 1, 5) == 'game:' then
      local its_stage, its_size = parse(fields[i + 1])
      for cap = 1, its_stage do
        held[cap] = held[cap] + 1
      end
      held[BYTES] = held[BYTES] + its_size
    end
  end
  for cap = stage, old_stage + 1, -1 do
    if held[cap] >= tonumber(caps[cap]) then
      return { cap, '' }
    end
  end
  if size > old_size and held[BYTES] + size > tonumber(caps[BYTES]) then
    return { BYTES, '' }
  end
end

local seconds, microseconds = unpack(redis.call('TIME'))
local lease_end_ms = seconds * 1000 + math.floor(microseconds / 1000) + lease_ms
local claim = string.format('%d %d %d', math.max(stage, old_stage), math.max(size, old_size), lease_end_ms)
local is_new_record = redis.call('EXISTS', record) == 0
redis.call('HSET', record, field, claim)
redis.call('PEXPIRE', record, lifetime_ms, is_new_record and 'NX' or 'GT')
return { 0, old and '' or claim }
