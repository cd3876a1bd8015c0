"""The queue's atomic steps, in Redis's Lua.

Under a run's prefix:
    tickets         hash: URL -> request, from the planner's asking until it has logged the reply
    wait:LANE:HOST  list of URLs
    ready:LANE      sorted set of the hosts that have waiting URLs, by when to look at them
    lanes           set. A lane is a geographic node, or "" for work that anyone may take
    lane            hash: URL -> lane
    next, delay     hashes by host: when it may get a request, and its delay if not the default
    turns:HOST      sorted set of the URLs being fetched, by when their leases end
    leases          sorted set of all the URLs that workers hold, likewise
    replies         list
    workers         sorted set, by when their leases end; `planner` names one of them

Times are the server's, so the workers' clocks need not agree.
"""

_PRELUDE = """
local prefix = KEYS[1]
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local function host_of(url) return string.match(url, '^https?://([^/]+)') end
local function by_host(name, host, default)
    return tonumber(redis.call('HGET', prefix .. name, host) or default)
end
local function stamp(time) return string.format('%.6f', time) end
local function look_again(host)
    local time = stamp(math.max(now, by_host('next', host, 0)))
    for _, lane in ipairs(redis.call('SMEMBERS', prefix .. 'lanes')) do
        redis.call('ZADD', prefix .. 'ready:' .. lane, 'XX', time, host)
    end
end
local function enqueue(url, side)
    local host, lane = host_of(url), redis.call('HGET', prefix .. 'lane', url) or ''
    redis.call(side, prefix .. 'wait:' .. lane .. ':' .. host, url)
    redis.call('ZADD', prefix .. 'ready:' .. lane, 'NX', stamp(now), host)
    redis.call('SADD', prefix .. 'lanes', lane)
end
"""

# ARGV: the log's length, then URL, lane and ticket for each request.
PUBLISH = f"""{_PRELUDE}
for i = 2, #ARGV, 3 do
    if redis.call('HSETNX', prefix .. 'tickets', ARGV[i], ARGV[i + 2]) == 1 then
        if ARGV[i + 1] ~= '' then redis.call('HSET', prefix .. 'lane', ARGV[i], ARGV[i + 1]) end
        enqueue(ARGV[i], 'RPUSH')
    end
end
redis.call('SET', prefix .. 'version', ARGV[1])
"""

# ARGV: the log's length when the planner last published. Returns 1 if Redis agrees.
IN_STEP = f"""{_PRELUDE}
local moving = redis.call('EXISTS', prefix .. 'leases', prefix .. 'replies')
for _, lane in ipairs(redis.call('SMEMBERS', prefix .. 'lanes')) do
    moving = moving + redis.call('EXISTS', prefix .. 'ready:' .. lane)
end
-- Tickets that nobody holds, awaits or has answered were stranded by two planners at once.
if moving == 0 and redis.call('DEL', prefix .. 'tickets') == 1 then return 0 end
return redis.call('GET', prefix .. 'version') == ARGV[1] and 1 or 0
"""

# ARGV: URL, ticket. Gives back a leased request that needs another turn.
RETURN = f"""{_PRELUDE}
if redis.call('ZREM', prefix .. 'leases', ARGV[1]) == 1
        and redis.call('HEXISTS', prefix .. 'tickets', ARGV[1]) == 1 then
    redis.call('HSET', prefix .. 'tickets', ARGV[1], ARGV[2])
    enqueue(ARGV[1], 'LPUSH')
end
"""

# ARGV: default delay, most requests to a host, lease, most tickets to take, this worker's lanes.
# Returns a ticket and its turn for each request.
POP = f"""{_PRELUDE}
local lease_end, wanted, taken = stamp(now + ARGV[3]), 2 * ARGV[4], {{}}
for i = 5, #ARGV do
    local ready = prefix .. 'ready:' .. ARGV[i]
    for _ = 1, 200 do
        local host = redis.call('ZRANGEBYSCORE', ready, '-inf', stamp(now), 'LIMIT', 0, 1)[1]
        if not host or #taken >= wanted then break end
        local delay, due = by_host('delay', host, ARGV[1]), by_host('next', host, 0)
        local turns, limit = prefix .. 'turns:' .. host, tonumber(ARGV[2])
        if delay > 0 then limit = math.min(limit, math.ceil(1 / delay)) end
        redis.call('ZREMRANGEBYSCORE', turns, '-inf', stamp(now))
        if due > now + 1e-6 then
            redis.call('ZADD', ready, stamp(due), host)
        elseif redis.call('ZCARD', turns) >= limit then
            redis.call('ZADD', ready, lease_end, host)  -- or sooner, when a turn ends
        else
            local wait = prefix .. 'wait:' .. ARGV[i] .. ':' .. host
            local url = redis.call('LPOP', wait)
            local ticket = url and redis.call('HGET', prefix .. 'tickets', url)
            if ticket then
                due = now + delay
                if delay > 0 then redis.call('HSET', prefix .. 'next', host, stamp(due)) end
                redis.call('ZADD', turns, lease_end, url)
                redis.call('ZADD', prefix .. 'leases', lease_end, url)
                taken[#taken + 1], taken[#taken + 2] = ticket, stamp(due)
            end
            if redis.call('EXISTS', wait) == 1 then
                redis.call('ZADD', ready, stamp(math.max(now, due)), host)
            else
                redis.call('ZREM', ready, host)
            end
        end
    end
end
return taken
"""

