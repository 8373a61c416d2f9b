-- The store's operations, each atomic. `store/mod.rs` explains the terms. In format 1, a scope has:
--   state     hash: `count:<key>` for a tally, `pending:<key>` and `tag:<key>` for a parcel,
--             `note:<key>`, `revision` and `server`. Any of `birth`, `life`, `touched`,
--             `replication`, `floor`, `has_uses`, `imported` and `lapsed` may be there too, and so
--             may the longest `retention` and `lifetime` that an operation has asked for.
--   marks     sorted set: the marks, by time
--   parcels   sorted set: the keys of the parcels, by time
--   uses      sorted set: the uses, by revision
--   aliases   hash: `<began> <alias> <alias> ..` for each mark that has aliases
--   index     sorted set, by text: `<alias> <key of its mark>`
--   windows   hash: `count:<key>` for a timed tally
--   timeline  sorted set, by text: `<key>|<until>|<call>|<member>|<amount>` for each timed entry
--   ends      sorted set: the same entries, by when they end
-- KEYS holds the transaction's journal, the keys of its own scope, and perhaps those of its caller's.
-- A `replace` that needs several steps has the keys of a draft in place of the caller's.
-- The journal is a string: what the transaction spent, or `reverted`.
-- ARGV[1] is the request as JSON. Numbers travel as text, since Lua would write them rounded.
-- The answer is JSON, or else a few words on why the operation did not run, which `answer.rs` reads.
local request = cjson.decode(ARGV[1])
local journal = KEYS[1]

-- The most entries, or marks and aliases, that one run goes through for being old. Redis serves
-- nobody else meanwhile.
local STEP = 1000

-- The server

-- `INFO` gives its fields as lines of `name:value`.
local function info(section)
  local text = redis.pcall('INFO', section)
  return type(text) == 'string' and text
end

local about_server, about_replication, about_memory = info('server'), info('replication'), info('memory')
if not (about_server and about_replication and about_memory) then return 'no INFO' end

-- A server that was restarted or promoted may have missed the last writes. Its run changes with a
-- restart, and its replication history with every promotion, even that of a former primary.
local server = string.match(about_server, 'run_id:(%x+)')
local replication = string.match(about_replication, 'master_replid:(%x+)')
if not (server and replication) then return 'no INFO' end

local may_evict = not string.find(about_memory, '\nmaxmemory_policy:noeviction', 1, true)
  and not string.find(about_memory, '\nmaxmemory:0\r', 1, true)
if may_evict and request.operation ~= 'revert' then return 'may evict' end

local function server_time()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

if request.operation == 'now' then return string.format('%d', server_time()) end

-- Helpers

local PARTS = { 'state', 'marks', 'parcels', 'uses', 'aliases', 'index', 'windows', 'timeline', 'ends' }

-- `lifetime` is how long the scope may be idle while it has restrictions that are not timed.
local function scope_from(first, is_shared, lifetime)
  local scope = { is_shared = is_shared, lifetime = lifetime, retention = request.retention }
  for place, name in ipairs(PARTS) do scope[name] = KEYS[first + place - 1] end
  return scope
end

local own = scope_from(2, request.is_shared, request.lifetime)
local other = KEYS[11] and scope_from(11, true, request.callers_lifetime)
local draft = request.steps_before and other
local scopes = { own, not draft and other or nil }

-- A caller's own scope has no other.
local function scope_of(part)
  return part.of_caller and scopes[2] or own
end

local function get(scope, field)
  return redis.call('HGET', scope.state, field)
end

local function set(scope, field, value)
  redis.call('HSET', scope.state, field, value)
end

local function number(text)
  return tonumber(text or 0)
end

local function set_of(list)
  local members = {}
  for _, member in ipairs(list) do members[member] = true end
  return members
end

local function unless_empty(list)
  if #list > 0 then return list end
end

-- Goes through the members of a sorted set that start with `prefix`, until `visit` gives a value.
local function find_by_prefix(set_key, prefix, visit)
  local from = '[' .. prefix
  repeat
    local page = redis.call('ZRANGEBYLEX', set_key, from, '(' .. prefix .. '\255', 'LIMIT', 0, 32)
    for _, member in ipairs(page) do
      local found = visit(member)
      if found then return found end
      from = '(' .. member
    end
  until #page < 32
