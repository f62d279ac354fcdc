extends "link.gd"
## Calls a server over HTTP.

var url := ""
var token := ""

var _http := HTTPRequest.new()


func _init() -> void:
	_http.timeout = TIMEOUT_SECONDS
	_http.use_threads = not OS.has_feature("web")
	add_child(_http)


func exchange(request: Dictionary) -> Dictionary:
	var headers := PackedStringArray(["Content-Type: application/json", "Accept: application/json"])
	if token:
		headers.append("Authorization: Bearer " + token)
	cause = "%s does not answer." % url
	if _http.request(url, headers, HTTPClient.METHOD_POST, JSON.stringify(request)) != OK:
		return {}
	var response: Array = await _http.request_completed
	if response[0] != HTTPRequest.RESULT_SUCCESS:
		return {}
	var body: String = response[3].get_string_from_utf8()
	cause = "%s answered %d: %s" % [url, response[1], body.left(400)]
	return parse(body) if response[1] == HTTPClient.RESPONSE_OK else {}
