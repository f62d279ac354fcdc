-- Quest-givers for Luanti. The quest server decides what is offered and what it pays; the game
-- keeps the inventory. See docs/luanti.md in mcp-npc-tasks.

local mod = {
	path = core.get_modpath("npc_tasks"),
	coin = core.settings:get("npc_tasks.coin") or "npc_tasks:coin",
}

-- Only the top level of init.lua may ask for this, and it must not reach a global.
local http = core.request_http_api and core.request_http_api()
assert(http, "Add npc_tasks to secure.http_mods in minetest.conf, so that it may call its server.")

local url = core.settings:get("npc_tasks.url") or "http://127.0.0.1:8000/mcp"
local token = core.settings:get("npc_tasks.token") or ""
local headers = {"Content-Type: application/json", "Accept: application/json"}
if token ~= "" then
	table.insert(headers, "Authorization: Bearer " .. token)
end

-- The engine logs every failed request as an error, which a player who hosts the game sees in
-- the chat. So in an outage the calls that nobody waits for share one try, ever further apart.
local FIRST_PAUSE, LONGEST_PAUSE = 60, 1800 -- seconds
local last_failure, pause, retry_at

local function now()
	return core.get_us_time() / 1e6
end

function mod.may_retry()
	if not last_failure then
		return true
	elseif now() < retry_at then
		return false
	end
	pause = math.min(pause * 4, LONGEST_PAUSE)
	retry_at = now() + pause
	return true
end

-- The engine runs only so many requests at once, for all mods together, and one with typed words
-- may wait long for a model. Those take turns, so that two places stay free for everything else.
local slow_places = math.max(1, (tonumber(core.settings:get("curl_parallel_limit")) or 8) - 2)
local slow_queue = {}

local function fetch_slowly(options, done)
	if slow_places == 0 then
		return table.insert(slow_queue, {options, done})
	end
	slow_places = slow_places - 1
	http.fetch(options, function(response)
		slow_places = slow_places + 1
		if slow_queue[1] then
			fetch_slowly(unpack(table.remove(slow_queue, 1)))
		end
		done(response)
	end)
end

-- Calls a tool for a player. `done` gets the reply, which may be a refusal, or nil if the call
-- is worth making again later.
function mod.call(player_name, tool, arguments, done)
	local meta = {["npc-tasks/player"] = player_name, ["npc-tasks/role"] = "host"}
	local request = core.write_json({
		jsonrpc = "2.0", id = 1, method = "tools/call",
		params = {name = tool, arguments = arguments, _meta = meta},
	})
	local options = {url = url, method = "POST", data = request, extra_headers = headers, timeout = 90}
	local fetch = arguments.turn and arguments.turn.text and fetch_slowly or http.fetch
	fetch(options, function(response)
		local body = response.succeeded and response.code == 200 and core.parse_json(response.data)
		local reply = type(body) == "table" and body.result and body.result.structuredContent
		if reply and reply.status ~= "unavailable" and reply.status ~= "forbidden" then
			last_failure = nil
			return done(reply)
		end
		local failure = response.succeeded and response.data:sub(1, 400) or "no answer"
		if failure ~= last_failure then
			core.log("warning", ("[npc_tasks] %s to %s: %s"):format(tool, url, failure))
		end
		if not last_failure then
			pause, retry_at = FIRST_PAUSE, now() + FIRST_PAUSE
		end
		last_failure = failure
		done(nil)
	end)
end

core.register_craftitem("npc_tasks:coin", {
	description = "Coin",
	inventory_image = "npc_tasks_coin.png",
	stack_max = 9999,
})

for _, part in ipairs({"pack", "goods", "sync", "givers"}) do
	assert(loadfile(mod.path .. "/" .. part .. ".lua"))(mod)
end