# ARGV: URL and, if the turn was not used, that turn, for each request.
RELEASE = f"""{_PRELUDE}
for i = 1, #ARGV, 2 do
    local host = host_of(ARGV[i])
    redis.call('ZREM', prefix .. 'turns:' .. host, ARGV[i])
    if redis.call('HGET', prefix .. 'next', host) == ARGV[i + 1] then
        redis.call('HDEL', prefix .. 'next', host)
    end
    look_again(host)
end
"""

# ARGV: host, default delay. Returns the seconds to wait.
RESERVE = f"""{_PRELUDE}
local start = math.max(now, by_host('next', ARGV[1], 0))
redis.call('HSET', prefix .. 'next', ARGV[1], stamp(start + by_host('delay', ARGV[1], ARGV[2])))
return stamp(start - now)
"""

# ARGV: host, seconds, delay.
HOLD = f"""{_PRELUDE}
local due = math.max(now + ARGV[2], by_host('next', ARGV[1], 0))
redis.call('HSET', prefix .. 'next', ARGV[1], stamp(due))
if tonumber(ARGV[3]) > by_host('delay', ARGV[1], 0) then
    redis.call('HSET', prefix .. 'delay', ARGV[1], ARGV[3])
end
"""

# ARGV: URL and reply for each stored page. Ends their leases.
ANSWER = f"""{_PRELUDE}
for i = 1, #ARGV, 2 do
    redis.call('ZREM', prefix .. 'leases', ARGV[i])
    redis.call('RPUSH', prefix .. 'replies', ARGV[i + 1])
end
"""

# ARGV: worker, lease, then the URLs that it holds. Takes back what dead workers held.
# Returns the live workers, the lanes, and the planner, which this worker becomes if there is none.
HEARTBEAT = f"""{_PRELUDE}
local lease_end = stamp(now + ARGV[2])
for i = 3, #ARGV do
    redis.call('ZADD', prefix .. 'leases', 'XX', lease_end, ARGV[i])
    redis.call('ZADD', prefix .. 'turns:' .. host_of(ARGV[i]), 'XX', lease_end, ARGV[i])
end
for _, url in ipairs(redis.call('ZRANGEBYSCORE', prefix .. 'leases', '-inf', stamp(now))) do
    redis.call('ZREM', prefix .. 'leases', url)
    enqueue(url, 'LPUSH')
    look_again(host_of(url))
end
redis.call('ZADD', prefix .. 'workers', lease_end, ARGV[1])
redis.call('ZREMRANGEBYSCORE', prefix .. 'workers', '-inf', stamp(now))
local planner = redis.call('GET', prefix .. 'planner')
if not planner or not redis.call('ZSCORE', prefix .. 'workers', planner) then
    planner = ARGV[1]
    redis.call('SET', prefix .. 'planner', planner)
end
return {{redis.call('ZRANGE', prefix .. 'workers', 0, -1),
        redis.call('SMEMBERS', prefix .. 'lanes'), planner}}
"""

# ARGV: worker, then the URLs that it gives up. Returns how many workers are left.
LEAVE = f"""{_PRELUDE}
for i = 2, #ARGV do
    if redis.call('ZREM', prefix .. 'leases', ARGV[i]) == 1 then enqueue(ARGV[i], 'LPUSH') end
    redis.call('ZREM', prefix .. 'turns:' .. host_of(ARGV[i]), ARGV[i])
    look_again(host_of(ARGV[i]))
end
redis.call('ZREM', prefix .. 'workers', ARGV[1])
return redis.call('ZCOUNT', prefix .. 'workers', stamp(now), '+inf')
"""
