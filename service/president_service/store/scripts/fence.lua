#!lua flags=allow-oom
-- WAIT covers only what came before its own connection's last write. This is such a write, so that WAIT also covers what
-- the connection has merely read. It leaves no key, and stays out of the append-only file.
redis.set_repl(redis.REPL_REPLICA)
redis.call('SET', KEYS[1], '')
redis.call('DEL', KEYS[1])
