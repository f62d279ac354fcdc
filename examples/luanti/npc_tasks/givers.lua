-- What players see: the quest-givers, the conversation and the list of quests.

local mod = ...
local FORM, REACH, SHOP_MARKUP = "npc_tasks:talk", 10, 2
local ROWS = 5 -- of buttons, beyond which they scroll
local SILENT = "The quest server is not answering. Your progress is kept; try again later."

-- Without control characters, text cannot carry the engine's colour or translation escapes.
local function plain(text)
	return (text:gsub("[%z\1-\9\11-\31]", ""))
end

local function escaped(text)
	return core.formspec_escape(plain(text))
end

local function progress(session, with_ids)
	local lines = {}
	for _, quest in ipairs(session.quests) do
		table.insert(lines, (with_ids and quest.task_id .. ": " or "") .. quest.title)
		for _, step in ipairs(quest.objectives) do
			table.insert(lines, ("   %s %s  %d/%d"):format(
				step.kind:gsub("_", " "), step.name, math.min(step.have, step.need), step.need))
		end
		if quest.ready then
			table.insert(lines, "   Return to " .. quest.finish_npc)
		end
	end
	for _, deal in ipairs(session.saved.deals) do
		local name, count = next(deal.take)
		table.insert(lines, deal.title)
		table.insert(lines, name and ("   Carry %d %s to be paid"):format(count, name)
			or "   Make room in your inventory for the rest")
	end
	return plain(table.concat(lines, "\n"))
end

function mod.show_progress(session)
	local text = progress(session)
	session.hud = session.hud or session.player:hud_add({
		[core.features.hud_def_type_field and "type" or "hud_elem_type"] = "text",
		position = {x = 0, y = 0.15}, offset = {x = 12, y = 0}, alignment = {x = 1, y = 1},
		number = 0xffe9a0, text = "",
	})
	if text ~= session.hud_text then
		session.hud_text = text
		session.player:hud_change(session.hud, "text", text)
	end
end

-- Coins need something to buy. This is the game's own affair: the server hears nothing of it.
local function wares_of(giver)
	local wares = {}
	for _, name in ipairs((mod.givers[giver] or {}).wares or {}) do
		if mod.prices[name] and #wares < 8 then
			table.insert(wares, {name = name, price = mod.prices[name] * SHOP_MARKUP})
		end
	end
	return wares
end

local function draw(session, talk)
	local form = {
		"formspec_version[4]size[12,11]position[0.99,0.5]anchor[1,0.5]bgcolor[;false]",
		("label[0.4,0.5;%s]"):format(escaped(talk.giver)),
		("textarea[0.4,0.9;11.2,3.2;;;%s]"):format(escaped(talk.speech)),
		"field[0.4,8.3;9.4,0.7;text;;]field_close_on_enter[text;false]button[10,8.3;1.6,0.7;say;Say]",
	}
	local hidden = #talk.choices - ROWS
	local width = hidden > 0 and 10.7 or 11.2
	if hidden > 0 then
		table.insert(form, ("scrollbaroptions[max=%d;smallstep=1;largestep=1;thumbsize=1]"):format(hidden))
		table.insert(form, "scrollbar[11.2,4.2;0.4,3.9;vertical;scroll;0]")
	end
	table.insert(form, ("scroll_container[0,4.2;%f,3.95;scroll;vertical;0.8]"):format(width + 0.4))
	for index, choice in ipairs(talk.choices) do
		table.insert(form, ("button[0.4,%f;%f,0.7;choice:%s;%s]"):format(
			(index - 1) * 0.8, width, choice.choice, escaped(choice.label)))
	end
	table.insert(form, "scroll_container_end[]")
	for index, ware in ipairs(wares_of(talk.giver)) do
		local x = index * 1.4 - 1
		table.insert(form, ("item_image_button[%f,9.3;1,1;%s;ware%d;]label[%f,10.6;%d]"):format(
			x, ware.name, index, x, ware.price))
	end
	core.show_formspec(session.name, FORM, table.concat(form))
end

