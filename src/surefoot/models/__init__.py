"""Text and decision models behind two small protocols.

Importing this package loads no provider's client. That waits for the first request.
"""

from surefoot.models.decision import Choice, DecisionModel, YesNo
from surefoot.models.failover import RetryPolicy
from surefoot.models.roles import Models, configured
from surefoot.models.structured import ask_json
from surefoot.models.text import (
    Image,
    Message,
    Reply,
    TextModel,
    Tool,
    ToolCall,
    ToolResult,
    User,
    dump_messages,
    load_messages,
)
from surefoot.models.usage import Usage

__all__ = [
    "Choice",
    "DecisionModel",
    "Image",
    "Message",
    "Models",
    "Reply",
    "RetryPolicy",
    "TextModel",
    "Tool",
    "ToolCall",
    "ToolResult",
    "Usage",
    "User",
    "YesNo",
    "ask_json",
    "configured",
    "dump_messages",
    "load_messages",
]
