from tussle.site.models.communities import Character, Community, FreeRoll, Member, Role, Rules
from tussle.site.models.fights import Bout, Matter, Seat, Step
from tussle.site.models.people import Account, ApiToken, Invitation, Tally

__all__ = [
    "Account",
    "ApiToken",
    "Bout",
    "Character",
    "Community",
    "FreeRoll",
    "Invitation",
    "Matter",
    "Member",
    "Role",
    "Rules",
    "Seat",
    "Step",
    "Tally",
]
