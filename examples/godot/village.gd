extends Control
## The demo's whole game. Its buttons are connected in village.tscn.

const SLOT = "user://slot.cfg"

var bag := {}


func _ready() -> void:
	NpcTasks.inventory = func() -> Dictionary: return bag
	NpcTasks.paid.connect(_on_paid)
	NpcTasks.signalled.connect(func(text: String) -> void: %Gate.visible = text != "open_gate")
	NpcTasks.failed.connect(%Trouble.set_text)


func _process(_delta: float) -> void:
	%Bag.text = "Coins: %d    Flour: %d" % [bag.get("coins", 0), bag.get("flour", 0)]


func save_slot() -> void:
	var quests: String = await NpcTasks.save_game()
	if quests:
		var slot := ConfigFile.new()
		slot.set_value("game", "all", {"quests": quests, "bag": bag, "gate": %Gate.visible})
		if slot.save(SLOT + ".new") == OK:  # a crash while writing must not spoil the last save
			DirAccess.rename_absolute(SLOT + ".new", SLOT)


func load_slot() -> void:
	var slot := ConfigFile.new()
	if slot.load(SLOT) == OK:
		var saved: Dictionary = slot.get_value("game", "all")
		bag = saved.bag
		%Gate.visible = saved.gate
		NpcTasks.load_game(saved.quests)


func _on_rat_pressed() -> void:
	NpcTasks.report("defeat", "rat")


func _on_sack_pressed() -> void:
	_on_paid({"flour": 1}, {})


func _on_paid(rewards: Dictionary, handed_in: Dictionary) -> void:
	for item: String in rewards.merged(handed_in):
		bag[item] = bag.get(item, 0) + rewards.get(item, 0) - handed_in.get(item, 0)
