"""A model that carries out a whole task, and has to prove that it did.

agent = Agent("Order one Sencha", model="anthropic:claude-sonnet-5-5", start_url="https://shop.example")
result = await agent.run()
"""

from surefoot.agent.agent import Agent
from surefoot.agent.custom_tools import Context, tool
from surefoot.agent.limits import Limits
from surefoot.agent.results import Progress, Result
from surefoot.agent.text_extraction import extract

__all__ = ["Agent", "Context", "Limits", "Progress", "Result", "extract", "tool"]
