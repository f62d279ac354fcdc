-- The only code that changes an inventory. A deal is {title, take, give}, each of the last two a
-- count by item name, and waits until the player has the goods and then the room.

local mod = ...

-- A worn tool or a written book is the player's own, and never counts as goods.
local function is_plain(stack)
	return not stack:is_empty() and stack:get_wear() == 0
		and next(stack:get_meta():to_table().fields) == nil
end

function mod.held(player)
	local counts = {}
	for _, stack in ipairs(player:get_inventory():get_list("main")) do
		if is_plain(stack) then
			counts[stack:get_name()] = (counts[stack:get_name()] or 0) + stack:get_count()
		end
	end
	return counts
end

-- Takes all of the goods, or none.
function mod.take(player, goods)
	local inventory, held, left = player:get_inventory(), mod.held(player), table.copy(goods)
	for name, count in pairs(goods) do
		if (held[name] or 0) < count then
			return false
		end
	end
	for slot, stack in ipairs(inventory:get_list("main")) do
		local name = stack:get_name()
		if (left[name] or 0) > 0 and is_plain(stack) then
			left[name] = left[name] - stack:take_item(math.min(left[name], stack:get_count())):get_count()
			inventory:set_stack("main", slot, stack)
		end
	end
	return true
end

-- Gives as much as fits, a stack at a time, and returns the rest.
local function give(player, name, count)
	while count > 0 and core.registered_items[name] do
		local stack = ItemStack(name)
		stack:set_count(math.min(count, stack:get_stack_max()))
		local unplaced = player:get_inventory():add_item("main", stack):get_count()
		count = count - stack:get_count() + unplaced
		if unplaced > 0 then
			break
		end
	end
	return count
end

-- Carries out what it can of these deals, and returns those that still wait.
function mod.settle(player, deals)
	local waiting = {}
	for _, deal in ipairs(deals) do
		if mod.take(player, deal.take) then
			deal.take = {}
			for name, count in pairs(deal.give) do
				local left = give(player, name, count)
				deal.give[name] = left > 0 and left or nil
			end
		end
		if next(deal.take) or next(deal.give) then
			table.insert(waiting, deal)
		end
	end
	return waiting
end
