extends Node
## Plays the demo by its buttons, as an autoload. It prints what it sees, a JSON line at a time.

var _village: Control
var _box: QuestDialogue
var _heard := []


func _ready() -> void:
	await get_tree().process_frame
	_village = get_tree().current_scene
	_box = _village.get_node("QuestDialogue")
	var nell: QuestGiver = _village.get_node("Nell/QuestGiver")
	nell.progressed.connect(func(quest: Dictionary) -> void: _heard.append(quest.ready))
	nell.signalled.connect(_heard.append)
	nell.paid.connect(func(rewards: Dictionary, _taken: Dictionary) -> void: _heard.append(rewards))
	await call(OS.get_cmdline_user_args()[0])
	get_tree().quit()


func whole_game() -> void:
	await _talk("Nell")
	await _press("Have you any work")
	await _press("I'll do it")
	_click("Rat")
	await _village.save_slot()
	_see("begun")
	_click("Rat")
	await _talk("Nell")
	_kill_server()
	await _press("Give Nell the key")
	_see("returned")

	_click("Load")
	await NpcTasks.save_game()
	_see("loaded")
	_click("Rat")
	await _talk("Ash")
	await _press("Show the Warden")
	_see("reported")

	await _talk("Nell")
	await _press("Have you any work")
	await _press("I'll do it")
	_see("generated")
	for sack in 6:
		_click("Sack")
	await _talk("Nell")
	await _press("It's done")
	await _village.save_slot()
	_see("delivered")


func resume() -> void:
	_click("Load")
	TranslationServer.set_locale("zh_CN")
	await _talk("Nell")
	_see("resumed")
	for rat in 1300:  # more than one call takes
		NpcTasks.report("defeat", "rat")
	var save: String = await NpcTasks.save_game()
	NpcTasks.load_game(save.left(100))
	await _talk("Nell")
	_see("damaged", {"unsent": JSON.parse_string(save).outbox})
	NpcTasks.new_game()
	TranslationServer.set_locale("en")
	await _talk("Nell")
	await _press("Have you any work")
	_see("new")


func greet() -> void:
	await _talk("Nell")
	_see("greeted", {"save": await NpcTasks.save_game()})


func two_copies() -> void:
	await _talk("Nell")
	await _press("Have you any work")
	await _press("I'll do it")
	var other := NpcTasksClient.new()
	add_child(other)
	other.new_game()
	await other.save_game()
	await NpcTasks.save_game()
	_see("both", {"others": other.quests})


func pose() -> void:
	await _talk("Ash")
	await _press("Have you any work")
	await _press("I'll do it")
	_click("Rat")
	await _talk("Nell")
	await _press("Have you any work")
	await RenderingServer.frame_post_draw
	await RenderingServer.frame_post_draw
	get_viewport().get_texture().get_image().save_png(OS.get_cmdline_user_args()[1])


## Repeats a chore, which the server counts in a fact, until the game is killed.
func toil() -> void:
	_click("Load")
	_meddle()
	while true:
		var state: Dictionary = await NpcTasks.call_tool("set_player_state")
		_see("tally", {"chores": state.facts.chores, "pid": NpcTasks.link.get_process_id()})
		if NpcTasks.quests.is_empty():
			await _talk("Ash")
			if not _button("I'll do it"):
				await _press("Have you any work")
			await _press("I'll do it")
		_click("Rat")
		_village.bag.flour = _village.bag.get("flour", 0) + 1
		_village.bag.picked = _village.bag.get("picked", 0) + 1
		await _talk("Ash")
		await _press("It's done")


func _meddle() -> void:
	while true:
		await get_tree().create_timer(randf() * 0.2).timeout
		await _village.save_slot()
		if randf() < 0.03:
			get_tree().create_timer(randf() * 0.1).timeout.connect(_kill_server)


func _kill_server() -> void:
	if NpcTasks.link.has_method("get_process_id") and NpcTasks.link.get_process_id():
		OS.kill(NpcTasks.link.get_process_id())
		_see("server killed")


func _click(button: String) -> void:
	_village.get_node(button).pressed.emit()


func _talk(npc: String) -> void:
	_click(npc)
	await NpcTasks.answered


func _button(label: String) -> Button:
	for button: Button in _box.find_children("", "Button", true, false):
		if button.text.begins_with(label):
			return button
	return null


func _press(label: String) -> void:
	if not _button(label):
		_see("no button: " + label)
		get_tree().quit(1)
	else:
		_button(label).pressed.emit()
	await NpcTasks.answered


func _see(moment: String, more := {}) -> void:
	var words := func(part: Node) -> String: return part.text if "text" in part else ""
	var seen := {
		"moment": moment,
		"bag": _village.bag,
		"log": _village.get_node("QuestLog").text,
		"box": "\n".join(_box.find_children("", "Control", true, false).map(words)),
		"gate": _village.get_node("Gate").visible,
		"trouble": _village.get_node("Trouble").text,
		"heard": _heard,
	}
	print(JSON.stringify(seen.merged(more)))
