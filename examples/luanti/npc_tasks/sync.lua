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
local MOST_DEEDS, MOST_REPORTS = 200, 5 -- in one report, and in one call

local sessions, random = {}, assert(SecureRandom())
mod.sessions = sessions

local function save(session)
	session.player:get_meta():set_string("npc_tasks", core.serialize(session.saved))
end

local function note_deed(player, action, target, count)
	local session = core.is_player(player) and sessions[player:get_player_name()]
	if not session or player.is_fake_player or mod.deeds[target] ~= action then
		return
	end
	if not session.unsent or #session.unsent.did == MOST_DEEDS then
		-- The id is random because a crash can take a counter back to one that is spent.
		session.unsent = {event_id = core.encode_base64(random:next_bytes(12)), did = {}, skip_unknown = true}
		table.insert(session.saved.outbox, session.unsent)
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

local function counts_of(lines)
	local counts = {}
	for _, line in ipairs(lines) do
		local name = line.item_id or line.item_name
		counts[name] = (counts[name] or 0) + line.count
	end
	return counts
end

local function state_of(session)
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
	return {inventory = lines, clear_inventory = true, skip_unknown = true, level = level}
end

local function apply(session, reply, reports_sent)
	local saved = session.saved
	for _ = 1, reports_sent do
		table.remove(saved.outbox, 1)
	end
	for _, rejection in ipairs(reply.rejected or {}) do
		if not rejection.path:find("^state") then
			core.log("warning", "[npc_tasks] " .. rejection.reason)
		end
	end
	for _, payout in ipairs(reply.payouts) do
		saved.last_paid = payout.id
		if payout.at > (saved.paid_at or "") then
			saved.paid = saved.paid + 1
			mod.add_deal(session, {
				title = payout.title, take = counts_of(payout.handed_in), give = counts_of(payout.rewards),
			})
		end
	end
	session.quests = reply.quests
	save(session)
	mod.show_progress(session)
end

-- One call at a time for each player, since answers can overtake each other.
local function sync(session)
	local outbox, request = session.saved.outbox, session.request
	-- The server needs the inventory only to judge a quest, so an idle player's is not sent.
	local state = (request or session.quests[1]) and state_of(session) or nil
	local written = state and core.write_json(state)
	local has_news = session.stale or outbox[1] or (state and written ~= session.state_sent)
	if session.busy or not (request or session.is_new or (has_news and mod.may_retry())) then
		return
	end
	local sent = {after = session.saved.last_paid, reports = {unpack(outbox, 1, MOST_REPORTS)}}
	local is_last = #outbox <= MOST_REPORTS
	if is_last then
		sent.state, sent.turn = state, request and request.turn
	end
	-- A report must not change once it may have been counted.
	session.busy, session.stale, session.is_new, session.unsent = true, false, false, nil
	mod.call(session.name, "sync_player", sent, function(reply)
		if sessions[session.name] ~= session then
			return -- the player has left, and all is sent again when they join
		end
		local is_ok = reply and reply.status == "ok"
		local is_done = is_ok and is_last and not reply.again
		session.busy, session.state_sent = false, is_done and written
		session.stale = session.stale or not is_done
		if is_ok then
			apply(session, reply, #sent.reports)
		end
		if request and (is_done or not is_ok or reply.turn) then
			session.request = nil
			request.done(reply and reply.turn)
		end
		if session.request then
			sync(session)
		end
	end)
end

-- Takes a turn with a giver, once the server knows all that the player did before it. `done` gets
-- the giver's answer, or nil. A turn is dropped if another is under way.
function mod.take_turn(session, turn, done)
	if not session.request then
		session.request = {turn = turn, done = done}
		sync(session)
	end
end

core.register_on_joinplayer(function(player)
	local name = player:get_player_name()
	local saved = core.deserialize(player:get_meta():get_string("npc_tasks"))
	sessions[name] = {
		name = name, player = player, quests = {}, wait = 0, is_new = true,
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
			sync(session)
		end
	end
end)