end

-- Runs a command on a key for all of these words, in portions that Lua can pass as arguments.
local function call_for_all(command, key, words)
  for first = 1, #words, 1000 do
    redis.call(command, key, unpack(words, first, math.min(first + 999, #words)))
  end
end

-- Uses

local function note_use(key, revision)
  redis.call('ZADD', own.uses, revision, key)
  set(own, 'has_uses', 1)
end

local function last_use(key)
  return number(redis.call('ZSCORE', own.uses, key) or get(own, 'floor'))
end

-- Marks

local function read_mark(key)
  local at = redis.call('ZSCORE', own.marks, key)
  local began, aliases = string.match(redis.call('HGET', own.aliases, key) or '0 ', '(%d+) (.*)')
  return { key = key, at = at, began = began, aliases = aliases }
end

-- Gives the mark, and how many aliases it had.
local function remove_mark(key)
  local mark, indexed = read_mark(key), {}
  if not mark.at and mark.aliases == '' then return mark, 0 end
  redis.call('ZREM', own.marks, key)
  redis.call('HDEL', own.aliases, key)
  for alias in string.gmatch(mark.aliases, '%S+') do indexed[#indexed + 1] = alias .. ' ' .. key end
  call_for_all('ZREM', own.index, indexed)
  return mark, #indexed
end

local function insert_mark(mark)
  local kept = read_mark(mark.key)
  -- Of two equal calls, the one that began later may finish first.
  if kept.at and number(kept.began) > number(mark.began) then return end
  if kept.aliases ~= mark.aliases then remove_mark(mark.key) end
  redis.call('ZADD', own.marks, mark.at, mark.key)
  if mark.aliases == '' then return end
  redis.call('HSET', own.aliases, mark.key, mark.began .. ' ' .. mark.aliases)
  local scored = {}
  for alias in string.gmatch(mark.aliases, '%S+') do
    scored[#scored + 1] = '0'
    scored[#scored + 1] = alias .. ' ' .. mark.key
  end
  call_for_all('ZADD', own.index, scored)
end

local function drop_aliases(key, is_dropped)
  local mark, kept, dropped = read_mark(key), {}, {}
  if mark.aliases == '' then return end
  for alias in string.gmatch(mark.aliases, '%S+') do
    if is_dropped(alias) then
      dropped[#dropped + 1] = alias .. ' ' .. key
    else
      kept[#kept + 1] = alias
    end
  end
  call_for_all('ZREM', own.index, dropped)
  redis.call('HSET', own.aliases, key, mark.began .. ' ' .. table.concat(kept, ' '))
end

-- Goes through the keys of the marks that may have `key`, until `visit` gives a value.
local function find_mark(key, visit)
  return visit(key) or find_by_prefix(own.index, key .. ' ', function(member)
    return visit(string.sub(member, #key + 2))
  end)
end

local function is_unused_since(mark, since)
  if since.life ~= get(own, 'life') then return false end
  for key in string.gmatch(mark.key .. ' ' .. mark.aliases, '%S+') do
    if last_use(key) > number(since.revision) then return false end
  end
  return true
end

-- Parcels

local function remove_parcel(scope, key)
  redis.call('HDEL', scope.state, 'pending:' .. key, 'tag:' .. key)
  redis.call('ZREM', scope.parcels, key)
end

local function remove_oldest_parcels(scope, up_to_rank)
  for _, key in ipairs(redis.call('ZRANGE', scope.parcels, 0, up_to_rank)) do
    remove_parcel(scope, key)
  end
end

local function insert_parcel(parcel)
  set(own, 'pending:' .. parcel.key, parcel.value)
  set(own, 'tag:' .. parcel.key, parcel.tag)
  redis.call('ZADD', own.parcels, parcel.at, parcel.key)
end

local function live_parcels()
  return redis.call('ZRANGEBYSCORE', own.parcels, request.oldest, '+inf')
end

local function has_parcel(key)
  local at = redis.call('ZSCORE', own.parcels, key)
  return at and number(at) >= number(request.oldest)
end

local function find_tagged(tag)
  for _, key in ipairs(live_parcels()) do
    if get(own, 'tag:' .. key) == tag then return key end
  end
end

-- Tallies

local function parse_entry(text)
  local key, ends_at, member, amount = string.match(text, '^(.-)|(%d+)|.-|(.-)|(%d+)$')
  local total = 'count:' .. key
  return {
    total = total,
    member = member ~= '' and member,
    count = member ~= '' and total .. '/' .. member,
    amount = amount,
    ends_at = number(ends_at) > 0 and ends_at,
  }
end

-- Gives the new value. A hash keeps no zeros.
local function change(hash, field, amount)
  local value = redis.call('HINCRBY', hash, field, amount)
  if value <= 0 then redis.call('HDEL', hash, field) end
  return value
end

local function add(scope, text)
  local entry = parse_entry(text)
  local hash = scope.state
  if entry.ends_at then
    if redis.call('ZADD', scope.timeline, 0, text) == 0 then return end
    redis.call('ZADD', scope.ends, entry.ends_at, text)
    hash = scope.windows
  end
  if not entry.count or change(hash, entry.count, 1) == 1 then
    change(hash, entry.total, entry.amount)
  end
end

local function subtract(scope, text)
  local entry = parse_entry(text)
  local hash = scope.state
  if entry.ends_at then
    redis.call('ZREM', scope.timeline, text)
    if redis.call('ZREM', scope.ends, text) == 0 then return end
    hash = scope.windows
  end
  if entry.amount ~= '0' and (not entry.count or change(hash, entry.count, -1) == 0) then
    change(hash, entry.total, '-' .. entry.amount)
  end
end

-- How many entries all the checks of this run have gone through.
local searched_in_all = 0

-- When the entries that have ended will make up `excess`.
local function when_freed(scope, fits, excess)
  if number(fits.amount) + #fits.members > number(fits.max) then return end
  local own_members, ended, freed, searched = set_of(fits.members), {}, 0, 0
  local prefix = fits.key .. '|'
  local function last_end()
    local last = redis.call('ZREVRANGEBYLEX', scope.timeline, '(' .. prefix .. '\255',
      '[' .. prefix, 'LIMIT', 0, 1)[1]
    return last and parse_entry(last).ends_at
  end
  if searched_in_all > STEP then return last_end() end
  return find_by_prefix(scope.timeline, prefix, function(text)
    searched, searched_in_all = searched + 1, searched_in_all + 1
    if searched > request.max_searched_entries then return last_end() end
    local entry = parse_entry(text)
    if entry.member then
      ended[entry.member] = (ended[entry.member] or 0) + 1
      local is_gone = ended[entry.member] == number(redis.call('HGET', scope.windows, entry.count))
      -- A member of the call's own would only be added again.
      if not is_gone or own_members[entry.member] then return end
    end
    freed = freed + number(entry.amount)
    return freed >= excess and entry.ends_at
  end)
end

-- How many notes a scope has, and counters of tallies that are not timed.
local function lasting_restrictions(scope)
  local fields = redis.call('HLEN', scope.state) - 2 * redis.call('ZCARD', scope.parcels)
  local bookkeeping = redis.call('HMGET', scope.state, 'revision', 'server', 'birth', 'life',
    'touched', 'replication', 'floor', 'has_uses', 'imported', 'lapsed', 'retention', 'lifetime')
  for _, value in ipairs(bookkeeping) do
    if value then fields = fields - 1 end
  end
  return fields
end

local function has_room()
  local needed = {}
  for _, effect in ipairs(request.effects) do
    local scope, is_new = scope_of(effect), false
    if effect.type == 'add' then
      local entry = parse_entry(effect.entry)
      is_new = entry.ends_at or not get(scope, entry.count or entry.total)
    elseif effect.type == 'note' then
      is_new = not get(scope, 'note:' .. effect.key)
    end
    if is_new then needed[scope] = (needed[scope] or 0) + 1 end
  end
  for scope, count in pairs(needed) do
    local held = lasting_restrictions(scope) + redis.call('ZCARD', scope.ends)
    if held + count > number(request.max_restrictions) then
      return false
    end
  end
  return true
end

-- A scope's life

-- The keys that end with the scope.
local function idle_keys(scope)
  return { scope.state, scope.marks, scope.parcels, scope.uses, scope.aliases, scope.index }
end

local function timed_keys(scope)
  return { scope.windows, scope.timeline, scope.ends }
end

local function lifetime(scope)
  return lasting_restrictions(scope) > 0 and scope.lifetime or scope.retention
end

-- What is older than this time is beyond the retention of every process that uses the scope.
local function oldest_kept(scope)
  return string.format('%d', number(request.now) - number(scope.retention))
end

local function forget_permissions(scope)
  remove_oldest_parcels(scope, -1)
  redis.call('UNLINK', scope.marks, scope.uses, scope.aliases, scope.index)
  redis.call('HDEL', scope.state, 'has_uses', 'imported')
  set(scope, 'life', request.new_life)
  set(scope, 'lapsed', 1)
end

-- Subtracts timed entries that have ended, and says whether any of them is left.
local function expire_some(scope)
  local last = redis.call('ZRANGE', scope.ends, -1, -1, 'WITHSCORES')[2]
  if not last or number(last) <= number(request.now) then
    redis.call('UNLINK', unpack(timed_keys(scope)))
    return false
  end
  local ended = redis.call('ZRANGEBYSCORE', scope.ends, '-inf', request.now, 'LIMIT', 0, STEP)
  for _, text in ipairs(ended) do subtract(scope, text) end
  return #ended == STEP
end

-- Brings the scope up to the present, and says whether that needs another run.
local function open(scope)
  local asked = { retention = scope.retention, lifetime = scope.lifetime }
  for field, milliseconds in pairs(asked) do
    local earlier = get(scope, field)
    if number(earlier) > number(milliseconds) then scope[field] = earlier end
  end
  local touched = get(scope, 'touched')
  local has_ended = scope.is_shared and touched
    and number(request.now) - number(touched) > number(lifetime(scope))
  if has_ended or not get(scope, 'server') then
    redis.call('UNLINK', unpack(idle_keys(scope)))
    scope.retention, scope.lifetime = asked.retention, asked.lifetime
  elseif get(scope, 'server') ~= server or (get(scope, 'replication') or replication) ~= replication then
    -- A mark or a parcel may have been used already. Forgetting them refuses more, never less.
    forget_permissions(scope)
  elseif get(scope, 'has_uses') and redis.call('EXISTS', scope.uses) == 0 then
    -- They have expired, or were deleted.
    redis.call('HDEL', scope.state, 'has_uses')
    set(scope, 'floor', get(scope, 'revision'))
  end
  for _, key in ipairs(redis.call('ZRANGEBYSCORE', scope.parcels, '-inf', '(' .. oldest_kept(scope))) do
    remove_parcel(scope, key)
  end
  return expire_some(scope)
end

-- Makes the scope exist.
local function begin(scope)
  redis.call('HSETNX', scope.state, 'life', request.new_life)
  -- Unlike `life`, this stays for as long as the tallies do.
  redis.call('HSETNX', scope.state, 'birth', request.new_life)
  redis.call('HSETNX', scope.state, 'revision', 0)
end

-- An expiry is never shortened, since another process may need the key for longer.
local function keep_for(key, milliseconds)
  if milliseconds == request.forever then
    redis.call('PERSIST', key)
  elseif redis.call('PTTL', key) < number(milliseconds) then
    redis.call('PEXPIRE', key, milliseconds)
  end
end

local function close(scope)
  if redis.call('EXISTS', scope.state) == 1 then
    redis.call('HSET', scope.state, 'server', server, 'replication', replication,
      'retention', scope.retention, 'lifetime', scope.lifetime)
    if number(request.now) > number(get(scope, 'touched')) then set(scope, 'touched', request.now) end
    for _, key in ipairs({ scope.marks, scope.uses, scope.aliases, scope.index }) do
      keep_for(key, scope.retention)
    end
    -- The parcels' values are in the state, so their keys must last as long as it does.
    local life = lifetime(scope)
    keep_for(scope.state, life)
    keep_for(scope.parcels, life)
  end
  local last = redis.call('ZRANGE', scope.ends, -1, -1, 'WITHSCORES')[2]
  if last then
    -- A time of 0 is not the present. The retention on top allows for a clock that is behind.
    local now = request.now == '0' and server_time() or number(request.now)
    local life = math.min(math.max(number(last) - now, 0) + number(scope.retention), 2 ^ 51)
    for _, key in ipairs(timed_keys(scope)) do keep_for(key, string.format('%d', life)) end
  end
end

-- Checks. Each gives a table if it fails.

local failure = {}

-- A mark's `began` is stored with all of its aliases, and every item of a call may ask for it.
local began_of = {}

local function began(key)
  began_of[key] = began_of[key] or number(read_mark(key).began)
  return began_of[key]
end

-- The same goes for whether a key finds a mark, since many marks may have that key.
local answers = {}

local function has_a_mark(key, oldest, last_reset)
  local question = string.format('%s %s %d', key, oldest, last_reset)
  if answers[question] == nil then
    answers[question] = find_mark(key, function(own_key)
      local at = redis.call('ZSCORE', own.marks, own_key)
      return at and number(at) >= number(oldest) and (last_reset == 0 or began(own_key) >= last_reset)
    end) or false
  end
  return answers[question]
end

function failure.marked(check)
  local last_reset = 0
  for _, key in ipairs(check.resets) do last_reset = math.max(last_reset, last_use(key)) end
  for _, key in ipairs(check.any_of) do
    if has_a_mark(key, check.oldest, last_reset) then return end
  end
  return {}
end

function failure.fits(fits)
  local scope = scope_of(fits)
  local hash = fits.is_timed and scope.windows or scope.state
  local total = redis.call('HGET', hash, 'count:' .. fits.key) or '0'
  local wanted = number(fits.amount)
  for _, member in ipairs(fits.members) do
    wanted = wanted + 1 - redis.call('HEXISTS', hash, 'count:' .. fits.key .. '/' .. member)
  end
  local excess = number(total) + wanted - number(fits.max)
  local are_all_known = wanted == 0 and #fits.members > 0
  if are_all_known or excess <= 0 then return end
  return { total = total, fits_at = when_freed(scope, fits, excess) }
end

function failure.holds(check)
  if not has_parcel(check.key) then return {} end
end

-- Effects. Each gives what it spent, if anything.

local effects = {}

function effects.mark(mark)
  if not mark.since or is_unused_since(mark, mark.since) then insert_mark(mark) end
end

function effects.use_up(effect)
  note_use(effect.key, get(own, 'revision'))
  local marks = {}
  find_mark(effect.key, function(key)
    local mark = remove_mark(key)
    if mark.at then marks[#marks + 1] = mark end
  end)
  return { type = 'marks', key = effect.key, marks = marks }
end

function effects.withdraw(effect)
  local affected, withdrawn = {}, set_of(effect.keys)
  for _, withdrawn_key in ipairs(effect.keys) do
    remove_mark(withdrawn_key)
    find_mark(withdrawn_key, function(key) affected[key] = true end)
  end
  for key in pairs(affected) do
    drop_aliases(key, function(alias) return withdrawn[alias] end)
  end
end

function effects.narrow(effect)
  local kept = set_of(effect.aliases)
  drop_aliases(effect.key, function(alias) return not kept[alias] end)
end

function effects.reset(effect)
  local earlier = string.format('%d', last_use(effect.key))
  note_use(effect.key, get(own, 'revision'))
  return { type = 'reset', key = effect.key, earlier = earlier }
end

function effects.add(effect)
  local scope = scope_of(effect)
  add(scope, effect.entry)
  return { type = 'entry', of_caller = effect.of_caller, entry = effect.entry, birth = get(scope, 'birth') }
end

function effects.subtract(effect)
  subtract(scope_of(effect), effect.entry)
end

function effects.put(parcel)
  if has_parcel(parcel.key) or not find_tagged(parcel.tag) then insert_parcel(parcel) end
end

function effects.take(effect)
  local key = effect.key
  note_use(key, get(own, 'revision'))
  local at, value = redis.call('ZSCORE', own.parcels, key), get(own, 'pending:' .. key)
  local tag = get(own, 'tag:' .. key) or key
  remove_parcel(own, key)
  return value and { type = 'parcel', key = key, tag = tag, at = at, value = value }
end

function effects.note(effect)
  set(own, 'note:' .. effect.key, effect.value)
end

-- Only `replace` has the last three.
effects.insert = insert_parcel

function effects.used(effect)
  note_use(effect.key, effect.revision)
end

function effects.total(effect)
  set(own, 'count:' .. effect.key, effect.amount)
end

local function trim()
  -- Old marks no longer count, so those that one step leaves can wait for the next.
  local removed = 0
  while removed < STEP do
    local old = redis.call('ZRANGEBYSCORE', own.marks, '-inf', '(' .. oldest_kept(own), 'LIMIT', 0, 1)[1]
    if not old then break end
    local _, aliases = remove_mark(old)
    removed = removed + 1 + aliases
  end
  while redis.call('ZCARD', own.marks) > request.max_marks
    or redis.call('ZCARD', own.index) > request.max_aliases do
    local oldest = redis.call('ZRANGE', own.marks, 0, 0)[1]
    if oldest then remove_mark(oldest) else redis.call('UNLINK', own.index, own.aliases) end
  end
  remove_oldest_parcels(own, -request.max_parcels - 1)
  local last_to_go = -request.max_marks - 1
  local forgotten = redis.call('ZRANGE', own.uses, last_to_go, last_to_go, 'WITHSCORES')[2]
  if forgotten then
    if number(forgotten) > number(get(own, 'floor')) then set(own, 'floor', forgotten) end
    redis.call('ZREMRANGEBYRANK', own.uses, 0, last_to_go)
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

-- Moves on each scope that has one of these effects.
local function advance(parts)
  local changed = {}
  for _, part in ipairs(parts) do changed[scope_of(part)] = true end
  for scope in pairs(changed) do
    begin(scope)
    redis.call('HINCRBY', scope.state, 'revision', 1)
  end
end

-- Giving back. `stamp` is that of the transaction which spent it.

local give_back = {}

local function is_last_use(key, stamp)
  return stamp.life == get(own, 'life') and last_use(key) == number(stamp.revision)
end

function give_back.marks(spent, stamp)
  for _, mark in ipairs(spent.marks) do
    local is_set = redis.call('ZSCORE', own.marks, mark.key)
    if not is_set and is_last_use(spent.key, stamp) and is_unused_since(mark, stamp) then
      insert_mark(mark)
    end
  end
end

function give_back.reset(spent, stamp)
  -- At the floor, a later reset may have been forgotten.
  if is_last_use(spent.key, stamp) and redis.call('ZSCORE', own.uses, spent.key) then
    note_use(spent.key, spent.earlier)
  end
end

function give_back.parcel(parcel, stamp)
  if stamp.life == get(own, 'life') and not find_tagged(parcel.tag) then insert_parcel(parcel) end
end

function give_back.entry(spent)
  local scope = scope_of(spent)
  if spent.birth == get(scope, 'birth') then subtract(scope, spent.entry) end
end

-- Reads. Each gives the fields of the state that it finds.

local reads = {}

function reads.parcels()
  local fields = {}
  for place, key in ipairs(live_parcels()) do fields[place] = 'pending:' .. key end
  return fields
end

function reads.parcel(read)
  return { has_parcel(read.key) and 'pending:' .. read.key or nil }
end

function reads.tagged(read)
  local key = find_tagged(read.tag)
  return { key and 'pending:' .. key }
end

function reads.note(read)
  return { 'note:' .. read.key }
end

-- Operations

local operations = {}

function operations.transact()
  -- The client sends a request again when its connection breaks.
  local earlier = request.spends and redis.call('GET', journal)
  if earlier == 'reverted' then return { refused = { { check = 0 } } } end
  if earlier then return cjson.decode(earlier).answer end

  local refused = {}
  for place, check in ipairs(request.checks) do
    local failed = failure[check.type](check)
    if failed then
      failed.check = place - 1
      refused[#refused + 1] = failed
    end
  end
  if #refused > 0 then return { refused = refused } end
  if not has_room() then return { is_full = true } end

  begin(own)
  advance(request.effects)
  local spent = #request.effects > 0 and apply() or {}
  local values = {}
  for _, read in ipairs(request.reads) do
    for _, field in ipairs(reads[read.type](read)) do values[#values + 1] = get(own, field) or nil end
  end
  local answer = { life = get(own, 'life'), revision = get(own, 'revision'), values = unless_empty(values) }
  if request.spends then
    redis.call('SET', journal, cjson.encode({ answer = answer, spent = spent }), 'PX', request.journal_life)
  end
  return answer
end

function operations.revert()
  local earlier = redis.call('GET', journal)
  -- If the transaction has not come yet, this keeps it from running when it does.
  redis.call('SET', journal, 'reverted', 'PX', request.journal_life)
  if earlier and earlier ~= 'reverted' then
    local entry = cjson.decode(earlier)
    advance(entry.spent)
    for _, spent in ipairs(entry.spent) do give_back[spent.type](spent, entry.answer) end
  end
  return true
end

function operations.read()
  begin(own)
  return {
    state = redis.call('HGETALL', own.state),
    marks = unless_empty(redis.call('ZRANGE', own.marks, 0, -1, 'WITHSCORES')),
    parcels = unless_empty(redis.call('ZRANGE', own.parcels, 0, -1, 'WITHSCORES')),
    uses = unless_empty(redis.call('ZRANGE', own.uses, 0, -1, 'WITHSCORES')),
    aliases = unless_empty(redis.call('HGETALL', own.aliases)),
    timeline = unless_empty(redis.call('ZRANGE', own.ends, 0, -1)),
  }
end

-- A restart or a failover may have lost a step.
local function has_the_earlier_steps()
  return number(get(draft, 'steps')) >= request.steps_before
end

-- Adds a part of large contents to the draft, which `replace` then puts in the scope's place.
function operations.draft()
  if not has_the_earlier_steps() then return false end
  -- The effects are written to whatever `own` names.
  local scope = own
  own = draft
  for _, effect in ipairs(request.effects) do effects[effect.type](effect) end
  own = scope
  set(draft, 'steps', request.steps_before + 1)
  for _, part in ipairs(PARTS) do redis.call('PEXPIRE', draft[part], request.journal_life) end
  return true
end

function operations.replace()
  local seen = request.seen
  if get(own, 'life') ~= seen.life or get(own, 'revision') ~= seen.revision then return false end
  if draft and not has_the_earlier_steps() then return false end
  local birth = get(own, 'birth')
  for _, part in ipairs(PARTS) do
    redis.call('UNLINK', own[part])
    if draft and redis.call('PERSIST', draft[part]) == 1 then redis.call('RENAME', draft[part], own[part]) end
  end
  redis.call('HDEL', own.state, 'steps')
  redis.call('HSET', own.state, 'birth', birth, 'life', seen.life)
  redis.call('HSET', own.state, 'revision', request.revision, 'floor', request.floor)
  if request.is_as_imported then set(own, 'imported', request.revision) end
  if request.has_lapsed then set(own, 'lapsed', 1) end
  apply()
  return true
end

local is_absent = redis.call('EXISTS', own.state, own.ends) == 0

-- Takes over what the scope held under other keys, unless another process has done so.
function operations.move_in()
  if not is_absent then return true end
  if draft and not has_the_earlier_steps() then return false end
  redis.call('HSET', own.state, 'birth', request.seen.life, 'life', request.seen.life,
    'revision', request.seen.revision)
  return operations.replace()
end

function operations.move_out()
  forget_permissions(own)
  return true
end

if is_absent and request.must_be_present then return 'absent' end

-- Redis looks at `maxmemory` only for a script's first write, and only if that may add data. This
-- one may, and does not. What gives something back, or repeats a run, goes on without it.
local adds_data = request.adds_data or (is_absent and request.operation ~= 'revert')
if adds_data and redis.call('EXISTS', journal) == 0 then
  local written = redis.pcall('SETRANGE', journal, 0, '')
  if type(written) == 'table' and string.find(written.err, 'OOM', 1, true) then return 'out of memory' end
end
-- On a replica this fails at once, and the client looks for the primary.
redis.call('HDEL', own.state, '')

local is_behind = false
for _, scope in ipairs(scopes) do is_behind = open(scope) or is_behind end
local answer = 'behind'
if not is_behind or request.operation == 'revert' then
  answer = cjson.encode(operations[request.operation]())
end
for _, scope in ipairs(scopes) do close(scope) end
return answer
