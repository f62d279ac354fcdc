"""From the checks that a model asks for to the figures that are rolled, or to every fault."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from mcp_npc_tasks.errors import Violation
from mcp_npc_tasks.tabletop.arguments import CheckArgument
from mcp_npc_tasks.tabletop.rules import d20, d100
from mcp_npc_tasks.tabletop.rules.d20 import D20Check
from mcp_npc_tasks.tabletop.rules.d100 import D100Check
from mcp_npc_tasks.tabletop.rules.facts import weigh
from mcp_npc_tasks.tabletop.rules.roster import Roster
from mcp_npc_tasks.world.names import unknown_name
from mcp_npc_tasks.world.ruleset.model import Sheet

Check = D20Check | D100Check
FaultStatus = Literal["forbidden", "rule_violation", "needs_clarification"]


@dataclass(frozen=True, slots=True)
class Plan:
    """A check that is ready to roll."""

    player: str
    actor: str
    check: Check
    about: dict[str, str]  # what was tried and why, for the log
    notes: Sequence[str] = ()


def plan_checks(
    roster: Roster, sent: Sequence[CheckArgument]
) -> tuple[list[Plan], list[Violation]]:
    faults: list[Violation] = []
    rolling: set[tuple[str, str]] = set()
    plans = [
        _Planner(roster, check, f"checks.{index}", faults).plan(rolling)
        for index, check in enumerate(sent)
    ]
    return [plan for plan in plans if plan], faults


@dataclass
class _Planner:
    roster: Roster
    sent: CheckArgument
    path: str
    faults: list[Violation]
    notes: list[str] = field(default_factory=list)
    about: dict[str, str] = field(default_factory=dict)

    def plan(self, rolling: set[tuple[str, str]]) -> Plan | None:
        sent, rules, tell = self.sent, self.roster.rules, self.roster.world.tell
        player = self._player()
        actor = self._actor(player)
        if player and actor:
            if (player.id, actor.key) in rolling:
                message = tell("{actor} already has a check.", actor=actor.name)
                fix = tell("Keep the one that matters most.")
                self._fault("rule_violation", "second_check", "player", message, fix)
            rolling.add((player.id, actor.key))
        if rules.dice_system == "none":
            message = tell("This world is played without dice.")
            fix = tell("Leave checks empty and narrate.")
            self._fault("rule_violation", "no_dice", "", message, fix)
            return None
        if sent.kind == "idea" and not (rules.dice_system == "d100" and rules.d100.idea_attribute):
            message = tell("This world has no idea roll.")
            fix = tell("Use kind check.")
            self._fault("rule_violation", "no_idea_roll", "kind", message, fix)
            return None
        check = self._d20(actor) if rules.dice_system == "d20" else self._d100(actor)
        if not (player and actor and check):
            return None
        for key in ("kind", "reason", "dc_reason", "modifier_reason", "advantage_reason"):
            if text := getattr(sent, key):
                self.about[key] = text
        return Plan(player.id, actor.key, check, self.about, self.notes)

    def _d20(self, actor: Sheet | None) -> D20Check | None:
        sent, rules = self.sent, self.roster.rules.d20
        attribute, skill = self._traits(needs_attribute=True)
        opponent, target = self._opponent(actor), sent.target
        helpers = self._helpers(actor) if rules.help else []
        self._unused(difficulty=sent.difficulty != "regular", opponent_skill=sent.opponent_skill)
        self._unused(assist=sent.assist and not rules.help, target=opponent and target)
        if not (actor and attribute):
            return None
        if target and target > rules.max_check_dc and not opponent:
            target = rules.max_check_dc
            self.notes.append("dc_capped")
        weighed = weigh(sent, target - rules.normal_dc if target and not opponent else None)
        self.notes += weighed.notes
        dc, opposing_bonus = None, 0
        if opponent is None:
            dc = target if target and weighed.keeps_dc else rules.normal_dc
        elif sent.kind == "attack":
            dc = d20.defence(rules, opponent)
        else:
            opposing_bonus = d20.attribute_modifier(opponent, attribute)
        if helpers:
            self.about["assist"] = ", ".join(helpers)
            self.notes.append("assisted")
        return D20Check(
            d20.bonuses(rules, actor, attribute, skill, weighed.modifier),
            dc,
            d20.helped(weighed.advantage) if helpers else weighed.advantage,
            rules.naturals[sent.kind],
            opposing_bonus,
        )

    def _d100(self, actor: Sheet | None) -> D100Check | None:
        sent, rules = self.sent, self.roster.rules.d100
        self._unused(target=sent.target, assist=sent.assist)
        if sent.kind == "idea":
            trait = self.about["attribute"] = rules.idea_attribute or ""
            self._unused(attribute=sent.attribute, skill=sent.skill)
        else:
            attribute, skill = self._traits(needs_attribute=False)
            trait = skill or attribute or ""
        opposing_value = self._opposing_value(actor, trait)
        graded = sent.difficulty != "regular" and rules.difficulty_levels and not opposing_value
        self._unused(difficulty=sent.difficulty != "regular" and not graded)
        if not (actor and trait):
            return None
        if (value := d100.value_of(rules, actor, trait)) is None:
            tell, known = self.roster.world.tell, ", ".join([*actor.skills, *actor.attributes])
            message = tell("{actor} has no value in {trait}.", actor=actor.name, trait=trait)
            fix = tell("Which of these instead: {known}?", known=known)
            self._fault("needs_clarification", "no_value", "skill", message, fix)
            return None
        weighed = weigh(sent, 1 if graded else None)
        self.notes += weighed.notes
        difficulty = sent.difficulty if graded and weighed.keeps_dc else "regular"
        if weighed.modifier:
            self.about["modifier"] = f"{weighed.modifier:+}"
        value = d100.held(value + weighed.modifier)
        return D100Check(value, difficulty, weighed.advantage, opposing_value)

    def _opposing_value(self, actor: Sheet | None, trait: str) -> int | None:
        sent, rules = self.sent, self.roster.rules
        if sent.kind in ("attack", "idea") or not sent.opponent:
            self._unused(opponent=sent.opponent, opponent_skill=sent.opponent_skill)
            return None
        opponent = self._opponent(actor)
        if name := sent.opponent_skill:
            if not (own := self._skill(name) or self._attribute(name)):
                self._unknown("skill", "opponent_skill", name, rules.skills)
                return None
            trait = self.about["opponent_skill"] = own
        value = d100.value_of(rules.d100, opponent, trait) if opponent else None
        if value is None:
            self.notes.append("opponent_lacks_value")
            return None
        return d100.held(value)

    def _player(self) -> Sheet | None:
        if (player := self.roster.player(self.sent.player)) is None:
            message, fix = self.roster.not_seated(self.sent.player)
            self._fault("forbidden", "unknown_player", "player", message, fix)
        return player

    def _actor(self, player: Sheet | None) -> Sheet | None:
        if not (name := self.sent.actor):
            return player
        actor, tell = self.roster.ally(name), self.roster.world.tell
        if actor and (actor.side == "companion" or actor is player):
            return actor
        if actor or name.startswith("player:"):
            message = tell("Nobody acts for another player.")
            fix = tell("Leave actor out, or name a companion.")
            self._fault("forbidden", "other_player_as_actor", "actor", message, fix)
        else:
            self._unknown("actor", "actor", name, (sheet.key for sheet in self.roster.allies))
        return None

    def _attribute(self, name: str) -> str | None:
        """In a d100 world, a stat that may be checked passes as an attribute."""
        rules = self.roster.rules
        if found := rules.attributes.find(name):
            return found.name
        stat = rules.stats.find(name) if rules.dice_system == "d100" else None
        return stat.name if stat and stat.name in rules.d100.stat_checks else None

    def _skill(self, name: str) -> str | None:
        found = self.roster.rules.skills.find(name)
        return found.name if found else None

    def _traits(self, *, needs_attribute: bool) -> tuple[str | None, str | None]:
        """The attribute and the skill, whichever field each was sent in."""
        sent, rules, earlier = self.sent, self.roster.rules, len(self.faults)
        attribute = self._attribute(sent.attribute) if sent.attribute else None
        skill = self._skill(sent.skill) if sent.skill else None
        stray_skill = stray_attribute = None
        if sent.attribute and not (attribute or (stray_skill := self._skill(sent.attribute))):
            self._unknown("attribute", "attribute", sent.attribute, rules.attributes)
        if sent.skill and not (skill or (stray_attribute := self._attribute(sent.skill))):
            self._unknown("skill", "skill", sent.skill, rules.skills)
        if stray_skill:
            self.notes.append("unused_attribute" if skill else "attribute_moved_to_skill")
        if stray_attribute:
            self.notes.append("unused_skill" if attribute else "skill_moved_to_attribute")
        attribute, skill = attribute or stray_attribute, skill or stray_skill
        if len(self.faults) == earlier and not attribute and (needs_attribute or not skill):
            tell, known = self.roster.world.tell, ", ".join(rules.attributes)
            message = tell("The check needs an attribute.")
            fix = tell("Which attribute is tested: {known}?", known=known)
            self._fault("needs_clarification", "missing_attribute", "attribute", message, fix)
        self.about |= {k: v for k, v in (("attribute", attribute), ("skill", skill)) if v}
        return attribute, skill

    def _opponent(self, actor: Sheet | None) -> Sheet | None:
        if not (name := self.sent.opponent):
            return None
        roster, opponent = self.roster, self.roster.opponent(name)
        if opponent is None or opponent is actor:
            others = [sheet.name for sheet in roster.allies if sheet is not actor]
            among = [*roster.rules.npcs, *roster.world.npcs, *others]
            self._unknown("opponent", "opponent", name, among)
            return None
        self.about["opponent"] = opponent.key
        return opponent

    def _helpers(self, actor: Sheet | None) -> list[str]:
        helpers = []
        for index, name in enumerate(self.sent.assist):
            if (helper := self.roster.ally(name)) is None:
                among = (sheet.name for sheet in self.roster.allies if sheet is not actor)
                self._unknown("helper", f"assist.{index}", name, among)
            elif helper is actor or helper.key == self.about.get("opponent"):
                self.notes.append("helper_not_counted")
            else:
                helpers.append(helper.key)
        return helpers

    def _unused(self, **sent: object) -> None:
        self.notes += [f"unused_{key}" for key, given in sent.items() if given]

    def _unknown(self, noun: str, key: str, name: str, among: Iterable[str]) -> None:
        fault = unknown_name(self.roster.world.language, noun, among, key, name)
        self._fault("needs_clarification", fault.code, key, fault.message, fault.fix)

    def _fault(self, status: FaultStatus, code: str, key: str, message: str, fix: str) -> None:
        self.faults.append(Violation(code, key, message, fix, status).under(self.path))
