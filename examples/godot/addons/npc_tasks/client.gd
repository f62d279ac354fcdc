class_name NpcTasksClient
extends Node
## The autoload NpcTasks: keeps the game in step with the quest server.
##
## Calls go out one at a time, behind all that the player did before them, and each is safe to
## send again. No method blocks a frame.

## A quest is finished. Each dictionary holds counts by item id. Apply both before you return.
signal paid(rewards: Dictionary, handed_in: Dictionary)
## An ending with a [code]signal[/code] was reached. It comes once, right after [signal paid].
signal signalled(text: String)
## All that the server says of a finished quest, such as its title, giver and ending.
signal quest_finished(payout: Dictionary)
## [member quests] has changed.
signal quests_changed
## An NPC has answered, with a reply of the tool [code]converse[/code].
signal answered(npc: String, reply: Dictionary)
## The server cannot start, does not answer or has refused something. No deed or pay is lost.
signal failed(cause: String)

const Link = preload("link.gd")
const LocalLink = preload("local_link.gd")
const RemoteLink = preload("remote_link.gd")
const Settings = preload("settings.gd")

const TRIES = 3
const LOOK_MSEC = 250
const PAUSE_AFTER_FAILURE_MSEC = 30_000
# What the server takes in one call.
const MOST_DEEDS = 200
const MOST_REPORTS = 5

## Returns what the player holds, as counts by item id. Quests that ask for goods need it.
var inventory := Callable()
## The player's level, if the game has levels.
var level := 0
## For a remote server: who is playing, and a token with the role [code]host[/code].
var player := ""
var token := ""
## The quests in hand, as the tool [code]get_journal[/code] lists them.
var quests: Array[Dictionary] = []
## The way to the server.
var link: Link

var _outbox: Array = []  # reports that the server has not acknowledged
var _open_deeds: Array = []  # of the newest report, until it may have been sent
var _last_paid := 0
var _to_load := {}  # arguments of load_player, until it has succeeded
var _game := 0  # counts loads, so that an answer meant for an earlier game is dropped
var _items := {}  # each item that was ever held, at 0: a currency changes only if it is listed
var _known := 0  # a hash of what the server was last told, or 0 if it must be asked again
var _next_look := 0.0
var _tickets := 0
var _serving := 0


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	if Settings.value_of("url"):
		link = RemoteLink.new()
		link.url = Settings.value_of("url")
		_next_look = INF  # the game has yet to say who is playing, and what they were paid
	else:
		link = LocalLink.new()
		link.command_line = Settings.command_line()
	add_child(link)


func _process(_delta: float) -> void:
	if _serving == _tickets and Time.get_ticks_msec() >= _next_look:
		_next_look = Time.get_ticks_msec() + LOOK_MSEC
		if _outbox or _known != _fingerprint(_state()):
			_in_turn(_sync)


## Starts over, with no quests.
func new_game() -> void:
	_begin({"new_game": true}, [], 0)


## Goes back to what [method save_game] returned. Restore the inventory in the same frame.
func load_game(save: String) -> void:
	var saved := Link.parse(save)
	# The server refuses a save that is not whole, and then nothing is paid until the next load.
	_begin({"save": saved.get("server", {})}, saved.get("outbox", []), saved.get("last_paid", 0))


## Returns text to write in one piece with the inventory as it is then, or "" after a failure.
func save_game() -> String:
	var reply := await call_tool("save_player")
	if not reply:
		return ""
	return JSON.stringify({"server": reply.save, "outbox": _outbox, "last_paid": _last_paid})


## Reports a deed, such as [code]report("defeat", "rat")[/code].
func report(action: String, target: String, count := 1) -> void:
	if _open_deeds.is_empty() or _open_deeds.size() == MOST_DEEDS:
		_open_deeds = []
		_outbox.append({"event_id": _random_id(), "did": _open_deeds, "skip_unknown": true})
	_open_deeds.append({"action": action, "target": target, "count": count})


## Takes one turn with an NPC. [param said] has a [code]choice[/code], a [code]text[/code] or
## neither. Returns the reply, which is empty after a failure.
func converse(npc: String, said := {}) -> Dictionary:
	var reply := await _in_turn(_sync.bind(said.merged({"npc": npc})))
	answered.emit(npc, reply.get("turn", {}))
	return reply.get("turn", {})


## Calls any other tool. Returns the reply, which is empty after a failure or a refusal.
func call_tool(tool: String, arguments := {}) -> Dictionary:
	var job := func() -> Dictionary:
		if not await _sync():
			return {}
		_known = 0
		return await _call(tool, arguments, _random_id())
	return await _in_turn(job)


