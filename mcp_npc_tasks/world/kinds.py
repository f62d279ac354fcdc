"""The fixed ids that every world shares. A world decides what they are called."""

from enum import StrEnum


class Difficulty(StrEnum):
    """Easiest first."""

    EASY = "easy"
    ADVENTURE = "adventure"
    BRUTAL = "brutal"
    HELL = "hell"

    @classmethod
    def at(cls, rank: int, count: int) -> "Difficulty":
        """The one that stands for the difficulty of this rank, in a world that has `count`."""
        return list(cls)[rank * len(cls) // count]


class Kind(StrEnum):
    """What an item is. All but the last three are also the reward types."""

    GOLD = "gold"
    XP = "xp"
    MEDICINE = "medicine"
    AMMO = "ammo"
    K_POINTS = "k_points"
    SKILL_POINTS = "skill_points"
    UPGRADE_STONE = "upgrade_stone"
    PET_STONE = "pet_stone"
    MATERIAL = "material"
    FOOD = "food"
    WEAPON = "weapon"
    ARMOR = "armor"
    MOD = "mod"
    INGREDIENT = "ingredient"
    INTEL = "intel"
    OTHER = "other"

    @property
    def reward_type(self) -> "Kind | None":
        if self is Kind.INGREDIENT:
            return Kind.MATERIAL
        return None if self in (Kind.INTEL, Kind.OTHER) else self


class Role(StrEnum):
    SENIOR = "senior"
    MERCHANT = "merchant"
    ORDINARY = "ordinary"
    SCHOLAR = "scholar"


CURRENCIES = (Kind.GOLD, Kind.XP, Kind.K_POINTS, Kind.SKILL_POINTS)
EQUIPMENT = (Kind.WEAPON, Kind.ARMOR)
REGULAR_REWARDS = (Kind.GOLD, Kind.XP)
OPTIONAL_REWARDS = tuple(k for k in Kind if k.reward_type is k and k not in REGULAR_REWARDS)
