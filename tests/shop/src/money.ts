import type { Line } from "./types";

export function price(cents: number) {
  return `£${(cents / 100).toFixed(2)}`;
}

export function total(lines: Line[]) {
  return price(lines.reduce((sum, line) => sum + line.product.cents * line.quantity, 0));
}
