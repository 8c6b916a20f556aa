#!lua
-- Picks the lobby that a quick match request is to try: the one that it tried before, or else its pool's. A lobby is
-- replaced only when the caller has found it closed. A damaged key counts as missing.
--
-- Returns the lobby's game id, and 1 if that game may still have to be created.
local pool, unmade, request = unpack(KEYS)
local closed, new_id, lifetime_ms, making_ms = unpack(ARGV)

local function lobby_at(key, find_next)
  local id = redis.pcall('GET', key)
  if type(id) ~= 'string' or not id:match('^[0-9A-Z]+$') or id == closed then
    id = find_next()
  end
  redis.call('SET', key, id, 'PX', lifetime_ms)
  return id
end

local function new_lobby()
  redis.call('UNLINK', unmade)
  redis.call('SADD', unmade, new_id)
  return new_id
end

local function lobby_of_pool()
  return lobby_at(pool, new_lobby)
end

local id = request and lobby_at(request, lobby_of_pool) or lobby_of_pool()
local is_new = redis.pcall('SISMEMBER', unmade, id) == 1
return { id, is_new and redis.call('PEXPIRE', unmade, making_ms) or 0 }
