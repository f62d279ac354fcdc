@tool
extends EditorPlugin
## Adds the NpcTasks autoload, the project settings and the step of an export.

const Settings = preload("settings.gd")
const Export = preload("export.gd")

var _export := Export.new()


func _enter_tree() -> void:
	Settings.declare()
	add_export_plugin(_export)


func _exit_tree() -> void:
	remove_export_plugin(_export)


func _enable_plugin() -> void:
	add_autoload_singleton("NpcTasks", "res://addons/npc_tasks/client.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton("NpcTasks")
