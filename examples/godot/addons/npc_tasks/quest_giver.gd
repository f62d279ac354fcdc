class_name QuestGiver
extends Node
## One NPC of the world. Call [method talk] when the player addresses them.

## The NPC has answered. [param reply] has the rest, such as their emotion and offer.
signal spoke(speech: String, reply: Dictionary)
## What the player can answer. Show each one's label, and pass the one pressed to [method choose].
signal choices_offered(choices: Array)
## One of this NPC's quests has begun or moved on.
signal progressed(quest: Dictionary)
## One of this NPC's quests is finished. This is for a sound or an animation: move the goods on
## [signal NpcTasksClient.paid], which also comes when this node is not in the tree.
signal paid(rewards: Dictionary, handed_in: Dictionary)
## One of this NPC's quests has reached an ending that has a [code]signal[/code].
signal signalled(text: String)

## The NPC's id in the world, or their name if they have none.
@export var npc := ""

var _seen: Array = []

@onready var _tasks: NpcTasksClient = get_node("/root/NpcTasks")


func _ready() -> void:
	_tasks.answered.connect(_on_answered)
	_tasks.quests_changed.connect(_on_quests_changed)
	_tasks.quest_finished.connect(_on_quest_finished)


## Opens the conversation.
func talk() -> void:
	await _tasks.converse(npc)


## Presses one of [signal choices_offered].
func choose(choice: Dictionary) -> void:
	await _tasks.converse(npc, {"choice": choice.choice})


## Says what the player typed, which needs a server with a model to be understood.
func say(text: String) -> void:
	await _tasks.converse(npc, {"text": text})


func _on_answered(who: String, reply: Dictionary) -> void:
	if who == npc and reply:
		spoke.emit(reply.speech, reply)
		choices_offered.emit(reply.choices)


func _on_quests_changed() -> void:
	var before := _seen
	_seen = _tasks.quests.filter(_is_mine)
	for quest: Dictionary in _seen:
		if quest not in before:
			progressed.emit(quest)


func _on_quest_finished(payout: Dictionary) -> void:
	if _is_mine(payout):
		paid.emit(
			NpcTasksClient.counts_of(payout.rewards), NpcTasksClient.counts_of(payout.handed_in)
		)
		if payout.get("signal"):
			signalled.emit(payout["signal"])


func _is_mine(quest: Dictionary) -> bool:
	return npc.nocasecmp_to(str(quest.get("giver_id", quest.giver))) == 0
