"""A small open model, served on loopback by llama.cpp and by Ollama, each from conda-forge and on one thread."""

import asyncio
import os
import re
import socket
import subprocess
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import httpx2
from aiohttp import web
from uv import find_uv_bin

from bench.apps.installing import from_conda_forge, make_environment
from bench.apps.places import cache
from tests.support.loopback import serve_app
from tests.support.waiting import until

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
NAME = "small"
MOST_TOKENS = 160
OLLAMA_CONTEXT = 2048
# The model's own template leaves tools out. This one names them, and the server holds a call to its tool's schema.
_TEMPLATE = """\
{%- if tools %}<|im_start|>system
Tools:{% for tool in tools %} {{ tool.function.name }}{% endfor %}<|im_end|>
{% endif %}
{%- for message in messages %}<|im_start|>{{ message.role }}
{{ message.content or "" }}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>{% endfor %}<|im_end|>
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""


@asynccontextmanager
async def ollama(folder: Path) -> AsyncIterator[tuple[str, Path]]:
    """Yields the address, and the GGUF file that Ollama has made of the model's published weights."""
    program, port = from_conda_forge("ollama", "0.24.0=cpu*") / "ollama", _free_port()
    env = {
        "HOME": str(folder),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_CONTEXT_LENGTH": str(OLLAMA_CONTEXT),
        "OLLAMA_NO_CLOUD": "1",
    }
    parameters = {"num_thread": 1, "num_predict": MOST_TOKENS, "temperature": 0}
    lines = [f"FROM {_weights()}", *(f"PARAMETER {name} {value}" for name, value in parameters.items())]
    (folder / "Modelfile").write_text("\n".join(lines), encoding="utf-8")

    def command(*arguments: str) -> str:
        return subprocess.run(
            [program, *arguments], cwd=folder, env=env, capture_output=True, check=True
        ).stdout.decode()

    async with _serving([program, "serve"], env, port, folder / "ollama.log") as url:
        command("create", NAME, "--quantize", "q8_0")
        yield url, Path(re.findall(r"(?m)^FROM (.+)", command("show", NAME, "--modelfile"))[0])


@asynccontextmanager
async def llama_cpp(folder: Path, model: Path) -> AsyncIterator[str]:
    program, port = from_conda_forge("llama.cpp", "9222=cpu*") / "llama-server", _free_port()
    options = f"--host 127.0.0.1 --port {port} --threads 1 --parallel 1 --ctx-size 8192"
    sampling = f"--predict {MOST_TOKENS} --temp 0"
    command = [program, "--model", model, "--chat-template", _TEMPLATE, *options.split(), *sampling.split()]
    async with _serving(command, {"OMP_NUM_THREADS": "1"}, port, folder / "llama.log") as url:
        yield url


@asynccontextmanager
async def with_options(url: str, options: Mapping[str, object]) -> AsyncIterator[str]:
    """The same server, with these options added to each request."""
    async with httpx2.AsyncClient(base_url=url, timeout=None, trust_env=False) as client:

        async def forward(request: web.Request) -> web.Response:
            reply = await client.post(request.path, json={**await request.json(), **options})
            return web.Response(status=reply.status_code, body=reply.content, content_type="application/json")

        async with serve_app(forward) as address:
            yield address


def _weights() -> Path:
    folder = cache() / "small-model"
    client = [find_uv_bin(), "tool", "run", "--quiet", "--from", "huggingface-hub==2.8.0", "hf"]
    files = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
    make_environment(folder, MODEL, [*client, "download", MODEL, *files, "--local-dir", folder])
    return folder


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@asynccontextmanager
async def _serving(command: Sequence[str | Path], env: Mapping[str, str], port: int, log: Path) -> AsyncIterator[str]:
    url = f"http://127.0.0.1:{port}"
    with log.open("wb") as output:
        process = await asyncio.create_subprocess_exec(
            *command, env={"PATH": os.defpath, **env}, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )

    def ready() -> bool:
        if process.returncode is not None:
            raise SystemExit(f"{command[0]} stopped:\n{log.read_text(encoding='utf-8')[-2000:]}")
        with suppress(httpx2.TransportError):  # It is not listening yet.
            return httpx2.get(f"{url}/v1/models", trust_env=False).is_success
        return False

    try:
        await until(ready)
        yield url
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()
