-- A second mod for the Luanti check. It builds the scene, runs the check's orders and logs what
-- the player is shown. It never talks, digs or pays: the real client and the real mod do that.

local order_file = core.get_worldpath() .. "/order.lua"
local function tell(kind, value)
	core.log("action", "PROBE " .. kind .. " " .. core.write_json({value = value}))
end

local show_formspec = core.show_formspec
function core.show_formspec(name, form, formspec)
	show_formspec(name, form, formspec)
	tell("form", formspec)
end

core.register_on_dignode(function(_, node)
	tell("dug", node.name)
end)

local function player()
	return core.get_connected_players()[1]
end

probe = {}

function probe.build()
	for x = -12, 12 do
		for z = -6, 12 do
			core.set_node({x = x, y = 0, z = z}, {name = "default:dirt_with_grass"})
		end
	end
	core.set_timeofday(0.5)
	player():set_pos({x = 0, y = 0.5, z = 2.5})
	player():set_look_horizontal(math.pi)
	assert(core.registered_chatcommands.quest_giver.func(player():get_player_name(), "brenna"))
	player():set_pos({x = 0, y = 0.5, z = 0})
end

function probe.look(yaw, pitch)
	player():set_look_horizontal(yaw)
	player():set_look_vertical(pitch)
end

-- On the player's left, at eye level.
function probe.put(node)
	core.set_node({x = -2, y = 2, z = 0}, {name = node})
end

function probe.fill(stacks)
	for slot = 1, 32 do
		player():get_inventory():set_stack("main", slot, stacks[slot] or "default:sword_wood")
	end
end

-- What the engine calls when a player takes a crafted item.
function probe.craft(item)
	local inventory = player():get_inventory()
	core.on_craft(ItemStack(item), player(), inventory:get_list("craft"), inventory)
end

function probe.count(item)
	local count = 0
	for _, stack in ipairs(player():get_inventory():get_list("main")) do
		count = count + (stack:get_name() == item and stack:get_count() or 0)
	end
	return count
end

function probe.hud()
	local texts = {}
	for id = 0, 20 do
		local element = player():hud_get(id)
		table.insert(texts, element and element.type == "text" and element.text or "")
	end
	return table.concat(texts)
end

function probe.sees_giver()
	return #core.get_objects_inside_radius({x = 0, y = 0.5, z = 2.5}, 1) > 0
end

core.register_on_joinplayer(function(joined)
	joined:set_physics_override({gravity = 0})
end)

core.register_globalstep(function()
	local file = io.open(order_file)
	if file then
		local order = assert(loadstring(file:read("*a")))
		file:close()
		os.remove(order_file)
		tell("result", order())
	end
end)
