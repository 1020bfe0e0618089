import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import type { Connect, Plugin } from "vite";

const PRODUCTS = [
  { id: 1, name: "Assam", description: "Malty and strong. Takes milk well.", cents: 650, sale: false },
  { id: 2, name: "Sencha", description: "Steamed green tea, fresh and grassy.", cents: 820, sale: true },
  { id: 3, name: "Earl Grey", description: "Black tea scented with bergamot.", cents: 700, sale: false },
  { id: 4, name: "Oolong", description: "Lightly roasted, good for three brews.", cents: 1150, sale: false },
  { id: 5, name: "Rooibos", description: "Sweet, red and free of caffeine.", cents: 540, sale: false },
  { id: 6, name: "Jasmine", description: "Green pearls, scented with blossom.", cents: 980, sale: false },
];
const OFFER = { title: "The spring harvest is here", text: "Every order this week comes with a free sample." };
const OFFER_LATENCY = 400; // The real offers service is slow, and its stand-in should be too.

type Problem = { type: string; loc: (string | number)[]; msg: string };
type Answer = [status: number, body: unknown];

function validate(order: any): Problem[] {
  const problems: Problem[] = [];
  function need(value: unknown, path: Problem["loc"], valid: boolean, msg: string) {
    const loc = ["body", ...path];
    if (value === undefined) problems.push({ type: "missing", loc, msg: "Field required" });
    else if (!valid) problems.push({ type: "value_error", loc, msg });
  }

  for (const field of ["name", "email", "address", "postcode"]) {
    const value = order?.[field];
    need(value, [field], typeof value === "string" && value.trim() !== "", "Input should be a non-empty string");
  }
  const items = Array.isArray(order?.items) ? order.items : [];
  need(order?.items, ["items"], items.length > 0, "List should have at least 1 item");
  for (const [index, item] of items.entries()) {
    const { product_id: id, quantity } = item ?? {};
    const known = PRODUCTS.some((product) => product.id === id);
    need(id, ["items", index, "product_id"], known, "No such product");
    need(quantity, ["items", index, "quantity"], Number.isInteger(quantity) && quantity > 0, "Input should be 1 or more");
  }
  return problems;
}

/** Stands in for the shop's back end, under both `vite` and `vite preview`. */
export function api(): Plugin {
  const orders: object[] = [];
  const tokens = new Set<string>();

  async function answer(request: IncomingMessage): Promise<Answer> {
    const token = request.headers.authorization?.replace(/^Bearer /, "") ?? "";
    switch (`${request.method} ${request.url?.split("?")[0]}`) {
      case "GET /products":
        return [200, PRODUCTS];
      case "GET /offer":
        return [200, await delay(OFFER_LATENCY, OFFER)];
      case "POST /session": {
        const fresh = randomUUID();
        tokens.add(fresh);
        return [201, { token: fresh }];
      }
      case "DELETE /session":
        tokens.delete(token);
        return [200, {}];
      case "GET /me":
        return tokens.has(token) ? [200, { name: "Ada" }] : [401, { detail: "Token has expired" }];
      case "GET /orders":
        return [200, orders];
      case "POST /orders": {
        const order = await json(request);
        const detail = validate(order);
        return detail.length ? [422, { detail }] : [201, { number: 1000 + orders.push(order as object) }];
      }
      default:
        return [404, { detail: "Not Found" }];
    }
  }

  const handle: Connect.NextHandleFunction = async (request, response) => {
    const [status, body] = await answer(request).catch((error): Answer =>
      error instanceof SyntaxError
        ? [422, { detail: [{ type: "json_invalid", loc: ["body"], msg: "JSON decode error" }] }]
        : [500, { detail: String(error) }],
    );
    response.writeHead(status, { "Content-Type": "application/json", "Cache-Control": "no-store" });
    response.end(JSON.stringify(body));
  };

  return {
    name: "shop-api",
    configureServer: (server) => void server.middlewares.use("/api", handle),
    configurePreviewServer: (server) => void server.middlewares.use("/api", handle),
  };
}
