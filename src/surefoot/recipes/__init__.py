"""Record once, replay with no model, heal when the site changes.

from_session(tab.session, {"email": "ada@example.com"}).save("signup.json")
run = await replay(tab, Recipe.load("signup.json"), {"email": "bo@example.com"}, heal=True)
"""

from surefoot.recipes.format import Recipe
from surefoot.recipes.recording.saving import from_session
from surefoot.recipes.replaying.replay import Replay
from surefoot.recipes.replaying.running import replay
from surefoot.recipes.results import Difference, Failure, Repair, Run

__all__ = ["Difference", "Failure", "Recipe", "Repair", "Replay", "Run", "from_session", "replay"]
