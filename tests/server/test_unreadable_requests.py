import json

from tests.support import run_cli

UNREADABLE = {
    "recursion limit": "[" * 100_000 + "]" * 100_000,
    "out of range": "9" * 5000,
    "hex escape": '"cut \\ud83d"',
    "expected value": '{"id":99,"text":"\\"}]","a":oops}',
}


def test_a_request_that_cannot_be_parsed_is_answered_under_its_id_with_the_cause(sqlite_db):
    requests = [
        f'{{"method":"tools/call","params":{{"name":"talk_to_npc","arguments":{{"npc":{value}}}}},'
        f'"jsonrpc":"2.0","id":"{cause}"}}'
        for cause, value in UNREADABLE.items()
    ]
    sent = "\n".join([*requests, "", '"' + '\\"' * 100_000, ""])
    done = run_cli("serve", "--db", sqlite_db, stdin=None, input=sent)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert [answer["id"] for answer in answers] == list(UNREADABLE)
    assert all(answer["id"] in answer["error"]["message"] for answer in answers), answers
    created = f"INFO Created a new, empty database at {sqlite_db}\n"
    assert (done.returncode, done.stderr) == (0, created)
