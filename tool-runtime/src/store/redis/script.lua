-- The operations on one scope, each atomic. `store/mod.rs` explains the terms. Format 1:
--   journal  string: the answer of one transaction and what it spent, or `reverted`
--   state    hash: `count:<key>` for a tally, `pending:<key>` and `tag:<key>` for a parcel, and
--            `revision` and `server`. Any of `birth`, `life`, `touched`, `replication`, `floor`,
--            `has_uses`, `imported` and `lapsed` may be there too.
--   marks    sorted set: the marks, by time
--   parcels  sorted set: the keys of the parcels, by time
--   uses     sorted set: the uses, by revision
-- ARGV[1] is the request as JSON. Numbers travel as text, since Lua would write them rounded.
local journal, state, marks, parcels, uses = unpack(KEYS)
local request = cjson.decode(ARGV[1])

local function get(field)
  return redis.call('HGET', state, field)
end

local function set(field, value)
  redis.call('HSET', state, field, value)
end

local function number(text)
  return tonumber(text or 0)
end

local function unless_empty(list)
  if #list > 0 then return list end
end

-- Parcels

local function remove_parcel(key)
  redis.call('HDEL', state, 'pending:' .. key, 'tag:' .. key)
  redis.call('ZREM', parcels, key)
end

local function remove_oldest_parcels(up_to_rank)
  for _, key in ipairs(redis.call('ZRANGE', parcels, 0, up_to_rank)) do remove_parcel(key) end
end

local function insert_parcel(parcel)
  set('pending:' .. parcel.key, parcel.value)
  set('tag:' .. parcel.key, parcel.tag)
  redis.call('ZADD', parcels, parcel.at, parcel.key)
end

local function live_parcels()
  return redis.call('ZRANGEBYSCORE', parcels, request.oldest, '+inf')
end

local function has_parcel(key)
  local at = redis.call('ZSCORE', parcels, key)
  return at and number(at) >= number(request.oldest)
end

local function find_tagged(tag)
  for _, key in ipairs(live_parcels()) do
    if get('tag:' .. key) == tag then return key end
  end
end

-- The scope's life

-- A server that was restarted or promoted may have missed the last writes. Its run changes with a
-- restart, and its replication history with every promotion, even that of a former primary.
local server = string.match(redis.call('INFO', 'server'), 'run_id:(%x+)')
local replication = string.match(redis.call('INFO', 'replication'), 'master_replid:(%x+)')

local function open()
  local touched = get('touched')
  local has_ended = request.is_shared and touched and number(touched) < number(request.oldest)
  if has_ended or not get('server') then
    redis.call('DEL', state, marks, parcels, uses)
  elseif get('server') ~= server or (get('replication') or replication) ~= replication then
    -- A mark or a parcel may have been used already. Forgetting them refuses more, never less.
    remove_oldest_parcels(-1)
    redis.call('DEL', marks, uses)
    redis.call('HDEL', state, 'has_uses', 'imported')
    set('life', request.new_life)
    set('lapsed', 1)
  elseif get('has_uses') and redis.call('EXISTS', uses) == 0 then
    -- Redis has evicted them.
    redis.call('HDEL', state, 'has_uses')
    set('floor', get('revision'))
  end
end

-- Makes the scope exist.
local function begin()
  redis.call('HSETNX', state, 'life', request.new_life)
  -- Unlike `life`, this stays for as long as the tallies do.
  redis.call('HSETNX', state, 'birth', request.new_life)
  redis.call('HSETNX', state, 'revision', 0)
end

local function close()
  if redis.call('EXISTS', state) == 0 then return end
  redis.call('HSET', state, 'server', server, 'replication', replication)
  if number(request.now) > number(get('touched')) then set('touched', request.now) end
  for _, key in ipairs({ state, marks, parcels, uses }) do
    redis.call('PEXPIRE', key, request.retention)
  end
end

-- Checks

local checks = {}

function checks.marked(check)
  local at = redis.call('ZSCORE', marks, check.key)
  return at and number(at) >= number(check.oldest)
end

function checks.fits(check)
  return number(get('count:' .. check.key)) + number(check.amount) <= number(check.max)
end

function checks.holds(check)
  return has_parcel(check.key)
end

-- Effects. Each gives what it spent, if anything.

local effects = {}

local function note_use(key, revision)
  redis.call('ZADD', uses, revision, key)
  set('has_uses', 1)
end

local function is_unused_since(key, since)
  local last_use = redis.call('ZSCORE', uses, key) or get('floor')
  return since.life == get('life') and number(last_use) <= number(since.revision)
end

function effects.mark(mark)
  if not mark.since or is_unused_since(mark.key, mark.since) then
    redis.call('ZADD', marks, mark.at, mark.key)
  end
end

function effects.use_up(effect)
  note_use(effect.key, get('revision'))
  local at = redis.call('ZSCORE', marks, effect.key)
  redis.call('ZREM', marks, effect.key)
  return at and { type = 'mark', key = effect.key, at = at }
end

function effects.add(effect)
  redis.call('HINCRBY', state, 'count:' .. effect.key, effect.amount)
  return { type = 'amount', key = effect.key, amount = effect.amount }
