"""Each provider's wire format: `read` gives a Request from its body, and `write` gives its body for a Step."""

import json
import uuid
from dataclasses import replace

from tests.support.model_script import Request, Step, Turn


def _id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:12]}"


def _json(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _turn(role, content):
    """Read content that is a string, or a list of text and image blocks."""
    if not isinstance(content, list):
        return Turn(role, content or "")
    texts = [block["text"] for block in content if "text" in block]
    return Turn(role, "\n".join(texts), images=sum("image" in block["type"] for block in content))


def _request(body, system, turns, tools):
    instructions = [system, *(turn.text for turn in turns if turn.role in ("system", "developer"))]
    spoken = [turn for turn in turns if turn.role not in ("system", "developer")]
    return Request(body.get("model"), "\n".join(filter(None, instructions)), spoken, tools)


class Anthropic:
    def read(self, body):
        turns = []
        for message in body["messages"]:
            blocks = message["content"]
            turns += [_turn("tool", block["content"]) for block in blocks if block["type"] == "tool_result"]
            turn = _turn(message["role"], blocks)
            turn.calls = [block["name"] for block in blocks if block["type"] == "tool_use"]
            if turn != Turn("user"):
                turns.append(turn)
        tools = [tool["name"] for tool in body.get("tools", [])]
        return _request(body, _turn("system", body.get("system")).text, turns, tools)

    def write(self, step, request):
        content = [{"type": "thinking", "thinking": "Hm.", "signature": step.signature}] if step.signature else []
        content += [{"type": "text", "text": step.text}] if step.text else []
        content += [{"type": "tool_use", "id": _id("toolu"), "name": name, "input": args} for name, args in step.calls]
        stops = {"done": "tool_use" if step.calls else "end_turn", "refused": "refusal", "truncated": "max_tokens"}
        tokens = step.tokens or (0, 0)
        message = {
            "id": _id("msg"),
            "type": "message",
            "role": "assistant",
            "model": request.model,
            "content": content,
            "stop_reason": stops[step.stop],
            "usage": {"input_tokens": tokens[0], "output_tokens": tokens[1]},
        }
        return self._events(message) if request.body.get("stream") else message

    def _events(self, message):
        events = [{"type": "message_start", "message": message | {"content": [], "stop_reason": None}}]
        for index, block in enumerate(message["content"]):
            if block["type"] == "tool_use":
                delta = {"type": "input_json_delta", "partial_json": _json(block["input"])}
                events.append({"type": "content_block_start", "index": index, "content_block": block | {"input": {}}})
                events.append({"type": "content_block_delta", "index": index, "delta": delta})
            else:
                events.append({"type": "content_block_start", "index": index, "content_block": block})
            events.append({"type": "content_block_stop", "index": index})
        ending = {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": message["usage"]}
        return [*events, ending, {"type": "message_stop"}]


class Chat:
    """OpenAI's chat completions, which Ollama and the gateways also speak."""

    def read(self, body):
        turns = []
        for message in body["messages"]:
            turns.append(_turn(message["role"], message.get("content")))
            turns[-1].calls = [call["function"]["name"] for call in message.get("tool_calls", [])]
        return _request(body, "", turns, [tool["function"]["name"] for tool in body.get("tools", [])])

    def write(self, step, request):
        message = {"role": "assistant", "content": step.text or None}
        if step.calls:
            message["tool_calls"] = [
                {"id": _id("call"), "type": "function", "function": {"name": name, "arguments": _json(arguments)}}
                for name, arguments in step.calls
            ]
        if step.stop == "refused":
            message["refusal"] = "I cannot help with that."
        finish = "length" if step.stop == "truncated" else "tool_calls" if step.calls else "stop"
        body = {
            "id": _id("chatcmpl"),
            "object": "chat.completion",
            "created": 1_790_000_000,
            "model": request.model,
            "provider": "Scripted",
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        }
        if step.tokens:
            given, written = step.tokens
            body["usage"] = {"prompt_tokens": given, "completion_tokens": written, "total_tokens": given + written}
        return body


class Responses:
    def read(self, body):
        turns = []
        for item in body["input"]:
            if item.get("type") == "function_call":
                if not turns or turns[-1].role != "assistant":
                    turns.append(Turn("assistant"))
                turns[-1].calls.append(item["name"])
            elif item.get("type") == "function_call_output":
                turns.append(_turn("tool", item["output"]))
            elif "role" in item:
                turns.append(_turn(item["role"], item.get("content")))
        tools = [tool.get("name", tool["type"]) for tool in body.get("tools", [])]
        return _request(body, body.get("instructions"), turns, tools)

    def write(self, step, request):
        output = []
        if step.signature:
            output.append({"type": "reasoning", "id": _id("rs"), "summary": [], "encrypted_content": step.signature})
        if step.text or step.stop == "refused":
            refused = {"type": "refusal", "refusal": "I cannot help with that."}
            part = {"type": "output_text", "text": step.text, "annotations": []} if step.text else refused
            output.append({"type": "message", "id": _id("msg"), "role": "assistant", "content": [part]})
        for name, arguments in step.calls:
            ids = {"id": _id("fc"), "call_id": _id("call")}
            output.append({"type": "function_call", **ids, "name": name, "arguments": _json(arguments)})
        body = {
            "id": _id("resp"),
            "object": "response",
            "created_at": 1_790_000_000,
            "model": request.model,
            "status": "completed",
            "output": output,
        }
        if step.stop == "truncated":
            body |= {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
        if step.tokens:
            given, written = step.tokens
            body["usage"] = {"input_tokens": given, "output_tokens": written, "total_tokens": given + written}
        return body


class Codex(Responses):
    """The Responses stream that the Codex CLI reads, with Surefoot's conversation and calls as JSON inside it."""

    def read(self, body):
        request = super().read(body)
        lines = [json.loads(line) for line in request.turns[-1].text.split("\n") if line.startswith("{")]
        attached = request.images
        request.turns = [
            Turn(line["role"], line["text"], len(line.get("images", [])), [c["name"] for c in line.get("calls", [])])
            for line in lines
        ]
        assert request.images == attached, "The prompt names images that Codex did not send."
        if "format" in body.get("text", {}):
            request.tools += [tool["name"] for tool in json.loads(request.system.strip().rpartition("\n")[2])]
        return request

    def write(self, step, request):
        if "format" in request.body.get("text", {}) and (step.text or step.calls):
            calls = [{"name": name, "arguments": _json(arguments)} for name, arguments in step.calls]
            step = replace(step, text=json.dumps({"text": step.text, "calls": calls}), calls=())
        body = super().write(replace(step, stop="done") if step.stop == "refused" else step, request)
        if step.stop == "refused":
            body |= {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}
        return [
            {"type": "response.created", "response": {"id": body["id"]}},
            *({"type": "response.output_item.done", "item": item} for item in body["output"]),
            {"type": f"response.{body['status']}", "response": body},
        ]


class Google:
    def read(self, body):
        turns = []
        for content in body["contents"]:
            turn = Turn("assistant" if content["role"] == "model" else "user")
            for part in content["parts"]:
                if result := part.get("functionResponse"):
                    text = "\n".join(map(str, result["response"].values()))
                    turns.append(Turn("tool", text, images=len(result.get("parts", []))))
                turn.text += part.get("text", "")
                turn.images += "inlineData" in part
                turn.calls += [part["functionCall"]["name"]] if "functionCall" in part else []
            if turn != Turn("user"):
                turns.append(turn)
        system = "\n".join(part["text"] for part in body.get("systemInstruction", {}).get("parts", []))
        tools = [each["name"] for tool in body.get("tools", []) for each in tool["functionDeclarations"]]
        return _request(body, system, turns, tools)

    def write(self, step, request):
        parts = [{"text": step.text}] if step.text else []
        parts += [{"functionCall": {"name": name, "args": arguments}} for name, arguments in step.calls]
        finish = {"done": "STOP", "refused": "SAFETY", "truncated": "MAX_TOKENS"}[step.stop]
        if any(isinstance(arguments, str) for _, arguments in step.calls):
            parts, finish = [], "MALFORMED_FUNCTION_CALL"
        if step.signature:
            parts[-1]["thoughtSignature"] = step.signature
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": finish}
        body = {"candidates": [candidate], "modelVersion": request.model}
        if step.tokens:
            body["usageMetadata"] = {"promptTokenCount": step.tokens[0], "candidatesTokenCount": step.tokens[1]}
        return body


class Jev:
    def read(self, body):
        questions = {
            name: list(question["criteria"]) if question["type"] == "choice" else None
            for name, question in body["questions"].items()
        }
        return Request(body["model"], state=body["state"], questions=questions)

    def write(self, step, request):
        answers = {}
        for name, labels in request.questions.items():
            if step.stop == "refused":
                answers[name] = {"type": "refusal"}
            elif step.picks is not None and labels is None:
                answers[name] = {"type": "noul", "noul": step.picks.get(name, 0)}
            elif step.picks is not None:
                choice, confidence = _pick(step, name, labels)
                rest = (1 - confidence) / (len(labels) - 1)
                spread = {label: confidence if label == choice else rest for label in labels}
                answers[name] = {"type": "choice", "choice": choice, "confidence": confidence, "probabilities": spread}
        body = {"model": request.model, "answers": answers}
        if step.tokens:
            body["usage"] = {"input_tokens": step.tokens[0], "output_tokens": step.tokens[1]}
        return body


def _pick(step, name, labels):
    pick = step.picks.get(name, "none" if "none" in labels else labels[0])
    return pick if isinstance(pick, tuple) else (pick, 0.95)


def read_questions(request):
    """Fill in the state and the questions, when a text model is standing in as the decider."""
    if request.turns and request.turns[0].text.startswith('{"state":'):
        asked = json.loads(request.turns[0].text)
        request.state = asked["state"]
        for name, question in asked["questions"].items():
            request.questions[name] = None if list(question["options"]) == ["yes", "no"] else list(question["options"])


def as_text_model(step: Step, request: Request):
    """Turn decisions into JSON, and JSON into the text or the tool call that the client asked for."""
    value = step.value
    if step.picks is not None:
        value = {}
        for name, labels in request.questions.items():
            if labels:
                choice, confidence = _pick(step, name, labels)
            else:
                yes = step.picks.get(name, 0)
                choice, confidence = ("yes", yes) if yes >= 0.5 else ("no", 1 - yes)
            value[name] = {"choice": choice, "confidence": confidence}
    if value is None:
        return step
    if request.tools == ["answer"]:
        return replace(step, calls=(("answer", value),))
    return replace(step, text=json.dumps(value))
