-- The operations on one scope, each atomic. Format 1:
--   KEYS[1]  hash: `revision`, `server`, `count:<key>` for a tally, `pending:<key>` for a parcel
--   KEYS[2]  sorted set: the marks, by time
--   KEYS[3]  sorted set: the keys of the parcels, by time
-- ARGV[1] is the request as JSON. Numbers travel as text, since Lua would write them rounded.
local state, marks, parcels = KEYS[1], KEYS[2], KEYS[3]
local request = cjson.decode(ARGV[1])

local function take(key)
  local value = redis.call('HGET', state, 'pending:' .. key)
  redis.call('HDEL', state, 'pending:' .. key)
  redis.call('ZREM', parcels, key)
  return value
end

local function take_oldest(up_to_rank)
  for _, key in ipairs(redis.call('ZRANGE', parcels, 0, up_to_rank)) do take(key) end
end

local function holds(check)
  if check.type == 'marked' then
    local at = redis.call('ZSCORE', marks, check.key)
    return at and tonumber(at) >= tonumber(check.oldest)
  elseif check.type == 'fits' then
    local tally = tonumber(redis.call('HGET', state, 'count:' .. check.key) or 0)
    return tally + tonumber(check.amount) <= tonumber(check.max)
  elseif check.type == 'holds' then
    return redis.call('HEXISTS', state, 'pending:' .. check.key) == 1
  end
end

-- A restarted server or a promoted replica may have missed the last writes, and so hold a mark or
-- a parcel that was already used. Forgetting them refuses more, never less.
local server = string.match(redis.call('INFO', 'server'), 'run_id:(%x+)')
if redis.call('HGET', state, 'server') ~= server then
  take_oldest(-1)
  redis.call('DEL', marks)
end

-- Gives the values of the parcels that were taken.
local function apply(effects)
  local taken = {}
  for _, effect in ipairs(effects) do
    if effect.type == 'mark' then
      redis.call('ZADD', marks, effect.at, effect.key)
    elseif effect.type == 'unmark' then
      redis.call('ZREM', marks, effect.key)
    elseif effect.type == 'add' then
      redis.call('HINCRBY', state, 'count:' .. effect.key, effect.amount)
    elseif effect.type == 'put' then
      redis.call('HSET', state, 'pending:' .. effect.key, effect.value)
      redis.call('ZADD', parcels, effect.at, effect.key)
    elseif effect.type == 'take' then
      taken[#taken + 1] = take(effect.key) or nil
    end
  end
  redis.call('ZREMRANGEBYSCORE', marks, '-inf', '(' .. request.oldest)
  redis.call('ZREMRANGEBYRANK', marks, 0, -request.max_marks - 1)
  take_oldest(-request.max_parcels - 1)
  redis.call('HINCRBY', state, 'revision', 1)
  redis.call('HSET', state, 'server', server)
  return taken
end

local operations = {}

-- Gives the number of the first check that fails, or 0 and what was taken.
function operations.transact()
  for number, check in ipairs(request.checks) do
    if not holds(check) then return { number, {} } end
  end
  if #request.effects == 0 then return { 0, {} } end
  return { 0, apply(request.effects) }
end

function operations.read()
  return {
    redis.call('HGETALL', state),
    redis.call('ZRANGE', marks, 0, -1, 'WITHSCORES'),
    redis.call('ZRANGE', parcels, 0, -1, 'WITHSCORES'),
  }
end

function operations.load()
  if tonumber(request.revision) > tonumber(redis.call('HGET', state, 'revision') or 0) then
    redis.call('DEL', state, marks, parcels)
    apply(request.effects)
    redis.call('HSET', state, 'revision', request.revision)
  end
end

local answer = operations[request.operation]()
for _, key in ipairs(KEYS) do redis.call('PEXPIRE', key, request.retention) end
return answer
