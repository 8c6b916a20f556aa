#!lua flags=allow-oom
-- Notes that a call is about to seat a person, and returns 1, unless the person is banned. The claims expire together,
-- one lease after the latest.
local ban, claims = unpack(KEYS)
local claim, lease_ms = unpack(ARGV)

if redis.call('EXISTS', ban) == 1 then
  return 0
end
redis.call('SADD', claims, claim)
redis.call('PEXPIRE', claims, lease_ms)
return 1
