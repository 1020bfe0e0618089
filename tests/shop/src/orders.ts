import { request } from "./api";
import type { Line } from "./types";

export function placeOrder(form: FormData, lines: Line[]) {
  const items = lines.map((line) => ({ product_id: line.product.id, quantity: line.quantity }));
  return request<{ number: number }>("POST", "/orders", { ...Object.fromEntries(form), items });
}
