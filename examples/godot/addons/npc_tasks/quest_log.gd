class_name QuestLog
extends Label
## A plain list of the quests in hand. It takes its look from the theme.

@onready var _tasks: NpcTasksClient = get_node("/root/NpcTasks")


func _ready() -> void:
	_tasks.quests_changed.connect(_refresh)
	_refresh()


func _refresh() -> void:
	var lines := PackedStringArray()
	for quest in _tasks.quests:
		lines.append(quest.title)
		for step: Dictionary in quest.objectives:
			var deed := tr(step.kind.capitalize())
			lines.append(
				"    %s %s  %d/%d" % [deed, step.name, mini(step.have, step.need), step.need]
			)
		if quest.ready:
			lines.append("    " + tr("Go to %s") % quest.finish_npc)
	text = "\n".join(lines)
