-- Writes the world pack, from whatever items, recipes and ores the running game has.

local mod = ...
local folder = core.get_worldpath() .. "/npc_tasks/"

local GROUND, PLANT, TREE = 2, 4, 8 -- prices, in coins
local NODES_PER_COIN = 5 -- an ore found in one node of 500 costs 100
local MARKUP = 1.1 -- of a product over its ingredients
local DEAREST = 1e9

local function read(path)
	local file = io.open(path, "rb")
	local text = file and file:read("*a")
	if file then
		file:close()
	end
	return text
end

-- The owner's files are written once, and then are theirs.
core.mkdir(folder)
for _, name in ipairs(core.get_dir_list(mod.path .. "/starter", false)) do
	if not read(folder .. name) then
		core.safe_file_write(folder .. name, read(mod.path .. "/starter/" .. name))
	end
end

local function owners(name)
	local value = core.parse_json((read(folder .. name):gsub("^\239\187\191", "")))
	assert(type(value) == "table" and not value[1], folder .. name .. " must be one JSON object.")
	return value
end

local overrides = owners("prices.json")
mod.givers, mod.prices, mod.deeds = owners("npcs.json"), {}, {}

local function real_name(item)
	local name = ItemStack(item):get_name()
	return core.registered_aliases[name] or name
end

-- What digging a node yields most often, and how many.
local function drop_of(node)
	local drop = core.registered_nodes[node].drop or node
	if type(drop) == "table" then
		local likeliest
		for _, entry in ipairs(drop.items or {}) do
			if not likeliest or (entry.rarity or 1) < (likeliest.rarity or 1) then
				likeliest = entry
			end
		end
		drop = likeliest and likeliest.items and likeliest.items[1] or ""
	end
	return real_name(drop), math.max(1, ItemStack(drop):get_count())
end

-- The nodes that the map is made of, each with what finding one is worth.
local function natural_nodes()
	local found = {}
	local function add(item, worth)
		local name = type(item) == "string" and real_name(item)
		local node = name and core.registered_nodes[name]
		if node and node.diggable ~= false and node.pointable ~= false then
			found[name] = math.min(found[name] or DEAREST, math.max(worth, GROUND))
		end
	end
	add("mapgen_stone", GROUND)
	for _, biome in pairs(core.registered_biomes) do
		for _, layer in ipairs({"node_top", "node_filler", "node_stone", "node_riverbed"}) do
			add(biome[layer], GROUND)
		end
	end
	for _, ore in pairs(core.registered_ores) do
		local rarity = (ore.clust_scarcity or 1) / (ore.clust_num_ores or 1)
		add(ore.ore, ore.ore_type == "scatter" and rarity / NODES_PER_COIN or PLANT)
	end
	for _, decoration in pairs(core.registered_decorations) do
		add(decoration.decoration, PLANT)
	end
	for name in pairs(core.registered_nodes) do
		if core.get_item_group(name, "tree") > 0 then
			add(name, TREE)
		end
	end
	return found
end

-- The cheapest price of an ingredient, which may be "group:a,b", or nil if it has none yet.
local function ingredient_price(ingredient, prices, of_groups)
	local groups = ingredient:match("^group:(.*)")
	if not groups then
		return prices[real_name(ingredient)]
	end
	if of_groups[groups] == nil then
		local wanted, cheapest = groups:split(","), false
		for name, price in pairs(prices) do
			local fits = true
			for _, group in ipairs(wanted) do
				fits = fits and core.get_item_group(name, group) > 0
			end
			cheapest = fits and math.min(cheapest or price, price) or cheapest
		end
		of_groups[groups] = cheapest
	end
	return of_groups[groups] or nil
end

-- What is dug is priced by its rarity, and what is made by its cheapest recipe. An item with no
-- known source gets no price, and so no quest asks for it.
local function derive_prices(natural, recipes)
	local prices = {}
	for node, worth in pairs(natural) do
		local drop, count = drop_of(node)
		prices[drop] = math.min(prices[drop] or DEAREST, worth / count)
	end
	for name, price in pairs(overrides) do
		assert(price == false or type(price) == "number" and price >= 0,
			("prices.json: give %s a number, or false to leave it out."):format(name))
		prices[name] = price or nil
	end
	for _ = 1, 20 do -- the longest chain of recipes; a recipe that multiplies goods never settles
		local changed, of_groups = false, {}
		for name, own in pairs(recipes) do
			for _, recipe in ipairs(overrides[name] == nil and own or {}) do
				local cost = 0
				for _, ingredient in pairs(recipe.items) do
					cost = cost + (ingredient_price(ingredient, prices, of_groups) or math.huge)
				end
				cost = cost * MARKUP / math.max(1, ItemStack(recipe.output):get_count())
				if cost < (prices[name] or DEAREST) then
					prices[name], changed = cost, true
				end
			end
		end
		if not changed then
			break
		end
	end
	return prices
end

-- The English name, or nil for an item that players are not meant to see.
local function label(name)
	local item = core.registered_items[name]
	if not item or overrides[name] == false or core.get_item_group(name, "not_in_creative_inventory") > 0 then
		return nil
	end
	local text = core.strip_colors(core.get_translated_string("en", item.description or ""))
	text = text:match("^[^%c]*"):trim()
	return text ~= "" and (#text <= 60 and text or name) or nil
end

local function write_pack()
	local natural, recipes, names = natural_nodes(), {}, {}
	for name in pairs(core.registered_items) do
		recipes[name] = name ~= "" and core.get_all_craft_recipes(name) or nil
		-- Slabs and stairs would be a third of all quests.
		local is_cut = core.get_item_group(name, "slab") + core.get_item_group(name, "stair") > 0
		if name ~= mod.coin and #name <= 80 and not is_cut and label(name) then
			table.insert(names, name)
		end
	end
	table.sort(names)
	local prices = derive_prices(natural, recipes)
	local coin = assert(label(mod.coin), "npc_tasks.coin names no item: " .. mod.coin)
	local items, targets = {{id = mod.coin, name = coin, kind = "gold", price = 1}}, {}

	local function add_target(name, action, worth, max_count)
		mod.deeds[name] = action
		table.insert(targets, {
			id = name, name = label(name), action = action, worth = math.ceil(worth),
			level = math.min(50, math.floor(worth / 10)), max_count = max_count,
		})
	end

	for _, name in ipairs(names) do
		local price, node = prices[name] and math.ceil(prices[name]), core.registered_nodes[name]
		local is_tool = core.registered_tools[name] ~= nil
		if price then
			mod.prices[name] = price
			table.insert(items, {
				id = name, name = label(name), price = price, kind = is_tool and "other" or "material",
			})
		end
		-- A deed must cost something, so no node that drops itself is dug for pay, and no ingot
		-- is crafted out of its own block.
		if natural[name] and drop_of(name) ~= name then
			add_target(name, "dig", GROUND + (overrides[drop_of(name)] or natural[name]), 64)
		elseif price and is_tool and recipes[name] then
			add_target(name, "craft", GROUND + price / 2, 2)
		elseif price and price <= 2 * TREE and node and node.drawtype == "normal" then
			add_target(name, "place", GROUND, 64)
		end
	end
	assert(core.safe_file_write(folder .. "items.json", core.write_json(items, true)))
	assert(core.safe_file_write(folder .. "targets.json", #targets > 0 and core.write_json(targets, true) or "[]"))
	core.log("action", ("[npc_tasks] wrote %d items and %d targets to %s"):format(#items, #targets, folder))
end

-- Other mods still add recipes in their own on_mods_loaded, so this waits for the first step.
core.after(0, write_pack)
