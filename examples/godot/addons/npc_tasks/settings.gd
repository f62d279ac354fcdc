@tool
extends RefCounted
## The add-on's project settings, and where it finds the world and the server.

const SERVER_FOLDER = "mcp-npc-tasks"
const DEFAULTS = {
	"world": "world",
	"command": ["mcp-npc-tasks"],
	"arguments": [],
	"url": "",
}


static func declare() -> void:
	for key: String in DEFAULTS:
		var path := "npc_tasks/" + key
		ProjectSettings.set_setting(path, value_of(key))
		ProjectSettings.set_initial_value(path, _default_of(key))
		ProjectSettings.set_as_basic(path, true)


static func value_of(key: String) -> Variant:
	return ProjectSettings.get_setting("npc_tasks/" + key, _default_of(key))


## The world's folder, relative to the game's.
static func world_folder() -> String:
	return str(value_of("world")).trim_prefix("res://")


## The program to start, followed by its arguments.
static func command_line() -> PackedStringArray:
	var is_exported := OS.has_feature("template")
	var game := (
		OS.get_executable_path().get_base_dir()
		if is_exported
		else ProjectSettings.globalize_path("res://")
	)
	var program := "mcp-npc-tasks.exe" if OS.has_feature("windows") else "mcp-npc-tasks"
	var shipped := game.path_join(SERVER_FOLDER).path_join(program)
	var line := PackedStringArray(
		[shipped] if FileAccess.file_exists(shipped) else value_of("command")
	)
	line.append_array(["serve", "--toolsets", "converse"])
	line.append_array(["--world", game.path_join(world_folder())])
	return line + PackedStringArray(value_of("arguments"))


static func _default_of(key: String) -> Variant:
	var value: Variant = DEFAULTS[key]
	return PackedStringArray(value) if value is Array else value
