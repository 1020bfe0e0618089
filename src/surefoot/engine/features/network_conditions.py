"""The one list of rules by which a tab's network is slowed or cut, for emulation and the origin policy alike."""

from collections.abc import Iterator

from surefoot.cdp.connection import Json
from surefoot.engine.values.conditions import NETWORKS
from surefoot.policy.origins import EVERY_SOCKET, OriginPolicy


def network_commands(origins: OriginPolicy, network: str, *, sockets: bool = True) -> Iterator[tuple[str, Json]]:
    """What emulates `network`, or none if that is empty. Each replaces the rules before it, so it has the policy's."""
    if origins.active or not sockets:
        rules = network_rules(origins, network, sockets=sockets)
        yield "Network.emulateNetworkConditionsByRule", {"matchedNetworkConditions": rules}
        yield "Network.overrideNetworkState", _conditions(network)
    else:
        yield "Network.emulateNetworkConditions", _conditions(network)


def network_rules(origins: OriginPolicy, network: str = "", *, sockets: bool = True) -> list[Json]:
    """No interception sees a socket's handshake. So for the addresses that are refused, the network is off."""
    rules = [*(origins.socket_rules() if sockets else [(EVERY_SOCKET, False)]), *[("", True)] * bool(network)]
    return [{"urlPattern": pattern, **_conditions(network if permitted else "offline")} for pattern, permitted in rules]


def _conditions(network: str) -> Json:
    latency, down, up = NETWORKS.get(network, (0, -1, -1))
    return {"offline": network == "offline", "latency": latency, "downloadThroughput": down, "uploadThroughput": up}
