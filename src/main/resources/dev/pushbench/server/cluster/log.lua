-- The topics' logs. Redis runs a script as one step, so ids have no holes and all nodes hear of messages in one order.
--
--   pushbench:{TOPIC}          hash: epoch, run (of Redis), head, floor, bytes, oldest (the time of message floor + 1)
--   pushbench:{TOPIC}:log      stream: entry N-0 is message N, with its time and text
--   pushbench:{TOPIC}:key:KEY  the id that an Idempotency-Key got
--   pushbench:keys             list of "ID NAME" for those keys, oldest first
--   pushbench:mark             changes only when Redis is emptied

local run, channel_prefix = ARGV[1], ARGV[2]
local max_messages, max_bytes, max_age = tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
local expiry, max_keys, key_age = ARGV[6], tonumber(ARGV[7]), ARGV[8]
local operation, seed = ARGV[9], ARGV[10]
local FIRST = 11 -- where an operation's own arguments begin

local MESSAGE_OVERHEAD = 100 -- about what a node counts for each message, so that both keep the same history
local PAGE_BYTES = 256 * 1024

local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local function save(topic)
  redis.call('HSET', topic.key, 'epoch', topic.epoch, 'run', run, 'head', topic.head, 'floor', topic.floor,
    'bytes', topic.bytes, 'oldest', topic.oldest)
  redis.call('PEXPIRE', topic.key, expiry)
  redis.call('PEXPIRE', topic.log, expiry)
end

local function begin_epoch(topic)
  topic.epoch = redis.sha1hex(seed .. topic.name):sub(1, 8)
  topic.head, topic.floor, topic.bytes, topic.oldest = 0, 0, 0, now
  save(topic) -- first, because a full Redis can refuse a script only at its first write
  redis.call('UNLINK', topic.log)
  redis.call('PUBLISH', channel_prefix .. topic.name, topic.epoch .. ' 0 ')
end

-- History from another run of Redis may lack its end, whose ids must not be given out again.
local function open(name)
  local key = 'pushbench:{' .. name .. '}'
  local fields = redis.call('HMGET', key, 'epoch', 'run', 'head', 'floor', 'bytes', 'oldest')
  local topic = {
    name = name, key = key, log = key .. ':log', epoch = fields[1], head = tonumber(fields[3]),
    floor = tonumber(fields[4]), bytes = tonumber(fields[5]), oldest = tonumber(fields[6]),
  }
  if fields[2] ~= run or redis.call('XLEN', topic.log) ~= topic.head - topic.floor then
    begin_epoch(topic)
  end
  return topic
end

-- Opens with a write that takes no memory, after which even a full Redis lets the script finish.
local function open_even_if_full(name)
  redis.call('PEXPIRE', 'pushbench:{' .. name .. '}', expiry)
  return open(name)
end

local function has_too_much(topic)
  local count = topic.head - topic.floor
  return (count > 0 and now - topic.oldest >= max_age)
    or (count > 1 and (count > max_messages or topic.bytes > max_bytes))
end

local function trim_and_save(topic)
  local floor = topic.floor
  while has_too_much(topic) do
    local entries = redis.call('XRANGE', topic.log, topic.floor + 1, '+', 'COUNT', 2)
    topic.floor = topic.floor + 1
    topic.bytes = topic.bytes - #entries[1][2][4] - MESSAGE_OVERHEAD
    topic.oldest = entries[2] and tonumber(entries[2][2][2]) or now
  end
  if topic.floor > floor then
    redis.call('XTRIM', topic.log, 'MINID', topic.floor + 1)
  end
  save(topic)
end

local function append(topic, text)
  local n = topic.head + 1
  redis.call('XADD', topic.log, n .. '-0', 't', now, 'm', text)
  redis.call('PUBLISH', channel_prefix .. topic.name, topic.epoch .. ' ' .. n .. ' ' .. text)
  if topic.head == topic.floor then
    topic.oldest = now
  end
  topic.head, topic.bytes = n, topic.bytes + #text + MESSAGE_OVERHEAD
  return topic.epoch .. '-' .. n
end

local function remember(key, id)
  redis.call('SET', key, id, 'PX', key_age)
  for _ = max_keys + 1, redis.call('RPUSH', 'pushbench:keys', id .. ' ' .. key) do
    local old_id, old_key = redis.call('LPOP', 'pushbench:keys'):match('^(%S+) (.*)$')
    if redis.call('GET', old_key) == old_id then -- else it has aged, and may be in use again
      redis.call('DEL', old_key)
    end
  end
  redis.call('PEXPIRE', 'pushbench:keys', key_age)
end

-- publish DEADLINE (TOPIC KEY TEXT)... returns the number appended and each id, or nothing after the deadline.
if operation == 'publish' then
  if now > tonumber(ARGV[FIRST]) then
    return {}
  end
  local reply, topics = { 0 }, {}
  for i = FIRST + 1, #ARGV, 3 do
    local name = ARGV[i]
    local key = ARGV[i + 1] ~= '' and 'pushbench:{' .. name .. '}:key:' .. ARGV[i + 1]
    local id = key and redis.call('GET', key)
    if not id then
      topics[name] = topics[name] or open(name)
      id = append(topics[name], ARGV[i + 2])
      reply[1] = reply[1] + 1
      if key then
        remember(key, id)
      end
    end
    reply[#reply + 1] = id
  end
  for _, topic in pairs(topics) do
    trim_and_save(topic)
  end
  return reply
end

-- read TOPIC EPOCH N returns the epoch, the number that the page follows, the head, and (AGE TEXT)...
if operation == 'read' then
  local topic, n = open_even_if_full(ARGV[FIRST]), tonumber(ARGV[FIRST + 2])
  if topic.epoch == ARGV[FIRST + 1] and n > topic.head then
    begin_epoch(topic) -- Redis went back in time without a restart.
  end
  trim_and_save(topic)
  n = topic.epoch == ARGV[FIRST + 1] and math.max(n, topic.floor) or topic.floor
  local page, bytes = { topic.epoch, n, topic.head }, 0
  while n < topic.head and bytes < PAGE_BYTES do
    local fitting = math.ceil((PAGE_BYTES - bytes) * (topic.head - topic.floor) / topic.bytes)
    for _, entry in ipairs(redis.call('XRANGE', topic.log, n + 1, '+', 'COUNT', fitting)) do
      if bytes < PAGE_BYTES then
        page[#page + 1] = math.max(0, now - entry[2][2])
        page[#page + 1] = entry[2][4]
        n, bytes = n + 1, bytes + #entry[2][4] + MESSAGE_OVERHEAD
      end
    end
  end
  return page
end

-- renew TOPIC... puts off their expiry.
if operation == 'renew' then
  for i = FIRST, #ARGV do
    trim_and_save(open_even_if_full(ARGV[i]))
  end
  return {}
end

-- probe returns the time and the mark.
local mark = redis.call('GET', 'pushbench:mark')
if not mark then
  mark = seed
  redis.call('SET', 'pushbench:mark', mark)
end
return { now, mark }
