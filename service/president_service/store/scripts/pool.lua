#!lua flags=allow-oom
-- A pool's waiting tables. The games are the truth: each table here is a summary of one, with the people who have been
-- sent to it and may not have sat down yet. ARGV[1] names the function to run, and ARGV[2] is its argument, in JSON.
local summaries, with_room, expiries = unpack(KEYS)
local CANDIDATES, LEASE_MS = 8, 10000
local time = redis.call('TIME')
local now_ms = time[1] * 1000 + math.floor(time[2] / 1000)

local function load(id)
  local stored = redis.call('HGET', summaries, id)
  local lobby = stored and cjson.decode(stored) or { id = id, order = now_ms, sequence = 0, people = {} }
  for i = #lobby.people, 1, -1 do
    if (lobby.people[i].due_by_ms or now_ms) < now_ms then
      table.remove(lobby.people, i)
    end
  end
  return lobby
end

local function count_waiting(lobby, seated)
  redis.call('HINCRBY', summaries, 'waiting', seated - (lobby.seated or 0))
  lobby.seated = seated
end

local function store(lobby)
  redis.call('HSET', summaries, lobby.id, cjson.encode(lobby))
  if #lobby.people < lobby.capacity then
    redis.call('ZADD', with_room, lobby.order, lobby.id)
  else
    redis.call('ZREM', with_room, lobby.id)
  end
  -- Once its wait is over, a table is kept a little longer, so that a summary that comes late cannot bring it back.
  local lifetime_ms = math.max(0, (lobby.wait_ends_ms or 0) - now_ms) + LEASE_MS
  redis.call('ZADD', expiries, now_ms + lifetime_ms, lobby.id)
  for _, key in ipairs(KEYS) do
    redis.call('PEXPIRE', key, math.max(lifetime_ms, redis.call('PTTL', key)))
  end
end

local function fits(lobby, person)
  local from_address = 1
  for _, other in ipairs(lobby.people) do
    if string.find(other.avoid, person.name, 1, true) or string.find(person.avoid, other.name, 1, true) then
      return false
    end
    from_address = from_address + (other.address == person.address and 1 or 0)
  end
  return person.address == '' or 2 * from_address <= lobby.seats
end

local functions = {}

-- Sends a person to the oldest table that fits, or to a new one. Returns its id, and 1 if it may not exist yet.
function functions.choose(asked)
  local chosen
  for _, id in ipairs(redis.call('ZRANGE', with_room, 0, CANDIDATES - 1)) do
    local lobby = load(id)
    if lobby.capacity and not string.find(asked.tried, id, 1, true) and fits(lobby, asked.person) then
      chosen = lobby
      break
    end
  end
  if not chosen then
    chosen = load(asked.new_id)
    chosen.capacity, chosen.seats = asked.capacity, asked.seats
  end
  asked.person.due_by_ms = now_ms + LEASE_MS
  table.insert(chosen.people, asked.person)
  store(chosen)
  return { chosen.id, chosen.sequence == 0 and 1 or 0 }
end

-- Takes a game's summary, unless a later one is here. `without` is a person who is not coming after all.
function functions.update(summary)
  local lobby, is_accounted_for = load(summary.id), { [summary.without] = true }
  local is_news = summary.sequence > lobby.sequence
  if not is_news and not lobby.capacity then
    return
  end
  local people = is_news and summary.people or {}
  for _, person in ipairs(people) do
    is_accounted_for[person.id] = true
  end
  if is_news then
    count_waiting(lobby, #people)
    lobby.sequence, lobby.capacity, lobby.seats = summary.sequence, summary.capacity, summary.seats
    lobby.wait_ends_ms = summary.wait_ends_ms
  end
  for _, person in ipairs(lobby.people) do
    if person.due_by_ms and not is_accounted_for[person.id] or not person.due_by_ms and not is_news then
      table.insert(people, person)
    end
  end
  lobby.people = people
  store(lobby)
end

function functions.count()
  return math.max(0, tonumber(redis.call('HGET', summaries, 'waiting') or 0))
end

for _, id in ipairs(redis.call('ZRANGE', expiries, '-inf', now_ms, 'BYSCORE', 'LIMIT', 0, CANDIDATES)) do
  count_waiting(load(id), 0)
  redis.call('HDEL', summaries, id)
  redis.call('ZREM', with_room, id)
  redis.call('ZREM', expiries, id)
end
return functions[ARGV[1]](cjson.decode(ARGV[2]))
