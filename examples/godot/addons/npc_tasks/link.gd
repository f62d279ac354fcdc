@abstract
extends Node
## A way to the server, which carries one JSON-RPC request at a time.

## How long an answer may take, which allows for a slow model and a slow first start.
const TIMEOUT_SECONDS = 90.0

## Why the last request got no answer.
var cause := ""
## False if the last request failed in a way that a second try would not mend.
var may_retry := true

## The server's answer, or an empty dictionary if there was none.
@abstract func exchange(request: Dictionary) -> Dictionary


## The JSON object in this text, or an empty one.
static func parse(text: String) -> Dictionary:
	var json := JSON.new()
	return _with_integers(json.data) if json.parse(text) == OK and json.data is Dictionary else {}


# Godot reads every number as a float, and would show a count as "3.0".
static func _with_integers(value: Variant) -> Variant:
	if value is Array:
		return value.map(_with_integers)
	if value is Dictionary:
		for key: String in value:
			value[key] = _with_integers(value[key])
	return int(value) if value is float and value == floorf(value) else value
