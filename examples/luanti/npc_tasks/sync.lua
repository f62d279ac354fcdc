-- Keeps each player in step with the quest server.
--
-- All that must outlive a crash is in the player's metadata, which the engine saves in one piece
-- with the inventory. Mod storage is saved at other moments, and would pay twice or never.
--   outbox     reports that the server has not acknowledged, each with its event_id
--   last_paid  the id of the last payout that became a deal, and `paid` how many have
--   deals      payouts whose goods have yet to move
--   paid_at    only from a version that paid from the event feed: the time up to which it did

local mod = ...
local TICK = 1 -- second
local MOST_DEEDS = 200 -- in one report

local sessions, random = {}, assert(SecureRandom())
mod.sessions = sessions

local function save(session)
	session.player:get_meta():set_string("npc_tasks", core.serialize(session.saved))
end

-- The id is random because a crash can take a counter back to one that is spent.
local function add_report(session, report)
	report.event_id, report.skip_unknown = core.encode_base64(random:next_bytes(12)), true
	table.insert(session.saved.outbox, report)
	return report
end

local function note_deed(player, action, target, count)
	local session = core.is_player(player) and sessions[player:get_player_name()]
	if not session or player.is_fake_player or mod.deeds[target] ~= action then
		return
	end
	if not session.unsent or #session.unsent.did == MOST_DEEDS then
		session.unsent = add_report(session, {did = {}})
	end
	local deeds, index = session.unsent.did, 1
	while deeds[index] and deeds[index].target ~= target do
		index = index + 1
	end
	deeds[index] = deeds[index] or {action = action, target = target, count = 0}
	deeds[index].count = deeds[index].count + count
	save(session)
end

core.register_on_dignode(function(_, node, digger)
	note_deed(digger, "dig", node.name, 1)
end)
core.register_on_placenode(function(_, node, placer)
	note_deed(placer, "place", node.name, 1)
end)
core.register_on_craft(function(stack, player)
	note_deed(player, "craft", stack:get_name(), stack:get_count())
end)

local function settle(session)
	if session.saved.deals[1] then
		session.saved.deals = mod.settle(session.player, session.saved.deals)
		save(session)
	end
end

function mod.add_deal(session, deal)
	table.insert(session.saved.deals, deal)
	settle(session)
end

-- The goods move when the server lists the payout, not here.
function mod.complete(session, task_id)
	add_report(session, {completed = {task_id}})
	save(session)
end

local function counts_of(lines)
	local counts = {}
	for _, line in ipairs(lines) do
		local name = line.item_id or line.item_name
		counts[name] = (counts[name] or 0) + line.count
	end
	return counts
end

-- A round is these stages in order, one call at a time, since answers can overtake each other.
-- Each stage gets the session, a way to call, and the stage to go on to.

local function send_reports(session, call, go_on, left)
	local outbox = session.saved.outbox
	left = left or #outbox
	if left == 0 then
		return go_on()
	end
	if session.unsent == outbox[1] then
		session.unsent = nil -- a report must not change once it may have been counted
	end
	call("report_progress", outbox[1], function(reply)
		if reply.status ~= "ok" then
			core.log("warning", "[npc_tasks] a report was refused: " .. reply.message)
		end
		session.collect = table.remove(outbox, 1).completed or session.collect
		session.read_journal = session.read_journal or session.quests[1]
		save(session)
		send_reports(session, call, go_on, left - 1)
	end)
end

local function collect(session, call, go_on)
	local saved = session.saved
	if not session.collect then
		return go_on()
	end
	call("list_payouts", {after = saved.last_paid or 0}, function(page)
		for _, payout in ipairs(page.payouts or {}) do
			saved.last_paid = payout.id
			if payout.at > (saved.paid_at or "") then
				saved.paid = saved.paid + 1
				mod.add_deal(session, {
					title = payout.title, take = counts_of(payout.handed_in), give = counts_of(payout.rewards),
				})
			end
		end
		session.collect, session.read_journal = page.has_more, true
		save(session)
		collect(session, call, go_on)
	end)
end

-- The server needs the inventory only to judge a quest, so an idle player's is not sent.
local function send_state(session, call, go_on)
	if not (session.due or session.quests[1]) then
		return go_on()
	end
	local held, lines = mod.held(session.player), {}
	for _, deal in ipairs(session.saved.deals) do -- these goods are spoken for
		for name, count in pairs(deal.take) do
			held[name] = math.max(0, (held[name] or 0) - count)
		end
	end
	for name, count in pairs(held) do
		table.insert(lines, {item_name = name, count = count})
	end
	table.sort(lines, function(a, b) return a.item_name < b.item_name end)
	local level = math.min(1 + session.saved.paid, 100)
	local state = {inventory = lines, clear_inventory = true, skip_unknown = true, level = level}
	local written = core.write_json(state)
	if written == session.state_sent and not session.due then -- its database may have been restored
		return go_on()
	end
	call("set_player_state", state, function()
		session.state_sent, session.read_journal = written, true
		go_on()
	end)
end

local function send_request(session, call, go_on)
	local request = session.due
	if not request then
		return go_on()
	end
	call(request.tool, request.arguments, function(reply)
		session.request, session.read_journal = nil, true
		request.done(reply)
		go_on()
	end, request.npc)
end

local function read_journal(session, call, go_on)
	if not session.read_journal then
		return go_on()
	end
	call("get_journal", {}, function(journal)
		session.quests, session.read_journal = journal.active_quests or {}, false
		go_on()
	end)
end

local STAGES = {send_reports, collect, send_state, send_request, read_journal}

local function start_round(session)
	local function call(tool, arguments, done, npc)
		if not (session.due or session.is_new or mod.may_retry()) then
			session.busy = false
			return session.request and start_round(session)
		end
		session.is_new = false
		mod.call(session.name, npc, tool, arguments, function(reply)
			if sessions[session.name] ~= session then
				return -- the player has left, and all is sent or read again when they join
			elseif reply then
				return done(reply)
			end
			local request = session.request
			session.busy, session.request = false, nil
			if request then
				request.done(nil)
			end
		end)
	end
	local function run(stage)
		if STAGES[stage] then
			return STAGES[stage](session, call, function() run(stage + 1) end)
		end
		session.busy = false
		mod.show_progress(session)
		if session.request then
			start_round(session)
		end
	end
	if not session.busy then
		-- A request that comes during a round waits for the next, behind what the player did first.
		session.busy, session.due = true, session.request
		run(1)
	end
end

-- Makes a call that the player waits for, once the server knows all that they did before it.
-- A request is {tool, arguments, npc, done}. It is dropped if another is under way.
function mod.request(session, request)
	if not session.request then
		session.request = request
		start_round(session)
	end
end

core.register_on_joinplayer(function(player)
	local name = player:get_player_name()
	local saved = core.deserialize(player:get_meta():get_string("npc_tasks"))
	sessions[name] = {
		name = name, player = player, quests = {}, wait = 0, collect = true, is_new = true,
		saved = saved or {outbox = {}, deals = {}, paid = 0},
	}
end)

core.register_on_leaveplayer(function(player)
	sessions[player:get_player_name()] = nil
end)

core.register_globalstep(function(seconds)
	for _, session in pairs(sessions) do
		session.wait = session.wait - seconds
		if session.wait <= 0 then
			session.wait = TICK
			settle(session)
			mod.show_progress(session)
			start_round(session)
		end
	end
end)
