@tool
extends EditorExportPlugin
## Copies the world and the server beside an exported game, since neither works inside its pack.

const Settings = preload("settings.gd")


func _get_name() -> String:
	return "NpcTasks"


func _export_begin(_features: PackedStringArray, _debug: bool, path: String, _flags: int) -> void:
	if Settings.value_of("url"):
		return
	var project := ProjectSettings.globalize_path("res://")
	var beside := (path if path.is_absolute_path() else project.path_join(path)).get_base_dir()
	for folder: String in [Settings.world_folder(), Settings.SERVER_FOLDER]:
		var from := project.path_join(folder).simplify_path()
		var to := beside.path_join(folder).simplify_path()
		if not DirAccess.dir_exists_absolute(from):
			_complain("%s is missing, so this export will have no quests." % from)
		elif from != to:
			_copy(from, to)


func _copy(from: String, to: String) -> void:
	DirAccess.make_dir_recursive_absolute(to)
	var folder := DirAccess.open(from)
	folder.include_hidden = true
	for file in folder.get_files():
		var source := from.path_join(file)
		var mode := -1 if OS.has_feature("windows") else FileAccess.get_unix_permissions(source)
		if DirAccess.copy_absolute(source, to.path_join(file), mode) != OK:
			_complain("%s could not be copied to %s." % [source, to])
	for inner in folder.get_directories():
		_copy(from.path_join(inner), to.path_join(inner))


func _complain(message: String) -> void:
	get_export_platform().add_message(
		EditorExportPlatform.EXPORT_MESSAGE_WARNING, "NPC Tasks", message
	)