func _begin(to_load: Dictionary, outbox: Array, last_paid: int) -> void:
	_game += 1
	_to_load = to_load
	_outbox = outbox
	_open_deeds = []
	_last_paid = last_paid
	_known = 0
	_next_look = 0
	_show([])


func _in_turn(job: Callable) -> Dictionary:
	var ticket := _tickets
	var game := _game
	_tickets += 1
	await get_tree().process_frame  # lets the caller's own frame finish setting things up
	while _serving != ticket:
		await get_tree().process_frame
	var reply: Dictionary = await job.call() if game == _game else {}
	_serving += 1
	return reply if game == _game else {}


func _sync(turn := {}) -> Dictionary:
	var game := _game
	if _to_load:
		if not await _call("load_player", _to_load):
			return {}
		_to_load = {}
	var key := _random_id()
	var reply := {}
	while game == _game:
		_open_deeds = []
		var state := _state()
		var fingerprint := _fingerprint(state)
		var sent := {"after": _last_paid, "reports": _outbox.slice(0, MOST_REPORTS)}
		var is_last := _outbox.size() <= MOST_REPORTS
		if is_last:
			sent.merge({"state": state if state else null, "turn": turn if turn else null})
		_known = 0
		reply = await _call("sync_player", sent, key)
		if not reply:
			break
		_outbox = _outbox.slice(sent.reports.size())
		_next_look = Time.get_ticks_msec() + LOOK_MSEC
		_apply(reply)
		if reply.has("turn") or (is_last and not reply.again):
			_known = fingerprint if game == _game and not reply.again else 0
			break
	return reply


func _apply(reply: Dictionary) -> void:
	var game := _game
	for rejection: Dictionary in reply.get("rejected", []):
		if rejection.path.begins_with("turn"):
			_fail(rejection.reason)
		elif not rejection.path.begins_with("state.inventory"):  # a game has more items than quests
			push_warning("NPC Tasks: " + rejection.reason)
	for payout: Dictionary in reply.payouts:
		_last_paid = payout.id
		paid.emit(counts_of(payout.rewards), counts_of(payout.handed_in))
		if payout.get("signal"):
			signalled.emit(payout["signal"])
		quest_finished.emit(payout)
		if game != _game:  # a listener has loaded another game
			return
	_show(reply.quests)


func _show(latest: Array) -> void:
	if latest != quests:
		quests.assign(latest)
		quests_changed.emit()


func _call(tool: String, arguments: Dictionary, key := "") -> Dictionary:
	var meta := {
		"npc-tasks/role": "host",
		"npc-tasks/lang": _language(),
		"npc-tasks/player": player if player else null,
		"npc-tasks/idempotency_key": key if key else null,
	}
	var params := {"name": tool, "arguments": arguments, "_meta": meta}
	var request := {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
	var game := _game
	var cause := ""
	if link is RemoteLink:
		link.token = token
	for attempt in TRIES:
		if attempt:
			await get_tree().create_timer(attempt * 0.25, true, false, true).timeout
		var answer: Dictionary = await link.exchange(request.duplicate(true))
		var reply: Dictionary = answer.get("result", {}).get("structuredContent", {})
		if game != _game:
			return {}
		if reply and not answer.result.get("isError"):
			return reply
		cause = reply.get("message", answer.get("error", {}).get("message", link.cause))
		if not link.may_retry or (reply and reply.status != "unavailable"):
			break
	_next_look = Time.get_ticks_msec() + PAUSE_AFTER_FAILURE_MSEC
	_fail(cause)
	return {}


func _fail(cause: String) -> void:
	push_error("NPC Tasks: " + cause)
	failed.emit(cause)


func _state() -> Dictionary:
	var state := {"level": level} if level else {}
	if inventory.is_valid():
		var held: Dictionary = inventory.call()
		var lines := []
		for item: Variant in held:
			_items[item] = 0
		for item: Variant in _items:
			lines.append({"item_name": item, "count": maxi(0, held.get(item, 0))})
		state.merge({"inventory": lines, "clear_inventory": true, "skip_unknown": true})
	return state


func _fingerprint(state: Dictionary) -> int:
	return hash([state, _language()])


func _language() -> String:
	return TranslationServer.get_locale().get_slice("@", 0).replace("_", "-")


## Lines of goods from the server, as counts by item id, or by name where there is no id.
static func counts_of(lines: Array) -> Dictionary:
	var counts := {}
	for line: Dictionary in lines:
		var item: String = line.get("item_id", line.item_name)
		counts[item] = counts.get(item, 0) + line.count
	return counts


static func _random_id() -> String:
	return Crypto.new().generate_random_bytes(12).hex_encode()
