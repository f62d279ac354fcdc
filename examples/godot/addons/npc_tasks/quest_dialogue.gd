class_name QuestDialogue
extends PanelContainer
## A plain dialogue box, which opens when any NPC answers. It takes its look from the theme.

## The player has left the conversation.
signal closed

## Shows a field for the player's own words, for a server with a model.
@export var allow_typing := false

var _npc := ""
var _is_waiting := false
var _speaker := Label.new()
var _speech := Label.new()
var _buttons := VBoxContainer.new()
var _typed := LineEdit.new()

@onready var _tasks: NpcTasksClient = get_node("/root/NpcTasks")


func _ready() -> void:
	hide()
	var column := VBoxContainer.new()
	var scroll := ScrollContainer.new()
	for part: Control in [_speaker, _speech, _buttons, _typed]:
		column.add_child(part)
	column.size_flags_horizontal = SIZE_EXPAND_FILL
	scroll.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	scroll.follow_focus = true
	scroll.custom_minimum_size = Vector2(320, 160)
	scroll.add_child(column)
	add_child(scroll)
	_speaker.theme_type_variation = &"HeaderMedium"
	_speech.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_typed.visible = allow_typing
	_typed.max_length = 500
	_typed.text_submitted.connect(func(text: String) -> void: _send({"text": text}))
	_tasks.answered.connect(_on_answered)


func close() -> void:
	hide()
	closed.emit()


func _on_answered(npc: String, reply: Dictionary) -> void:
	var has_left := _is_waiting and not visible
	_is_waiting = false
	if has_left:
		return
	_npc = npc
	_speaker.text = reply.get("npc", "")
	_speech.text = reply.get("speech", "There is no answer. Try again later.")
	for button in _buttons.get_children():
		_buttons.remove_child(button)
		button.queue_free()
	for choice: Dictionary in reply.get("choices", []):
		_add_button(choice.label, _send.bind({"choice": choice.choice}))
	_add_button("Goodbye.", close)
	show()
	var first: Control = _typed if allow_typing else _buttons.get_child(0)
	first.grab_focus()


func _add_button(label: String, on_press: Callable) -> void:
	var button := Button.new()
	button.text = label
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	button.pressed.connect(on_press)
	_buttons.add_child(button)


func _send(said: Dictionary) -> void:
	if not _is_waiting:
		_is_waiting = true
		_typed.clear()
		_tasks.converse(_npc, said)
