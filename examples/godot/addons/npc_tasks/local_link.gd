extends "link.gd"
## Runs the server as a child of the game, and starts it again if it has died.
##
## Pipes are used only from threads. One that does not block may take half of a long message.

# Each run has a database of its own, so two copies of a game cannot undo each other's quests.
# What lasts is in the game's saves.
const DATABASES = "user://npc_tasks"
const LEFTOVERS_KEPT_SECONDS = 24 * 3600
const CHUNK = 65536
const LOG_KEPT = 4000
const HELLO = {
	"jsonrpc": "2.0",
	"id": 0,
	"method": "initialize",
	"params":
	{
		"protocolVersion": "2025-06-18",
		"capabilities": {},
		"clientInfo": {"name": "godot", "version": "1"},
	},
}
const READY = '{"jsonrpc": "2.0", "method": "notifications/initialized"}\n'

var command_line: PackedStringArray

var _database := Crypto.new().generate_random_bytes(8).hex_encode() + ".sqlite"
var _server := {}
var _starter := Thread.new()
var _talker := Thread.new()
var _logger := Thread.new()


func _init() -> void:
	may_retry = false  # until a server has shown that it can start
	DirAccess.make_dir_recursive_absolute(DATABASES)
	_remove_databases()


func _exit_tree() -> void:
	if _starter.is_started():
		_server = _starter.wait_to_finish()
	_stop()
	_remove_databases()


func exchange(request: Dictionary) -> Dictionary:
	if not _server:
		OS.set_environment("NPC_TASKS_GAME_PID", str(OS.get_process_id()))
		_starter.start(_start)
		while _starter.is_alive():
			await get_tree().process_frame
		_server = _starter.wait_to_finish()
		if not _server:
			cause = "%s could not be started. Check npc_tasks/command." % command_line[0]
			return {}
		_logger.start(_read_log.bind(_server.stderr))
		if not await _ask(HELLO):
			return {}
		may_retry = true
		return await _ask(request, READY)
	return await _ask(request)


## The server's process id, or 0 if it is not running.
func get_process_id() -> int:
	return _server.get("pid", 0)


func _start() -> Dictionary:
	var folder := ProjectSettings.globalize_path(DATABASES)
	var own := PackedStringArray(["--db", folder.path_join(_database)])
	return OS.execute_with_pipe(command_line[0], command_line.slice(1) + own)


# This run's, and those that killed games have left.
func _remove_databases() -> void:
	var long_ago := Time.get_unix_time_from_system() - LEFTOVERS_KEPT_SECONDS
	var files := DirAccess.get_files_at(DATABASES)
	var in_use := {}
	for file in files:
		if FileAccess.get_modified_time(DATABASES.path_join(file)) > long_ago:
			in_use[file.get_slice(".", 0)] = not file.begins_with(_database)
	for file in files:
		if not in_use.get(file.get_slice(".", 0)):
			DirAccess.remove_absolute(DATABASES.path_join(file))


func _ask(request: Dictionary, preface := "") -> Dictionary:
	var deadline := Time.get_ticks_msec() + TIMEOUT_SECONDS * 1000
	_talker.start(_talk.bind(_server.stdio, request, preface))
	while _talker.is_alive() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	var is_late := _talker.is_alive()
	var answer: Dictionary = {} if is_late else _talker.wait_to_finish()
	if not answer:
		var what := "does not answer" if is_late else "has stopped"
		cause = "The quest server (%s) %s. %s" % [command_line[0], what, _stop()]
	return answer


# Returns the end of the server's log. A kill is safe: all that it has answered is on disk.
func _stop() -> String:
	if not _server:
		return ""
	if OS.is_process_running(_server.pid):
		OS.kill(_server.pid)
	_server.stdio.close()  # ends the server proper, if the command was only its launcher
	_server = {}
	if _talker.is_started():
		_talker.wait_to_finish()
	return _logger.wait_to_finish() if _logger.is_started() else ""


func _talk(pipe: FileAccess, request: Dictionary, preface: String) -> Dictionary:
	pipe.store_buffer((preface + JSON.stringify(request) + "\n").to_utf8_buffer())
	var unread := PackedByteArray()
	var chunk := pipe.get_buffer(CHUNK)
	while chunk:
		var end := chunk.find(10)
		if end < 0:
			unread.append_array(chunk)
			chunk = pipe.get_buffer(CHUNK)
			continue
		var message := parse((unread + chunk.slice(0, end)).get_string_from_utf8())
		if message.has("result") or message.has("error"):
			return message
		unread.clear()
		chunk = chunk.slice(end + 1) if end + 1 < chunk.size() else pipe.get_buffer(CHUNK)
	return {}


# A full pipe would stop the server, so its log goes to the game's all the time.
func _read_log(pipe: FileAccess) -> String:
	var kept := PackedByteArray()
	var chunk := pipe.get_buffer(CHUNK)
	while chunk:
		print(chunk.get_string_from_utf8().strip_edges())
		kept = (kept + chunk).slice(-LOG_KEPT)
		chunk = pipe.get_buffer(CHUNK)
	return kept.get_string_from_utf8().strip_edges()