local function converse(session, talk, said)
	said.npc = talk.giver
	mod.take_turn(session, said, function(reply)
		talk.speech = reply and reply.speech or SILENT
		talk.choices = reply and reply.choices or talk.choices
		if session.talk == talk then
			draw(session, talk)
		end
	end)
end

core.register_on_player_receive_fields(function(player, form, fields)
	local session = mod.sessions[player:get_player_name()]
	local talk = form == FORM and session and session.talk
	if not talk then
		return
	elseif fields.quit then
		session.talk = nil
		return
	elseif vector.distance(player:get_pos(), talk.position) > REACH then
		return core.close_formspec(session.name, FORM)
	end
	-- A button is named by its choice, so a press on an outdated form matches nothing.
	for _, choice in ipairs(talk.choices) do
		if fields["choice:" .. choice.choice] then
			return converse(session, talk, {choice = choice.choice})
		end
	end
	for index, ware in ipairs(wares_of(talk.giver)) do
		if fields["ware" .. index] and mod.take(player, {[mod.coin] = ware.price}) then
			return mod.add_deal(session, {title = "Bought from " .. talk.giver, take = {}, give = {[ware.name] = 1}})
		elseif fields["ware" .. index] then
			return core.chat_send_player(session.name, ("That costs %d coins."):format(ware.price))
		end
	end
	if (fields.say or fields.key_enter_field) and (fields.text or ""):trim() ~= "" then
		converse(session, talk, {text = fields.text})
	end
end)

local looks = core.get_modpath("player_api")
	and {visual = "mesh", mesh = "character.b3d", textures = {"character.png"}}
	or {visual = "upright_sprite", visual_size = {x = 1, y = 2}, textures = {"player.png", "player_back.png"}}
local feet = looks.mesh and 0 or -1 -- a sprite hangs from its middle
looks.collisionbox = {-0.3, feet, -0.3, 0.3, feet + 1.8, 0.3}

core.register_entity("npc_tasks:giver", {
	initial_properties = looks,
	on_activate = function(self, giver)
		self.giver = giver
		self.object:set_armor_groups({immortal = 1})
		self.object:set_properties({nametag = plain(giver)})
		self.object:set_animation({x = 0, y = 79}, 30)
	end,
	get_staticdata = function(self)
		return self.giver
	end,
	on_rightclick = function(self, player)
		local session = mod.sessions[player:get_player_name()]
		if session and not session.request then
			session.talk = {giver = self.giver, position = self.object:get_pos(), choices = {}}
			converse(session, session.talk, {})
		end
	end,
	on_punch = function(self, player)
		if core.is_player(player) and player:get_player_control().sneak and core.check_player_privs(player, "server") then
			self.object:remove()
		end
	end,
})

core.register_chatcommand("quest_giver", {
	params = "<name>",
	description = "Stand a quest-giver where you are. Sneak and punch one to remove it.",
	privs = {server = true},
	func = function(name, giver)
		local player, known = core.get_player_by_name(name), {}
		for each in pairs(mod.givers) do
			if player and each:lower() == giver:lower():trim() then
				local position = vector.offset(player:get_pos(), 0, -feet, 0)
				core.add_entity(position, "npc_tasks:giver", each):set_yaw(player:get_look_horizontal())
				return true
			end
			table.insert(known, each)
		end
		return false, "Join the game, and name one from npcs.json: " .. table.concat(known, ", ")
	end,
})

core.register_chatcommand("quests", {
	params = "[drop <id>]",
	description = "List your quests, or give one up.",
	func = function(name, words)
		local session, task_id = mod.sessions[name], words:match("^drop%s+(%S+)")
		if not session or (words ~= "" and not task_id) then
			return false
		elseif not task_id then
			local text = progress(session, true)
			return true, text ~= "" and text or "You have no quests. Right-click a quest-giver."
		end
		mod.call(name, "abandon_task", {task_id = task_id}, function(reply)
			session.stale = true
			core.chat_send_player(name, reply and plain(reply.message or "The quest is given up.") or SILENT)
		end)
		return true
	end,
})
