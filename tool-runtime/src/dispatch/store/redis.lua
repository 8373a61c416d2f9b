-- One session's operations, each atomic. Format 1:
--   KEYS[1]  hash: `revision`, `server`, `count:<tool>`, `pending:<id>` (the call as JSON)
--   KEYS[2]  sorted set: lookup digests by time
--   KEYS[3]  sorted set: pending ids by time
-- ARGV[1] is the request as JSON. Numbers travel as text, since Lua would round them.
local state, lookups, pending = KEYS[1], KEYS[2], KEYS[3]
local request = cjson.decode(ARGV[1])

local function drop_pending(ids)
  for _, id in ipairs(ids) do
    redis.call('HDEL', state, 'pending:' .. id)
    redis.call('ZREM', pending, id)
  end
end

-- A restarted server or a promoted replica may have missed the last writes, and so hold a lookup
-- or an approval that was already used. Forgetting them refuses more, never less.
local server = string.match(redis.call('INFO', 'server'), 'run_id:(%x+)')
if redis.call('HGET', state, 'server') ~= server then
  drop_pending(redis.call('ZRANGE', pending, 0, -1))
  redis.call('DEL', lookups)
end

local function changed()
  redis.call('HINCRBY', state, 'revision', 1)
  redis.call('HSET', state, 'server', server)
  for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, request.retention) end
end

local function add(remembered)
  for _, lookup in ipairs(remembered.lookups) do redis.call('ZADD', lookups, lookup[2], lookup[1]) end
  redis.call('ZREMRANGEBYSCORE', lookups, '-inf', '(' .. request.oldest)
  redis.call('ZREMRANGEBYRANK', lookups, 0, -request.max_lookups - 1)
  for _, call in ipairs(remembered.pending) do
    redis.call('HSET', state, 'pending:' .. call[1], call[3])
    redis.call('ZADD', pending, call[2], call[1])
  end
  drop_pending(redis.call('ZRANGE', pending, 0, -request.max_pending - 1))
  changed()
end

if request.operation == 'claim' then
  for index, need in ipairs(request.needs) do
    local at = redis.call('ZSCORE', lookups, need.key)
    if not at or tonumber(at) < tonumber(need.oldest) then return index end
  end
  for tool, max in pairs(request.limit) do
    if tonumber(redis.call('HGET', state, 'count:' .. tool) or 0) >= max then return -1 end
  end
  if request.commit then
    for _, need in ipairs(request.needs) do
      if need.use_up then redis.call('ZREM', lookups, need.key) end
    end
    for tool in pairs(request.limit) do redis.call('HINCRBY', state, 'count:' .. tool, 1) end
    changed()
  end
  return 0
elseif request.operation == 'add' then
  add(request)
elseif request.operation == 'release' then
  local call = redis.call('HGET', state, 'pending:' .. request.id)
  if call then
    drop_pending({ request.id })
    changed()
  end
  return call
elseif request.operation == 'read' then
  return { redis.call('HGETALL', state), redis.call('ZRANGE', lookups, 0, -1, 'WITHSCORES') }
elseif request.operation == 'load' then
  if tonumber(request.revision) > tonumber(redis.call('HGET', state, 'revision') or 0) then
    redis.call('DEL', state, lookups, pending)
    for tool, count in pairs(request.counts) do redis.call('HSET', state, 'count:' .. tool, count) end
    add(request)
    redis.call('HSET', state, 'revision', request.revision)
  end
end
