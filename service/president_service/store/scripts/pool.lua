#!lua
-- A pool's waiting tables. The games are the truth: each table here is a summary of one, with the people `seated` at
-- it, and a place for each search that was sent to it and is still `coming`.
--
-- ARGV[1] names the function to run, and ARGV[2] is its argument, in JSON. `checks` has each table by when its next
-- place lapses, or it expires. `last_table` belongs to one search, and names the table that it was last sent to.
local summaries, with_room, checks, last_table = unpack(KEYS)
local CANDIDATES, LEASE_MS = 8, 10000
local time = redis.call('TIME')
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)

local function load(id)
  local stored = redis.call('HGET', summaries, id)
  return stored and cjson.decode(stored)
end

local function blank(id)
  return { id = id, order = now_ms, sequence = 0, seated = {}, coming = {}, expiry_ms = 0 }
end

local function store(lobby)
  local people, check_ms = #lobby.seated, lobby.expiry_ms
  for search, place in pairs(lobby.coming) do
    if place.due_by_ms <= now_ms then
      lobby.coming[search] = nil
    else
      people, check_ms = people + 1, math.min(check_ms, place.due_by_ms)
    end
  end
  redis.call('HSET', summaries, lobby.id, cjson.encode(lobby))
  redis.call('ZADD', checks, check_ms, lobby.id)
  if people < lobby.capacity then
    redis.call('ZADD', with_room, lobby.order, lobby.id)
  else
    redis.call('ZREM', with_room, lobby.id)
  end
  for _, key in ipairs({ summaries, with_room, checks }) do
    if redis.call('PTTL', key) < lobby.expiry_ms - now_ms then
      redis.call('PEXPIREAT', key, lobby.expiry_ms)
    end
  end
end

local function sweep()
  for _, id in ipairs(redis.call('ZRANGE', checks, '-inf', now_ms, 'BYSCORE', 'LIMIT', 0, CANDIDATES)) do
    local lobby = load(id) or blank(id)
    if now_ms < lobby.expiry_ms then
      store(lobby)
    else
      redis.call('HINCRBY', summaries, 'waiting', 0 - #lobby.seated)
      redis.call('HDEL', summaries, id)
      redis.call('ZREM', with_room, id)
      redis.call('ZREM', checks, id)
    end
  end
end

local function fits(lobby, person)
  local from_address = 1
  for _, people in ipairs({ lobby.seated, lobby.coming }) do
    for _, other in pairs(people) do
      if string.find(other.avoid, person.name, 1, true) or string.find(person.avoid, other.name, 1, true) then
        return false
      end
      from_address = from_address + (other.address == person.address and 1 or 0)
    end
  end
  return person.address == '' or 2 * from_address <= lobby.seats
end

local functions = {}

-- Frees a search's place, and returns the id of the table that it was at.
function functions.give_up(asked)
  local id = redis.pcall('GET', last_table)
  local lobby = type(id) == 'string' and load(id)
  if lobby and lobby.coming[asked.search] then
    lobby.coming[asked.search] = nil
    store(lobby)
    return id
  end
end

-- Sends a search to the oldest table that fits, or to a new one. Returns its id, and 1 if it may not exist yet.
-- A search has one place at most, however often it asks.
function functions.choose(asked)
  functions.give_up(asked)
  local chosen
  for _, id in ipairs(redis.call('ZRANGE', with_room, 0, CANDIDATES - 1)) do
    local lobby = assert(load(id))
    if not string.find(asked.tried, id, 1, true) and fits(lobby, asked.person) then
      chosen = lobby
      break
    end
  end
  if not chosen then
    chosen = load(asked.new_id) or blank(asked.new_id)
    chosen.capacity, chosen.seats = asked.capacity, asked.seats
  end
  asked.person.due_by_ms = now_ms + LEASE_MS
  chosen.coming[asked.search], chosen.expiry_ms = asked.person, math.max(chosen.expiry_ms, now_ms + LEASE_MS)
  store(chosen)
  redis.call('SET', last_table, chosen.id, 'PX', math.max(asked.remember_ms, LEASE_MS))
  return { chosen.id, chosen.sequence == 0 and 1 or 0 }
end

-- Takes a game's summary, unless a later one is here.
function functions.update(summary)
  local lobby = load(summary.id) or blank(summary.id)
  for search, place in pairs(lobby.coming) do
    for _, person in ipairs(summary.seated) do
      if person.id == place.id then
        lobby.coming[search] = nil
      end
    end
  end
  if summary.sequence > lobby.sequence then
    redis.call('HINCRBY', summaries, 'waiting', #summary.seated - #lobby.seated)
    lobby.sequence, lobby.seated = summary.sequence, summary.seated
    lobby.capacity, lobby.seats = summary.capacity, summary.seats
    -- Once its wait is over, a table is kept a little longer, so that a summary that comes late cannot bring it back.
    lobby.expiry_ms = math.max(summary.wait_ends_ms, now_ms) + LEASE_MS
  end
  store(lobby)
end

local function run()
  sweep()
  return functions[ARGV[1]](cjson.decode(ARGV[2]))
end

-- A pool that is damaged starts afresh. Each of its tables comes back with its next change.
local is_sound, answer = pcall(run)
if is_sound then
  return answer
end
redis.call('DEL', summaries, with_room, checks)
return run()
