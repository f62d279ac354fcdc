"""Model-labelled sentences."""

import pytest

from mcp_npc_tasks.converse.rules.speech import find_claim


@pytest.mark.parametrize(
    "claim",
    [
        "The quest has been published.",
        "**Quest accepted!**",
        "No problem, the job’s yours.",
        'The task "Rope for Odo" is now active.',
        "I've confirmed the quest, so don't dawdle.",
        "It's in your journal.",
        "I have added it to your quest log.",
        "You're hired!",
        "You have accepted the quest.",
        "任务已经正式发布。",
        "任务「清剿芦苇荡」已确认！",
        "没问题，这活儿就交给你了。",
        "我已为你登记了这个委托。",
    ],
)
def test_an_announcement_is_found_among_other_speech(claim):
    assert find_claim(f"Are you ready? {claim} Off you go.") == claim.replace("*", "")


@pytest.mark.parametrize(
    "speech",
    [
        "I have a quest for you: clear the Crab Flats for 20,000 gold.",
        "Say yes and the job is yours.",
        "The job is yours if you want it.",
        "Once the quest is confirmed, you may go.",
        "The quest is not confirmed yet.",
        "No quest has been published.",
        "There is nothing in your journal.",
        "Is the quest accepted?",
        "只要你点头，这任务就交给你了。",
        "任务还没有发布。",
        "我这里没有已确认的任务。",
        "任务已发布了吗",
    ],
)
def test_an_offer_a_question_or_a_denial_is_no_claim(speech):
    assert find_claim(speech) is None


def test_the_limits_that_the_manual_gives_as_examples():
    assert find_claim("Then it's settled. Off you go!") is None
    assert find_claim("The quest is yours, so come back when it's done.") is None
    assert find_claim("The job is yours. If you want it, that is.") == "The job is yours."
