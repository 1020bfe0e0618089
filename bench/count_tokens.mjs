// Reads a JSON list of texts, and prints a JSON list of their o200k token counts.
import { json } from "node:stream/consumers";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

const texts = await json(process.stdin);
console.log(JSON.stringify(texts.map((text) => countTokens(text, { disallowedSpecial: new Set() }))));