end

function effects.put(parcel)
  if has_parcel(parcel.key) or not find_tagged(parcel.tag) then insert_parcel(parcel) end
end

function effects.take(effect)
  local key = effect.key
  note_use(key, get('revision'))
  local at, value = redis.call('ZSCORE', parcels, key), get('pending:' .. key)
  local tag = get('tag:' .. key) or key
  remove_parcel(key)
  return value and { type = 'parcel', key = key, tag = tag, at = at, value = value }
end

-- Only `replace` has the last two.
effects.insert = insert_parcel

function effects.used(effect)
  note_use(effect.key, effect.revision)
end

local function trim()
  redis.call('ZREMRANGEBYSCORE', marks, '-inf', '(' .. request.oldest)
  redis.call('ZREMRANGEBYRANK', marks, 0, -request.max_marks - 1)
  remove_oldest_parcels(-request.max_parcels - 1)
  local last_to_go = -request.max_marks - 1
  local forgotten = redis.call('ZRANGE', uses, last_to_go, last_to_go, 'WITHSCORES')
  if #forgotten > 0 then
    if number(forgotten[2]) > number(get('floor')) then set('floor', forgotten[2]) end
    redis.call('ZREMRANGEBYRANK', uses, 0, last_to_go)
  end
end

local function apply()
  local spent = {}
  for _, effect in ipairs(request.effects) do
    spent[#spent + 1] = effects[effect.type](effect) or nil
  end
  trim()
  return spent
end

-- Giving back. `entry` is the journal of the transaction that spent it.

local give_back = {}

function give_back.mark(mark, entry)
  local is_last_use = number(redis.call('ZSCORE', uses, mark.key)) == number(entry.revision)
  if entry.life == get('life') and is_last_use then
    redis.call('ZADD', marks, 'NX', mark.at, mark.key)
  end
end

function give_back.parcel(parcel, entry)
  if entry.life == get('life') and not find_tagged(parcel.tag) then insert_parcel(parcel) end
end

function give_back.amount(spent, entry)
  local field = 'count:' .. spent.key
  if entry.birth == get('birth') and number(get(field)) >= number(spent.amount) then
    redis.call('HINCRBY', state, field, '-' .. spent.amount)
  end
end

-- Reads. Each gives the keys of the parcels that it finds.

local reads = { parcels = live_parcels }

function reads.parcel(read)
  return has_parcel(read.key) and { read.key } or {}
end

function reads.tagged(read)
  return { (find_tagged(read.tag)) }
end

-- Operations

local operations = {}

function operations.transact()
  -- The client sends a request again when its connection breaks.
  local earlier = request.spends and redis.call('GET', journal)
  if earlier == 'reverted' then return { refused = 0 } end
  if earlier then
    local entry = cjson.decode(earlier)
    return { life = entry.life, revision = entry.revision }
  end

  for place, check in ipairs(request.checks) do
    if not checks[check.type](check) then return { refused = place - 1 } end
  end
  begin()
  local spent = {}
  if #request.effects > 0 then
    redis.call('HINCRBY', state, 'revision', 1)
    spent = apply()
  end
  local life, revision = get('life'), get('revision')
  if request.spends then
    local entry = cjson.encode({ birth = get('birth'), life = life, revision = revision, spent = spent })
    redis.call('SET', journal, entry, 'PX', request.journal_life)
  end
  local values = {}
  for _, read in ipairs(request.reads) do
    for _, key in ipairs(reads[read.type](read)) do
      values[#values + 1] = get('pending:' .. key) or nil
    end
  end
  return { life = life, revision = revision, values = unless_empty(values) }
end

function operations.revert()
  local earlier = redis.call('GET', journal)
  -- If the transaction has not come yet, this keeps it from running when it does.
  redis.call('SET', journal, 'reverted', 'PX', request.journal_life)
  if earlier and earlier ~= 'reverted' and get('life') then
    local entry = cjson.decode(earlier)
    for _, spent in ipairs(entry.spent) do give_back[spent.type](spent, entry) end
    redis.call('HINCRBY', state, 'revision', 1)
  end
  return true
end

function operations.read()
  begin()
  return {
    state = redis.call('HGETALL', state),
    marks = unless_empty(redis.call('ZRANGE', marks, 0, -1, 'WITHSCORES')),
    parcels = unless_empty(redis.call('ZRANGE', parcels, 0, -1, 'WITHSCORES')),
    uses = unless_empty(redis.call('ZRANGE', uses, 0, -1, 'WITHSCORES')),
  }
end

function operations.replace()
  local seen = request.seen
  if get('life') ~= seen.life or get('revision') ~= seen.revision then return false end
  local birth = get('birth')
  redis.call('DEL', state, marks, parcels, uses)
  set('birth', birth)
  set('life', seen.life)
  set('revision', request.revision)
  set('floor', request.floor)
  if request.is_as_imported then set('imported', request.revision) end
  if request.has_lapsed then set('lapsed', 1) end
  apply()
  return true
end

-- On a replica this fails at once, and the client looks for the primary.
redis.call('PEXPIRE', state, request.retention)
open()
local answer = operations[request.operation]()
close()
return cjson.encode(answer)
